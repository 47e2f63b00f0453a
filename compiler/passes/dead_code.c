/* Removes what no output can ever depend on, state that never changes, and work on no elements. */
#include "passes/match.h"
#include "passes/pipeline.h"

/* By value id: whether some output depends on it, in this call or through state in a later one. */
static bool *find_observable(const Graph *graph) {
    Context *cx = graph->cx;
    bool *is_observable = NEW_ARRAY(cx, bool, graph->value_count);
    Value **next_of = NEW_ARRAY(cx, Value *, graph->value_count);
    for (int i = 0; i < graph->states.count; i++)
        next_of[graph->states.items[i].current->id] = graph->states.items[i].next;
    Values pending = {0};
    for (int i = 0; i < graph->outputs.count; i++) push(cx, &pending, graph->outputs.items[i].value);
    while (pending.count) {
        const Value *value = pending.items[--pending.count];
        if (!value || is_observable[value->id]) continue;
        is_observable[value->id] = true;
        push(cx, &pending, next_of[value->id]);
        for (int i = 0; value->producer && i < value->producer->input_count; i++)
            push(cx, &pending, value->producer->inputs[i]);
    }
    return is_observable;
}

static void remove_idle_states(Graph *graph) {
    const bool *is_observable = find_observable(graph);
    int kept = 0;
    for (int i = 0; i < graph->states.count; i++) {
        State state = graph->states.items[i];
        if (state.next != state.current && is_observable[state.current->id]) {
            graph->states.items[kept++] = state;
            continue;
        }
        state.current->is_constant = true;
        state.current->data = state.initial.data;
        drop_use(graph, state.next);
    }
    graph->states.count = kept;
}

static Value *drop_empty_tensors(Graph *graph, Node *node, void *data) {
    (void)data;
    for (int i = 0; node->op == &op_concat && count_of(node->outputs[0]) > 0 && i < node->input_count; i++)
        if (count_of(node->inputs[i]) == 0)
            return concat(graph, node->inputs, node->input_count, (int)ATTRIBUTES_OF(Concat, node).axis);
    if (count_of(node->outputs[0]) > 0 || node->output_count > 1) return NULL;
    return constant(graph, new_tensor(graph->cx, node->outputs[0]->type));
}

void remove_dead_code(Graph *graph) {
    remove_idle_states(graph);
    sweep(graph, drop_empty_tensors, NULL);
}
