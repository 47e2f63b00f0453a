/* Precision spreads forwards from the inputs and the marks. What neither reaches, such as an embedding or a
 * slice of the state, takes that of its users. */
#include "quantize/half_regions.h"

#include "ops/elementwise.h"

/* A set, in which SINGLE wins. */
enum { HALF = 1, SINGLE = 2 };

static uint8_t precision_of(const Port *port) { return port->file_dtype == F16 ? HALF : SINGLE; }

static bool has_half_port(const Ports *ports) {
    for (int i = 0; i < ports->count; i++)
        if (ports->items[i].file_dtype == F16) return true;
    return false;
}

bool has_half_regions(const Graph *graph) {
    for (int i = 0; i < graph->nodes.count; i++)
        if (is_half_mark(graph->nodes.items[i])) return true;
    return has_half_port(&graph->inputs) || has_half_port(&graph->outputs);
}

static bool is_computed_float(const Value *value) {
    return value && !value->is_constant && dtype_of(value) == F32;
}

static void spread_forwards(const Graph *graph, uint8_t *known) {
    for (int i = 0; i < graph->inputs.count; i++)
        known[graph->inputs.items[i].value->id] = precision_of(&graph->inputs.items[i]);
    for (int i = 0; i < graph->nodes.count; i++) {
        const Node *node = graph->nodes.items[i];
        uint8_t precision = 0;
        for (int j = 0; j < node->input_count; j++)
            if (is_computed_float(node->inputs[j])) precision |= known[node->inputs[j]->id];
        if (is_half_mark(node)) precision = node->op == &op_to_half ? HALF : SINGLE;
        for (int j = 0; j < node->output_count; j++) known[node->outputs[j]->id] = precision;
    }
}

static void spread_backwards(const Graph *graph, uint8_t *known) {
    uint8_t *wanted = NEW_ARRAY(graph->cx, uint8_t, graph->value_count);
    for (int i = 0; i < graph->outputs.count; i++)
        wanted[graph->outputs.items[i].value->id] |= precision_of(&graph->outputs.items[i]);
    for (int i = graph->nodes.count - 1; i >= 0; i--) {
        const Node *node = graph->nodes.items[i];
        uint8_t own = known[node->outputs[0]->id], users = 0;
        for (int j = 0; j < node->output_count; j++)
            if (dtype_of(node->outputs[j]) == F32) users |= wanted[node->outputs[j]->id];
        if (!own) own = users;
        for (int j = 0; j < node->output_count; j++) known[node->outputs[j]->id] = own;
        if (is_half_mark(node)) own = node->op == &op_to_half ? SINGLE : HALF;
        for (int j = 0; j < node->input_count; j++)
            if (is_computed_float(node->inputs[j])) wanted[node->inputs[j]->id] |= own;
    }
}

const bool *find_half_regions(const Graph *graph) {
    uint8_t *known = NEW_ARRAY(graph->cx, uint8_t, graph->value_count);
    spread_forwards(graph, known);
    spread_backwards(graph, known);
    bool *is_half = NEW_ARRAY(graph->cx, bool, graph->value_count);
    for (int id = 0; id < graph->value_count; id++) is_half[id] = known[id] == HALF;
    return is_half;
}
