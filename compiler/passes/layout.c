/* Moves transposes towards the outputs until they meet and cancel, which leaves the tensors between layers
 * channels-last. Transposes that move only axes of size 1 still count here: they tell where the channels are.
 */
#include "ir/evaluate.h"
#include "ops/concat.h"
#include "ops/index.h"
#include "ops/linear.h"
#include "ops/normalize.h"
#include "ops/pool.h"
#include "ops/reduce.h"
#include "ops/resample.h"
#include "ops/views.h"
#include "passes/match.h"
#include "passes/pipeline.h"

enum { MOST_NODES_SEARCHED = 32 };

static Shape order_of(const Node *transposition) { return ATTRIBUTES_OF(Transpose, transposition).order; }

/* Operators with one operand that has a layout */

/* Each gives the node's work on the tensor from before the transpose, whose axis order.dims[i] is its axis i.
 */
typedef Value *Untransposed(Graph *graph, const Node *node, Value *x, Shape order);

static Value *untransposed_slice(Graph *graph, const Node *node, Value *x, Shape order) {
    Slice range = ATTRIBUTES_OF(Slice, node);
    range.axis = order.dims[range.axis];
    return slice(graph, x, range);
}

static Value *untransposed_broadcast(Graph *graph, const Node *node, Value *x, Shape order) {
    return broadcast(graph, x, permute(shape_of(node->outputs[0]), inverse_order(order)));
}

static Value *untransposed_pad(Graph *graph, const Node *node, Value *x, Shape order) {
    return pad(graph, x, permute_padding(ATTRIBUTES_OF(Pad, node), inverse_order(order)));
}

static Value *untransposed_take(Graph *graph, const Node *node, Value *x, Shape order) {
    return take(graph, x, node->inputs[1], (int)order.dims[ATTRIBUTES_OF(Gather, node).axis]);
}

static Value *untransposed_resample(Graph *graph, const Node *node, Value *x, Shape order) {
    int axis = (int)order.dims[ATTRIBUTES_OF(Resample, node).axis];
    return resample(graph, x, node->inputs[1], node->inputs[2], axis);
}

static Value *untransposed_reduction(Graph *graph, const Node *node, Value *x, Shape order) {
    int64_t axes = 0;
    for (int i = 0; i < order.rank; i++) axes |= (ATTRIBUTES_OF(Reduce, node).axes >> i & 1) << order.dims[i];
    return reduce(graph, node->op, x, axes);
}

static Untransposed *find_untransposed(const Operator *op) {
    static const struct {
        const Operator *op;
        Untransposed *build;
    } table[] = {
        {&op_slice, untransposed_slice},
        {&op_broadcast, untransposed_broadcast},
        {&op_pad, untransposed_pad},
        {&op_take, untransposed_take},
        {&op_resample, untransposed_resample},
        {&op_sum, untransposed_reduction},
        {&op_mean, untransposed_reduction},
        {&op_product, untransposed_reduction},
        {&op_reduce_max, untransposed_reduction},
        {&op_reduce_min, untransposed_reduction},
    };
    for (int i = 0; i < COUNT_OF(table); i++)
        if (table[i].op == op) return table[i].build;
    return NULL;
}

static Value *sink_past_one_operand(Graph *graph, Node *node) {
    const Node *moved = made_by(node->inputs[0], &op_transpose);
    Untransposed *build = moved ? find_untransposed(node->op) : NULL;
    if (!build) return NULL;
    return transpose(graph, build(graph, node, moved->inputs[0], order_of(moved)), order_of(moved));
}

/* Operators whose operands must agree on a layout */

static bool joins_operands(const Node *node) {
    return node && (node->op->elementwise || node->op == &op_concat);
}

static bool search_for_layer(const Value *value, int *budget) {
    const Node *node = value->producer;
    if (!node || value->is_constant || --*budget < 0) return false;
    if (is_linear(node) || node->op == &op_max_pool || node->op == &op_average_pool) return true;
    int count = joins_operands(node) ? node->input_count : find_untransposed(node->op) != NULL;
    for (int i = 0; i < count; i++)
        if (is_linear(node->inputs[i]->producer)) return true;
    for (int i = 0; i < count; i++)
        if (search_for_layer(node->inputs[i], budget)) return true;
    return false;
}

