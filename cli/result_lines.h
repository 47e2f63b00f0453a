/* Results as text, a line for each call and output. */
#ifndef TINE_CLI_RESULT_LINES_H
#define TINE_CLI_RESULT_LINES_H

#include "program/program.h"

/* Lines say what they belong to only where there is a choice. */
typedef struct {
    const Program *program;
    Strings classes; /* if there are any, a line has the best of the first output */
    int sample_rate; /* 0 if unknown */
    bool shows_place;
} Printer;

/* Its place is the time, or if that is negative the number. */
void print_result(const Printer *printer, const Tensor *outputs, double seconds, int64_t number);
/* For a call of a streamed model on a signal of so many frames: what is real in its outputs, if anything. */
void print_streamed(const Printer *printer, const Tensor *outputs, int64_t call, int64_t length);

#endif
