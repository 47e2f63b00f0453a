#include "passes/passes.h"

#include "base/table.h"
#include "ir/print.h"
#include "passes/pipeline.h"

typedef enum {
    REQUIRED,
    OPTIONAL,
    FOLDING, /* optional, and followed by folding and merging the constants that it built */
} PassKind;

typedef struct {
    const char *name;
    void (*run)(Graph *graph);
    PassKind kind;
} Pass;

static const Pass before_quantization[] = {
    {"dead-code", remove_dead_code, REQUIRED},
    {"merge", merge_duplicates, OPTIONAL},
    /* Before folding, which would hide the weights of a first step that starts from a constant. */
    {"recurrent", recover_recurrent_layers, OPTIONAL},
    {"fold", fold_constants, REQUIRED},
    {"simplify", simplify, FOLDING},
    {"scales", merge_scales, FOLDING},
    {"activations", recover_activations, FOLDING},
    {"norms", recover_norms, FOLDING},
    {"attention", recover_attention, FOLDING},
    {"spectra", recover_spectra, FOLDING},
    {"layout", sink_transposes, FOLDING},
    {"reshapes", sink_reshapes, FOLDING},
    {"layers", fold_into_layers, FOLDING},
    {"widening", undo_widening, FOLDING},
    {"integer-pads", fold_integer_pads, OPTIONAL},
    {"slices", hoist_slices, FOLDING},
    {"prune", prune_channels, FOLDING},
    {"last-scales", merge_scales, FOLDING},
    {"last-dead-code", remove_dead_code, FOLDING},
    {"last-simplify", simplify, FOLDING},
};

static const Pass after_quantization[] = {
    {"idle-states", remove_dead_code, REQUIRED},
    {"roundings", spell_out_roundings, REQUIRED},
    {"last-fold", fold_constants, REQUIRED},
    {"layer-activations", fuse_activations, FOLDING},
    {"residuals", fuse_residuals, FOLDING},
    {"states", split_states, OPTIONAL},
    {"concat-prefixes", share_concat_prefixes, OPTIONAL},
    {"split-casts", split_casts, OPTIONAL},
};

static bool is_wanted(const Pass *pass, const PassOptions *options) {
    bool is_skipped = options->required_only;
    for (int i = 0; i < options->skipped.count; i++)
        is_skipped |= same_string(options->skipped.items[i], pass->name);
    return pass->kind == REQUIRED || !is_skipped;
}

static const char *origin_key(Context *cx, Origin origin) {
    return format(cx, "%s\n%s", origin.module ? origin.module : "", origin.source ? origin.source : "");
}

static void list_absorbed(const Graph *graph, Nodes before, const Pass *pass, Absorptions *absorptions) {
    Table seen = {.cx = graph->cx};
    for (int i = 0; i < graph->nodes.count; i++)
        table_set(&seen, origin_key(graph->cx, graph->nodes.items[i]->origin), graph->nodes.items[i]);
    for (int i = 0; i < before.count; i++) {
        const Node *node = before.items[i];
        const char *key = origin_key(graph->cx, node->origin);
        if (node->outputs[0]->is_constant || table_get(&seen, key)) continue;
        table_set(&seen, key, before.items[i]);
        push(graph->cx, absorptions, (Absorption){pass->name, node->op->name, node->origin});
    }
}

/* `is_folded` says whether the constants have been folded and merged since the graph last changed. */
static void run_pass(Graph *graph, const Pass *pass, Absorptions *absorptions, bool *is_folded) {
    Nodes before = graph->nodes;
    int values_before = graph->value_count;
    if (absorptions) before.items = duplicate(graph->cx, before.items, (size_t)before.count, sizeof(Node *));
    pass->run(graph);
    *is_folded &= graph->value_count == values_before && graph->nodes.count == before.count;
    if (pass->kind == FOLDING && !*is_folded) {
        fold_constants(graph);
        merge_duplicates(graph);
        *is_folded = true;
    }
    graph_verify(graph);
    if (absorptions) list_absorbed(graph, before, pass, absorptions);
}

static void run_passes(Graph *graph, const PassOptions *options, const Pass *passes, int count) {
    graph_sweep(graph);
    bool is_folded = false;
    for (const Pass *pass = passes; pass < passes + count; pass++) {
        if (is_wanted(pass, options)) run_pass(graph, pass, options->absorptions, &is_folded);
        if (options->dump_after && same_string(options->dump_after, pass->name))
            print_graph(options->dump, graph);
    }
}

void optimise_graph(Graph *graph, const PassOptions *options) {
    PassOptions allowed = *options;
    allowed.required_only |= has_half_values(graph); /* a text graph may; these rules know only F32 */
    run_passes(graph, &allowed, before_quantization, COUNT_OF(before_quantization));
}

void finish_graph(Graph *graph, const PassOptions *options) {
    run_passes(graph, options, after_quantization, COUNT_OF(after_quantization));
}

static void list_passes(Context *cx, Strings *names, const Pass *passes, int count, bool optional_only) {
    for (const Pass *pass = passes; pass < passes + count; pass++)
        if (pass->kind != REQUIRED || !optional_only) push(cx, names, pass->name);
}

Strings pass_names(Context *cx, bool optional_only) {
    Strings names = {0};
    list_passes(cx, &names, before_quantization, COUNT_OF(before_quantization), optional_only);
    list_passes(cx, &names, after_quantization, COUNT_OF(after_quantization), optional_only);
    return names;
}
