/* Constant folding. Weights pass through here, so each is freed after its last use. */
#include "ir/evaluate.h"
#include "ops/attention.h"
#include "ops/concat.h"
#include "ops/index.h"
#include "ops/matmul.h"
#include "ops/views.h"
#include "passes/match.h"
#include "passes/pipeline.h"

#include <assert.h>
#include <string.h>

/* Turns the outputs of a constant node into stored constants. */
static void store_outputs(Graph *graph, Node *node) {
    Value *first = node->inputs[0], *result = node->outputs[0];
    assert(first);
    if (!result->data && only_reshapes(node) && first->uses == 1) {
        result->data = first->data;
        first->data = NULL;
    }
    constant_tensor(graph->cx, result);
    for (int i = 0; i < node->output_count; i++) node->outputs[i]->producer = NULL;
    node->is_dead = true;
    for (int i = 0; i < node->input_count; i++) {
        Value *input = node->inputs[i];
        if (!input || --input->uses) continue;
        release(graph->cx, input->data, type_bytes(input->type));
        input->data = NULL;
    }
}

/* Whether a node reads this input about as well from a broadcast as from a stored tensor. */
static bool takes_broadcast(const Node *node, int index) {
    const Operator *op = node->op;
    if (op == &op_attention) return index == ATTENTION_MASK;
    return op->elementwise || op == &op_concat || op == &op_matmul || op == &op_put || op == &op_scatter;
}

static bool repeats_along(const Value *value, int axis) {
    size_t stride =
        (size_t)(shape_product(shape_of(value), axis + 1, rank_of(value)) * dtype_size(dtype_of(value)));
    size_t block = stride * (size_t)size_of(value, axis);
    const char *data = value->data;
    for (size_t at = 0, end = type_bytes(value->type); at < end; at += block)
        if (memcmp(data + at, data + at + stride, block - stride) != 0) return false;
    return true;
}

/* A stored constant as a broadcast of the least that must be stored. */
static Value *without_repeats(Graph *graph, Value *value) {
    Type core = value->type;
    for (int axis = 0; axis < rank_of(value); axis++)
        if (size_of(value, axis) > 1 && repeats_along(value, axis)) core.shape.dims[axis] = 1;
    if (same_type(core, value->type)) return value;
    Tensor tensor = new_tensor(graph->cx, core);
    gather_strided(&tensor, value->data, dense_strides(shape_of(value)));
    return broadcast(graph, constant(graph, tensor), shape_of(value));
}

/* `compact` remembers, by id, what stands for a stored constant. */
static void settle_input(Graph *graph, Node *node, int index, Value **compact) {
    Value *input = node->inputs[index];
    if (node->outputs[0]->is_constant || !takes_broadcast(node, index)) {
        if (input->producer) store_outputs(graph, input->producer);
    } else if (!input->producer && count_of(input) > 1 && !is_quantized(input->type) &&
               !graph->is_retrainable) {
        if (!compact[input->id]) compact[input->id] = without_repeats(graph, input);
        set_input(graph, node, index, compact[input->id]);
        if (!input->uses) release_tensor(graph->cx, &(Tensor){input->type, input->data});
    }
}

/* The only constant nodes that stay are broadcasts of stored constants, until a user needs one stored. */
static Value *fold_node(Graph *graph, Node *node, void *compact) {
    Value *result = node->outputs[0];
    for (int i = 0; i < node->input_count; i++)
        if (node->inputs[i] && node->inputs[i]->is_constant) settle_input(graph, node, i, compact);
    if (result->is_constant && node->op != &op_broadcast) store_outputs(graph, node);
    return NULL;
}

/* A decomposed linear layer transposes its weights, and a dense layer transposes them back. */
static Value *merge_constant_transposes(Graph *graph, Node *node, void *data) {
    (void)data;
    return node->op == &op_transpose && node->outputs[0]->is_constant ? merge_transposes(graph, node) : NULL;
}

/* So that a refusal comes before any of the work. A broadcast counts where something computes with it. */
static void check_cost(const Graph *graph) {
    FoldingCost cost = {0};
    for (int i = 0; i < graph->nodes.count; i++) {
        const Node *node = graph->nodes.items[i];
        if (!node->outputs[0]->is_constant || node->outputs[0]->data || node->op == &op_broadcast) continue;
        add_folding_cost(graph->cx, &cost, node);
        for (int j = 0; j < node->input_count; j++)
            if (made_by(node->inputs[j], &op_broadcast))
                add_folding_cost(graph->cx, &cost, node->inputs[j]->producer);
    }
}

void fold_constants(Graph *graph) {
    check_cost(graph);
    sweep(graph, merge_constant_transposes, NULL);
    size_t count = (size_t)graph->value_count;
    Value **compact = NEW_ARRAY(graph->cx, Value *, count);
    sweep(graph, fold_node, compact);
    release(graph->cx, compact, count * sizeof(Value *));
}
