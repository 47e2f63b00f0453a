/* The integer form of attention. docs/arithmetic.md states its arithmetic. */
#include "../../runtime/kernels/fixed_math.h"
#include "base/arithmetic.h"
#include "ir/evaluate.h"
#include "ops/attention_layer.h"
#include "ops/checks.h"
#include "ops/integer_product.h"
#include "ops/views.h"

#include <math.h>

/* The first two are the kernel's too. */
enum { WEIGHT_BITS = 14, LOGIT_REACH = 16, LEAST_LOGIT_BITS = 8, MOST_LOGIT_BITS = 24 };

typedef struct {
    int32_t score_shift, mix_shift;
    int32_t logit_bits; /* of fraction: as many as keep any score and any bias within 2^28 */
    tine_scale score, mask, output;
} Arithmetic;

static double scale_of(const Value *value) { return value->type.quantization.scale; }

static Arithmetic arithmetic_of(Value *const *inputs, const IntegerAttention *attributes) {
    const Value *query = inputs[ATTENTION_QUERY], *key = inputs[ATTENTION_KEY];
    const Value *value = inputs[ATTENTION_VALUE], *mask = inputs[ATTENTION_MASK];
    int64_t greatest_score = size_of(query, 3) * greatest_steps(query->type) * greatest_steps(key->type);
    double score = attributes->scale * scale_of(query) * scale_of(key) * M_LOG2E;
    double bias = mask ? scale_of(mask) * M_LOG2E : 0;
    double greatest = fmax((double)greatest_score * score, mask ? greatest_steps(mask->type) * bias : 0);

    Arithmetic plan = {.score_shift = sum_shift(greatest_score),
                       .mix_shift = sum_shift(size_of(key, 2) * greatest_steps(value->type) << WEIGHT_BITS),
                       .logit_bits = MOST_LOGIT_BITS};
    while (ldexp(greatest, plan.logit_bits) > 0x1p28) plan.logit_bits--;
    plan.score = fixed_scale(ldexp(score, plan.logit_bits + plan.score_shift));
    plan.mask = fixed_scale(ldexp(bias, plan.logit_bits));
    plan.output = fixed_scale(scale_of(value) / attributes->output.quantization.scale);
    return plan;
}

static bool fits_integers(Value *const *inputs, const IntegerAttention *attributes) {
    const Value *key = inputs[ATTENTION_KEY];
    return isfinite(attributes->scale) && attributes->scale >= 0 &&
           max_of(size_of(key, 2), size_of(key, 3)) <= LONGEST_INTEGER_PRODUCT &&
           arithmetic_of(inputs, attributes).logit_bits >= LEAST_LOGIT_BITS;
}

static void infer_integers(Context *cx, Node *node) {
    const IntegerAttention *attributes = node->attributes;
    for (int i = 0; i < given_inputs(node); i++) require_integer_data(cx, node, node->inputs[i]);
    node->outputs[0]->type = quantized_type(cx, node, attention_shape(cx, node), attributes->output);
    require(cx, node, fits_integers(node->inputs, attributes),
            "at most 65536 keys and features, and a positive scale that keeps any logit below 700000");
}

static double weight_of(double drop, int32_t bits) {
    if (drop >= LOGIT_REACH << bits) return 0;
    return tine_round_shift(tine_fixed_exp2_negative((int32_t)drop << (24 - bits)), 30 - WEIGHT_BITS);
}

static double bias_of(const Tensor *mask, int64_t at, tine_scale scale) {
    if (get_integer(mask, at) == dtype_info(mask->type.dtype)->min) return -INFINITY;
    return tine_rescale_any(get_steps(mask, at), scale);
}

static double weigh_integers(const Softmax *softmax, Sight sight, double *scores, float *weights) {
    Arithmetic plan = arithmetic_of(softmax->node->inputs, softmax->node->attributes);
    double peak = -INFINITY, total = 0;
    for (int64_t k = 0; k < sight.keys; k++) {
        scores[k] = tine_rescale_any(shifted_sum(scores[k], plan.score_shift), plan.score);
        if (softmax->mask->data)
            scores[k] += bias_of(softmax->mask, sight.first_mask + k * sight.mask_stride, plan.mask);
        peak = fmax(peak, scores[k]);
    }
    if (peak == -INFINITY) return 0;
    for (int64_t k = 0; k < sight.keys; k++)
        total += weights[k] = (float)weight_of(peak - scores[k], plan.logit_bits);
    return total;
}

static void divide_integers(const Softmax *softmax, const double *sums, double total, int64_t row) {
    Arithmetic plan = arithmetic_of(softmax->node->inputs, softmax->node->attributes);
    tine_scale share = tine_fixed_reciprocal(max_of((int64_t)total, 1), plan.mix_shift);
    tine_scale scale = tine_scale_product(share, plan.output);
    int64_t depth = softmax->output->type.shape.dims[3];
    for (int64_t i = 0; i < depth; i++)
        set_steps(softmax->output, row * depth + i,
                  tine_rescale_any(shifted_sum(sums[i], plan.mix_shift), scale));
}

static void evaluate_integers(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    const IntegerAttention *attributes = node->attributes;
    Softmax softmax = {node,    attributes->causal, &inputs[ATTENTION_MASK],
                       outputs, weigh_integers,     divide_integers};
    Tensor steps[ATTENTION_MASK];
    for (int i = 0; i < COUNT_OF(steps); i++) steps[i] = operand_steps(cx, &inputs[i], i == ATTENTION_QUERY);
    evaluate_heads(cx, &softmax, steps);
    for (int i = 0; i < COUNT_OF(steps); i++) release_tensor(cx, &steps[i]);
}

