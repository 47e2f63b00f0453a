/* Moves slices towards the inputs, so that what would be cut off is never computed. */
#include "ops/linear.h"
#include "ops/normalize.h"
#include "ops/views.h"
#include "passes/match.h"
#include "passes/pipeline.h"

static Value *slice_before_elementwise(Graph *graph, Node *node) {
    const Node *inner = node->inputs[0]->producer;
    if (!inner || !inner->op->elementwise || node->inputs[0]->uses > 1) return NULL;
    Slice range = ATTRIBUTES_OF(Slice, node);
    if (range.count == size_of(node->inputs[0], (int)range.axis)) return NULL;
    Value *inputs[MOST_OPERANDS];
    for (int i = 0; i < inner->input_count; i++) {
        Value *operand = inner->inputs[i];
        inputs[i] = size_of(operand, (int)range.axis) > 1 ? slice(graph, operand, range) : operand;
    }
    graph->origin = inner->origin;
    return rebuild_node(graph, inner, inputs)->outputs[0];
}

/* Whether each row of the result depends on that row of the first input alone. */
static bool works_by_rows(const Node *node) {
    if (node->op == &op_dense) return !node->inputs[LINEAR_RESIDUAL];
    return node->op == &op_layer_norm || node->op == &op_rms_norm || node->op == &op_softmax ||
           node->op == &op_log_softmax;
}

/* A classifier often reads one token of a sequence. */
static Value *slice_before_rows(Graph *graph, Node *node) {
    const Value *x = node->inputs[0];
    Slice range = ATTRIBUTES_OF(Slice, node);
    if (!x->producer || x->uses > 1 || !works_by_rows(x->producer)) return NULL;
    if (range.axis == rank_of(x) - 1 || range.count == size_of(x, (int)range.axis)) return NULL;
    graph->origin = x->producer->origin;
    return with_input(graph, x->producer, 0, slice(graph, x->producer->inputs[0], range));
}

static const Rule rules[] = {{&op_slice, slice_before_elementwise}, {&op_slice, slice_before_rows}, {0}};

void hoist_slices(Graph *graph) { REWRITE(graph, SIMPLE_RULES, rules); }
