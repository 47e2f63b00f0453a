/* Normalisation layers. The `native` forms also return the mean and the reciprocal deviation. */
#include "import/pt2/aten/aten.h"

#include "import/indexing.h"
#include "import/statistics.h"
#include "ops/normalize.h"

#include <float.h>

/* `rows` was normalised along its last axis. */
static Value *with_statistics(Call *call, Value *y, Value *rows, double epsilon) {
    Graph *graph = call->graph;
    if (call->result_names.count < 3) return y;
    int64_t axis = (int64_t)1 << (rank_of(rows) - 1);
    give(call, y);
    give(call, reshape(graph, reduce(graph, &op_mean, rows, axis), nth_result_shape(call, 1)));
    return reshape(graph, reciprocal_deviation(graph, variance(graph, rows, axis, 0), epsilon),
                   nth_result_shape(call, 2));
}

static Value *flat_tensor(Call *call, const char *name) {
    return has_argument(call, name) ? flatten(call->graph, tensor_argument(call, name)) : NULL;
}

static Value *import_layer_norm(Call *call) {
    Graph *graph = call->graph;
    const Operator *op = call->row->op;
    Value *x = self(call), *gain = flat_tensor(call, "weight"), *bias = flat_tensor(call, "bias");
    int first = rank_of(x) - integer_list_argument(call, "normalized_shape").count;
    expect(call, first >= 0);
    bool is_double = result_layout(call).scalar->dtype == F64;
    double epsilon = real_or(call, "eps",
                             op == &op_layer_norm ? 1e-5
                             : is_double          ? DBL_EPSILON
                                                  : FLT_EPSILON);
    Value *rows = merge_axes(graph, x, first, rank_of(x));
    return with_statistics(
        call, reshape(graph, norm(graph, op, rows, gain, bias, (float)epsilon), shape_of(x)), rows, epsilon);
}

static Value *with_channel_affine(Call *call, Value *y) {
    Value *gain = optional_tensor(call, "weight"), *bias = optional_tensor(call, "bias");
    if (gain) y = multiply(call->graph, y, per_channel(call, gain, rank_of(y)));
    return bias ? add(call->graph, y, per_channel(call, bias, rank_of(y))) : y;
}

static Value *channel_input(Call *call) {
    expect(call, self_rank(call) >= 2 && count_of(self(call)) > 0);
    return self(call);
}

static Value *normalise_rows(Call *call, Value *rows, Shape shape, int channel_axis) {
    Graph *graph = call->graph;
    double epsilon = real_or(call, "eps", 1e-5);
    Value *y = reshape(graph, norm(graph, &op_layer_norm, rows, NULL, NULL, (float)epsilon), shape);
    return with_statistics(call, with_channel_affine(call, move_axis(graph, y, channel_axis, 1)), rows,
                           epsilon);
}

static Value *normalise_groups(Call *call, int64_t groups) {
    Value *x = channel_input(call);
    Shape rows = SHAPE(size_of(x, 0), groups, count_of(x) / size_of(x, 0) / groups);
    return normalise_rows(call, reshape(call->graph, x, rows), shape_of(x), 1);
}

static Value *import_group_norm(Call *call) {
    return normalise_groups(call, size_or(call, "num_groups|group", 0, 1));
}

static Value *normalise_with_running_statistics(Call *call) {
    Graph *graph = call->graph;
    Value *x = channel_input(call), *gain = optional_tensor(call, "weight"),
          *bias = optional_tensor(call, "bias");
    Value *means = tensor_argument(call, "running_mean"), *variances = tensor_argument(call, "running_var");
    Affine affine =
        standardising_affine(graph, means, variances, real_argument(call, "eps"), (Affine){gain, bias});
    Value *scaled = multiply(graph, x, per_channel(call, affine.gain, rank_of(x)));
    return add(graph, scaled, per_channel(call, affine.bias, rank_of(x)));
}

/* A layer that keeps running statistics uses those of its input only while it trains. */
static bool uses_input_statistics(Call *call) {
    skip_argument(call, "momentum"); /* only for training */
    if (!flag_or(call, "training|use_input_stats", false)) return false;
    if (has_argument(call, "running_mean")) refuse_training(call);
    return true;
}

static Value *import_batch_norm(Call *call) {
    if (!uses_input_statistics(call)) return normalise_with_running_statistics(call);
    Value *x = swap_axes(call->graph, channel_input(call), 0, 1);
    return normalise_rows(call, merge_axes(call->graph, x, 1, rank_of(x)), shape_of(x), 0);
}

static Value *import_instance_norm(Call *call) {
    if (!uses_input_statistics(call)) return normalise_with_running_statistics(call);
    return normalise_groups(call, size_of(channel_input(call), 1));
}

/* Over all axes but `dim`; a `dim` of -1 excepts none. */
static Value *norm_except_axis(Call *call, double order) {
    Value *x = self(call);
    int64_t kept = integer_or(call, "dim", 0) == -1 ? 0 : (int64_t)1 << axis_or(call, "dim", 0, rank_of(x));
    return vector_norm(call->graph, x, all_axes(rank_of(x)) & ~kept, order);
}

static Value *import_norm_except_dim(Call *call) { return norm_except_axis(call, real_or(call, "pow", 2)); }

static Value *import_weight_norm(Call *call) {
    Value *norms = norm_except_axis(call, 2), *scale = divide(call->graph, tensor_argument(call, "g"), norms);
    give(call, multiply(call->graph, self(call), scale));
    return norms;
}

const AtenOperator aten_norms[] = {
    ATEN("layer_norm", import_layer_norm, .op = &op_layer_norm),
    ATEN("native_layer_norm", import_layer_norm, .op = &op_layer_norm),
    ATEN("rms_norm", import_layer_norm, .op = &op_rms_norm),
    ATEN("group_norm", import_group_norm),
    ATEN("native_group_norm", import_group_norm, SHAPED_BY_RECORD),
    ATEN("instance_norm", import_instance_norm),
    ATEN("batch_norm", import_batch_norm),
    ATEN("native_batch_norm", import_batch_norm),
    ATEN("_native_batch_norm_legit", import_batch_norm),
    ATEN("_native_batch_norm_legit_functional", import_batch_norm),
    ATEN("_native_batch_norm_legit_no_training", import_batch_norm),
    ATEN("norm_except_dim", import_norm_except_dim),
    ATEN("_weight_norm", import_weight_norm),
    ATEN("_weight_norm_interface", import_weight_norm),
    {0},
};
