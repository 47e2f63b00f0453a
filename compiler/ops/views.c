#include "ops/views.h"

#include "lower/lowering.h"
#include "ops/checks.h"

#include <string.h>

#define VIEW_OPERATOR(operator_name)                                                                         \
    .name = (operator_name), .required_inputs = 1, .max_inputs = 1, .is_view = true, .half_use = HALF_MOVES, \
    .integer_use = INTEGER_SAME_SCALE

static void copy_from(const Tensor *input, int64_t first, Strides strides, Tensor *output) {
    gather_strided(output, (const char *)input->data + first * dtype_size(input->type.dtype), strides);
}

/* reshape */

static void infer_reshape(Context *cx, Node *node) {
    Shape shape = ((const TargetShape *)node->attributes)->shape;
    check_shape(cx, shape);
    require(cx, node, shape_count(shape) == count_of(node->inputs[0]), "a shape with as many elements");
    node->outputs[0]->type = with_shape(node->inputs[0]->type, shape);
}

static void evaluate_reshape(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    (void)cx, (void)node;
    memcpy(outputs->data, inputs->data, type_bytes(inputs->type));
}

static void lower_reshape(Lowering *lowering, const Node *node) {
    Shape shape = shape_of(node->outputs[0]);
    View x = input_view(lowering, node->inputs[0]), view;
    if (reshape_view(x, shape, &view)) {
        bind_view(lowering, node->outputs[0], view);
        return;
    }
    reshape_view(result_rows(lowering, node->outputs[0], DENSE), x.type.shape, &view);
    copy_view(lowering, x, view);
}

static bool locate_reshape(const Node *node, int input, const View *result, View *part) {
    return reshape_view(*result, shape_of(node->inputs[input]), part);
}

const Operator op_reshape = {
    VIEW_OPERATOR("reshape"), ATTRIBUTES(TargetShape, ATTRIBUTE(TargetShape, shape, INTS)),
    .infer = infer_reshape,   .evaluate = evaluate_reshape,
    .lower = lower_reshape,   .locate = locate_reshape,
};

Value *reshape(Graph *graph, Value *x, Shape shape) {
    return same_shape(shape_of(x), shape) ? x : APPLY(graph, &op_reshape, &(TargetShape){shape}, x);
}

Value *insert_axis(Graph *graph, Value *x, int axis) {
    return reshape(graph, x, shape_insert(graph->cx, shape_of(x), axis, 1));
}

Value *remove_axis(Graph *graph, Value *x, int axis) {
    return reshape(graph, x, shape_remove(shape_of(x), axis));
}

Value *raise_rank(Graph *graph, Value *x, int rank) {
    Shape shape = shape_of(x);
    while (shape.rank < rank) shape = shape_insert(graph->cx, shape, 0, 1);
    return reshape(graph, x, shape);
}

/* broadcast */

static void infer_broadcast(Context *cx, Node *node) {
    Shape from = shape_of(node->inputs[0]), to = ((const TargetShape *)node->attributes)->shape;
    require(cx, node, from.rank == to.rank && same_shape(broadcast_shapes(cx, from, to), to),
            "a shape that differs only where the input has size 1");
    node->outputs[0]->type = with_shape(node->inputs[0]->type, to);
}

static void evaluate_broadcast(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    (void)cx, (void)node;
    copy_from(inputs, 0, broadcast_strides(inputs->type.shape), outputs);
}

static void lower_broadcast(Lowering *lowering, const Node *node) {
    bind_view(lowering, node->outputs[0],
              broadcast_view(input_view(lowering, node->inputs[0]), shape_of(node->outputs[0])));
}

const Operator op_broadcast = {
    VIEW_OPERATOR("broadcast"), ATTRIBUTES(TargetShape, ATTRIBUTE(TargetShape, shape, INTS)),
    .infer = infer_broadcast,   .evaluate = evaluate_broadcast,
    .lower = lower_broadcast,
};

