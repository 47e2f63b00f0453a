/* A model's results on all of its samples: saved, printed or as JSON. */
#ifndef TINE_CLI_OUTCOME_H
#define TINE_CLI_OUTCOME_H

#include "options.h"

typedef struct {
    Context *cx;
    const Ports *ports;
    const Samples *samples;
    const Program *program;
    Tensor **results; /* by sample, then output */
    Tensor **calls;   /* the same by call, which differs only for a streamed model */
    Strings classes;
    int64_t ticks; /* that the calls took on a device; else 0 */
} Outcome;

/* Before the model runs: reads the classes, and refuses an -o that cannot hold the outputs. */
Outcome expect_outcome(const Program *program, const Ports *outputs, const Options *options);
/* As the options ask. Sound is the caller's to save. */
void report_outcome(const Outcome *outcome, const Options *options);

#endif
