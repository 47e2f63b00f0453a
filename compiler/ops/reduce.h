/* Reductions, running totals and ranking, of F32, I64 and mostly F16. The builders take any integers. */
#ifndef TINE_OPS_REDUCE_H
#define TINE_OPS_REDUCE_H

#include "ir/graph.h"

typedef struct {
    int64_t axes; /* a bit per axis; the result keeps them, with size 1 */
} Reduce;

extern const Operator op_sum, op_product, op_reduce_max, op_reduce_min;
extern const Operator op_mean; /* of floats only */

/* The result has x's element type. */
Value *reduce(Graph *graph, const Operator *op, Value *x, int64_t axes);

/* These work along the last axis; the builder moves another one there and back. */
extern const Operator op_running_sum, op_running_product, op_running_max, op_running_min;

Value *scan(Graph *graph, const Operator *op, Value *x, int axis);

/* The I64 positions of the `count` largest or smallest along the last axis, best first. Of equals the
 * earlier comes first, and NaN counts as the largest number. */
typedef struct {
    int64_t count;
    bool smallest;
} TopK;

extern const Operator op_top_k;

Value *top_k(Graph *graph, Value *x, int axis, TopK attributes);

#endif