void describe_integer_attention(Lowering *lowering, Step *step, const Node *node, int64_t width) {
    static const char *const formats[] = {"formats.query", "formats.key", "formats.value", "formats.mask"};
    const IntegerAttention *attributes = node->attributes;
    describe_attention(lowering, step, node, attributes->causal);
    for (int i = 0; i < given_inputs(node); i++)
        set_format_field(lowering, step, formats[i], format_of(node->inputs[i]->type));
    set_format_field(lowering, step, "formats.output", format_of(node->outputs[0]->type));
    Arithmetic plan = arithmetic_of(node->inputs, attributes);
    set_scale_field(lowering, step, "scales.score", plan.score);
    set_scale_field(lowering, step, "scales.mask", plan.mask);
    set_scale_field(lowering, step, "scales.output", plan.output);
    set_field(lowering, step, "score_shift", plan.score_shift);
    set_field(lowering, step, "mix_shift", plan.mix_shift);
    set_field(lowering, step, "logit_bits", plan.logit_bits);
    set_field(lowering, step, "width", width);
}

static void lower_integers(Lowering *lowering, const Node *node) {
    static const Kernel kernel = {"attention_int", "attention_int.h", "vector_int.h", false};
    AttentionSizes n = attention_sizes(node);
    int64_t width = padded_columns(lowering, max_of(n.keys, max_of(n.depth, n.value_depth)));
    View operands[ATTENTION_INPUT_COUNT + 5], *next = operands;
    for (int i = 0; i < ATTENTION_INPUT_COUNT; i++) *next++ = input_view(lowering, node->inputs[i]);
    *next++ = attention_result(lowering, node);
    *next++ = strips_scratch(lowering, n.depth, n.keys);
    *next++ = strips_scratch(lowering, n.keys, n.value_depth);
    *next++ = scratch(lowering, I16, PRODUCT_ROWS * width);
    *next = scratch(lowering, I32, PRODUCT_ROWS * width);

    Step *step = call_kernel(lowering, &kernel, n.queries, operands, COUNT_OF(operands));
    step->division.row_granule = PRODUCT_ROWS;
    describe_integer_attention(lowering, step, node, width);
}

const Operator op_integer_attention = {
    .name = "integer_attention",
    ATTRIBUTES(IntegerAttention, ATTRIBUTE(IntegerAttention, scale, FLOAT),
               ATTRIBUTE(IntegerAttention, causal, BOOL), ATTRIBUTE(IntegerAttention, output, ENCODING)),
    .required_inputs = 3,
    .max_inputs = ATTENTION_INPUT_COUNT,
    .infer = infer_integers,
    .evaluate = evaluate_integers,
    .lower = lower_integers,
};

/* Floats weigh a query's keys if finite numbers hide them all, where integers would give zeros. */
static bool leaves_each_query_a_key(const Tensor *mask, bool is_causal) {
    const int64_t *dims = mask->type.shape.dims, queries = dims[2], keys = dims[3];
    for (int64_t row = 0; row < tensor_count(mask) / keys; row++) {
        const float *biases = (const float *)mask->data + row * keys;
        int64_t finite = 0, open = 0;
        while (finite < keys && biases[finite] == -INFINITY) finite++;
        while (open < keys && biases[open] <= MASKED_LOGIT) open++;
        int64_t last_seen = is_causal ? max_of(row % queries, finite) : keys - 1;
        if (finite < keys && (open == keys || open > last_seen)) return false;
    }
    return true;
}

/* I8 if it only hides, else I16. NULL if a bias would move its key's weight by more than about 2%. */
static Value *quantize_mask(Graph *graph, Value *mask, bool is_causal) {
    while (made_by(mask, &op_broadcast)) mask = mask->producer->inputs[0];
    Tensor real = constant_tensor(graph->cx, mask);
    if (!leaves_each_query_a_key(&real, is_causal)) return NULL;
    const float *biases = real.data;
    float greatest = 0;
    for (int64_t i = 0; i < count_of(mask); i++) {
        if (!(biases[i] < INFINITY)) return NULL;
        if (biases[i] > MASKED_LOGIT) greatest = fmaxf(greatest, fabsf(biases[i]));
    }
    Encoding encoding = {greatest > 0 ? I16 : I8, {fmaxf(greatest, 1) / INT16_MAX, 0}};
    Tensor stored = new_tensor(graph->cx, encoded_type(encoding, shape_of(mask)));
    bool is_close = true;
    for (int64_t i = 0; i < count_of(mask); i++) {
        bool hides = biases[i] <= MASKED_LOGIT;
        int32_t number = quantize_number(hides ? -INFINITY : biases[i], encoding);
        is_close &= hides || fabsf(dequantize_number(number, encoding.quantization) - biases[i]) <= 0.02F;
        set_integer(&stored, i, number);
    }
    if (is_close) return constant(graph, stored);
    release_tensor(graph->cx, &stored);
    return NULL;
}

Value *quantize_attention(Graph *graph, const Node *node, const IntegerRequest *request) {
    const Attention *real = node->attributes;
    IntegerAttention attributes = {real->scale, real->causal, request->outputs[0]};
    Value *inputs[ATTENTION_INPUT_COUNT], *mask = request->inputs[ATTENTION_MASK];
    inputs[ATTENTION_MASK] = mask && dtype_of(mask) == F32 ? quantize_mask(graph, mask, real->causal) : mask;
    if ((mask && !inputs[ATTENTION_MASK]) ||
        !quantize_operands(graph, request->inputs, ATTENTION_MASK, inputs) ||
        !fits_integers(inputs, &attributes))
        return NULL;
    return add_node(graph, &op_integer_attention, inputs, ATTENTION_INPUT_COUNT, &attributes)->outputs[0];
}
