#include "passes/known_channels.h"

#include "ir/evaluate.h"
#include "ops/rounding.h"

#include <math.h>

static bool is_zero_filter(const Tensor *weights, int64_t filter) {
    int64_t size = tensor_count(weights) / weights->type.shape.dims[0];
    for (int64_t i = 0; i < size; i++)
        if (get_real(weights, filter * size + i) != 0) return false;
    return true;
}

static Tensor filled_with(Context *cx, Type type, const float *known, int64_t width) {
    Tensor tensor = new_tensor(cx, type);
    for (int64_t i = 0, count = tensor_count(&tensor); known && i < count; i++)
        if (!isnan(known[i % width])) set_steps(&tensor, i, (int32_t)known[i % width]);
    return tensor;
}

/* Runs the node, so that its roundings and its borders count. `known` comes with NaN for the channels that
 * depend on the model's input. */
static void measure_channels(Context *cx, const Node *node, const float *const *lists, float *known,
                             int64_t width) {
    int64_t first = 0;
    while (first < width && isnan(known[first])) first++;
    if (first == width) return;
    Tensor inputs[LINEAR_INPUT_COUNT] = {0}, result;
    for (int i = 0; i < node->input_count; i++) {
        Value *input = node->inputs[i];
        if (input)
            inputs[i] = input->is_constant ? constant_tensor(cx, input)
                                           : filled_with(cx, input->type, lists[i], width);
    }
    evaluate_node(cx, node, inputs, &result);
    for (int64_t i = 0, count = tensor_count(&result); i < count; i++) {
        float steps = (float)get_steps(&result, i), *number = &known[i % width];
        *number = (i < width ? !isnan(*number) : *number == steps) ? steps : NAN;
    }
    release_tensor(cx, &result);
    for (int i = 0; i < node->input_count; i++)
        if (node->inputs[i] && !node->inputs[i]->is_constant) release_tensor(cx, &inputs[i]);
}

static float known_after_float_filter(Context *cx, const Layer *layer, int64_t filter, float input) {
    Tensor weights = constant_tensor(cx, layer->inputs[LINEAR_WEIGHTS]);
    if (isnan(input) || (input != 0 && is_padded(layer))) return NAN;
    Value *bias = layer->inputs[LINEAR_BIAS];
    int64_t size = tensor_count(&weights) / weights.type.shape.dims[0];
    double sum = bias ? ((const float *)constant_tensor(cx, bias).data)[filter] : 0;
    for (int64_t i = 0; i < size; i++) sum += get_real(&weights, filter * size + i) * input;
    return isfinite(sum) ? (float)fmin(fmax(sum, layer->attributes.low), layer->attributes.high) : NAN;
}

float *known_after_layer(Context *cx, const Layer *layer, const float *input) {
    Tensor weights = constant_tensor(cx, layer->inputs[LINEAR_WEIGHTS]);
    bool is_integer = is_quantized(layer->node->outputs[0]->type);
    int64_t filters = weights.type.shape.dims[0];
    float *known = NEW_ARRAY(cx, float, filters);
    for (int64_t c = 0; c < filters; c++) {
        float seen = is_zero_filter(&weights, c) ? 0 : input ? input[c] : NAN;
        known[c] = is_integer ? seen : known_after_float_filter(cx, layer, c, seen);
    }
    if (is_integer)
        measure_channels(cx, layer->node, (const float *[LINEAR_INPUT_COUNT]){input}, known, filters);
    return known;
}

float *known_after_integer_node(Context *cx, const Node *node, const float *const *inputs, int64_t width) {
    float *known = NEW_ARRAY(cx, float, width);
    for (int i = 0; i < node->input_count; i++)
        for (int64_t c = 0; inputs[i] && c < width; c++) known[c] += inputs[i][c];
    measure_channels(cx, node, inputs, known, width);
    return known;
}

void absorb_known_input(Graph *graph, Layer *layer, const float *numbers) {
    Tensor weights = constant_tensor(graph->cx, layer->inputs[LINEAR_WEIGHTS]);
    int64_t depth = size_of(layer->inputs[LINEAR_WEIGHTS], -1), first = 0;
    while (first < depth && numbers[first] == 0) first++;
    if (first == depth) return;
    if (weights.type.dtype == F32) {
        shift_layer_input(graph, layer, float_list(graph, numbers, depth));
        return;
    }
    Tensor old = constant_tensor(graph->cx, layer->inputs[LINEAR_BIAS]),
           bias = new_tensor(graph->cx, old.type);
    int64_t size = tensor_count(&weights) / tensor_count(&bias);
    for (int64_t filter = 0; filter < tensor_count(&bias); filter++) {
        int64_t sum = get_integer(&old, filter);
        for (int64_t i = 0; i < size; i++)
            sum += get_integer(&weights, filter * size + i) * (int64_t)numbers[i % depth];
        set_integer(&bias, filter, sum);
    }
    layer->inputs[LINEAR_BIAS] = constant(graph, bias);
}
