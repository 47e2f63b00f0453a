/* How `tine` talks to the harness. All numbers are 64-bit and little-endian. Standard input carries a
 * request, then each sample's inputs. Standard output carries the status of init, and then what the task
 * says. */
#ifndef TINE_HARNESS_H
#define TINE_HARNESS_H

#include <stdint.h>

enum {
    TINE_TASK_RUN,   /* per sample: the status, then the outputs; it stops after a status that is not 0 */
    TINE_TASK_TRACE, /* of the last sample only: each layer's result; needs the layer hook */
    /* The stack's depth, the clocks of each call, the last sample's number and status. Clocks of zeros follow
     * the repeats of a sample. */
    TINE_TASK_BENCH
};

typedef struct {
    uint64_t task, samples;
    uint64_t nanoseconds; /* bench: how long to repeat each sample */
} tine_request;

/* It comes before the inputs of each call of a streamed model. */
typedef struct {
    uint64_t starts; /* whether a new signal does */
    uint64_t ending; /* 0, or 1 more than the frames of this call after which the signal ends */
} tine_cue;

#endif
