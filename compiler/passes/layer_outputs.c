/* Folds what follows a layer into it: scales and biases (batch norm), clamps, and cropping. */
#include "ops/elementwise.h"
#include "ops/pool.h"
#include "ops/views.h"
#include "passes/layer.h"
#include "passes/match.h"
#include "passes/pipeline.h"

#include <math.h>

enum { MOST_VIEWS_BETWEEN = 8 };

/* The node's constant operand as a finite number per channel of the layer before it, or NULL. */
static Value *channel_constant(Graph *graph, const Node *node, Layer *layer) {
    const Value *x = node->inputs[0];
    if (!has_constant_operand(node, node->op) || x->uses > 1 || !as_layer(x->producer, layer) ||
        !is_plain(layer))
        return NULL;
    Value *operand = along_last_axis(graph, node->inputs[1], x);
    return operand && all_finite(graph, operand) ? operand : NULL;
}

static Value *fold_bias(Graph *graph, Node *node) {
    Layer layer;
    Value *shift = channel_constant(graph, node, &layer);
    if (!shift || is_clamped(&layer)) return NULL;
    Value *bias = layer.inputs[LINEAR_BIAS];
    layer.inputs[LINEAR_BIAS] = bias ? add(graph, bias, shift) : shift;
    return build_layer(graph, &layer);
}

static bool is_positive(double number) { return number > 0; }

static bool commutes_with_clamp(Graph *graph, const Layer *layer, Value *scale) {
    bool is_relu = layer->attributes.low == 0 && layer->attributes.high == INFINITY;
    return !is_clamped(layer) || (is_relu && all_elements(graph, scale, is_positive));
}

static Value *fold_scale(Graph *graph, Node *node) {
    Layer layer;
    Value *scale = channel_constant(graph, node, &layer);
    if (!scale || !may_scale_weights(&layer) || !commutes_with_clamp(graph, &layer, scale)) return NULL;
    Value *weights = layer.inputs[LINEAR_WEIGHTS], *bias = layer.inputs[LINEAR_BIAS];
    Value *rows = reshape(graph, weights, SHAPE(count_of(scale), count_of(weights) / count_of(scale)));
    rows = multiply(graph, rows, insert_axis(graph, scale, 1));
    layer.inputs[LINEAR_WEIGHTS] = reshape(graph, rows, shape_of(weights));
    if (bias) layer.inputs[LINEAR_BIAS] = multiply(graph, bias, scale);
    return build_layer(graph, &layer);
}

/* A clamp keeps the order of numbers, so it may pass a max pool to reach the layer. */
static Value *clamp_before_max_pool(Graph *graph, Node *node) {
    const Node *pool = solely_made_by(node->inputs[0], &op_max_pool);
    Layer layer;
    Bounds bounds;
    if (!pool || !layer_behind(pool->inputs[0], &layer) || !as_clamp(graph, node, &bounds)) return NULL;
    if (!always_sees_a_pixel(ATTRIBUTES_OF(Pool, pool))) return NULL;
    Value *clamped = clamp(graph, pool->inputs[0], bounds.low, bounds.high);
    graph->origin = pool->origin;
    return with_input(graph, pool, 0, clamped);
}

/* Views that may stand between a layer and its batch norm, as they do in a transposed convolution. */
static bool leads_to_layer(const Value *value) {
    for (int i = 0; i < MOST_VIEWS_BETWEEN && value->uses == 1 && value->producer; i++) {
        const Node *node = value->producer;
        if (is_linear(node)) return i > 0;
        if (node->op != &op_reshape && node->op != &op_transpose && node->op != &op_slice) break;
        value = node->inputs[0];
    }
    return false;
}

/* An operand of a view's result, for its input; NULL if it cannot follow. */
static Value *operand_before(Graph *graph, const Node *view, Value *operand) {
    const Value *x = view->inputs[0];
    if (view->op == &op_transpose)
        return transpose(graph, operand, inverse_order(ATTRIBUTES_OF(Transpose, view).order));
    if (view->op == &op_slice)
        return size_of(operand, (int)ATTRIBUTES_OF(Slice, view).axis) == 1 ? operand : NULL;
    Value *reshaped = reshape_operand(graph, operand, shape_of(view->outputs[0]), shape_of(x));
    if (reshaped) return reshaped;
    /* Its channels may repeat within the input's last axis. */
    int64_t channels = count_of(operand), width = size_of(x, -1);
    if (channels != size_of(operand, -1) || width % channels != 0) return NULL;
    Value *tiles =
        broadcast(graph, reshape(graph, operand, SHAPE(channels)), SHAPE(width / channels, channels));
    return raise_rank(graph, reshape(graph, tiles, SHAPE(width)), rank_of(x));
}

static Value *move_towards_layer(Graph *graph, Node *node) {
    Bounds bounds;
    bool may_fold = has_constant_operand(node, &op_add) || has_constant_operand(node, &op_mul) ||
                    as_clamp(graph, node, &bounds);
    if (!may_fold || !leads_to_layer(node->inputs[0])) return NULL;
    const Node *view = node->inputs[0]->producer;
    Value *inputs[MOST_OPERANDS] = {view->inputs[0]};
    for (int i = 1; i < node->input_count; i++) {
        inputs[i] = operand_before(graph, view, node->inputs[i]);
        if (!inputs[i]) return NULL;
    }
    Value *moved = rebuild_node(graph, node, inputs)->outputs[0];
    graph->origin = view->origin;
    return with_input(graph, view, 0, moved);
}

/* A causal convolution is often written as a padded one whose surplus is cut off. */
static Value *crop_is_less_padding(Graph *graph, Node *node) {
    Layer layer;
    Slice range = ATTRIBUTES_OF(Slice, node);
    if (!as_layer(solely_made_by(node->inputs[0], &op_conv), &layer) || layer.inputs[LINEAR_RESIDUAL])
        return NULL;
    Window *window = &layer.attributes.window;
    int64_t i = range.axis - 1;
    if (range.step != 1 || i < 0 || i >= window->stride.rank) return NULL;
    int64_t cut_after = size_of(node->inputs[0], (int)range.axis) - range.start - range.count;
    window->before.dims[i] -= range.start * window->stride.dims[i];
    window->after.dims[i] -= cut_after * window->stride.dims[i];
    return window->before.dims[i] >= 0 && window->after.dims[i] >= 0 ? build_layer(graph, &layer) : NULL;
}

static const Rule rules[] = {
    {&op_add, fold_bias},
    {&op_mul, fold_scale},
    {NULL, fold_clamp},
    {NULL, clamp_before_max_pool},
    {NULL, move_towards_layer},
    {&op_slice, crop_is_less_padding},
    {0},
};

void fold_into_layers(Graph *graph) {
    REWRITE(graph, SIMPLE_RULES, rules, norm_operand_rules, attention_operand_rules);
    REWRITE(graph, SIMPLE_RULES, rules, layer_input_rules);
}
