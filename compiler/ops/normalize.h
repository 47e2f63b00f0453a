/* Operators that normalise along the last axis. */
#ifndef TINE_OPS_NORMALIZE_H
#define TINE_OPS_NORMALIZE_H

#include "ir/graph.h"

extern const Operator op_softmax, op_log_softmax;

/* Either of the two, along any axis. */
Value *softmax(Graph *graph, const Operator *op, Value *x, int axis);

/* (x - mean) / sqrt(variance + epsilon) * gain + bias. The RMS norm takes the mean as zero. Gain and bias
 * are optional, and of rank 1. */
enum { NORM_X, NORM_GAIN, NORM_BIAS, NORM_INPUT_COUNT };

typedef struct {
    float epsilon;
} Norm;

extern const Operator op_layer_norm, op_rms_norm;

Value *norm(Graph *graph, const Operator *op, Value *x, Value *gain, Value *bias, float epsilon);

/* The integer forms. A norm's gain and bias are still floats, but constant. */
typedef struct {
    Encoding output;
} IntegerSoftmax;

typedef struct {
    float epsilon;
    Encoding output;
} IntegerNorm;

extern const Operator op_integer_softmax, op_integer_log_softmax, op_integer_layer_norm, op_integer_rms_norm;

#endif
