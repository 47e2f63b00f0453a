#include "passes/match.h"

#include "base/arithmetic.h"
#include "ir/evaluate.h"
#include "ops/elementwise.h"
#include "ops/reduce.h"
#include "ops/views.h"

#include <math.h>

enum { SIGN_SEARCH_DEPTH = 5 };

/* A constant with the same set of elements, and perhaps fewer of each. */
static Value *distinct_elements(Value *value) {
    while (made_by(value, &op_broadcast) || only_reshapes(value->producer))
        value = value->producer->inputs[0];
    return value;
}

/* Any tensor of floats or of quantized numbers might be a weight. */
static bool is_known(const Graph *graph, Value *value) {
    bool may_be_weight =
        count_of(distinct_elements(value)) > 1 && (is_float(dtype_of(value)) || is_quantized(value->type));
    return value->is_constant && !(graph->is_retrainable && may_be_weight);
}

bool as_number(Graph *graph, Value *value, double *number) {
    return is_known(graph, value) && uniform_constant(graph->cx, distinct_elements(value), number);
}

bool equals_number(Graph *graph, Value *value, double number) {
    double found;
    return as_number(graph, value, &found) && found == number;
}

static bool each_passes(Graph *graph, Value *value, bool (*passes)(double)) {
    Tensor tensor = constant_tensor(graph->cx, distinct_elements(value));
    for (int64_t i = tensor_count(&tensor) - 1; i >= 0; i--)
        if (!passes(get_real(&tensor, i))) return false;
    return true;
}

bool all_elements(Graph *graph, Value *value, bool (*passes)(double)) {
    return is_known(graph, value) && each_passes(graph, value, passes);
}

static bool is_finite_number(double number) { return isfinite(number); }

bool all_finite(Graph *graph, Value *value) {
    return value->is_constant && each_passes(graph, value, is_finite_number);
}

static bool lacks_sign(double number) { return !signbit(number); }

static bool sign_is_clear(Graph *graph, Value *value, int depth) {
    const Node *node = value->producer;
    if (value->is_constant) return all_elements(graph, value, lacks_sign);
    if (!node || depth == 0) return false;
    if (node->op == &op_abs || node->op == &op_exp || node->op == &op_hypot) return true;
    if (node->op == &op_mul && node->inputs[0] == node->inputs[1]) return true;
    if (node->op == &op_add || node->op == &op_mul || node->op == &op_div)
        return sign_is_clear(graph, node->inputs[0], depth - 1) &&
               sign_is_clear(graph, node->inputs[1], depth - 1);
    return (node->op->is_view || node->op == &op_sum || node->op == &op_mean) &&
           sign_is_clear(graph, node->inputs[0], depth - 1);
}

bool is_never_negative(Graph *graph, Value *value) { return sign_is_clear(graph, value, SIGN_SEARCH_DEPTH); }

bool has_constant_operand(const Node *node, const Operator *op) {
    return node && node->op == op && node->inputs[1]->is_constant &&
           same_shape(shape_of(node->inputs[0]), shape_of(node->outputs[0]));
}

bool as_clamp(Graph *graph, const Node *node, Bounds *bounds) {
    *bounds = (Bounds){-INFINITY, INFINITY};
    if (!node || !is_float(dtype_of(node->outputs[0]))) return false;
    if (has_constant_operand(node, &op_maximum)) return as_number(graph, node->inputs[1], &bounds->low);
    if (has_constant_operand(node, &op_minimum)) return as_number(graph, node->inputs[1], &bounds->high);
    return has_constant_operand(node, &op_clamp) && as_number(graph, node->inputs[1], &bounds->low) &&
           as_number(graph, node->inputs[2], &bounds->high);
}

Bounds chain_bounds(Bounds first, Bounds second) {
    return (Bounds){fmin(fmax(fmin(first.low, first.high), second.low), second.high),
                    fmin(fmax(first.high, second.low), second.high)};
}

