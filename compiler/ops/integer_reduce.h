/* Reductions of quantized [outer, size, inner] to [outer, 1, inner]. */
#ifndef TINE_OPS_INTEGER_REDUCE_H
#define TINE_OPS_INTEGER_REDUCE_H

#include "ops/checks.h"
#include "ops/rounding.h"

extern const Operator op_integer_mean, op_integer_sum; /* Rescale, without a clamp */
extern const Operator op_integer_max, op_integer_min;

/* Of a sum or a mean: whether its total stays in 32 bits, and then the scale from that to the result. */
bool is_narrow_total(const Node *node);
tine_scale narrow_total_scale(const Node *node);
/* Whether it takes its input in bands of rows, where the lowering keeps lines. */
bool can_end_chain(const Node *node);

/* The `quantize` hook of the float reductions. */
Value *quantize_reduction(Graph *graph, const Node *node, const IntegerRequest *request);

/* The transposition that puts a float reduction's axes next to the first of them, and the sizes that it
 * gives. */
AxisSplit group_reduced_axes(const Node *node, Shape *order);

#endif
