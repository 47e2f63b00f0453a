#include "ops/checks.h"

#include "base/text.h"

void reject(Context *cx, const Node *node, const char *needs) {
    Text types = {.cx = cx};
    for (int i = 0; i < node->input_count; i++)
        if (node->inputs[i]) append(&types, "%s%s", i ? ", " : "", type_text(cx, node->inputs[i]->type));
    fail(cx, "%s of %s needs %s", node->op->name, text_string(&types), needs);
}

void require_axis(Context *cx, const Node *node, int64_t axis) {
    require(cx, node, axis >= 0 && axis < rank_of(node->inputs[0]), "an axis that its input has");
}

void require_floats(Context *cx, const Node *node) {
    DType dtype = dtype_of(node->inputs[0]) == F16 && node->op->half_use != HALF_NEVER ? F16 : F32;
    for (int i = 0; i < node->input_count; i++) {
        const Value *input = node->inputs[i];
        if (!input) continue;
        require(cx, node, dtype_of(input) == dtype, "float inputs of one type");
        require(cx, node, rank_of(input) > 0 && size_of(input, -1) > 0, "a last axis with elements");
    }
}

bool has_shape(const Value *value, Shape shape) { return !value || same_shape(shape_of(value), shape); }

AxisSplit split_at(Shape shape, int axis) {
    return (AxisSplit){shape_product(shape, 0, axis), shape.dims[axis],
                       shape_product(shape, axis + 1, shape.rank)};
}
