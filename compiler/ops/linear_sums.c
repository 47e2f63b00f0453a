/* The proof that an integer layer's sums cannot overflow. */
#include "base/arithmetic.h"
#include "ir/evaluate.h"
#include "ops/checks.h"
#include "ops/elementwise.h"
#include "ops/linear_layer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* What tine_rescale_wide takes. */
enum { WIDE_SUM_BITS = 47, WIDE_MAX_SHIFT = 14 };

static int64_t sum_of_magnitudes(const int8_t *weights, int64_t count) {
    enum { RUN = 64 }; /* a fixed length, which compilers vectorise */
    int64_t sum = 0, i = 0;
    for (; i + RUN <= count; i += RUN) {
        int32_t run = 0;
        for (int j = 0; j < RUN; j++) run += abs(weights[i + j]);
        sum += run;
    }
    for (; i < count; i++) sum += abs(weights[i]);
    return sum;
}

int64_t largest_sum(Context *cx, const Node *node, int64_t channel) {
    Tensor weights = constant_tensor(cx, node->inputs[LINEAR_WEIGHTS]);
    Tensor biases = constant_tensor(cx, node->inputs[LINEAR_BIAS]);
    int64_t depth = tensor_count(&weights) / tensor_count(&biases);
    int64_t largest_input = dtype_of(node->inputs[LINEAR_X]) == I8 ? UINT8_MAX : -INT16_MIN;
    /* A bias beyond this is refused anyway, and must not overflow here. */
    int64_t bias = (int64_t)fmin(fabs(get_real(&biases, channel)), ldexp(1, WIDE_SUM_BITS));
    return bias + largest_input * sum_of_magnitudes((const int8_t *)weights.data + channel * depth, depth);
}

/* Kernels carry partial sums whose signs differ, so the wide form keeps a bit in hand. */
static bool is_safe(LinearForm form, int64_t largest, tine_scale scale) {
    if (form == LINEAR_NARROW) return can_rescale(largest, scale);
    return largest < (int64_t)1 << (WIDE_SUM_BITS - 1) && scale.shift <= WIDE_MAX_SHIFT;
}

bool has_safe_sums(Context *cx, const Node *node) {
    Tensor scales = constant_tensor(cx, node->inputs[LINEAR_SCALES]);
    for (int64_t channel = 0; channel < tensor_count(&scales); channel++) {
        float scale = (float)get_real(&scales, channel);
        if (!isfinite(scale) || scale <= 0 ||
            !is_safe(linear_form(node), largest_sum(cx, node, channel), channel_scale(node, scale)))
            return false;
    }
    return true;
}

void require_safe_sums(Context *cx, const Node *node) {
    require(cx, node, has_safe_sums(cx, node),
            linear_form(node) == LINEAR_NARROW
                ? "positive scales and sums that fit in 30 bits; an int64 bias allows wider ones"
                : "positive scales, sums that fit in 46 bits, and an output step above 2^-14 of theirs");
}

static Tensor constant_copy(Context *cx, Value *value) {
    return (Tensor){value->type, duplicate(cx, constant_tensor(cx, value).data, type_bytes(value->type), 1)};
}

/* What the narrow form would store for a sum, were there no limit to its bits. */
static int32_t unbounded_result(const Node *node, tine_scale scale, int64_t sum) {
    double high = floor(ldexp((double)sum * scale.multiplier, (int)max_of(scale.shift, 0) - 31) + 0.5);
    double steps = round(ldexp(high, (int)min_of(scale.shift, 0)));
    return tine_narrow((int32_t)fmax(fmin(steps, INT16_MAX), INT16_MIN), linear_format(node));
}

/* A dead filter's tiny scale gives it a huge bias. Where a channel's result is one number whatever the input,
 * that number can be its bias instead. */
static const Node *with_constant_channels_settled(Graph *graph, const Node *node) {
    Context *cx = graph->cx;
    Value **inputs = duplicate(cx, node->inputs, LINEAR_INPUT_COUNT, sizeof(Value *));
    Tensor weights = constant_copy(cx, inputs[LINEAR_WEIGHTS]),
           biases = constant_copy(cx, inputs[LINEAR_BIAS]), scales = constant_copy(cx, inputs[LINEAR_SCALES]);
    Quantization input = inputs[LINEAR_X]->type.quantization, output = node->outputs[0]->type.quantization;
    size_t depth = (size_t)(tensor_count(&weights) / tensor_count(&biases));
    for (int64_t channel = 0; channel < tensor_count(&biases); channel++) {
        tine_scale scale = channel_scale(node, (float)get_real(&scales, channel));
        int64_t bias = get_integer(&biases, channel), reach = largest_sum(cx, node, channel) - llabs(bias);
        int32_t result = unbounded_result(node, scale, bias - reach);
        if (result != unbounded_result(node, scale, bias + reach)) continue;
        memset((int8_t *)weights.data + (size_t)channel * depth, 0, depth);
        set_integer(&biases, channel, result - output.zero_point);
        set_real(&scales, channel, (double)output.scale / input.scale);
    }
    inputs[LINEAR_WEIGHTS] = constant(graph, weights);
    inputs[LINEAR_BIAS] = constant(graph, biases);
    inputs[LINEAR_SCALES] = constant(graph, scales);
    return rebuild_node(graph, node, inputs);
}

static bool could_overflow_32_bits(Context *cx, const Node *node) {
    return linear_form(node) == LINEAR_NARROW && !has_safe_sums(cx, node);
}

Value *with_safe_sums(Graph *graph, const Node *node) {
    if (could_overflow_32_bits(graph->cx, node)) node = with_constant_channels_settled(graph, node);
    if (could_overflow_32_bits(graph->cx, node)) {
        Value **inputs = duplicate(graph->cx, node->inputs, LINEAR_INPUT_COUNT, sizeof(Value *));
        inputs[LINEAR_BIAS] = cast(graph, inputs[LINEAR_BIAS], I64);
        node = rebuild_node(graph, node, inputs);
    }
    if (linear_form(node) == LINEAR_WIDE) require_safe_sums(graph->cx, node);
    return node->outputs[0];
}