Value *broadcast(Graph *graph, Value *x, Shape shape) {
    x = raise_rank(graph, x, shape.rank);
    return same_shape(shape_of(x), shape) ? x : APPLY(graph, &op_broadcast, &(TargetShape){shape}, x);
}

Value *filled(Graph *graph, DType dtype, Shape shape, double number) {
    return broadcast(graph, scalar(graph, dtype, number), shape);
}

/* transpose */

Shape identity_order(int rank) {
    Shape order = {.rank = rank};
    for (int axis = 0; axis < rank; axis++) order.dims[axis] = axis;
    return order;
}

Shape inverse_order(Shape order) {
    Shape inverse = {.rank = order.rank};
    for (int axis = 0; axis < order.rank; axis++) inverse.dims[order.dims[axis]] = axis;
    return inverse;
}

Shape permute(Shape list, Shape order) {
    Shape result = {.rank = order.rank};
    for (int axis = 0; axis < order.rank; axis++) result.dims[axis] = list.dims[order.dims[axis]];
    return result;
}

static Shape order_of(const Node *node) { return ((const Transpose *)node->attributes)->order; }

static void infer_transpose(Context *cx, Node *node) {
    const Value *x = node->inputs[0];
    Shape order = order_of(node);
    unsigned seen = 0;
    for (int axis = 0; axis < order.rank; axis++) {
        require_axis(cx, node, order.dims[axis]);
        seen |= 1U << order.dims[axis];
    }
    require(cx, node, order.rank == rank_of(x) && seen + 1 == 1U << order.rank, "each axis once");
    node->outputs[0]->type = with_shape(x->type, permute(shape_of(x), order));
}

static void evaluate_transpose(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    (void)cx;
    Shape order = order_of(node);
    Strides dense = dense_strides(inputs->type.shape), strides = {0};
    for (int axis = 0; axis < order.rank; axis++) strides.of[axis] = dense.of[order.dims[axis]];
    copy_from(inputs, 0, strides, outputs);
}

static void lower_transpose(Lowering *lowering, const Node *node) {
    bind_view(lowering, node->outputs[0],
              transpose_view(input_view(lowering, node->inputs[0]), order_of(node)));
}

static bool locate_transpose(const Node *node, int input, const View *result, View *part) {
    (void)input;
    *part = transpose_view(*result, inverse_order(order_of(node)));
    return true;
}

const Operator op_transpose = {
    VIEW_OPERATOR("transpose"), ATTRIBUTES(Transpose, ATTRIBUTE(Transpose, order, INTS)),
    .infer = infer_transpose,   .evaluate = evaluate_transpose,
    .lower = lower_transpose,   .locate = locate_transpose,
};

Value *transpose(Graph *graph, Value *x, Shape order) {
    return same_shape(order, identity_order(rank_of(x)))
               ? x
               : APPLY(graph, &op_transpose, &(Transpose){order}, x);
}

Value *swap_axes(Graph *graph, Value *x, int a, int b) {
    return transpose(graph, x, shape_with(shape_with(identity_order(rank_of(x)), a, b), b, a));
}

Value *move_axis(Graph *graph, Value *x, int from, int to) {
    return transpose(graph, x,
                     shape_insert(graph->cx, shape_remove(identity_order(rank_of(x)), from), to, from));
}

/* slice */

static void infer_slice(Context *cx, Node *node) {
    const Slice *range = node->attributes;
    const Value *x = node->inputs[0];
    require_axis(cx, node, range->axis);
    int64_t size = size_of(x, (int)range->axis);
    bool is_sane = range->count >= 0 && range->count <= size && range->step != 0 &&
                   range->step >= -MAX_ELEMENTS && range->step <= MAX_ELEMENTS && range->start >= -1 &&
                   range->start <= size;
    int64_t last = is_sane ? range->start + (range->count - 1) * range->step : -1;
    bool is_inside = range->start >= 0 && range->start < size && last >= 0 && last < size;
    require(cx, node, is_sane && (range->count == 0 || is_inside), "a range inside the axis");
    node->outputs[0]->type = with_shape(x->type, shape_with(shape_of(x), (int)range->axis, range->count));
}

