/* The graph's invariants, asserted after every pass. */
#include "ir/graph.h"

#include <assert.h>

typedef struct {
    const Value *value; /* once it is defined */
    int uses;
} Tally;

static void count_use(Tally *tallies, const Value *value) {
    if (value->is_constant && !value->producer) {
        assert(value->data);
        tallies[value->id].value = value;
    }
    assert(tallies[value->id].value == value && !value->replacement);
    tallies[value->id].uses++;
}

static void verify_types(Context *cx, const Node *node) {
    Node copy = *node;
    Value outputs[MAX_OUTPUTS] = {0};
    for (int i = 0; i < node->output_count; i++) copy.outputs[i] = &outputs[i];
    node->op->infer(cx, &copy);
    for (int i = 0; i < node->output_count; i++) assert(same_type(outputs[i].type, node->outputs[i]->type));
}

void graph_verify(Graph *graph) {
    Tally *tallies = NEW_ARRAY(graph->cx, Tally, graph->value_count);
    for (int i = 0; i < graph->inputs.count; i++)
        tallies[graph->inputs.items[i].value->id].value = graph->inputs.items[i].value;
    for (int i = 0; i < graph->states.count; i++)
        tallies[graph->states.items[i].current->id].value = graph->states.items[i].current;

    for (int i = 0; i < graph->nodes.count; i++) {
        const Node *node = graph->nodes.items[i];
        assert(!node->is_dead);
        for (int j = 0; j < node->input_count; j++)
            if (node->inputs[j]) count_use(tallies, node->inputs[j]);
        for (int j = 0; j < node->output_count; j++) tallies[node->outputs[j]->id].value = node->outputs[j];
        verify_types(graph->cx, node);
    }

    for (int i = 0; i < graph->outputs.count; i++) count_use(tallies, graph->outputs.items[i].value);
    for (int i = 0; i < graph->states.count; i++) {
        const State *state = &graph->states.items[i];
        count_use(tallies, state->next);
        assert(same_type(state->current->type, state->next->type));
    }
    for (int id = 0; id < graph->value_count; id++)
        assert(!tallies[id].value || tallies[id].value->uses == tallies[id].uses);
    release(graph->cx, tallies, (size_t)graph->value_count * sizeof(Tally));
}
