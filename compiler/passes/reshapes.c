/* Moves reshapes towards the outputs, so that they meet each other and no longer part a layer from its
 * activation, and absorbs what transposes it can into dense weights. */
#include "ops/linear.h"
#include "ops/views.h"
#include "passes/match.h"
#include "passes/pipeline.h"

static Value *transpose_is_reshape(Graph *graph, Node *node) {
    return only_reshapes(node) ? reshape(graph, node->inputs[0], shape_of(node->outputs[0])) : NULL;
}

/* A reshape of another view may be a copy, which must not be made once for each user. */
static bool may_sink(const Value *value) {
    const Node *node = made_by(value, &op_reshape);
    if (!node || value->is_constant) return false;
    const Node *before = node->inputs[0]->producer;
    return value->uses == 1 || !before || !before->op->is_view;
}

static Value *sink_past_elementwise(Graph *graph, Node *node) {
    if (!node->op->elementwise) return NULL;
    Shape shape = shape_of(node->outputs[0]);
    const Value *source = NULL;
    for (int i = 0; i < node->input_count; i++) {
        const Value *input = node->inputs[i];
        if (input->is_constant || !same_shape(shape_of(input), shape)) continue;
        if (!may_sink(input)) return NULL;
        if (source && !same_shape(shape_of(source), shape_of(input->producer->inputs[0]))) return NULL;
        source = input->producer->inputs[0];
    }
    Value *inputs[MOST_OPERANDS];
    for (int i = 0; source && i < node->input_count; i++) {
        inputs[i] = reshape_operand(graph, node->inputs[i], shape, shape_of(source));
        if (!inputs[i]) return NULL;
    }
    return source ? reshape(graph, rebuild_node(graph, node, inputs)->outputs[0], shape) : NULL;
}

/* Two transposes round a merging of axes, as in a pixel shuffle, make one copy instead of two. */
static Value *join_transposes_round_reshape(Graph *graph, Node *node) {
    const Node *middle = solely_made_by(node->inputs[0], &op_reshape);
    Shape starts;
    if (!middle || !made_by(middle->inputs[0], &op_transpose) || !merges_axes(middle, &starts)) return NULL;
    return transpose_before_merging(graph, middle, ATTRIBUTES_OF(Transpose, node).order);
}

/* A dense layer takes any leading axes, so it needs no reshapes to a matrix and back. */
static Value *drop_reshapes_round_dense(Graph *graph, Node *node) {
    const Node *layer = solely_made_by(node->inputs[0], &op_dense);
    Shape shape = shape_of(node->outputs[0]);
    if (!layer || layer->inputs[LINEAR_RESIDUAL] || !made_by(layer->inputs[LINEAR_X], &op_reshape))
        return NULL;
    if (shape.rank == 0 || shape.dims[shape.rank - 1] != size_of(node->inputs[0], -1)) return NULL;
    Value *x = layer->inputs[LINEAR_X];
    graph->origin = layer->origin;
    return with_input(graph, layer, LINEAR_X,
                      reshape(graph, x, shape_with(shape, shape.rank - 1, size_of(x, -1))));
}

/* Flattening transposed axes only reorders a dense layer's inputs, and its weights can follow. */
static Value *absorb_flattened_transpose(Graph *graph, Node *node) {
    Value *x = node->inputs[LINEAR_X], *weights = node->inputs[LINEAR_WEIGHTS];
    const Node *moved = transpose_within_rows(x);
    if (!moved || !weights->is_constant || rank_of(moved->outputs[0]) == MAX_RANK) return NULL;
    Shape order = ATTRIBUTES_OF(Transpose, moved).order, shape = shape_of(moved->outputs[0]);
    int first = fixed_axes(order);
    Shape split = SHAPE(count_of(weights) / shape_product(shape, first, shape.rank)), back = SHAPE(0);
    for (int axis = first; axis < order.rank; axis++) {
        split.dims[split.rank++] = shape.dims[axis];
        back.dims[back.rank++] = inverse_order(order).dims[axis] - first + 1;
    }
    Value *inputs[LINEAR_INPUT_COUNT];
    for (int i = 0; i < LINEAR_INPUT_COUNT; i++) inputs[i] = node->inputs[i];
    inputs[LINEAR_WEIGHTS] =
        reshape(graph, transpose(graph, reshape(graph, weights, split), back), shape_of(weights));
    inputs[LINEAR_X] = reshape(graph, moved->inputs[0], shape_of(x));
    return rebuild_node(graph, node, inputs)->outputs[0];
}

static const Rule rules[] = {
    {&op_transpose, transpose_is_reshape},   {&op_transpose, join_transposes_round_reshape},
    {NULL, sink_past_elementwise},           {&op_reshape, drop_reshapes_round_dense},
    {&op_dense, absorb_flattened_transpose}, {0},
};

void sink_reshapes(Graph *graph) { REWRITE(graph, SIMPLE_RULES, rules, transpose_rules); }
