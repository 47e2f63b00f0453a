#include "delegate_report.h"

#include "ops/custom.h"
#include "report.h"

/* The nodes of one operator, or those of it that share a reason. */
typedef struct {
    const char *operation, *reason;
    const Node *first;
    int delegated, other;
} Tally;

typedef Vector(Tally) Tallies;

static Tally *tally_for(Context *cx, Tallies *tallies, const Node *node, const char *reason) {
    for (Tally *tally = tallies->items; tally && tally < tallies->items + tallies->count; tally++)
        if (same_string(tally->operation, node->op->name) && same_string(tally->reason, reason)) return tally;
    push(cx, tallies, (Tally){node->op->name, reason, node, 0, 0});
    return &tallies->items[tallies->count - 1];
}

/* A custom call's results have nodes of their own, which mean nothing to the user. */
static bool counts(const Node *node) { return node->op != &op_custom_result; }

static int count_nodes(const Partition *partition) {
    int count = 0;
    for (int i = 0; i < partition->nodes.count; i++) count += counts(partition->nodes.items[i]);
    return count;
}

static int count_delegated(const Delegation *delegation) {
    int count = 0;
    for (int i = 0; i < delegation->partition_count; i++) count += count_nodes(&delegation->partitions[i]);
    return count;
}

static Tallies tally_operators(const Delegation *delegation) {
    Context *cx = delegation->graph->cx;
    Tallies tallies = {0};
    for (int i = 0; i < delegation->partition_count; i++) {
        const Nodes *nodes = &delegation->partitions[i].nodes;
        for (int j = 0; j < nodes->count; j++)
            if (counts(nodes->items[j])) tally_for(cx, &tallies, nodes->items[j], "")->delegated++;
    }
    for (int i = 0; i < delegation->refusals.count; i++)
        tally_for(cx, &tallies, delegation->refusals.items[i].node, "")->other++;
    return tallies;
}

static const char *node_place(const Node *node) {
    return node->origin.module ? node->origin.module : node->origin.source;
}

static const char *boundary_text(const Delegation *delegation, int partition) {
    Context *cx = delegation->graph->cx;
    Tallies tallies = {0};
    for (int i = 0; i < delegation->refusals.count; i++)
        if (delegation->refusals.items[i].holds_up == partition)
            tally_for(cx, &tallies, delegation->refusals.items[i].node, "")->other++;
    Text text = {.cx = cx};
    for (int i = 0; i < tallies.count; i++) {
        const Tally *tally = &tallies.items[i];
        append(&text, "%s%s%s", i ? ", " : "", tally->other > 1 ? format(cx, "%d ", tally->other) : "",
               tally->operation);
    }
    return text_string(&text);
}

/* NULL for the user's function, which may compute as it likes. */
static const char *arithmetic_of(const Delegation *delegation, const DelegatedGraph *subgraph) {
    if (delegation->kind == DELEGATE_EXTERNAL) return NULL;
    bool has_floats = false, has_integers = false;
    for (int i = 0; i < subgraph->operations.count; i++) {
        const Operation *operation = &subgraph->operations.items[i];
        if (same_string(operation->name, "convert")) continue;
        *(is_float(subgraph->tensors.items[operation->outputs.items[0]].type.dtype) ? &has_floats
                                                                                    : &has_integers) = true;
    }
    if (subgraph->computes_in_half) return "f16";
    return !has_floats ? "int8" : has_integers ? "int8+f32" : "f32";
}

static void print_partitions(Context *cx, const Delegation *delegation) {
    Strings cells = {0};
    bool is_external = delegation->kind == DELEGATE_EXTERNAL;
    ADD_ROW(cx, &cells, "partition", "nodes", "starts in", is_external ? "chosen as" : "arithmetic",
            "cut from the one before by");
    for (int i = 0; i < delegation->partition_count; i++) {
        const Partition *partition = &delegation->partitions[i];
        const char *kind =
            is_external ? partition->subgraph.name : arithmetic_of(delegation, &partition->subgraph);
        ADD_ROW(cx, &cells, format(cx, "%d", i), format(cx, "%d", count_nodes(partition)),
                node_place(partition->nodes.items[0]),
                partition->why_not_half ? format(cx, "%s, as %s", kind, partition->why_not_half) : kind,
                boundary_text(delegation, i));
    }
    print_headed_table(cx, "rrlll", cells);
}

