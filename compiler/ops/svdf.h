/* TFLite's integer SVDF. A dense layer's result joins a delay line, and each unit sums `rank` filters over
 * it. */
#ifndef TINE_OPS_SVDF_H
#define TINE_OPS_SVDF_H

#include "ir/graph.h"

enum {
    SVDF_X,       /* I8 [batch, features] */
    SVDF_STATE,   /* I8 or I16 [batch, memory, rank, units], oldest first */
    SVDF_WEIGHTS, /* I8 [rank * units, features] */
    SVDF_TAPS,    /* I16 [memory, rank, units] */
    SVDF_BIAS,    /* I32 [units], in the units of the taps' sums */
    SVDF_INPUT_COUNT
};

typedef struct {
    float weight_scale, tap_scale;
    Encoding output;
} Svdf;

/* The outputs are I8 [batch, units], and the next state. */
extern const Operator op_svdf;

/* What the operator needs that these inputs lack, or NULL. */
const char *svdf_needs(Context *cx, Value *const *inputs, Svdf attributes);

#endif
