#include "ops/index.h"

#include "ir/evaluate.h"
#include "lower/lowering.h"
#include "ops/checks.h"
#include "ops/elementwise.h"
#include "ops/quantized.h"
#include "ops/reduce.h"
#include "ops/views.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { X, INDICES, UPDATES };

static bool is_write(const Node *node) { return node->op == &op_put || node->op == &op_scatter; }
static bool has_index_per_element(const Node *node) {
    return node->op == &op_gather || node->op == &op_scatter;
}
static bool accumulates(const Node *node) {
    return is_write(node) && ((const Scatter *)node->attributes)->accumulate;
}

static int64_t axis_of(const Node *node) {
    return is_write(node) ? ((const Scatter *)node->attributes)->axis
                          : ((const Gather *)node->attributes)->axis;
}

/* The shape of what is read or written. */
static Shape selection_of(const Node *node) {
    int axis = (int)axis_of(node);
    return shape_with(shape_of(node->inputs[X]), axis,
                      size_of(node->inputs[INDICES], has_index_per_element(node) ? axis : 0));
}

static void infer_index(Context *cx, Node *node) {
    const Value *x = node->inputs[X], *indices = node->inputs[INDICES];
    require_axis(cx, node, axis_of(node));
    require(cx, node,
            dtype_of(indices) == I64 && rank_of(indices) == (has_index_per_element(node) ? rank_of(x) : 1),
            "i64 indices of the right rank");
    Type selection = with_shape(x->type, selection_of(node));
    require(cx, node, !has_index_per_element(node) || has_shape(indices, selection.shape),
            "indices whose shape differs only along the axis");
    require(cx, node, !is_write(node) || same_type(node->inputs[UPDATES]->type, selection),
            "an update for each place");
    require(cx, node, !accumulates(node) || selection.dtype == F32 || selection.dtype == I64,
            "f32 or i64 to add up");
    node->outputs[0]->type = is_write(node) ? x->type : selection;
}

static void check_indices(Context *cx, const Node *node, const Tensor *indices) {
    int64_t size = size_of(node->inputs[X], (int)axis_of(node));
    for (int64_t i = 0, count = tensor_count(indices); i < count; i++)
        if (get_integer(indices, i) < 0 || get_integer(indices, i) >= size)
            fail(cx,
                 "the index %" PRId64 " is out of range for an axis of size %" PRId64
                 "%s%s; check the model's inputs",
                 get_integer(indices, i), size, node->origin.module ? " in " : "",
                 node->origin.module ? node->origin.module : "");
}

static void evaluate_index(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    check_indices(cx, node, &inputs[INDICES]);
    AxisSplit selected = split_at(selection_of(node), (int)axis_of(node));
    int64_t size = size_of(node->inputs[X], (int)axis_of(node)), bytes = dtype_size(outputs->type.dtype);
    char *output = outputs->data;
    if (is_write(node)) memcpy(output, inputs[X].data, type_bytes(outputs->type));
    for (int64_t i = 0; i < selected.outer * selected.size * selected.inner; i++) {
        int64_t row = i / selected.inner;
        int64_t index = get_integer(&inputs[INDICES], has_index_per_element(node) ? i : row % selected.size);
        int64_t place = (row / selected.size * size + index) * selected.inner + i % selected.inner;
        if (!is_write(node))
            memcpy(output + i * bytes, (const char *)inputs[X].data + place * bytes, (size_t)bytes);
        else if (!accumulates(node))
            memcpy(output + place * bytes, (const char *)inputs[UPDATES].data + i * bytes, (size_t)bytes);
        else if (outputs->type.dtype == F32)
            ((float *)output)[place] += ((const float *)inputs[UPDATES].data)[i];
        else
            ((uint64_t *)output)[place] += ((const uint64_t *)inputs[UPDATES].data)[i];
    }
}

static View index_view(Lowering *lowering, const Node *node) {
    Value *indices = node->inputs[INDICES];
    if (indices->is_constant) {
        Tensor known = constant_tensor(lowering->cx, indices);
        check_indices(lowering->cx, node, &known);
    }
    return input_rows(lowering, indices, DENSE);
}

static void set_index_fields(Lowering *lowering, const Node *node, Step *step) {
    AxisSplit selected = split_at(selection_of(node), (int)axis_of(node));
    int64_t bytes = dtype_size(dtype_of(node->inputs[X]));
    bool moves_slices = !has_index_per_element(node) && !accumulates(node);
    step->operation = node->op->name;
    if (!accumulates(node)) step->role = ROLE_MOVE;
    set_field(lowering, step, "outer", selected.outer);
    set_field(lowering, step, "size", size_of(node->inputs[X], (int)axis_of(node)));
    set_field(lowering, step, "count", selected.size);
    set_field(lowering, step, "inner", moves_slices ? 1 : selected.inner);
    set_field(lowering, step, "item_bytes", moves_slices ? selected.inner * bytes : bytes);
    set_field(lowering, step, "index_per_item", has_index_per_element(node));
}

static void lower_read(Lowering *lowering, const Node *node) {
    static const Kernel kernel = {"gather", "index.h", NULL, true};
    View x = input_rows(lowering, node->inputs[X], DENSE), indices = index_view(lowering, node);
    set_index_fields(
        lowering, node,
        CALL(lowering, &kernel, NO_ROWS, x, indices, result_rows(lowering, node->outputs[0], DENSE)));
}

