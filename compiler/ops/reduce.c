/* Reductions and running totals. */
#include "ops/reduce.h"

#include "lower/lowering.h"
#include "ops/elementwise.h"
#include "ops/integer_reduce.h"
#include "ops/views.h"

/* How a reduction and its running form combine two numbers. The order is that of the kernels' `operation`. */
static const struct {
    const Operator *reduction, *running, *combine;
} operations[] = {
    {&op_sum, &op_running_sum, &op_add},
    {&op_product, &op_running_product, &op_mul},
    {&op_reduce_max, &op_running_max, &op_maximum},
    {&op_reduce_min, &op_running_min, &op_minimum},
};

/* A mean is a sum first. */
static int operation_of(const Node *node) {
    for (int i = 0; i < COUNT_OF(operations); i++)
        if (operations[i].reduction == node->op || operations[i].running == node->op) return i;
    return 0;
}

/* Both kinds of number, of which the element type decides which counts. */
typedef struct {
    double real;
    int64_t integer;
} Total;

static Total include(const Node *node, Total total, bool is_first, const Tensor *x, int64_t index) {
    const Elementwise *combine = operations[operation_of(node)].combine->elementwise;
    Total next = {get_real(x, index), get_integer(x, index)};
    if (is_first) return next;
    return (Total){combine->real((double[]){total.real, next.real}),
                   combine->integer((int64_t[]){total.integer, next.integer})};
}

static void set_total(Tensor *output, int64_t index, Total total) {
    if (output->type.dtype == F32)
        set_real(output, index, total.real);
    else
        set_integer(output, index, total.integer);
}

static void require_wide_numbers(Context *cx, const Node *node) {
    DType dtype = dtype_of(node->inputs[0]);
    require(cx, node, dtype == F32 || dtype == I64 || (dtype == F16 && node->op->half_use != HALF_NEVER),
            "f32 or i64");
}

static Value *widen(Graph *graph, Value *x) { return dtype_of(x) == F32 ? x : cast(graph, x, I64); }

/* Reductions */

static bool reduces(const Node *node, int axis) {
    return ((const Reduce *)node->attributes)->axes >> axis & 1;
}

/* The input's shape with size 1 along the axes that stay. */
static Shape reduced_part(const Node *node) {
    Shape shape = shape_of(node->inputs[0]);
    for (int axis = 0; axis < shape.rank; axis++)
        if (!reduces(node, axis)) shape.dims[axis] = 1;
    return shape;
}

static void infer_reduce(Context *cx, Node *node) {
    const Reduce *attributes = node->attributes;
    Type type = node->inputs[0]->type;
    require(cx, node, attributes->axes >= 0 && attributes->axes >> type.shape.rank == 0,
            "axes that its input has");
    require(cx, node, shape_count(reduced_part(node)) > 0, "elements to reduce");
    for (int axis = 0; axis < type.shape.rank; axis++)
        if (reduces(node, axis)) type.shape.dims[axis] = 1;
    require_wide_numbers(cx, node);
    require(cx, node, node->op != &op_mean || is_float(type.dtype), "floats");
    node->outputs[0]->type = type;
}

static void evaluate_reduce(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    (void)cx;
    Shape part = reduced_part(node);
    Strides strides = dense_strides(inputs->type.shape);
    int64_t kept[MAX_RANK] = {0}, output = 0;
    do {
        int64_t within[MAX_RANK] = {0}, first = index_offset(part.rank, kept, &strides), count = 0;
        Total total = {0};
        do
            total =
                include(node, total, count++ == 0, inputs, first + index_offset(part.rank, within, &strides));
        while (next_index(part, within));
        if (node->op == &op_mean) total.real /= (double)count;
        set_total(outputs, output++, total);
    } while (next_index(outputs->type.shape, kept));
}

AxisSplit group_reduced_axes(const Node *node, Shape *order) {
    Shape shape = shape_of(node->inputs[0]);
    int first = 0;
    *order = (Shape){0};
    while (first < shape.rank && !reduces(node, first)) order->dims[order->rank++] = first++;
    for (int axis = first; axis < shape.rank; axis++)
        if (reduces(node, axis)) order->dims[order->rank++] = axis;
    int64_t inner = 1;
    for (int axis = first; axis < shape.rank; axis++)
        if (!reduces(node, axis)) order->dims[order->rank++] = axis, inner *= shape.dims[axis];
    return (AxisSplit){shape_product(shape, 0, first), shape_count(reduced_part(node)), inner};
}

