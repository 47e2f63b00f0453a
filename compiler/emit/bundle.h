/* What a self-test embeds. */
#ifndef TINE_EMIT_BUNDLE_H
#define TINE_EMIT_BUNDLE_H

#include "program/program.h"

/* As runtime/kernels/layer_checks.h has it. */
typedef struct {
    uint32_t checksum;
    float unit, signed_sum;
} LayerSum;

typedef struct {
    const Tensor *inputs, *expected; /* of the ports' types */
    Cue cue;
} BundledCall;

typedef struct {
    Vector(BundledCall) calls;
    double *min_decibels;  /* by output; infinite for equality */
    Vector(LayerSum) sums; /* for each of the first calls, of each step that `can_check` */
    int checked_calls;
    double layer_decibels;
} Bundle;

/* Whether all of the step's result is in memory when it returns. */
static inline bool can_check(const Step *step) { return step->value && !step->chain && !step->tiling; }

#endif
