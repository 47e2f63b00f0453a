#include "passes/layer.h"

#include "ops/views.h"
#include "passes/match.h"

#include <math.h>

bool as_any_layer(const Node *node, Layer *layer) {
    if (!is_linear(node)) return false;
    *layer = (Layer){.node = node, .attributes = ATTRIBUTES_OF(Linear, node)};
    for (int i = 0; i < LINEAR_INPUT_COUNT; i++) layer->inputs[i] = node->inputs[i];
    return true;
}

bool as_layer(const Node *node, Layer *layer) {
    return as_any_layer(node, layer) && is_float(dtype_of(node->outputs[0]));
}

bool layer_behind(const Value *value, Layer *layer) {
    if (solely_made_by(value, &op_reshape)) value = value->producer->inputs[0];
    return value->uses == 1 && !value->is_constant && as_layer(value->producer, layer);
}

bool is_plain(const Layer *layer) {
    const Value *bias = layer->inputs[LINEAR_BIAS];
    return layer->inputs[LINEAR_WEIGHTS]->is_constant && (!bias || bias->is_constant) &&
           !layer->inputs[LINEAR_RESIDUAL] && !layer->inputs[LINEAR_SCALES];
}

bool is_clamped(const Layer *layer) {
    return layer->attributes.low != -INFINITY || layer->attributes.high != INFINITY;
}

bool is_padded(const Layer *layer) {
    const Window *window = &layer->attributes.window;
    for (int i = 0; i < window->before.rank; i++)
        if (window->before.dims[i] || window->after.dims[i]) return true;
    return false;
}

bool may_scale_weights(const Layer *layer) {
    const Value *weights = layer->inputs[LINEAR_WEIGHTS];
    return is_plain(layer) && (weights->uses == 1 || count_of(weights) <= count_of(layer->node->outputs[0]));
}

Value *build_layer(Graph *graph, const Layer *layer) {
    Node *node = add_node(graph, layer->node->op, layer->inputs, LINEAR_INPUT_COUNT, &layer->attributes);
    node->origin = layer->node->origin;
    return node->outputs[0];
}

/* The new bias is the layer's own answer to one window filled with the shift. */
void shift_layer_input(Graph *graph, Layer *layer, Value *shift) {
    Value *weights = layer->inputs[LINEAR_WEIGHTS], *bias = layer->inputs[LINEAR_BIAS];
    Shape window = shape_with(shape_with(shape_of(weights), 0, 1), rank_of(weights) - 1, count_of(shift));
    Value *x = broadcast(graph, shift, window);
    Value *answer =
        layer->node->op == &op_dense
            ? dense(graph, x, weights, bias)
            : conv(graph, x, weights, bias, plain_window(window.rank - 2), layer->attributes.groups);
    layer->inputs[LINEAR_BIAS] = reshape(graph, answer, SHAPE(size_of(weights, 0)));
}

Value *fold_clamp(Graph *graph, Node *node) {
    Layer layer;
    Bounds bounds;
    if (!layer_behind(node->inputs[0], &layer) || !as_clamp(graph, node, &bounds)) return NULL;
    bounds = chain_bounds((Bounds){layer.attributes.low, layer.attributes.high}, bounds);
    layer.attributes.low = (float)bounds.low;
    layer.attributes.high = (float)bounds.high;
    return reshape(graph, build_layer(graph, &layer), shape_of(node->outputs[0]));
}
