/* Removes or moves the conversions between FP16 and float32. */
#include "lower/loops.h"
#include "ops/attention.h"
#include "ops/elementwise.h"
#include "ops/normalize.h"
#include "ops/views.h"
#include "passes/match.h"
#include "passes/passes.h"
#include "passes/pipeline.h"

static Value *skip_round_trip(Graph *graph, Node *node) {
    (void)graph;
    const Node *widening = made_by(node->inputs[0], &op_to_single);
    return widening ? widening->inputs[0] : NULL;
}

static Value *round_before_view(Graph *graph, Node *node) {
    const Node *view = node->inputs[0]->producer;
    if (!view || (view->op != &op_reshape && view->op != &op_transpose) || node->inputs[0]->uses > 1)
        return NULL;
    return with_input(graph, view, 0, unary(graph, &op_to_half, view->inputs[0]));
}

/* Their FP16 kernels lose nothing that the rounding afterwards would keep. */
static bool rounds_once(const Node *node) {
    const Operator *op = node->op;
    return (op->elementwise && !is_half_mark(node)) || op == &op_softmax || op == &op_log_softmax ||
           op == &op_layer_norm || op == &op_rms_norm || op == &op_attention;
}

/* The same view of the halves that the value widens, or NULL. */
static Value *before_widening(Graph *graph, const Value *value, int views_left) {
    const Node *node = value->producer;
    if (made_by(value, &op_to_single)) return node->inputs[0];
    Value *halves = node && node->op->is_view && views_left
                        ? before_widening(graph, node->inputs[0], views_left - 1)
                        : NULL;
    return halves ? with_input(graph, node, 0, halves) : NULL;
}

/* to_half(f(to_single(x))) is f(x). Any other user of the wide x keeps it. */
static Value *keep_in_half(Graph *graph, Node *node) {
    enum { MOST_VIEWS = 8 };
    const Node *function = node->inputs[0]->producer;
    if (!function || node->inputs[0]->uses > 1 || !rounds_once(function)) return NULL;
    graph->origin = function->origin;
    Value **inputs = duplicate(graph->cx, function->inputs, (size_t)function->input_count, sizeof(Value *));
    for (int i = 0; i < function->input_count; i++) {
        if (!inputs[i] ||
            (inputs[i]->is_constant && (!function->op->elementwise || count_of(inputs[i]) == 1)))
            continue;
        inputs[i] = before_widening(graph, inputs[i], MOST_VIEWS);
        if (!inputs[i]) return NULL;
    }
    return rebuild_node(graph, function, inputs)->outputs[0];
}

static const Rule widening_rules[] = {
    {&op_to_half, skip_round_trip}, {&op_to_half, round_before_view}, {&op_to_half, keep_in_half}, {0}};

void undo_widening(Graph *graph) { REWRITE(graph, widening_rules); }

static Value *take_own_casts(Graph *graph, Node *node, void *data) {
    (void)data;
    for (int i = 0; node->op->elementwise && i < node->input_count; i++) {
        Value *input = node->inputs[i];
        if (input->uses > 1 && is_widening(input->producer))
            set_input(graph, node, i, cast(graph, input->producer->inputs[0], F32));
    }
    return NULL;
}

/* A loop widens what it reads for nothing, but only a cast that is its alone can move into it. */
void split_casts(Graph *graph) { sweep(graph, take_own_casts, NULL); }

static Value *skip_mark(Graph *graph, Node *node, void *data) {
    (void)graph, (void)data;
    return is_half_mark(node) ? node->inputs[0] : NULL;
}

void drop_half_marks(Graph *graph) { sweep(graph, skip_mark, NULL); }
