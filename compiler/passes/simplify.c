/* Removes views, pads, pools and reductions that do nothing, and merges chains of them. */
#include "ops/concat.h"
#include "ops/matmul.h"
#include "ops/pool.h"
#include "ops/reduce.h"
#include "ops/views.h"
#include "passes/match.h"
#include "passes/pipeline.h"

#include <math.h>

static Value *drop_if_shape_stays(Graph *graph, Node *node) {
    (void)graph;
    return same_type(node->inputs[0]->type, node->outputs[0]->type) ? node->inputs[0] : NULL;
}

static Value *merge_reshapes(Graph *graph, Node *node) {
    Value *source = skip_reshapes(node->inputs[0]);
    return source != node->inputs[0] ? reshape(graph, source, shape_of(node->outputs[0])) : NULL;
}

static Value *merge_broadcasts(Graph *graph, Node *node) {
    Value *source = skip_broadcast(node->inputs[0]);
    return source != node->inputs[0] ? broadcast(graph, source, shape_of(node->outputs[0])) : NULL;
}

Value *merge_transposes(Graph *graph, Node *node) {
    Shape order = ATTRIBUTES_OF(Transpose, node).order;
    if (same_shape(order, identity_order(order.rank))) return node->inputs[0];
    const Node *inner = made_by(node->inputs[0], &op_transpose);
    if (!inner) return NULL;
    return transpose(graph, inner->inputs[0], permute(ATTRIBUTES_OF(Transpose, inner).order, order));
}

static Value *merge_slices(Graph *graph, Node *node) {
    Slice range = ATTRIBUTES_OF(Slice, node);
    if (range.count == size_of(node->inputs[0], (int)range.axis) && (range.step == 1 || range.count == 1))
        return node->inputs[0];
    const Node *inner = made_by(node->inputs[0], &op_slice);
    if (!inner || ATTRIBUTES_OF(Slice, inner).axis != range.axis) return NULL;
    Slice first = ATTRIBUTES_OF(Slice, inner);
    range.start = first.start + range.start * first.step;
    range.step = range.count == 1 ? 1 : range.step * first.step;
    return slice(graph, inner->inputs[0], range);
}

static Value *slice_before_broadcast(Graph *graph, Node *node) {
    Value *source = skip_broadcast(node->inputs[0]);
    if (source == node->inputs[0]) return NULL;
    Slice range = ATTRIBUTES_OF(Slice, node);
    if (size_of(source, (int)range.axis) > 1) source = slice(graph, source, range);
    return broadcast(graph, source, shape_of(node->outputs[0]));
}

static Value *merge_pads(Graph *graph, Node *node) {
    const Node *inner = solely_made_by(node->inputs[0], &op_pad);
    if (!inner) return NULL;
    Pad outer = ATTRIBUTES_OF(Pad, node), both = ATTRIBUTES_OF(Pad, inner);
    if (both.value != outer.value || signbit(both.value) != signbit(outer.value)) return NULL;
    for (int axis = 0; axis < both.before.rank; axis++) {
        both.before.dims[axis] += outer.before.dims[axis];
        both.after.dims[axis] += outer.after.dims[axis];
    }
    return pad(graph, inner->inputs[0], both);
}

static Value *merge_reductions(Graph *graph, Node *node) {
    if (drop_if_shape_stays(graph, node)) return node->inputs[0];
    const Node *inner = solely_made_by(node->inputs[0], node->op);
    if (!inner) return NULL;
    int64_t axes = ATTRIBUTES_OF(Reduce, inner).axes | ATTRIBUTES_OF(Reduce, node).axes;
    return reduce(graph, node->op, inner->inputs[0], axes);
}

static Value *drop_pool_of_one(Graph *graph, Node *node) {
    Pool pool = ATTRIBUTES_OF(Pool, node);
    bool is_plain = shape_count(pool.size) == 1 && shape_count(pool.window.stride) == 1;
    return is_plain ? drop_if_shape_stays(graph, node) : NULL;
}

static Value *average_of_all_is_mean(Graph *graph, Node *node) {
    Pool pool = ATTRIBUTES_OF(Pool, node);
    int64_t axes = 0;
    for (int i = 0; i < pool.size.rank; i++) {
        bool covers = pool.size.dims[i] - pool.window.before.dims[i] >= size_of(node->inputs[0], 1 + i);
        if (!covers || pool.window.dilation.dims[i] != 1 || size_of(node->outputs[0], 1 + i) != 1)
            return NULL;
        axes |= 2 << i;
    }
    return reduce(graph, &op_mean, node->inputs[0], axes);
}

/* The matrix that a constant operand of a product repeats for the whole batch, or NULL. */
static Value *repeated_matrix(Graph *graph, Value *operand) {
    Value *core = skip_broadcast(operand);
    if (!core->is_constant || count_of(core) != size_of(core, -2) * size_of(core, -1)) return NULL;
    Value *matrix = reshape(graph, core, SHAPE(size_of(core, -2), size_of(core, -1)));
    return broadcast(graph, matrix, SHAPE(size_of(operand, -2), size_of(operand, -1)));
}

static Value *constant_product_is_dense(Graph *graph, Node *node) {
    Value *matrix = repeated_matrix(graph, node->inputs[1]);
    if (matrix) return matmul(graph, node->inputs[0], matrix);
    matrix = repeated_matrix(graph, node->inputs[0]);
    return matrix ? matmul(graph, matrix, node->inputs[1]) : NULL;
}

const Rule view_rules[] = {
    {&op_reshape, drop_if_shape_stays},   {&op_reshape, merge_reshapes},
    {&op_broadcast, drop_if_shape_stays}, {&op_broadcast, merge_broadcasts},
    {&op_transpose, merge_transposes},    {&op_slice, merge_slices},
    {&op_slice, slice_before_broadcast},  {0},
};

static const Rule rules[] = {
    {&op_pad, drop_if_shape_stays},
    {&op_pad, merge_pads},
    {&op_sum, merge_reductions},
    {&op_product, merge_reductions},
    {&op_mean, merge_reductions},
    {&op_reduce_max, merge_reductions},
    {&op_reduce_min, merge_reductions},
    {&op_max_pool, drop_pool_of_one},
    {&op_average_pool, drop_pool_of_one},
    {&op_average_pool, average_of_all_is_mean},
    {&op_matmul, constant_product_is_dense},
    {0},
};

void simplify(Graph *graph) { REWRITE(graph, SIMPLE_RULES, rules); }