static void evaluate_slice(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    (void)cx;
    const Slice *range = node->attributes;
    Strides strides = dense_strides(inputs->type.shape);
    int64_t first = range->start * strides.of[range->axis];
    strides.of[range->axis] *= range->step;
    copy_from(inputs, first, strides, outputs);
}

static void lower_slice(Lowering *lowering, const Node *node) {
    const Slice *range = node->attributes;
    View view =
        narrow_view(input_view(lowering, node->inputs[0]), (int)range->axis, range->start, range->count);
    if (range->count > 1) view.strides.of[range->axis] *= range->step;
    bind_view(lowering, node->outputs[0], view);
}

const Operator op_slice = {
    VIEW_OPERATOR("slice"),
    ATTRIBUTES(Slice, ATTRIBUTE(Slice, axis, INT), ATTRIBUTE(Slice, start, INT), ATTRIBUTE(Slice, count, INT),
               ATTRIBUTE(Slice, step, INT)),
    .defaults = &(const Slice){.step = 1},
    .infer = infer_slice,
    .evaluate = evaluate_slice,
    .lower = lower_slice,
};

Value *slice(Graph *graph, Value *x, Slice range) {
    if (range.count <= 1) range.step = 1;
    if (range.count == 0) range.start = 0;
    bool is_whole = range.axis >= 0 && range.axis < rank_of(x) && range.start == 0 && range.step == 1 &&
                    range.count == size_of(x, (int)range.axis);
    return is_whole ? x : APPLY(graph, &op_slice, &range, x);
}

Value *narrow(Graph *graph, Value *x, int axis, int64_t start, int64_t count) {
    return slice(graph, x, (Slice){axis, start, count, 1});
}

Value *flip(Graph *graph, Value *x, int axis) {
    return slice(graph, x, (Slice){axis, size_of(x, axis) - 1, size_of(x, axis), -1});
}

/* frames */

static void infer_frames(Context *cx, Node *node) {
    const Frames *windows = node->attributes;
    const Value *x = node->inputs[0];
    require_axis(cx, node, windows->axis);
    int64_t size = size_of(x, (int)windows->axis);
    require(cx, node,
            windows->size >= 0 && windows->size <= size && windows->step > 0 && windows->step <= MAX_ELEMENTS,
            "a positive step, and a window no longer than the axis");
    Shape shape = shape_with(shape_of(x), (int)windows->axis, (size - windows->size) / windows->step + 1);
    node->outputs[0]->type = with_shape(x->type, shape_append(cx, shape, windows->size));
}

static Strides frame_strides(const Node *node, Strides strides) {
    const Frames *windows = node->attributes;
    strides.of[rank_of(node->inputs[0])] = strides.of[windows->axis];
    strides.of[windows->axis] *= size_of(node->outputs[0], (int)windows->axis) > 1 ? windows->step : 1;
    return strides;
}

static void evaluate_frames(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    (void)cx;
    copy_from(inputs, 0, frame_strides(node, dense_strides(inputs->type.shape)), outputs);
}

static void lower_frames(Lowering *lowering, const Node *node) {
    View view = input_view(lowering, node->inputs[0]);
    view.type = node->outputs[0]->type;
    view.strides = frame_strides(node, view.strides);
    bind_view(lowering, node->outputs[0], view);
}

const Operator op_frames = {
    VIEW_OPERATOR("frames"),
    ATTRIBUTES(Frames, ATTRIBUTE(Frames, axis, INT), ATTRIBUTE(Frames, size, INT),
               ATTRIBUTE(Frames, step, INT)),
    .infer = infer_frames,
    .evaluate = evaluate_frames,
    .lower = lower_frames,
};

Value *frames(Graph *graph, Value *x, Frames windows) { return APPLY(graph, &op_frames, &windows, x); }