static Step *call_on_split(Lowering *lowering, const Node *node, const Kernel *kernel, AxisSplit split,
                           View x, View output) {
    Step *step = CALL(lowering, kernel, split.outer, x, output);
    set_field(lowering, step, "size", split.size);
    set_field(lowering, step, "inner", split.inner);
    set_field(lowering, step, "operation", operation_of(node));
    return step;
}

static void lower_reduce(Lowering *lowering, const Node *node) {
    static const Kernel floats[] = FLOAT_KERNELS("reduce", "reduce.h");
    static const Kernel integers = {"reduce_i64", "reduce.h", NULL, false};
    Shape order;
    AxisSplit split = group_reduced_axes(node, &order);
    View x = as_rows(lowering, transpose_view(input_view(lowering, node->inputs[0]), order), DENSE);
    View output = result_rows(lowering, node->outputs[0], DENSE);
    Step *step = call_on_split(
        lowering, node, is_float(x.type.dtype) ? float_kernel(floats, node) : &integers, split, x, output);
    set_field(lowering, step, "divisor", node->op == &op_mean ? split.size : 1);
}

#define REDUCTION(operator_name)                                                                     \
    .name = (operator_name), ATTRIBUTES(Reduce, ATTRIBUTE(Reduce, axes, INT)), .required_inputs = 1, \
    .max_inputs = 1, .infer = infer_reduce, .evaluate = evaluate_reduce, .lower = lower_reduce,      \
    .half_use = HALF_FOLLOWS

const Operator op_product = {REDUCTION("product")};
const Operator op_sum = {REDUCTION("sum"), .integer_use = INTEGER_OWN_SCALE, .quantize = quantize_reduction};
const Operator op_mean = {REDUCTION("mean"), .integer_use = INTEGER_OWN_SCALE,
                          .quantize = quantize_reduction};
const Operator op_reduce_max = {REDUCTION("reduce_max"), .integer_use = INTEGER_SAME_SCALE,
                                .quantize = quantize_reduction};
const Operator op_reduce_min = {REDUCTION("reduce_min"), .integer_use = INTEGER_SAME_SCALE,
                                .quantize = quantize_reduction};

Value *reduce(Graph *graph, const Operator *op, Value *x, int64_t axes) {
    if (axes == 0) return x;
    return cast(graph, APPLY(graph, op, &(Reduce){.axes = axes}, widen(graph, x)), dtype_of(x));
}

/* Running totals */

static void infer_scan(Context *cx, Node *node) {
    require_axis(cx, node, 0);
    require_wide_numbers(cx, node);
    node->outputs[0]->type = node->inputs[0]->type;
}

static void evaluate_scan(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    (void)cx;
    Total total = {0};
    for (int64_t i = 0, count = tensor_count(outputs); i < count; i++) {
        total = include(node, total, i % size_of(node->inputs[0], -1) == 0, inputs, i);
        set_total(outputs, i, total);
    }
}

static void lower_scan(Lowering *lowering, const Node *node) {
    static const Kernel floats = {"scan_f32", "reduce.h", NULL, false},
                        integers = {"scan_i64", "reduce.h", NULL, false};
    View x = input_rows(lowering, node->inputs[0], DENSE),
         output = result_rows(lowering, node->outputs[0], DENSE);
    call_on_split(lowering, node, x.type.dtype == F32 ? &floats : &integers,
                  split_at(x.type.shape, x.type.shape.rank - 1), x, output);
}

#define SCAN(operator_name)                                                              \
    .name = (operator_name), .required_inputs = 1, .max_inputs = 1, .infer = infer_scan, \
    .evaluate = evaluate_scan, .lower = lower_scan

const Operator op_running_sum = {SCAN("running_sum")};
const Operator op_running_product = {SCAN("running_product")};
const Operator op_running_max = {SCAN("running_max")};
const Operator op_running_min = {SCAN("running_min")};

Value *scan(Graph *graph, const Operator *op, Value *x, int axis) {
    if (rank_of(x) == 0) return x;
    int last = rank_of(x) - 1;
    Value *totals = APPLY(graph, op, NULL, move_axis(graph, widen(graph, x), axis, last));
    return cast(graph, move_axis(graph, totals, last, axis), dtype_of(x));
}
