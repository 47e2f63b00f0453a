/* Folds what precedes a layer into it: pads, scales, and biases where no padding would miss them. */
#include "ops/elementwise.h"
#include "ops/pool.h"
#include "ops/views.h"
#include "passes/layer.h"
#include "passes/match.h"
#include "passes/pipeline.h"

#include <math.h>

/* Work on a model's input is parted from the first layer by the change to channels-last. */
enum { MOST_VIEWS_BETWEEN = 3 };

static bool rearranges(const Node *node) {
    return node && (node->op == &op_transpose || node->op == &op_reshape);
}

/* Carries padding through a reshape that leaves the padded axes whole. `shape` becomes the unpadded result.
 */
static bool reshape_padding(Shape from, Shape *shape, Pad *padding) {
    Shape to = *shape;
    Pad moved = {.before.rank = to.rank, .after.rank = to.rank, .value = padding->value};
    for (int axis = 0, target = 0; axis < from.rank; axis++) {
        if (!padding->before.dims[axis] && !padding->after.dims[axis]) continue;
        while (target < to.rank && shape_product(to, 0, target + 1) <= shape_product(from, 0, axis)) target++;
        if (target == to.rank || to.dims[target] != from.dims[axis]) return false;
        if (shape_product(to, 0, target) != shape_product(from, 0, axis)) return false;
        moved.before.dims[target] = padding->before.dims[axis];
        moved.after.dims[target] = padding->after.dims[axis];
        shape->dims[target] -= moved.before.dims[target] + moved.after.dims[target];
    }
    *padding = moved;
    return true;
}

/* The x for which the value is pad(x, padding), or NULL. */
static Value *unpadded(Graph *graph, const Value *value, Pad *padding, int depth) {
    const Node *node = value->producer;
    if (made_by(value, &op_pad) && count_of(node->inputs[0]) > 0) {
        *padding = ATTRIBUTES_OF(Pad, node);
        return node->inputs[0];
    }
    Value *x = rearranges(node) && depth > 0 ? unpadded(graph, node->inputs[0], padding, depth - 1) : NULL;
    if (!x) return NULL;
    Shape shape = shape_of(value);
    if (node->op == &op_reshape)
        return reshape_padding(shape_of(node->inputs[0]), &shape, padding) ? reshape(graph, x, shape) : NULL;
    *padding = permute_padding(*padding, ATTRIBUTES_OF(Transpose, node).order);
    return with_input(graph, node, 0, x);
}

/* Moves a pad of the spatial axes with `filler` into the window, and returns what was padded. */
static Value *absorb_pad(Graph *graph, const Value *value, float filler, Window *window) {
    Pad padding;
    Value *x = unpadded(graph, value, &padding, MOST_VIEWS_BETWEEN);
    if (!x || padding.value != filler || size_of(x, 0) != size_of(value, 0) ||
        size_of(x, -1) != size_of(value, -1))
        return NULL;
    for (int i = 0; i < window->before.rank; i++) {
        window->before.dims[i] += padding.before.dims[1 + i];
        window->after.dims[i] += padding.after.dims[1 + i];
    }
    return x;
}

static Value *fold_pad_into_conv(Graph *graph, Node *node) {
    Layer layer;
    if (!as_any_layer(node, &layer)) return NULL;
    layer.inputs[LINEAR_X] = absorb_pad(graph, node->inputs[LINEAR_X], 0, &layer.attributes.window);
    return layer.inputs[LINEAR_X] ? build_layer(graph, &layer) : NULL;
}

static Value *fold_pad_into_max_pool(Graph *graph, Node *node) {
    Pool pool = ATTRIBUTES_OF(Pool, node);
    Value *x = absorb_pad(graph, node->inputs[0], -INFINITY, &pool.window);
    return x && always_sees_a_pixel(pool) ? max_pool(graph, x, pool) : NULL;
}

/* The x for which the value, which has one user, is op(x, constant), or NULL. */
static Value *without_constant(Graph *graph, const Value *value, const Operator *op, Value **operand,
                               int depth) {
    const Node *node = value->producer;
    if (value->uses > 1) return NULL;
    if (has_constant_operand(node, op)) {
        *operand = node->inputs[1];
        return node->inputs[0];
    }
    Value *x = rearranges(node) && depth > 0
                   ? without_constant(graph, node->inputs[0], op, operand, depth - 1)
                   : NULL;
    if (!x) return NULL;
    *operand = node->op == &op_reshape ? reshape_operand(graph, *operand, shape_of(x), shape_of(value))
                                       : with_input(graph, node, 0, *operand);
    return *operand ? with_input(graph, node, 0, x) : NULL;
}

/* Takes op(x, constant) off the layer's input, and returns the constant as a finite number per channel. */
static Value *take_channel_constant(Graph *graph, Layer *layer, const Operator *op) {
    Value *operand, *x = without_constant(graph, layer->inputs[LINEAR_X], op, &operand, MOST_VIEWS_BETWEEN);
    operand = x ? along_last_axis(graph, operand, x) : NULL;
    if (!operand || !all_finite(graph, operand)) return NULL;
    layer->inputs[LINEAR_X] = x;
    return operand;
}

static Value *fold_input_scale(Graph *graph, Node *node) {
    Layer layer;
    if (!as_layer(node, &layer) || !may_scale_weights(&layer)) return NULL;
    Value *scale = take_channel_constant(graph, &layer, &op_mul), *weights = layer.inputs[LINEAR_WEIGHTS];
    if (!scale) return NULL;
    int64_t depth = size_of(weights, -1), groups = count_of(scale) / depth;
    Value *grouped = reshape(graph, weights, SHAPE(groups, count_of(weights) / groups / depth, depth));
    grouped = multiply(graph, grouped, reshape(graph, scale, SHAPE(groups, 1, depth)));
    layer.inputs[LINEAR_WEIGHTS] = reshape(graph, grouped, shape_of(weights));
    return build_layer(graph, &layer);
}

/* Beyond this, the sum would cancel against the new bias and lose the digits that the shift had saved. */
static bool is_small_shift(double number) { return fabs(number) <= 256; }

static Value *fold_input_shift(Graph *graph, Node *node) {
    Layer layer;
    if (!as_layer(node, &layer) || !is_plain(&layer) || is_padded(&layer)) return NULL;
    Value *shift = take_channel_constant(graph, &layer, &op_add);
    if (!shift || !all_elements(graph, shift, is_small_shift)) return NULL;
    shift_layer_input(graph, &layer, shift);
    return build_layer(graph, &layer);
}

static Value *visit_integer_conv(Graph *graph, Node *node, void *data) {
    (void)data;
    return node->op == &op_conv && is_quantized(node->outputs[0]->type) ? fold_pad_into_conv(graph, node)
                                                                        : NULL;
}

void fold_integer_pads(Graph *graph) { sweep(graph, visit_integer_conv, NULL); }

const Rule layer_input_rules[] = {
    {&op_conv, fold_pad_into_conv},
    {&op_max_pool, fold_pad_into_max_pool},
    {NULL, fold_input_scale},
    {NULL, fold_input_shift},
    {0},
};
