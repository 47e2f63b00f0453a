/* A fixed filter per position along one axis: interpolation of every kind, and uneven averages. */
#ifndef TINE_OPS_RESAMPLE_H
#define TINE_OPS_RESAMPLE_H

#include "ir/graph.h"

typedef struct {
    int64_t axis;
} Resample;

/* (float x, I32 sources, weights of x's type), the last two constant and [positions, taps]:
 *     result[i] = sum over t of weights[i, t] * x[sources[i, t]] */
extern const Operator op_resample;

Value *resample(Graph *graph, Value *x, Value *sources, Value *weights, int axis);

#endif
