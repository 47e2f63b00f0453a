/* Products of two computed matrices. */
#ifndef TINE_OPS_MATMUL_H
#define TINE_OPS_MATMUL_H

#include "ir/graph.h"

/* F32 or F16 [..., m, k] by [..., k, n], with equal leading axes. */
extern const Operator op_matmul;

typedef struct {
    Encoding output;
} IntegerMatmul;

extern const Operator op_integer_matmul;

/* Both of rank 2 or more; leading axes broadcast. A constant matrix on either side gives a dense layer. */
Value *matmul(Graph *graph, Value *a, Value *b);
Value *integer_matmul(Graph *graph, Value *a, Value *b, Encoding output);

#endif