/* Whether the value has the layout in which some layer wrote it. */
static bool has_layer_layout(const Value *value) {
    return search_for_layer(value, &(int){MOST_NODES_SEARCHED});
}

/* The value from before its transpose, if it has one, and the order that takes that to `order`. */
static Value *source_of(Value *value, Shape *order) {
    if (!made_by(value, &op_transpose)) return value;
    *order = permute(order_of(value->producer), *order);
    return value->producer->inputs[0];
}

static bool transposes_for_free(Value *value, Shape order) {
    Value *source = source_of(value, &order);
    return value->is_constant || keeps_element_order(shape_of(source), order);
}

static Value *transposed_operand(Graph *graph, Value *value, Shape order) {
    Value *source = source_of(value, &order);
    if (!keeps_element_order(shape_of(source), order)) return transpose(graph, source, order);
    return reshape(graph, source, permute(shape_of(source), order));
}

/* The node's result in another order, computed from operands in that order. */
static Value *on_transposed_operands(Graph *graph, const Node *node, Shape order) {
    Value **inputs = NEW_ARRAY(graph->cx, Value *, node->input_count);
    for (int i = 0; i < node->input_count; i++) inputs[i] = transposed_operand(graph, node->inputs[i], order);
    if (node->op != &op_concat) return rebuild_node(graph, node, inputs)->outputs[0];
    return concat(graph, inputs, node->input_count,
                  (int)inverse_order(order).dims[ATTRIBUTES_OF(Concat, node).axis]);
}

/* An operand follows another's layout if that is free, or if only the other has it from a layer. */
static bool others_follow(const Node *node, const Node *leader) {
    Shape back = inverse_order(order_of(leader));
    for (int i = 0; i < node->input_count; i++) {
        Value *other = node->inputs[i];
        if (node->op->elementwise && !other->is_constant && count_of(other) > count_of(leader->outputs[0]))
            return false;
        if (transposes_for_free(other, back)) continue;
        if (only_reshapes(leader) || !has_layer_layout(leader->inputs[0])) return false;
        if (has_layer_layout(made_by(other, &op_transpose) ? other->producer->inputs[0] : other))
            return false;
    }
    return true;
}

static Value *sink_past_all_operands(Graph *graph, Node *node) {
    for (int i = 0; joins_operands(node) && i < node->input_count && i < MOST_NODES_SEARCHED; i++) {
        const Node *leader = made_by(node->inputs[i], &op_transpose);
        if (!leader || node->inputs[i]->is_constant || !others_follow(node, leader)) continue;
        Shape order = order_of(leader);
        return transpose(graph, on_transposed_operands(graph, node, inverse_order(order)), order);
    }
    return NULL;
}

/* Planes or vectors that are joined and then transposed can be joined the right way at once. */
static Value *vanish_into_operands(Graph *graph, Node *node) {
    const Node *inner = node->inputs[0]->producer;
    if (node->inputs[0]->uses > 1 || !joins_operands(inner) || only_reshapes(node)) return NULL;
    for (int i = 0; i < inner->input_count; i++)
        if (!transposes_for_free(inner->inputs[i], order_of(node))) return NULL;
    graph->origin = inner->origin;
    return on_transposed_operands(graph, inner, order_of(node));
}

/* Reshapes */

/* The axes from the widest stride to the narrowest. Those of size 1 stay where they are. */
static Shape memory_order(Shape shape, Strides strides) {
    Shape order = identity_order(shape.rank);
    for (int i = 0; i < shape.rank; i++) {
        for (int j = i + 1; j < shape.rank && shape.dims[i] > 1; j++) {
            int64_t first = order.dims[i], second = order.dims[j];
            if (shape.dims[j] == 1 || strides.of[first] >= strides.of[second]) continue;
            order.dims[i] = second;
            order.dims[j] = first;
        }
    }
    return order;
}

static Strides transposed_strides(const Node *transposition) {
    Strides dense = dense_strides(shape_of(transposition->inputs[0])), strides = {0};
    for (int i = 0; i < order_of(transposition).rank; i++)
        strides.of[i] = dense.of[order_of(transposition).dims[i]];
    return strides;
}

