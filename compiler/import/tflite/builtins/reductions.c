/* Reductions, running sums and ranking. */
#include "import/indexing.h"
#include "import/statistics.h"
#include "import/tflite/builtins/builtins.h"
#include "ops/concat.h"
#include "ops/elementwise.h"
#include "ops/integer_reduce.h"
#include "ops/quantized.h"

static int64_t reduced_axes(const Call *call) {
    Shape list = known_list(call, 1);
    int64_t axes = 0;
    for (int i = 0; i < list.rank; i++)
        axes |= (int64_t)1 << checked_axis(call, list.dims[i], rank_of(operand_at(call, 0)));
    return axes;
}

/* The float node only states the request, and is left unused. */
static Value *reduce_integers(const Call *call, int64_t axes) {
    Value *x = operand_at(call, 0);
    const Node *real = APPLY(call->graph, call->row->op, &(Reduce){axes}, real_operand(call, 0))->producer;
    return quantize_reduction(call->graph, real,
                              &(IntegerRequest){.inputs = &x, .outputs = {result_encoding(call)}});
}

static Value *reduce_numbers(const Call *call, int64_t axes) {
    Graph *graph = call->graph;
    Value *x = real_operand(call, 0);
    if (dtype_of(x) == BOOL) return reduce(graph, call->row->op, cast(graph, x, I64), axes);
    if (dtype_of(x) == F32 || call->row->op != &op_mean) return total(graph, call->row->op, x, axes);
    return with_number(graph, &op_div, total(graph, &op_sum, cast(graph, x, I64), axes),
                       (double)reduced_count(x, axes));
}

static Value *import_reduction(Call *call) {
    enum { KEEPS_AXES };
    int64_t axes = reduced_axes(call);
    Value *result =
        axes && is_integer_call(call) && call->row->op->quantize ? reduce_integers(call, axes) : NULL;
    if (!result) result = reduce_numbers(call, axes);
    if (is_quantized(result->type)) result = requantize(call->graph, result, result_encoding(call));
    return byte_option(call, KEEPS_AXES) ? result : drop_axes(call->graph, result, axes);
}

static Value *import_cumsum(Call *call) {
    enum { IS_EXCLUSIVE, IS_REVERSED };
    Graph *graph = call->graph;
    Value *x = real_operand(call, 0);
    int axis = checked_axis(call, known_integer(call, 1), rank_of(x));
    if (byte_option(call, IS_REVERSED)) x = flip(graph, x, axis);
    if (byte_option(call, IS_EXCLUSIVE)) x = pad_axis(graph, x, axis, 1, -1, PAD_ZEROS);
    x = scan(graph, &op_running_sum, x, axis);
    return byte_option(call, IS_REVERSED) ? flip(graph, x, axis) : x;
}

static Value *best_position(const Call *call, bool smallest) {
    Graph *graph = call->graph;
    Value *x = stored_numbers(graph, operand_at(call, 0));
    int axis = checked_axis(call, known_integer(call, 1), rank_of(x));
    return remove_axis(graph, top_k(graph, x, axis, (TopK){1, smallest}), axis);
}

static Value *import_arg_max(Call *call) { return best_position(call, false); }
static Value *import_arg_min(Call *call) { return best_position(call, true); }

static Value *import_top_k(Call *call) {
    Graph *graph = call->graph;
    Value *x = operand_at(call, 0);
    int last = checked_axis(call, -1, rank_of(x));
    Value *positions = top_k(graph, stored_numbers(graph, x), last, (TopK){known_integer(call, 1), false});
    give_result(call, gather(graph, x, positions, last));
    return positions;
}

const Builtin tflite_reductions[] = {
    {"ARG_MAX", .import = import_arg_max},
    {"ARG_MIN", .import = import_arg_min},
    {"CUMSUM", .import = import_cumsum},
    {"MEAN", import_reduction, .op = &op_mean},
    {"REDUCE_ALL", import_reduction, .op = &op_reduce_min},
    {"REDUCE_ANY", import_reduction, .op = &op_reduce_max},
    {"REDUCE_MAX", import_reduction, .op = &op_reduce_max},
    {"REDUCE_MIN", import_reduction, .op = &op_reduce_min},
    {"REDUCE_PROD", import_reduction, .op = &op_product},
    {"SUM", import_reduction, .op = &op_sum},
    {"TOPK_V2", .import = import_top_k},
    {0},
};
