#include "delegate/delegate.h"
#include "ops/elementwise.h"

typedef struct {
    Graph *graph;   /* the copy */
    Value **copies; /* by id */
    Value **wide;   /* by id: an F16 value as F32, once there is that */
} Outliner;

/* Inputs, state and stored constants have no node to copy. */
static Value *copy_of(const Outliner *outliner, const Value *value) {
    if (!value) return NULL;
    Value **copy = &outliner->copies[value->id];
    if (!*copy) {
        *copy = duplicate(outliner->graph->cx, value, 1, sizeof *value);
        (*copy)->uses = 0;
    }
    return *copy;
}

static void stand_for(const Outliner *outliner, Value *copy, const Value *value) {
    copy->id = value->id;
    outliner->copies[value->id] = copy;
}

static void copy_node(const Outliner *outliner, const Node *node) {
    Value **inputs = NEW_ARRAY(outliner->graph->cx, Value *, node->input_count);
    for (int i = 0; i < node->input_count; i++) inputs[i] = copy_of(outliner, node->inputs[i]);
    const Node *copy = rebuild_node(outliner->graph, node, inputs);
    for (int i = 0; i < node->output_count; i++) stand_for(outliner, copy->outputs[i], node->outputs[i]);
}

static Value *widened_copy(const Outliner *outliner, const Value *value) {
    Value **wide = &outliner->wide[value->id];
    if (!*wide) *wide = cast(outliner->graph, copy_of(outliner, value), F32);
    return *wide;
}

static void outline(const Outliner *outliner, const Partition *partition, const Delegate *delegate) {
    Graph *graph = outliner->graph;
    Values inputs = {0};
    for (int i = 0; i < partition->inputs.count; i++) {
        const Value *input = partition->inputs.items[i];
        bool is_widened = delegate->widens_half && dtype_of(input) == F16;
        push(graph->cx, &inputs, is_widened ? widened_copy(outliner, input) : copy_of(outliner, input));
    }
    Values results = call_partition(graph, delegate, &partition->subgraph, inputs);
    for (int i = 0; i < results.count; i++) {
        const Value *output = partition->outputs.items[i];
        Value *result = results.items[i];
        if (dtype_of(result) != dtype_of(output)) {
            outliner->wide[output->id] = result;
            result = cast(graph, result, dtype_of(output));
        }
        stand_for(outliner, result, output);
    }
}

static void copy_ends(const Outliner *outliner, const Graph *graph) {
    Graph *copy = outliner->graph;
    for (int i = 0; i < graph->inputs.count; i++) {
        Port port = graph->inputs.items[i];
        port.value = copy_of(outliner, port.value);
        push(graph->cx, &copy->inputs, port);
    }
    for (int i = 0; i < graph->outputs.count; i++) {
        Port port = graph->outputs.items[i];
        port.value = copy_of(outliner, port.value);
        port.value->uses++;
        push(graph->cx, &copy->outputs, port);
    }
    for (int i = 0; i < graph->states.count; i++) {
        State state = graph->states.items[i];
        state.current = copy_of(outliner, state.current);
        state.next = copy_of(outliner, state.next);
        state.next->uses++;
        push(graph->cx, &copy->states, state);
    }
}

Graph *outline_partitions(const Graph *graph, const Grouping *grouping, const Partition *partitions,
                          const Delegate *delegate) {
    Context *cx = graph->cx;
    Outliner outliner = {new_graph(cx), NEW_ARRAY(cx, Value *, graph->value_count),
                         NEW_ARRAY(cx, Value *, graph->value_count)};
    outliner.graph->value_count = graph->value_count;
    for (int i = 0; i < grouping->order.count; i++) {
        const Node *node = grouping->order.items[i];
        int group = grouping->group_of[node_id(node)];
        outliner.graph->origin = node->origin;
        if (group == NO_PARTITION)
            copy_node(&outliner, node);
        else if (node == partitions[group].nodes.items[0])
            outline(&outliner, &partitions[group], delegate);
    }
    copy_ends(&outliner, graph);
    graph_sweep(outliner.graph);
    graph_verify(outliner.graph);
    return outliner.graph;
}
