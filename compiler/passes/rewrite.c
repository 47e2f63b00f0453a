#include "passes/rewrite.h"

#include <assert.h>

/* The rules settle long before these limits. Each rewrite leaves a correct graph, so stopping is safe. */
enum { MOST_SWEEPS = 16, MOST_REWRITES_PER_NODE = 16, SPARE_REWRITES = 1024 };

void replace_value(Value *old, Value *replacement) {
    replacement->uses += old->uses;
    old->uses = 0;
    old->replacement = replacement;
}

void set_input(Graph *graph, Node *node, int index, Value *value) {
    Value *old = node->inputs[index];
    value->uses++;
    node->inputs[index] = value;
    drop_use(graph, old);
}

static void redirect(Value **use) {
    while (*use && (*use)->replacement) *use = (*use)->replacement;
}

static void redirect_inputs(Node *node) {
    bool is_constant = true;
    for (int i = 0; i < node->input_count; i++) {
        redirect(&node->inputs[i]);
        is_constant &= !node->inputs[i] || node->inputs[i]->is_constant;
    }
    for (int i = 0; i < node->output_count; i++) node->outputs[i]->is_constant = is_constant;
}

static void drop_if_unused(Graph *graph, Node *node) {
    node->outputs[0]->uses++;
    drop_use(graph, node->outputs[0]);
}

/* `pending` is a stack: its last node is visited next. */
static bool visit_next(Graph *graph, Nodes *pending, Visit *visit, void *data) {
    Node *node = pending->items[--pending->count];
    if (node->is_dead) return false;
    redirect_inputs(node);
    graph->origin = node->origin;
    int first_new = graph->nodes.count;
    Value *replacement = visit(graph, node, data);
    if (replacement) replace_value(node->outputs[0], replacement);
    /* The node goes back after anything that was made for it, and stays as long as any output is used. */
    push(graph->cx, &graph->nodes, node);
    for (int i = graph->nodes.count - 1; i >= first_new; i--) drop_if_unused(graph, graph->nodes.items[i]);
    if (!replacement) return false;
    for (int i = graph->nodes.count - 2; i >= first_new; i--) push(graph->cx, pending, graph->nodes.items[i]);
    graph->nodes.items[first_new] = node;
    graph->nodes.count = first_new + 1;
    return true;
}

bool sweep(Graph *graph, Visit *visit, void *data) {
    Nodes *nodes = &graph->nodes;
    Nodes pending = {NEW_ARRAY(graph->cx, Node *, 2 * (size_t)nodes->count), 0, 2 * nodes->count};
    while (nodes->count) pending.items[pending.count++] = nodes->items[--nodes->count];
    bool changed = false;
    while (pending.count) changed |= visit_next(graph, &pending, visit, data);
    release(graph->cx, pending.items, (size_t)pending.capacity * sizeof(Node *));

    for (int i = 0; i < graph->outputs.count; i++) redirect(&graph->outputs.items[i].value);
    for (int i = 0; i < graph->states.count; i++) redirect(&graph->states.items[i].next);
    graph->origin = (Origin){0};
    graph_sweep(graph);
    /* A node that lives on for its other output is an ordinary one again. */
    for (int i = 0; i < nodes->count; i++) nodes->items[i]->outputs[0]->replacement = NULL;
    return changed;
}

static bool is_open_to_rules(const Node *node) {
    for (int i = 0; i < node->input_count; i++) {
        const Value *input = node->inputs[i];
        if (input && (is_quantized(input->type) || count_of(input) == 0)) return false;
    }
    const Value *result = node->outputs[0];
    return !result->is_constant && !is_quantized(result->type) && count_of(result) > 0;
}

Value *apply_rules(Graph *graph, Node *node, const Rule *rules) {
    if (!is_open_to_rules(node)) return NULL;
    for (const Rule *rule = rules; rule->apply; rule++) {
        if (rule->op && rule->op != node->op) continue;
        int first_new = graph->nodes.count;
        Value *replacement = rule->apply(graph, node);
        assert(!replacement || same_type(replacement->type, node->outputs[0]->type));
        if (replacement) return replacement;
        while (graph->nodes.count > first_new)
            drop_if_unused(graph, graph->nodes.items[--graph->nodes.count]);
    }
    return NULL;
}

typedef struct {
    const Rule *const *lists;
    int64_t rewrites_left;
} Rewriting;

static Value *apply_lists(Graph *graph, Node *node, void *data) {
    Rewriting *rewriting = data;
    Value *replacement = NULL;
    for (int i = 0; rewriting->lists[i] && !replacement && rewriting->rewrites_left; i++)
        replacement = apply_rules(graph, node, rewriting->lists[i]);
    rewriting->rewrites_left -= replacement != NULL;
    return replacement;
}

void rewrite(Graph *graph, const Rule *const *lists) {
    Rewriting rewriting = {lists, (int64_t)MOST_REWRITES_PER_NODE * graph->nodes.count + SPARE_REWRITES};
    for (int i = 0; i < MOST_SWEEPS; i++)
        if (!sweep(graph, apply_lists, &rewriting)) return;
}
