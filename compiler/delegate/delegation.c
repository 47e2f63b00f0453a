/* Asks the delegate about every node, and turns its groups into partitions. */
#include "delegate/delegate.h"

static const Delegate *const delegates[DELEGATE_COUNT] = {
    [DELEGATE_XNNPACK] = &delegate_xnnpack,
    [DELEGATE_EXTERNAL] = &delegate_external,
};

const char *delegate_name(DelegateKind kind) { return delegates[kind]->kernel.name; }

typedef struct {
    Context *cx;
    const Graph *graph;
    const Delegate *delegate;
    const DelegateOptions *options;
    Table widened;
    Claim *claims; /* by node */
    Grouping grouping;
    Delegation result;
} Partitioner;

static Builder new_builder(Partitioner *partitioner, DelegatedGraph *subgraph) {
    return (Builder){.cx = partitioner->cx,
                     .subgraph = subgraph,
                     .widens_half = partitioner->delegate->widens_half,
                     .numbers = {.cx = partitioner->cx},
                     .widened = &partitioner->widened};
}

static bool has_empty_tensor(const Node *node) {
    for (int i = 0; i < node->input_count; i++)
        if (node->inputs[i] && count_of(node->inputs[i]) == 0) return true;
    return count_of(node->outputs[0]) == 0;
}

static Claim claim_node(Partitioner *partitioner, const Node *node) {
    if (node->outputs[0]->is_constant) return (Claim){.refusal = "it is a constant"};
    if (has_empty_tensor(node)) return (Claim){.refusal = "one of its tensors has no elements"};
    DelegatedGraph scratch = {0};
    Builder trial = new_builder(partitioner, &scratch);
    return partitioner->delegate->claim(&trial, node, partitioner->options);
}

static int group_of(const Partitioner *partitioner, const Node *node) {
    return node ? partitioner->grouping.group_of[node_id(node)] : NO_PARTITION;
}

static void add_once(Context *cx, Values *values, Value *value) {
    for (int i = 0; i < values->count; i++)
        if (values->items[i] == value) return;
    push(cx, values, value);
}

static void add_member(Partitioner *partitioner, Node *node, int *uses_inside) {
    int group = group_of(partitioner, node);
    Partition *partition = &partitioner->result.partitions[group];
    push(partitioner->cx, &partition->nodes, node);
    for (int i = 0; i < node->input_count; i++) {
        Value *input = node->inputs[i];
        if (!input || input->is_constant) continue;
        if (group_of(partitioner, input->producer) == group)
            uses_inside[input->id]++;
        else
            add_once(partitioner->cx, &partition->inputs, input);
    }
}

static void gather_partitions(Partitioner *partitioner) {
    Context *cx = partitioner->cx;
    const Nodes *order = &partitioner->grouping.order;
    int *uses_inside = NEW_ARRAY(cx, int, partitioner->graph->value_count);
    partitioner->result.partition_count = partitioner->grouping.group_count;
    partitioner->result.partitions = NEW_ARRAY(cx, Partition, partitioner->grouping.group_count);
    for (int i = 0; i < order->count; i++)
        if (group_of(partitioner, order->items[i]) != NO_PARTITION)
            add_member(partitioner, order->items[i], uses_inside);
    for (int i = 0; i < order->count; i++) {
        const Node *node = order->items[i];
        int group = group_of(partitioner, node);
        for (int j = 0; j < node->output_count && group != NO_PARTITION; j++)
            if (node->outputs[j]->uses > uses_inside[node->outputs[j]->id])
                push(cx, &partitioner->result.partitions[group].outputs, node->outputs[j]);
    }
}

