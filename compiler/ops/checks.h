/* What shape rules are written with. */
#ifndef TINE_OPS_CHECKS_H
#define TINE_OPS_CHECKS_H

#include "ir/graph.h"

/* Fails with the node's input types and what it `needs`. */
_Noreturn void reject(Context *cx, const Node *node, const char *needs);

static inline void require(Context *cx, const Node *node, bool holds, const char *needs) {
    if (!holds) reject(cx, node, needs);
}

void require_axis(Context *cx, const Node *node, int64_t axis);
/* Every input that is there is F32, or else F16 if the operator has that form, and has elements unless it has
 * no rows. */
void require_floats(Context *cx, const Node *node);

/* True of an absent value too. */
bool has_shape(const Value *value, Shape shape);

static inline Type with_shape(Type type, Shape shape) {
    type.shape = shape;
    return type;
}

/* A tensor seen as [outer, size, inner] round one axis. */
typedef struct {
    int64_t outer, size, inner;
} AxisSplit;

AxisSplit split_at(Shape shape, int axis);

#endif
