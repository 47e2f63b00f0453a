/* Scaled dot-product attention in float. */
#include "base/arithmetic.h"
#include "ops/attention_layer.h"
#include "ops/checks.h"
#include "ops/dot_products.h"

#include <math.h>
#include <string.h>

AttentionSizes attention_sizes(const Node *node) {
    const int64_t *query = node->inputs[ATTENTION_QUERY]->type.shape.dims;
    const int64_t *value = node->inputs[ATTENTION_VALUE]->type.shape.dims;
    return (AttentionSizes){query[0], query[1], value[1], query[2], value[2], query[3], value[3]};
}

Shape attention_shape(Context *cx, const Node *node) {
    for (int i = 0; i < given_inputs(node); i++)
        require(cx, node, rank_of(node->inputs[i]) == 4, "tensors of rank 4");
    AttentionSizes n = attention_sizes(node);
    require(cx, node,
            has_shape(node->inputs[ATTENTION_KEY], SHAPE(n.batch, n.key_heads, n.keys, n.depth)) &&
                size_of(node->inputs[ATTENTION_VALUE], 0) == n.batch && n.keys > 0 && n.key_heads > 0 &&
                n.heads % n.key_heads == 0,
            "keys and values that fit the queries");
    const Value *mask = node->inputs[ATTENTION_MASK];
    Shape scores = SHAPE(n.batch, n.heads, n.queries, n.keys);
    require(cx, node, !mask || same_shape(broadcast_shapes(cx, shape_of(mask), scores), scores),
            "a mask that fits the scores");
    return SHAPE(n.batch, n.heads, n.queries, n.value_depth);
}

static void infer_attention(Context *cx, Node *node) {
    require_floats(cx, node);
    node->outputs[0]->type = plain_type(dtype_of(node->inputs[0]), attention_shape(cx, node));
}

/* Heads are counted through the batch. */
static Sight sight_of(const Softmax *softmax, int64_t head, int64_t query) {
    AttentionSizes n = attention_sizes(softmax->node);
    int64_t index[MAX_RANK] = {head / n.heads, head % n.heads, query};
    Strides strides = broadcast_strides(softmax->mask->type.shape);
    return (Sight){softmax->is_causal ? min_of(query + 1, n.keys) : n.keys, index_offset(3, index, &strides),
                   strides.of[3]};
}

/* A block of one head's queries. `sums` has room for their scores, and for their results. */
static void attend(const Softmax *softmax, const Tensor *operands, int64_t head, int64_t first, double *sums,
                   float *weights) {
    AttentionSizes n = attention_sizes(softmax->node);
    int64_t count = min_of(DOT_BLOCK_ROWS, n.queries - first), row = head * n.queries + first;
    int64_t first_key = head / (n.heads / n.key_heads) * n.keys;
    const float *query = (const float *)operands[ATTENTION_QUERY].data + row * n.depth;
    const float *key = (const float *)operands[ATTENTION_KEY].data + first_key * n.depth;
    const float *value = (const float *)operands[ATTENTION_VALUE].data + first_key * n.value_depth;
    double totals[DOT_BLOCK_ROWS];

    dot_products(dense_rows(query, count, n.depth), dense_rows(key, n.keys, n.depth), n.depth, sums);
    memset(weights, 0, (size_t)(count * n.keys) * sizeof *weights);
    for (int64_t i = 0; i < count; i++)
        totals[i] = softmax->weigh(softmax, sight_of(softmax, head, first + i), sums + i * n.keys,
                                   weights + i * n.keys);
    dot_products(dense_rows(weights, count, n.keys), (FloatRows){value, n.value_depth, 1, n.value_depth},
                 n.keys, sums);
    for (int64_t i = 0; i < count; i++)
        softmax->divide(softmax, sums + i * n.value_depth, totals[i], row + i);
}

void evaluate_heads(Context *cx, const Softmax *softmax, const Tensor *operands) {
    AttentionSizes n = attention_sizes(softmax->node);
    int64_t block = min_of(DOT_BLOCK_ROWS, n.queries);
    Tensor sums = new_tensor(cx, plain_type(F64, SHAPE(block, max_of(n.keys, n.value_depth))));
    Tensor weights = new_tensor(cx, plain_type(F32, SHAPE(block, n.keys)));
    for (int64_t head = 0; head < n.batch * n.heads; head++)
        for (int64_t first = 0; first < n.queries; first += block)
            attend(softmax, operands, head, first, sums.data, weights.data);
    release_tensor(cx, &sums);
    release_tensor(cx, &weights);
}

static double weigh_reals(const Softmax *softmax, Sight sight, double *scores, float *weights) {
    const Attention *attributes = softmax->node->attributes;
    const float *mask = softmax->mask->data;
    double peak = -INFINITY, total = 0;
    for (int64_t k = 0; k < sight.keys; k++) {
        scores[k] *= attributes->scale;
        if (mask) scores[k] += mask[sight.first_mask + k * sight.mask_stride];
        if (scores[k] > peak || isnan(scores[k])) peak = scores[k];
    }
    if (peak == -INFINITY) return 0;
    for (int64_t k = 0; k < sight.keys; k++) total += weights[k] = (float)exp(scores[k] - peak);
    return total;
}

