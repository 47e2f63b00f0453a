/* Questions that rules ask about values, and small builders that they share. */
#ifndef TINE_PASSES_MATCH_H
#define TINE_PASSES_MATCH_H

#include "ops/concat.h"
#include "ops/pool.h"

enum { MOST_OPERANDS = 3 }; /* of an elementwise node */

#define ATTRIBUTES_OF(Struct, node) (*(const Struct *)(node)->attributes)

/* Like `made_by`, but only if nothing else uses the value. */
static inline Node *solely_made_by(const Value *value, const Operator *op) {
    return value && value->uses == 1 ? made_by(value, op) : NULL;
}

/* Constants */

/* Whether the value is a constant with one number everywhere. It expands no broadcast. */
bool as_number(Graph *graph, Value *value, double *number);
bool equals_number(Graph *graph, Value *value, double number);
/* Whether the value is a constant whose elements all pass. */
bool all_elements(Graph *graph, Value *value, bool (*passes)(double));
bool all_finite(Graph *graph, Value *value);

/* Whether a float is known to be neither negative nor -0. */
bool is_never_negative(Graph *graph, Value *value);

/* Whether the node is `op(x, constant)` with the shape of x. Simplifying moves constants to the right. */
bool has_constant_operand(const Node *node, const Operator *op);

typedef struct {
    double low, high;
} Bounds;

/* Whether the node bounds its first operand, a float, by numbers: a clamp, a minimum or a maximum. */
bool as_clamp(Graph *graph, const Node *node, Bounds *bounds);
/* The effect of one clamp after another. */
Bounds chain_bounds(Bounds first, Bounds second);

/* Whether no window can lie wholly in the padding. */
bool always_sees_a_pixel(Pool pool);

/* Views */

/* Whether transposing a tensor of this shape moves only axes of size 1. */
bool keeps_element_order(Shape shape, Shape order);
/* Whether the node is a reshape, or a transpose that amounts to one. */
bool only_reshapes(const Node *node);
Value *skip_reshapes(Value *value);
Value *skip_broadcast(Value *value);

/* An operand that broadcasts to `from`, for the same elements in the shape `to`; NULL if it would grow. */
Value *reshape_operand(Graph *graph, Value *operand, Shape from, Shape to);
/* An operand of `result` as a list along the last axis; NULL if it varies along another. */
Value *along_last_axis(Graph *graph, Value *operand, const Value *result);

/* Whether a reshape only merges neighbouring axes. `starts` receives the first input axis of each result
 * axis. */
bool merges_axes(const Node *reshaping, Shape *starts);
/* The transposed result of such a reshape, by transposing first. */
Value *transpose_before_merging(Graph *graph, const Node *reshaping, Shape order);

/* The transpose under a reshaped value if it only reorders elements within the value's rows, or NULL. */
const Node *transpose_within_rows(const Value *value);
/* The number of leading axes that an order leaves in place. */
int fixed_axes(Shape order);

Pad permute_padding(Pad padding, Shape order);

/* The node again, with one input exchanged. */
Value *with_input(Graph *graph, const Node *node, int index, Value *input);

#endif
