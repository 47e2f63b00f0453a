/* Reductions, running totals, ranking and Einsum. */
#include "import/onnx/operators/operators.h"

#include "import/einsum.h"
#include "import/indexing.h"
#include "import/statistics.h"

#include <math.h>

/* Like `total`, but with the mean of integers, and the extremes of no elements. */
static Value *reduce_any(Graph *graph, const Operator *op, Value *x, int64_t axes) {
    DType dtype = dtype_of(x);
    if (op == &op_mean && !is_float(dtype))
        return with_number(graph, &op_div, total(graph, &op_sum, cast(graph, x, I64), axes),
                           (double)reduced_count(x, axes));
    Value *y = total(graph, op, x, axes);
    if (count_of(x) > 0 || (op != &op_reduce_max && op != &op_reduce_min)) return y;
    bool is_max = op == &op_reduce_max;
    if (is_float(dtype)) return filled(graph, dtype, shape_of(y), is_max ? -INFINITY : INFINITY);
    return broadcast(graph,
                     integer_scalar(graph, dtype, is_max ? dtype_info(dtype)->min : dtype_info(dtype)->max),
                     shape_of(y));
}

enum { PLAIN, ROOT, LOGARITHM, LOG_SUM_EXP };

/* A row's formula comes before the reduction, and its variant says what follows. */
static Value *reduce_as_named(const OnnxCall *call, Value *x, int64_t axes) {
    Graph *graph = call->graph;
    const OnnxOperator *row = call->row;
    if (row->variant != PLAIN) x = cast(graph, x, F32);
    if (row->variant == LOG_SUM_EXP) return log_sum_exp(graph, x, axes);
    Value *y = reduce_any(graph, row->op, row->formula ? row->formula(graph, x) : x, axes);
    return row->variant == ROOT ? square_root(graph, y) : row->variant == LOGARITHM ? logarithm(graph, y) : y;
}

static Value *keep_axes_if_asked(OnnxCall *call, Value *y, int64_t axes) {
    return onnx_flag(call, "keepdims", true) ? y : drop_axes(call->graph, y, axes);
}

static Value *import_reduction(OnnxCall *call) {
    Value *x = onnx_input(call, 0);
    int64_t axes = axis_bits(onnx_resolve_axes(call, onnx_ints_or_input(call, "axes", 1), rank_of(x)));
    if (!onnx_flag(call, "noop_with_empty_axes", false) && axes == 0) axes = all_axes(rank_of(x));
    return keep_axes_if_asked(call, cast(call->graph, reduce_as_named(call, x, axes), dtype_of(x)), axes);
}

/* The variant seeks the smallest. */
static Value *import_arg_max(OnnxCall *call) {
    Graph *graph = call->graph;
    Value *x = onnx_input(call, 0);
    int axis = onnx_axis(call, 0, rank_of(x));
    bool from_end = onnx_flag(call, "select_last_index", false);
    Value *position = extreme_position(graph, from_end ? flip(graph, x, axis) : x, axis, call->row->variant);
    if (from_end) position = subtract(graph, integer_scalar(graph, I64, size_of(x, axis) - 1), position);
    return keep_axes_if_asked(call, position, 1 << axis);
}

static Value *import_top_k(OnnxCall *call) {
    Value *x = onnx_input(call, 0);
    int axis = onnx_axis(call, -1, rank_of(x));
    int64_t count = onnx_known_integer(call, 1, onnx_int(call, "k", -1));
    onnx_expect(call, count >= 0 && count <= size_of(x, axis));
    onnx_skip(call, "sorted"); /* it always is */
    Value *positions = top_k(call->graph, x, axis, (TopK){count, !onnx_flag(call, "largest", true)});
    onnx_give(call, gather(call->graph, x, positions, axis));
    return positions;
}

/* The variant is the total of no elements. */
static Value *import_running_total(OnnxCall *call) {
    Graph *graph = call->graph;
    Value *x = onnx_input(call, 0);
    int axis = onnx_resolve_axis(call, onnx_known_integer(call, 1, MAX_RANK), rank_of(x));
    bool is_reversed = onnx_flag(call, "reverse", false);
    Value *y = scan(graph, call->row->op, is_reversed ? flip(graph, x, axis) : x, axis);
    Shape none = {.rank = rank_of(x)};
    if (onnx_flag(call, "exclusive", false))
        y = pad_or_crop(graph, y, shape_with(none, axis, 1), shape_with(none, axis, -1), call->row->variant);
    return is_reversed ? flip(graph, y, axis) : y;
}

static Value *import_einsum(OnnxCall *call) {
    Values operands = onnx_inputs(call);
    DType dtype = dtype_of(operands.items[0]);
    for (int i = 0; i < operands.count; i++)
        operands.items[i] = cast(call->graph, operands.items[i], is_float(dtype) ? F32 : I64);
    return cast(call->graph,
                einsum(call->graph, onnx_string(call, "equation", ""), operands.items, operands.count),
                dtype);
}

const OnnxOperator onnx_reductions[] = {
    ONNX("ReduceSum", import_reduction, .op = &op_sum),
    ONNX("ReduceMean", import_reduction, .op = &op_mean),
    ONNX("ReduceProd", import_reduction, .op = &op_product),
    ONNX("ReduceMax", import_reduction, .op = &op_reduce_max),
    ONNX("ReduceMin", import_reduction, .op = &op_reduce_min),
    ONNX("ReduceSumSquare", import_reduction, .op = &op_sum, .formula = square),
    ONNX("ReduceL1", import_reduction, .op = &op_sum, .formula = absolute),
    ONNX("ReduceL2", import_reduction, .op = &op_sum, .formula = square, .variant = ROOT),
    ONNX("ReduceLogSum", import_reduction, .op = &op_sum, .variant = LOGARITHM),
    ONNX("ReduceLogSumExp", import_reduction, .variant = LOG_SUM_EXP),
    ONNX("ArgMax", import_arg_max),
    ONNX("ArgMin", import_arg_max, .variant = true),
    ONNX("TopK", import_top_k),
    ONNX("CumSum", import_running_total, .op = &op_running_sum, .variant = 0),
    ONNX("CumProd", import_running_total, .op = &op_running_product, .variant = 1),
    ONNX("Einsum", import_einsum),
    {0},
};