static void divide_reals(const Softmax *softmax, const double *sums, double total, int64_t row) {
    int64_t depth = softmax->output->type.shape.dims[3];
    for (int64_t i = 0; i < depth; i++)
        ((float *)softmax->output->data)[row * depth + i] = total == 0 ? 0 : (float)(sums[i] / total);
}

static void evaluate_attention(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    const Attention *attributes = node->attributes;
    Softmax softmax = {node, attributes->causal, &inputs[ATTENTION_MASK], outputs, weigh_reals, divide_reals};
    evaluate_heads(cx, &softmax, inputs);
}

/* Heads usually are a transposed view, which the kernel reads as it lies. */
static View with_dense_rows(Lowering *lowering, Value *value) {
    View view = input_view(lowering, value);
    bool is_fine = (size_of(value, 3) == 1 || view.strides.of[3] == 1) && view.strides.of[2] > 0;
    return is_fine ? view : dense_copy(lowering, view);
}

static Shape strides_field(View view) {
    Shape field = {.rank = 4};
    for (int axis = 0; axis < view.type.shape.rank; axis++)
        field.dims[axis] = view.type.shape.dims[axis] > 1 ? view.strides.of[axis] : 0;
    return field;
}

/* The heads are joined next, which in this order needs no copy. */
View attention_result(Lowering *lowering, const Node *node) {
    return result_ordered(lowering, node->outputs[0], SHAPE(0, 2, 1, 3));
}

void describe_attention(Lowering *lowering, Step *step, const Node *node, bool is_causal) {
    static const char *const names[] = {"query", "key", "value", "mask", "output"};
    AttentionSizes n = attention_sizes(node);
    set_struct_field(lowering, step, "sizes", "batch key_heads heads_per_key keys depth value_depth",
                     SHAPE(n.batch, n.key_heads, n.heads / n.key_heads, n.keys, n.depth, n.value_depth));
    for (int i = 0; i < COUNT_OF(names); i++)
        set_struct_field(lowering, step, names[i], "batch head row column",
                         strides_field(step->operands.items[i]));
    set_field(lowering, step, "is_causal", is_causal);
    step->macs = n.batch * n.heads * n.queries * n.keys * (n.depth + n.value_depth);
}

static void lower_attention(Lowering *lowering, const Node *node) {
    static const Kernel kernels[] = FLOAT_KERNELS("attention", "attention_float.h");
    const Attention *attributes = node->attributes;
    AttentionSizes n = attention_sizes(node);
    View query = with_dense_rows(lowering, node->inputs[ATTENTION_QUERY]);
    View key = input_view(lowering, node->inputs[ATTENTION_KEY]);
    View value = with_dense_rows(lowering, node->inputs[ATTENTION_VALUE]);
    View mask = input_view(lowering, node->inputs[ATTENTION_MASK]);
    View output = attention_result(lowering, node);
    int64_t block = min_of(n.queries, 2 * (int64_t)lowering->isa->f32.tile_rows);
    int64_t widened =
        output.type.dtype == F16 ? n.value_depth * n.keys + block * (n.depth + n.value_depth) : 0;
    View work = scratch(lowering, F32, (n.depth + block) * n.keys + widened);

    Step *step =
        CALL(lowering, float_kernel(kernels, node), n.queries, query, key, value, mask, output, work);
    describe_attention(lowering, step, node, attributes->causal);
    step->division.row_granule = block;
    set_field(lowering, step, "block", block);
    set_float_field(lowering, step, "scale", attributes->scale);
}

static double key_terms(const Node *node) {
    return (double)size_of(node->inputs[ATTENTION_KEY], -2) *
           (1 + (double)size_of(node->inputs[ATTENTION_KEY], -1) /
                    (double)max_of(size_of(node->outputs[0], -1), 1));
}

const Operator op_attention = {
    .name = "attention",
    ATTRIBUTES(Attention, ATTRIBUTE(Attention, scale, FLOAT), ATTRIBUTE(Attention, causal, BOOL)),
    .required_inputs = 3,
    .max_inputs = ATTENTION_INPUT_COUNT,
    .infer = infer_attention,
    .evaluate = evaluate_attention,
    .terms = key_terms,
    .lower = lower_attention,
    .half_use = HALF_ALWAYS,
    .integer_use = INTEGER_ALWAYS,
    .logit_inputs = 1U << ATTENTION_MASK,
    .quantize = quantize_attention,
};

Value *attention(Graph *graph, Value *query, Value *key, Value *value, Value *mask, Attention attributes) {
    return APPLY(graph, &op_attention, &attributes, query, key, value, mask);
}