bool always_sees_a_pixel(Pool pool) {
    for (int i = 0; i < pool.size.rank; i++) {
        int64_t margin = max_of(pool.window.before.dims[i], pool.window.after.dims[i]);
        if (margin >= (pool.window.dilation.dims[i] == 1 ? pool.size.dims[i] : 1)) return false;
    }
    return true;
}

bool keeps_element_order(Shape shape, Shape order) {
    int64_t previous = -1;
    for (int i = 0; i < order.rank; i++) {
        if (shape.dims[order.dims[i]] == 1) continue;
        if (order.dims[i] < previous) return false;
        previous = order.dims[i];
    }
    return true;
}

bool only_reshapes(const Node *node) {
    if (!node || node->op != &op_transpose) return node && node->op == &op_reshape;
    return keeps_element_order(shape_of(node->inputs[0]), ATTRIBUTES_OF(Transpose, node).order);
}

Value *skip_reshapes(Value *value) {
    while (only_reshapes(value->producer)) value = value->producer->inputs[0];
    return value;
}

Value *skip_broadcast(Value *value) {
    return made_by(value, &op_broadcast) ? value->producer->inputs[0] : value;
}

Value *reshape_operand(Graph *graph, Value *operand, Shape from, Shape to) {
    Strides strides;
    if (!reshape_strides(from, broadcast_strides(shape_of(operand)), to, &strides)) return NULL;
    for (int axis = 0; axis < to.rank; axis++)
        if (strides.of[axis] == 0) to.dims[axis] = 1;
    return reshape(graph, operand, to);
}

Value *along_last_axis(Graph *graph, Value *operand, const Value *result) {
    if (count_of(operand) != size_of(operand, -1)) return NULL;
    return broadcast(graph, reshape(graph, operand, SHAPE(count_of(operand))), SHAPE(size_of(result, -1)));
}

bool merges_axes(const Node *reshaping, Shape *starts) {
    Shape from = shape_of(reshaping->inputs[0]), to = shape_of(reshaping->outputs[0]);
    *starts = to;
    for (int merged = 0, axis = 0; merged < to.rank; merged++) {
        starts->dims[merged] = axis;
        int64_t size = axis < from.rank && from.dims[axis] == 1 ? from.dims[axis++] : 1;
        while (size < to.dims[merged]) size *= from.dims[axis++];
        if (size != to.dims[merged]) return false;
    }
    return to.rank > 0;
}

Value *transpose_before_merging(Graph *graph, const Node *reshaping, Shape order) {
    Value *x = reshaping->inputs[0];
    Shape starts, unmerged = {0};
    merges_axes(reshaping, &starts);
    for (int i = 0; i < order.rank; i++) {
        int64_t end = order.dims[i] + 1 < order.rank ? starts.dims[order.dims[i] + 1] : rank_of(x);
        for (int64_t axis = starts.dims[order.dims[i]]; axis < end; axis++)
            unmerged.dims[unmerged.rank++] = axis;
    }
    return reshape(graph, transpose(graph, x, unmerged), permute(shape_of(reshaping->outputs[0]), order));
}

int fixed_axes(Shape order) {
    int count = 0;
    while (count < order.rank && order.dims[count] == count) count++;
    return count;
}

const Node *transpose_within_rows(const Value *value) {
    const Node *moved =
        made_by(value, &op_reshape) ? made_by(value->producer->inputs[0], &op_transpose) : NULL;
    if (!moved) return NULL;
    Shape shape = shape_of(moved->outputs[0]);
    int first = fixed_axes(ATTRIBUTES_OF(Transpose, moved).order);
    return size_of(value, -1) % shape_product(shape, first, shape.rank) == 0 ? moved : NULL;
}

Pad permute_padding(Pad padding, Shape order) {
    return (Pad){permute(padding.before, order), permute(padding.after, order), padding.value};
}

Value *with_input(Graph *graph, const Node *node, int index, Value *input) {
    Value **inputs = duplicate(graph->cx, node->inputs, (size_t)node->input_count, sizeof(Value *));
    inputs[index] = input;
    return rebuild_node(graph, node, inputs)->outputs[0];
}
