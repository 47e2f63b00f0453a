/* What a built model costs to run. */
#ifndef TINE_EXECUTE_MEASURE_H
#define TINE_EXECUTE_MEASURE_H

#include "execute/runner.h"

/* Costs are medians over calls: nanoseconds, or what the emulator counts. */
typedef struct {
    int64_t total, *layers;
    int64_t worst; /* of the costliest call; on a real machine, the median of that call's repeats */
    int64_t calls, stack_bytes, code_bytes;
    double calls_per_second; /* of the signal; 0 if its rate is unknown */
} Measurement;

Measurement measure(Executable *executable, const Samples *samples);

#endif