/* A cache that is updated in place costs only what is written. */
static void lower_write(Lowering *lowering, const Node *node) {
    static const Kernel replace = {"scatter", "index.h", NULL, true};
    static const Kernel add_floats = {"scatter_add_f32", "index.h", NULL, true};
    static const Kernel add_integers = {"scatter_add_i64", "index.h", NULL, true};
    View x = input_view(lowering, node->inputs[X]), indices = index_view(lowering, node);
    View updates = input_rows(lowering, node->inputs[UPDATES], DENSE);
    if (x.buffer != indices.buffer && x.buffer != updates.buffer)
        reuse_operand(lowering, node->outputs[0], x);
    View output = result_rows(lowering, node->outputs[0], DENSE);
    copy_view(lowering, x, output);
    const Kernel *kernel = !accumulates(node) ? &replace : x.type.dtype == F32 ? &add_floats : &add_integers;
    if (count_of(node->inputs[UPDATES]))
        set_index_fields(lowering, node, CALL(lowering, kernel, NO_ROWS, updates, indices, output));
}

/* With float activations, each slice of an embedding can have a scale of its own. */
static Value *take_from_int8(Graph *graph, const Node *node, Value *table, Value *indices) {
    int axis = (int)axis_of(node);
    int64_t other_axes = ((int64_t)1 << rank_of(table)) - 1 - ((int64_t)1 << axis);
    Value *peaks = reduce(graph, &op_reduce_max, unary(graph, &op_abs, table), other_axes);
    Value *scales = with_number(graph, &op_div, clamp(graph, peaks, FLT_MIN * INT8_MAX, INFINITY), INT8_MAX);
    Value *steps = cast(graph, unary(graph, &op_round, divide(graph, table, scales)), I8);
    Value *taken = cast(graph, take(graph, steps, indices, axis), F32);
    return multiply(graph, taken, take(graph, scales, indices, axis));
}

static Value *quantize_read(Graph *graph, const Node *node, const IntegerRequest *request) {
    enum { WORTH_A_SCALE = 8 };
    Value *x = request->inputs[X], *indices = request->inputs[INDICES];
    Value *integers =
        x->is_constant ? quantize_constant(graph, x, request->weights_only ? I8 : request->outputs[0].dtype)
                       : x;
    if (!integers) return NULL;
    if (!request->weights_only) return rebuild_node(graph, node, (Value *[]){integers, indices})->outputs[0];
    bool is_embedding = node->op == &op_take && x->is_constant &&
                        count_of(x) >= WORTH_A_SCALE * size_of(x, (int)axis_of(node));
    return is_embedding ? take_from_int8(graph, node, x, indices) : NULL;
}

static Value *quantize_write(Graph *graph, const Node *node, const IntegerRequest *request) {
    if (accumulates(node)) return NULL;
    Value *x = requantize(graph, request->inputs[X], request->outputs[0]);
    Value *updates = requantize(graph, request->inputs[UPDATES], request->outputs[0]);
    return rebuild_node(graph, node, (Value *[]){x, request->inputs[INDICES], updates})->outputs[0];
}

#define READ(operator_name)                                                                          \
    .name = (operator_name), ATTRIBUTES(Gather, ATTRIBUTE(Gather, axis, INT)), .required_inputs = 2, \
    .max_inputs = 2, .infer = infer_index, .evaluate = evaluate_index, .lower = lower_read,          \
    .integer_use = INTEGER_SAME_SCALE, .has_weights = true, .quantize = quantize_read
#define WRITE(operator_name)                                                                  \
    .name = (operator_name),                                                                  \
    ATTRIBUTES(Scatter, ATTRIBUTE(Scatter, axis, INT), ATTRIBUTE(Scatter, accumulate, BOOL)), \
    .required_inputs = 3, .max_inputs = 3, .infer = infer_index, .evaluate = evaluate_index,  \
    .lower = lower_write, .integer_use = INTEGER_OWN_SCALE, .quantize = quantize_write

static bool replaces(const Node *node) { return !accumulates(node); }

const Operator op_take = {READ("take"), .half_use = HALF_MOVES};
const Operator op_gather = {READ("gather"), .half_use = HALF_MOVES};
const Operator op_put = {WRITE("put"), .half_use = HALF_MOVES, .suits_half = replaces};
const Operator op_scatter = {WRITE("scatter"), .half_use = HALF_MOVES, .suits_half = replaces};

Value *take(Graph *graph, Value *x, Value *indices, int axis) {
    Value *list = reshape(graph, cast(graph, indices, I64), SHAPE(count_of(indices)));
    Value *taken = APPLY(graph, &op_take, &(Gather){axis}, x, list);
    Shape shape = shape_remove(shape_of(x), axis);
    for (int i = 0; i < rank_of(indices); i++)
        shape = shape_insert(graph->cx, shape, axis + i, size_of(indices, i));
    return reshape(graph, taken, shape);
}

Value *gather(Graph *graph, Value *x, Value *indices, int axis) {
    return APPLY(graph, &op_gather, &(Gather){axis}, x, cast(graph, indices, I64));
}

Value *put(Graph *graph, Value *x, Value *indices, Value *updates, Scatter attributes) {
    return APPLY(graph, &op_put, &attributes, x, cast(graph, indices, I64), updates);
}

Value *scatter(Graph *graph, Value *x, Value *indices, Value *updates, Scatter attributes) {
    return APPLY(graph, &op_scatter, &attributes, x, cast(graph, indices, I64), updates);
}