static Value *sink_past_reshape(Graph *graph, Node *node) {
    const Node *moved = made_by(node->inputs[0], &op_transpose);
    Shape shape = shape_of(node->outputs[0]);
    Strides strides;
    if (!moved || !reshape_strides(shape_of(node->inputs[0]), transposed_strides(moved), shape, &strides))
        return NULL;
    Shape order = memory_order(shape, strides);
    return transpose(graph, reshape(graph, moved->inputs[0], permute(shape, order)), inverse_order(order));
}

/* A shuffle of channels needs a copy, which may as well leave the channels last. */
static Value *keep_shuffled_channels_last(Graph *graph, Node *node) {
    const Node *moved = solely_made_by(node->inputs[0], &op_transpose);
    Shape shape = shape_of(node->outputs[0]), starts;
    if (!moved || !merges_axes(node, &starts) || !has_layer_layout(skip_reshapes(moved->inputs[0])))
        return NULL;
    Strides inner = transposed_strides(moved), widest = {0};
    for (int axis = 0, merged = 0; axis < rank_of(node->inputs[0]); axis++) {
        while (merged + 1 < shape.rank && starts.dims[merged + 1] <= axis) merged++;
        if (size_of(node->inputs[0], axis) > 1 && inner.of[axis] > widest.of[merged])
            widest.of[merged] = inner.of[axis];
    }
    Shape order = memory_order(shape, widest);
    if (same_shape(order, identity_order(order.rank))) return NULL;
    return transpose(graph, transpose_before_merging(graph, node, order), inverse_order(order));
}

/* A norm without gain and bias does not mind the order within a row, as in a group norm with one group. */
static Value *sink_past_norm(Graph *graph, Node *node) {
    const Node *moved = transpose_within_rows(node->inputs[NORM_X]);
    if (!moved || node->inputs[NORM_GAIN] || node->inputs[NORM_BIAS]) return NULL;
    Shape rows = shape_of(node->outputs[0]);
    Value *normalised = with_input(graph, node, NORM_X, reshape(graph, moved->inputs[0], rows));
    return reshape(graph, with_input(graph, moved, 0, reshape(graph, normalised, shape_of(moved->inputs[0]))),
                   rows);
}

/* State */

/* Only the model reads its state, so it is kept in the layout in which it is computed. */
static void transpose_state(Graph *graph, int index, Nodes *first_nodes) {
    State old = graph->states.items[index];
    Shape order = order_of(old.next->producer), back = inverse_order(order);
    Value *initial = transpose(graph, constant(graph, old.initial), back);
    int added = add_state(graph, old.name, constant_tensor(graph->cx, initial));
    set_next_state(graph, added, transpose(graph, old.next, back));
    old.next->uses--;
    graph->states.items[index] = graph->states.items[--graph->states.count];
    replace_value(old.current, transpose(graph, graph->states.items[index].current, order));
    push(graph->cx, first_nodes, graph->nodes.items[--graph->nodes.count]);
}

static bool transpose_states(Graph *graph) {
    Nodes nodes = {0};
    for (int i = 0; i < graph->states.count; i++) {
        const Node *last = made_by(graph->states.items[i].next, &op_transpose);
        if (last && !only_reshapes(last) && !is_quantized(last->outputs[0]->type))
            transpose_state(graph, i, &nodes);
    }
    if (!nodes.count) return false;
    for (int i = 0; i < graph->nodes.count; i++) push(graph->cx, &nodes, graph->nodes.items[i]);
    graph->nodes = nodes;
    return true;
}

const Rule transpose_rules[] = {
    {NULL, sink_past_one_operand},
    {NULL, sink_past_all_operands},
    {&op_reshape, sink_past_reshape},
    {&op_layer_norm, sink_past_norm},
    {&op_rms_norm, sink_past_norm},
    {&op_transpose, vanish_into_operands},
    {0},
};

static const Rule shuffle_rules[] = {{&op_reshape, keep_shuffled_channels_last}, {0}};

void sink_transposes(Graph *graph) {
    REWRITE(graph, SIMPLE_RULES, transpose_rules, shuffle_rules);
    if (transpose_states(graph)) REWRITE(graph, SIMPLE_RULES, transpose_rules);
}