static void print_operators(Context *cx, const Delegation *delegation) {
    Tallies tallies = tally_operators(delegation);
    Strings cells = {0};
    ADD_ROW(cx, &cells, "operator", "delegated", "other");
    for (int i = 0; i < tallies.count; i++)
        ADD_ROW(cx, &cells, tallies.items[i].operation, format(cx, "%d", tallies.items[i].delegated),
                format(cx, "%d", tallies.items[i].other));
    print_headed_table(cx, "lrr", cells);
}

static void print_refusals(Context *cx, const Delegation *delegation) {
    Tallies tallies = {0};
    for (int i = 0; i < delegation->refusals.count; i++)
        tally_for(cx, &tallies, delegation->refusals.items[i].node, delegation->refusals.items[i].reason)
            ->other++;
    Strings cells = {0};
    ADD_ROW(cx, &cells, "refused", "nodes", "first in", "because");
    for (int i = 0; i < tallies.count; i++)
        ADD_ROW(cx, &cells, tallies.items[i].operation, format(cx, "%d", tallies.items[i].other),
                node_place(tallies.items[i].first), tallies.items[i].reason);
    print_headed_table(cx, "lrll", cells);
}

static const char *counted(Context *cx, int count, const char *noun) {
    return format(cx, "%d %s%s", count, noun, count == 1 ? "" : "s");
}

void print_delegation(const Delegation *delegation, int casts) {
    if (delegation->kind == DELEGATE_NONE) return;
    Context *cx = delegation->graph->cx;
    printf("\nThe delegate %s takes %s in %s. Tine's kernels run %s and %s.\n\n",
           delegate_name(delegation->kind), counted(cx, count_delegated(delegation), "node"),
           counted(cx, delegation->partition_count, "partition"),
           counted(cx, delegation->refusals.count, "other node"), counted(cx, casts, "cast"));
    if (delegation->partition_count) print_partitions(cx, delegation), putchar('\n');
    print_operators(cx, delegation);
    if (delegation->refusals.count) putchar('\n'), print_refusals(cx, delegation);
    if (delegation->kind == DELEGATE_XNNPACK)
        printf("\nThe RAM above leaves out XNNPACK's heap: its packed weights and the tensors inside "
               "partitions.\n");
}

static void write_partitions(JsonWriter *json, const Delegation *delegation) {
    write_open(json, "partitions", '[');
    for (int i = 0; i < delegation->partition_count; i++) {
        const Partition *partition = &delegation->partitions[i];
        write_open(json, NULL, '{');
        write_string(json, "name", partition->subgraph.name);
        write_string(json, "module", partition->nodes.items[0]->origin.module);
        write_integer(json, "nodes", count_nodes(partition));
        write_integer(json, "macs", partition->subgraph.macs);
        write_string(json, "arithmetic", arithmetic_of(delegation, &partition->subgraph));
        write_string(json, "why_not_f16", partition->why_not_half);
        write_close(json, '}');
    }
    write_close(json, ']');
}

static void write_operators(JsonWriter *json, const Delegation *delegation) {
    Tallies tallies = tally_operators(delegation);
    write_open(json, "operators", '[');
    for (int i = 0; i < tallies.count; i++) {
        write_open(json, NULL, '{');
        write_string(json, "operation", tallies.items[i].operation);
        write_integer(json, "delegated", tallies.items[i].delegated);
        write_integer(json, "other", tallies.items[i].other);
        write_close(json, '}');
    }
    write_close(json, ']');
}

static void write_refusals(JsonWriter *json, const Delegation *delegation) {
    write_open(json, "refusals", '[');
    for (int i = 0; i < delegation->refusals.count; i++) {
        const Refusal *refusal = &delegation->refusals.items[i];
        write_open(json, NULL, '{');
        write_string(json, "module", refusal->node->origin.module);
        write_string(json, "source", refusal->node->origin.source);
        write_string(json, "operation", refusal->node->op->name);
        write_string(json, "reason", refusal->reason);
        if (refusal->holds_up != NO_PARTITION) write_integer(json, "holds_up", refusal->holds_up);
        write_close(json, '}');
    }
    write_close(json, ']');
}

void write_delegation(JsonWriter *json, const Delegation *delegation) {
    if (delegation->kind == DELEGATE_NONE) return;
    write_open(json, "delegate", '{');
    write_string(json, "name", delegate_name(delegation->kind));
    write_integer(json, "delegated_nodes", count_delegated(delegation));
    write_integer(json, "other_nodes", delegation->refusals.count);
    write_partitions(json, delegation);
    write_operators(json, delegation);
    write_refusals(json, delegation);
    write_close(json, '}');
}
