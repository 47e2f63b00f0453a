/* Normalisation layers. */
#include "import/onnx/operators/operators.h"

#include "import/indexing.h"
#include "import/onnx/operators/element_types.h"
#include "import/pooling.h"
#include "import/statistics.h"
#include "ops/normalize.h"

static float epsilon_of(OnnxCall *call) {
    onnx_skip(call, "stash_type"); /* everything is F32 here */
    return onnx_float(call, "epsilon", 1e-5F);
}

static Value *apply_affine(Graph *graph, Value *x, Affine affine) {
    if (affine.gain) x = multiply(graph, x, affine.gain);
    return affine.bias ? add(graph, x, affine.bias) : x;
}

/* Takes an operand out of `pending` if it has a number for each place in a row, as the core operator wants.
 */
static Value *take_row_operand(Graph *graph, Value **pending, Shape row) {
    Value *operand = *pending;
    if (!operand || !same_shape(shape_of(operand), row)) return NULL;
    *pending = NULL;
    return flatten(graph, operand);
}

static Value *import_layer_norm(OnnxCall *call) {
    Graph *graph = call->graph;
    Value *x = onnx_input(call, 0);
    Affine rest = {onnx_input(call, 1), onnx_optional_input(call, 2)};
    int first = onnx_axis(call, -1, rank_of(x));
    Shape row = shape_of(x);
    for (int axis = 0; axis < first; axis++) row = shape_remove(row, 0);
    Value *gain = take_row_operand(graph, &rest.gain, row);
    Value *bias = gain ? take_row_operand(graph, &rest.bias, row) : NULL;
    float epsilon = epsilon_of(call);
    Value *y = norm(graph, call->row->op, merge_axes(graph, x, first, rank_of(x)), gain, bias, epsilon);
    onnx_give(call, apply_affine(graph, reshape(graph, y, shape_of(x)), rest));
    int64_t axes = all_axes(rank_of(x)) & ~all_axes(first);
    Value *wide = onnx_widened(call, 0); /* the statistics of halves are float32 */
    onnx_give(call, total(graph, &op_mean, wide, axes));
    return reciprocal_deviation(graph, variance(graph, wide, axes, 0), epsilon);
}

static Value *channel_input(OnnxCall *call) {
    Value *x = onnx_input(call, 0);
    onnx_expect(call, rank_of(x) >= 2 && count_of(x) > 0);
    return x;
}

/* A list with a number per channel, or per group of them, shaped to broadcast over x. */
static Value *per_channel(OnnxCall *call, int index, const Value *x) {
    Value *list = flatten(call->graph, onnx_input(call, index));
    onnx_expect(call, count_of(list) > 0 && size_of(x, 1) % count_of(list) == 0);
    list = repeat_axis(call->graph, list, 0, size_of(x, 1) / count_of(list), false);
    while (rank_of(list) < rank_of(x) - 1) list = insert_axis(call->graph, list, 1);
    return list;
}

static Affine learned_affine(OnnxCall *call, const Value *x) {
    Value *gain = per_channel(call, 1, x);
    return (Affine){gain, per_channel(call, 2, x)};
}

static Value *import_batch_norm(OnnxCall *call) {
    if (onnx_flag(call, "training_mode", false) || onnx_wants_output(call, 1)) onnx_refuse(call, "training");
    if (!onnx_flag(call, "spatial", true)) onnx_refuse(call, "statistics for each pixel");
    onnx_skip(call, "momentum");        /* only for training */
    Value *given = onnx_input(call, 0); /* a list has one channel */
    Value *x = rank_of(given) == 1 ? insert_axis(call->graph, given, 1) : channel_input(call);
    Value *means = per_channel(call, 3, x), *variances = per_channel(call, 4, x);
    Affine affine =
        standardising_affine(call->graph, means, variances, epsilon_of(call), learned_affine(call, x));
    return reshape(call->graph, apply_affine(call->graph, x, affine), shape_of(given));
}

/* The variant makes each channel a group. */
static Value *import_group_norm(OnnxCall *call) {
    Graph *graph = call->graph;
    Value *x = channel_input(call);
    int64_t groups = call->row->variant ? size_of(x, 1) : onnx_size(call, "num_groups", 0, 1);
    onnx_expect(call, size_of(x, 1) % groups == 0);
    Value *rows = reshape(graph, x, SHAPE(size_of(x, 0), groups, count_of(x) / size_of(x, 0) / groups));
    Value *y = reshape(graph, norm(graph, &op_layer_norm, rows, NULL, NULL, epsilon_of(call)), shape_of(x));
    return apply_affine(graph, y, learned_affine(call, x));
}

static Value *import_lp_norm(OnnxCall *call) {
    Graph *graph = call->graph;
    Value *x = onnx_input(call, 0);
    Value *size =
        vector_norm(graph, x, 1 << onnx_axis(call, -1, rank_of(x)), (double)onnx_size(call, "p", 2, 1));
    return divide(graph, x, replace_with(graph, with_number(graph, &op_equal, size, 0), size, 1));
}

static Value *import_mean_variance_norm(OnnxCall *call) {
    Graph *graph = call->graph;
    Value *x = onnx_input(call, 0);
    OnnxIntegers listed = onnx_ints(call, "axes");
    onnx_expect(call, listed.count > 0 || rank_of(x) >= 4);
    int64_t axes = axis_bits(listed.count ? onnx_resolve_axes(call, listed, rank_of(x)) : SHAPE(0, 2, 3));
    Value *deviation = square_root(graph, variance(graph, x, axes, 0));
    Value *centred = subtract(graph, x, total(graph, &op_mean, x, axes));
    return divide(graph, centred, plus(graph, deviation, onnx_float(call, "epsilon", 1e-9F)));
}

/* The window runs along the channels, so they stand where a signal has its time. */
static Value *import_local_response_norm(OnnxCall *call) {
    Graph *graph = call->graph;
    Value *x = channel_input(call);
    int64_t size = onnx_size(call, "size", 0, 1);
    Pool pool = {SHAPE(size), {SHAPE(1), SHAPE(1), SHAPE((size - 1) / 2), SHAPE(size / 2)}};
    Value *means = padded_average_pool(graph, merge_axes(graph, square(graph, x), 2, rank_of(x)), pool,
                                       pool.window.after);
    Value *scaled = times(graph, reshape(graph, means, shape_of(x)), onnx_float(call, "alpha", 1e-4F));
    Value *base = plus(graph, scaled, onnx_float(call, "bias", 1));
    return multiply(graph, x, power(graph, base, -onnx_float(call, "beta", 0.75F)));
}

const OnnxOperator onnx_norms[] = {
    ONNX("LayerNormalization", import_layer_norm, .op = &op_layer_norm),
    ONNX("RMSNormalization", import_layer_norm, .op = &op_rms_norm),
    ONNX("BatchNormalization", import_batch_norm),
    ONNX("GroupNormalization", import_group_norm),
    ONNX("InstanceNormalization", import_group_norm, .variant = true),
    ONNX("LpNormalization", import_lp_norm),
    ONNX("MeanVarianceNormalization", import_mean_variance_norm),
    ONNX("LRN", import_local_response_norm),
    {0},
};
