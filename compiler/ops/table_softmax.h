/* Softmax from int8 to int8 along the last axis, bit for bit as TFLite has it. */
#ifndef TINE_OPS_TABLE_SOFTMAX_H
#define TINE_OPS_TABLE_SOFTMAX_H

#include "ops/rounding.h"

typedef struct {
    float beta; /* multiplies the input */
} TableSoftmax;

/* The result has steps of 1/256 from -128. */
extern const Operator op_table_softmax;

/* From a distance below the peak to an exponent in Q26, and the greatest distance that counts. */
tine_scale exponent_scale(const Node *node);
int64_t exponent_reach(const Node *node);

/* NULL unless the types, the length of the rows and beta allow it. */
Value *table_softmax(Graph *graph, Value *x, float beta, Encoding output);

#endif