static void describe_partition(Partitioner *partitioner, int number) {
    Partition *partition = &partitioner->result.partitions[number];
    DelegatedGraph *subgraph = &partition->subgraph;
    *subgraph = (DelegatedGraph){.number = number,
                                 .name = partitioner->claims[node_id(partition->nodes.items[0])].name,
                                 .input_count = partition->inputs.count,
                                 .output_count = partition->outputs.count};
    Builder builder = new_builder(partitioner, subgraph);
    for (int i = 0; i < partition->inputs.count; i++) tensor_of(&builder, partition->inputs.items[i]);
    for (int i = 0; i < partition->outputs.count; i++) tensor_of(&builder, partition->outputs.items[i]);
    partitioner->delegate->describe(&builder, partition, partitioner->options);
    for (int i = 0; i < partition->nodes.count; i++) {
        const Node *node = partition->nodes.items[i];
        int64_t macs = node_macs(partitioner->cx, node);
        subgraph->macs += macs;
        subgraph->float_macs += is_float(dtype_of(node->outputs[0])) ? macs : 0;
    }
}

/* A node of Tine's runs as early as it can, so it needs the partition before it. If the next one needs it in
 * turn, it is why those are two. */
static int *find_held_partitions(const Partitioner *partitioner) {
    const Nodes *order = &partitioner->grouping.order;
    int *holds_up = NEW_ARRAY(partitioner->cx, int, partitioner->graph->value_count), next = NO_PARTITION;
    for (int i = 0; i < order->count; i++) holds_up[node_id(order->items[i])] = NO_PARTITION;
    for (int i = order->count - 1; i >= 0 && next != 0; i--) {
        const Node *node = order->items[i];
        bool is_delegated = group_of(partitioner, node) != NO_PARTITION;
        if (is_delegated) next = group_of(partitioner, node);
        if (!is_delegated && holds_up[node_id(node)] != next) holds_up[node_id(node)] = NO_PARTITION;
        for (int j = 0; j < node->input_count && (is_delegated || holds_up[node_id(node)] == next); j++)
            if (node->inputs[j] && node->inputs[j]->producer)
                holds_up[node_id(node->inputs[j]->producer)] = next;
    }
    for (int i = 0; i < order->count && group_of(partitioner, order->items[i]) == NO_PARTITION; i++)
        holds_up[node_id(order->items[i])] = NO_PARTITION;
    return holds_up;
}

static void gather_refusals(Partitioner *partitioner) {
    const int *holds_up = find_held_partitions(partitioner);
    for (int i = 0; i < partitioner->grouping.order.count; i++) {
        const Node *node = partitioner->grouping.order.items[i];
        const char *reason = partitioner->claims[node_id(node)].refusal;
        if (reason && !node->outputs[0]->is_constant)
            push(partitioner->cx, &partitioner->result.refusals,
                 (Refusal){node, reason, holds_up[node_id(node)]});
    }
}

Delegation delegate_graph(Graph *graph, const DelegateOptions *options) {
    if (options->kind == DELEGATE_NONE) return (Delegation){.graph = graph};
    Context *cx = graph->cx;
    const Delegate *delegate = delegates[options->kind];
    if (delegate->check) delegate->check(graph, options);
    Partitioner partitioner = {.cx = cx,
                               .graph = graph,
                               .delegate = delegate,
                               .options = options,
                               .widened = {.cx = cx},
                               .claims = NEW_ARRAY(cx, Claim, graph->value_count),
                               .result.kind = options->kind};
    for (int i = 0; i < graph->nodes.count; i++)
        partitioner.claims[node_id(graph->nodes.items[i])] = claim_node(&partitioner, graph->nodes.items[i]);
    partitioner.grouping = group_nodes(graph, partitioner.claims);
    gather_partitions(&partitioner);
    gather_refusals(&partitioner);
    Delegation *result = &partitioner.result;
    for (int i = 0; i < result->partition_count; i++) describe_partition(&partitioner, i);
    if (result->partition_count == 0) note(cx, "the delegate %s takes no layer", delegate->kernel.name);
    result->graph = outline_partitions(graph, &partitioner.grouping, result->partitions, delegate);
    return *result;
}
