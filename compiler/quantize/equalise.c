#include "quantize/equalise.h"

#include "passes/layer.h"
#include "passes/rewrite.h"

#include <math.h>

/* A channel that was nearly silent on the samples may be louder on other data. */
static const float MOST_GAIN = 8;

static bool is_depthwise(const Node *layer) {
    return layer->op == &op_conv && size_of(layer->inputs[LINEAR_WEIGHTS], -1) == 1;
}

/* True of ReLU, and not of ReLU6. */
static bool commutes_with_gain(float bound) { return bound == 0 || isinf(bound); }

static bool can_equalise_input(const Node *node) {
    Layer first, second;
    if (!as_layer(node, &second) || !is_plain(&second)) return false;
    const Value *x = second.inputs[LINEAR_X];
    if (x->uses > 1 || !as_layer(x->producer, &first) || !is_plain(&first)) return false;
    return commutes_with_gain(first.attributes.low) && commutes_with_gain(first.attributes.high) &&
           first.inputs[LINEAR_WEIGHTS]->uses == 1 && second.inputs[LINEAR_WEIGHTS]->uses == 1 &&
           (is_depthwise(first.node) || is_depthwise(node));
}

static void observe_peaks(void *peaks_by_id, const Value *value, const Tensor *tensor) {
    float *peaks = ((float **)peaks_by_id)[value->id];
    const float *numbers = tensor->data;
    for (int64_t row = 0, count = tensor_count(tensor); peaks && row < count; row += size_of(value, -1))
        for (int64_t c = 0, channels = size_of(value, -1); c < channels; c++)
            if (fabsf(numbers[row + c]) > peaks[c]) peaks[c] = fabsf(numbers[row + c]);
}

/* Half way, in decibels. Going all the way would leave no channel room for louder data, and would cost the
 * next layer's weights as many steps as the channel wins. */
static float *choose_gains(Context *cx, const float *peaks, int64_t channels) {
    float *gains = NEW_ARRAY(cx, float, channels), loudest = 0;
    for (int64_t c = 0; c < channels; c++) loudest = fmaxf(loudest, peaks[c]);
    for (int64_t c = 0; c < channels; c++) {
        float room = peaks[c] > 0 && isfinite(loudest) ? loudest / peaks[c] : 1;
        gains[c] = fminf(sqrtf(room), MOST_GAIN);
    }
    return gains;
}

/* Gives the node its own copy of a constant input, and returns the elements. */
static float *own_copy(Graph *graph, Node *node, int input) {
    Tensor shared = constant_tensor(graph->cx, node->inputs[input]);
    Tensor copy = convert_tensor(graph->cx, &shared, F32);
    set_input(graph, node, input, constant(graph, copy));
    return copy.data;
}

static void amplify_outputs(Graph *graph, Node *layer, int input, const float *gains) {
    if (!layer->inputs[input]) return;
    float *numbers = own_copy(graph, layer, input);
    int64_t count = count_of(layer->inputs[input]), per_channel = count / size_of(layer->outputs[0], -1);
    for (int64_t i = 0; i < count; i++) numbers[i] *= gains[i / per_channel];
}

static void attenuate_inputs(Graph *graph, Node *layer, const float *gains) {
    float *weights = own_copy(graph, layer, LINEAR_WEIGHTS);
    int64_t count = count_of(layer->inputs[LINEAR_WEIGHTS]),
            depth = size_of(layer->inputs[LINEAR_WEIGHTS], -1);
    int64_t per_group = count / (size_of(layer->inputs[LINEAR_X], -1) / depth);
    for (int64_t i = 0; i < count; i++) weights[i] /= gains[i / per_group * depth + i % depth];
}

void equalise_channels(Graph *graph, Dataset samples) {
    Context *cx = graph->cx;
    float **peaks = NEW_ARRAY(cx, float *, graph->value_count);
    Nodes readers = {0};
    for (int i = 0; i < graph->nodes.count; i++) {
        Node *node = graph->nodes.items[i];
        if (!can_equalise_input(node)) continue;
        push(cx, &readers, node);
        peaks[node->inputs[LINEAR_X]->id] = NEW_ARRAY(cx, float, size_of(node->inputs[LINEAR_X], -1));
    }
    if (readers.count) run_survey(graph, samples, &(Survey){"Equalising", observe_peaks, peaks, 0});
    for (int i = 0; i < readers.count; i++) {
        const Value *x = readers.items[i]->inputs[LINEAR_X];
        const float *gains = choose_gains(cx, peaks[x->id], size_of(x, -1));
        amplify_outputs(graph, x->producer, LINEAR_WEIGHTS, gains);
        amplify_outputs(graph, x->producer, LINEAR_BIAS, gains);
        attenuate_inputs(graph, readers.items[i], gains);
    }
    graph_sweep(graph);
}
