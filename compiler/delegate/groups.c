/* Tine and the delegate take turns, and each runs all that it can before it hands over. A group is one such
 * turn, so it is convex, and with one family no other order has fewer groups. */
#include "delegate/delegate.h"

typedef struct {
    const Graph *graph;
    Claim *claims;
    Grouping grouping;
    bool *has_run; /* by node */
    int first_waiting;
} Turns;

static bool is_ready(const Turns *turns, const Node *node) {
    for (int i = 0; i < node->input_count; i++) {
        const Node *producer = node->inputs[i] ? node->inputs[i]->producer : NULL;
        if (producer && !turns->has_run[node_id(producer)]) return false;
    }
    return true;
}

/* Without a leader, it is Tine's turn. */
static void take_turn(Turns *turns, const Claim *leader) {
    const Nodes *nodes = &turns->graph->nodes;
    int group = leader ? turns->grouping.group_count++ : NO_PARTITION;
    for (int i = turns->first_waiting; i < nodes->count; i++) {
        Node *node = nodes->items[i];
        const Claim *claim = &turns->claims[node_id(node)];
        bool belongs = leader ? !claim->refusal && claim->family == leader->family : claim->refusal != NULL;
        if (!belongs || turns->has_run[node_id(node)] || !is_ready(turns, node)) continue;
        turns->has_run[node_id(node)] = true;
        turns->grouping.group_of[node_id(node)] = group;
        push(turns->graph->cx, &turns->grouping.order, node);
    }
    while (turns->first_waiting < nodes->count && turns->has_run[node_id(nodes->items[turns->first_waiting])])
        turns->first_waiting++;
}

static Grouping take_turns(const Graph *graph, Claim *claims) {
    Turns turns = {.graph = graph,
                   .claims = claims,
                   .grouping.group_of = NEW_ARRAY(graph->cx, int, graph->value_count),
                   .has_run = NEW_ARRAY(graph->cx, bool, graph->value_count)};
    for (take_turn(&turns, NULL); turns.first_waiting < graph->nodes.count; take_turn(&turns, NULL))
        take_turn(&turns, &claims[node_id(graph->nodes.items[turns.first_waiting])]);
    return turns.grouping;
}

static void withdraw(const Grouping *grouping, Claim *claims, const Node *node, const char *reason) {
    grouping->group_of[node_id(node)] = NO_PARTITION;
    claims[node_id(node)].refusal = reason;
}

static bool is_made_in(const Grouping *grouping, const Value *value, int group) {
    return value && value->producer && grouping->group_of[node_id(value->producer)] == group;
}

/* A view costs Tine nothing and a delegate a copy, so one is taken only to keep a group together. */
static int withdraw_border_views(const Graph *graph, const Grouping *grouping, Claim *claims) {
    static const char reason[] = "it is a view at a partition's border, which costs Tine nothing";
    bool *is_read_inside = NEW_ARRAY(graph->cx, bool, graph->value_count);
    int withdrawn = 0;
    for (int i = 0; i < grouping->order.count; i++) {
        const Node *node = grouping->order.items[i];
        int group = grouping->group_of[node_id(node)];
        if (group != NO_PARTITION && node->op->is_view && !is_made_in(grouping, node->inputs[0], group))
            withdraw(grouping, claims, node, reason), withdrawn++;
    }
    for (int i = grouping->order.count - 1; i >= 0; i--) {
        const Node *node = grouping->order.items[i];
        int group = grouping->group_of[node_id(node)];
        if (group == NO_PARTITION) continue;
        if (node->op->is_view && !is_read_inside[node_id(node)]) {
            withdraw(grouping, claims, node, reason), withdrawn++;
            continue;
        }
        for (int j = 0; j < node->input_count; j++)
            if (is_made_in(grouping, node->inputs[j], group)) is_read_inside[node->inputs[j]->id] = true;
    }
    return withdrawn;
}

static int withdraw_idle_groups(const Graph *graph, const Grouping *grouping, Claim *claims) {
    bool *computes = NEW_ARRAY(graph->cx, bool, grouping->group_count);
    int withdrawn = 0;
    for (int i = 0; i < graph->nodes.count; i++) {
        const Node *node = graph->nodes.items[i];
        int group = grouping->group_of[node_id(node)];
        if (group != NO_PARTITION) computes[group] |= !node->op->is_view && !claims[node_id(node)].is_glue;
    }
    for (int i = 0; i < graph->nodes.count; i++) {
        const Node *node = graph->nodes.items[i];
        int group = grouping->group_of[node_id(node)];
        if (group != NO_PARTITION && !computes[group])
            withdraw(grouping, claims, node, "it would be in a partition that only converts"), withdrawn++;
    }
    return withdrawn;
}

Grouping group_nodes(const Graph *graph, Claim *claims) {
    for (;;) {
        Grouping grouping = take_turns(graph, claims);
        int withdrawn = withdraw_border_views(graph, &grouping, claims);
        if (withdrawn + withdraw_idle_groups(graph, &grouping, claims) == 0) return grouping;
    }
}
