/* From a float recurrent layer to its forms with int8 weights. */
#include "ir/evaluate.h"
#include "ops/quantized.h"
#include "ops/recurrent_layer.h"

#include <math.h>
#include <string.h>

/* Beyond this, sigmoid and tanh are within a fifth of an int16 step of their limits. */
static const double SATURATED_GATE = 12;

typedef struct {
    float low, high;
} Interval;

static Interval encoded_interval(Encoding encoding) {
    const DTypeInfo *info = dtype_info(encoding.dtype);
    return (Interval){dequantize_number(info->min, encoding.quantization),
                      dequantize_number(info->max, encoding.quantization)};
}

static double encoded_peak(const Value *value) {
    Interval interval = encoded_interval(encoding_of(value->type));
    return fmaxf(-interval.low, interval.high);
}

/* Its high end is infinite if a number is not finite. */
static Interval interval_of(Context *cx, Value *value) {
    if (is_quantized(value->type)) return encoded_interval(encoding_of(value->type));
    Tensor numbers = constant_tensor(cx, value);
    Interval interval = {0, 0};
    for (int64_t i = 0; i < tensor_count(&numbers); i++) {
        float number = (float)get_real(&numbers, i);
        interval = (Interval){fminf(interval.low, number),
                              isfinite(number) ? fmaxf(interval.high, number) : INFINITY};
    }
    return interval;
}

/* A caller's initial state may exceed anything that the layer produces. The encoding then grows to hold it.
 */
static Value *initial_state(Graph *graph, Value *state, Encoding output) {
    Interval needed = interval_of(graph->cx, state), held = encoded_interval(output);
    if (!isfinite(needed.high)) return NULL;
    float step = output.quantization.scale;
    if (needed.low < held.low - step || needed.high > held.high + step)
        output = range_encoding(fminf(needed.low, held.low), fmaxf(needed.high, held.high), output.dtype);
    return requantize(graph, state, output);
}

/* Holds whatever the weights can make of the hidden state, or as much of that as can sway a gate. */
static Encoding share_encoding(Context *cx, RecurrentLayer n, Value *const *inputs) {
    const float *weights = constant_tensor(cx, inputs[RECURRENT_WEIGHTS]).data;
    const float *bias = inputs[RECURRENT_BIAS] ? constant_tensor(cx, inputs[RECURRENT_BIAS]).data : NULL;
    double hidden = encoded_peak(inputs[RECURRENT_HIDDEN]), peak = 0;
    for (int64_t row = 0; row < n.gates * n.cells; row++) {
        double sum = bias ? fabsf(bias[row]) : 0;
        for (int64_t i = 0; i < n.width; i++) sum += fabsf(weights[row * n.width + i]) * hidden;
        peak = fmax(peak, sum);
    }
    if (n.kind != CELL_GRU) /* whose reset gate scales a share down */
        peak = fmin(peak,
                    encoded_peak(inputs[RECURRENT_GATES]) + (n.kind == CELL_RELU ? hidden : SATURATED_GATE));
    return range_encoding(0, (float)fmin(peak, 0x1p100), I16);
}

/* Replaces the weights and the bias by those of a quantized dense layer on such an input, and adds the
 * scales. */
static bool quantize_product(Graph *graph, Type x, IntegerRequest request, Value **weights, Value **bias,
                             Value **scales) {
    StepProduct product;
    const Node *real =
        step_product(graph->cx, &product, plain_type(F32, x.shape), *weights, *bias, NULL, (Encoding){0});
    Value *inputs[LINEAR_INPUT_COUNT] = {constant(graph, new_tensor(graph->cx, x)), *weights, *bias};
    request.inputs = inputs;
    const Value *result = op_dense.quantize(graph, real, &request);
    if (!result) return false;
    *weights = result->producer->inputs[LINEAR_WEIGHTS];
    *bias = result->producer->inputs[LINEAR_BIAS];
    *scales = result->producer->inputs[LINEAR_SCALES];
    return true;
}

static bool quantize_products(Graph *graph, Value **inputs, Encoding shares, bool weights_only) {
    Type hidden = inputs[RECURRENT_HIDDEN]->type;
    IntegerRequest request = {.outputs = {shares}, .weights_only = weights_only};
    if (!quantize_product(graph, hidden, request, &inputs[RECURRENT_WEIGHTS], &inputs[RECURRENT_BIAS],
                          &inputs[RECURRENT_SCALES]))
        return false;
    request.outputs[0] = encoding_of(hidden);
    return !inputs[RECURRENT_PROJECTION] ||
           quantize_product(graph, unprojected_type(inputs[RECURRENT_CELL]->type), request,
                            &inputs[RECURRENT_PROJECTION], &inputs[RECURRENT_PROJECTION_BIAS],
                            &inputs[RECURRENT_PROJECTION_SCALES]);
}

static bool quantize_states(Graph *graph, Value **inputs, const Encoding *outputs) {
    inputs[RECURRENT_HIDDEN] = initial_state(graph, inputs[RECURRENT_HIDDEN], outputs[0]);
    if (inputs[RECURRENT_CELL]) {
        inputs[RECURRENT_CELL] = initial_state(graph, inputs[RECURRENT_CELL], outputs[1]);
        if (!inputs[RECURRENT_CELL]) return false;
    }
    return inputs[RECURRENT_HIDDEN] != NULL;
}

static bool is_fixed(const Value *value) { return !value || value->is_constant; }

Value *quantize_recurrent(Graph *graph, const Node *node, const IntegerRequest *request) {
    Value *inputs[RECURRENT_INPUT_COUNT];
    memcpy(inputs, request->inputs, sizeof inputs);
    if (inputs[RECURRENT_SCALES] || !is_fixed(inputs[RECURRENT_WEIGHTS]) ||
        !is_fixed(inputs[RECURRENT_BIAS]) || !is_fixed(inputs[RECURRENT_PROJECTION]) ||
        !is_fixed(inputs[RECURRENT_PROJECTION_BIAS]))
        return NULL;
    Recurrent attributes = *(const Recurrent *)node->attributes;
    if (!request->weights_only) {
        if (!is_quantized(inputs[RECURRENT_GATES]->type))
            inputs[RECURRENT_GATES] = quantize_constant(graph, inputs[RECURRENT_GATES], I16);
        if (!inputs[RECURRENT_GATES] || !quantize_states(graph, inputs, request->outputs)) return NULL;
        attributes.shares = share_encoding(graph->cx, recurrent_layer(node), inputs);
    }
    if (!quantize_products(graph, inputs, attributes.shares, request->weights_only)) return NULL;
    return recurrent(graph, node->op, inputs, attributes)->outputs[0];
}
