/* Operators count their multiply-accumulates as they are lowered, which a delegated node never is. */
#include "delegate/delegate.h"
#include "ir/evaluate.h"
#include "lower/lower.h"
#include "ops/linear.h"

typedef struct {
    const Node *node;
    int64_t macs;
} Count;

static void lower_alone(Context *scratch, void *argument) {
    Count *count = argument;
    const Node *node = count->node;
    Graph *graph = new_graph(scratch);
    Value **inputs = NEW_ARRAY(scratch, Value *, node->input_count);
    for (int i = 0; i < node->input_count; i++) {
        const Value *input = node->inputs[i];
        if (!input) continue;
        inputs[i] = input->is_constant ? constant(graph, (Tensor){input->type, input->data})
                                       : add_input(graph, "", input->type);
    }
    add_output(graph, "", rebuild_node(graph, node, inputs)->outputs[0]);
    count->macs = program_totals(lower_graph(graph, &isa_portable, (LowerOptions){0})).macs;
}

int64_t node_macs(Context *cx, const Node *node) {
    if (is_linear(node)) { /* without packing its weights for nothing */
        const Value *weights = node->inputs[LINEAR_WEIGHTS];
        return count_of(node->outputs[0]) * (count_of(weights) / size_of(weights, 0));
    }
    if (!node->op->lower || node->op->elementwise || node->op->is_view) return 0;
    for (int i = 0; i < node->input_count; i++)
        if (node->inputs[i] && node->inputs[i]->is_constant) constant_tensor(cx, node->inputs[i]);
    Count count = {node, 0};
    with_scratch_context(cx, lower_alone, &count);
    return count.macs;
}
