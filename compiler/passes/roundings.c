/* The roundings of a model that was quantized elsewhere. */
#include "ops/fake_quantize.h"
#include "passes/match.h"
#include "passes/pipeline.h"

static bool rounds_alike(const Node *inner, const Node *outer) {
    return inner && same_encoding(faked_encoding(inner), faked_encoding(outer));
}

static Value *drop_second_rounding(Graph *graph, Node *node) {
    (void)graph;
    return rounds_alike(made_by(node->inputs[0], &op_fake_quantize), node) ? node->inputs[0] : NULL;
}

/* Rounding keeps the order of numbers, so once after a clamp is enough. The clamp can then join a layer. */
static Value *drop_rounding_before_clamp(Graph *graph, Node *node) {
    const Node *bounding = node->inputs[0]->producer;
    Bounds bounds;
    if (!bounding || node->inputs[0]->uses > 1 || !as_clamp(graph, bounding, &bounds)) return NULL;
    const Node *inner = solely_made_by(bounding->inputs[0], &op_fake_quantize);
    if (!rounds_alike(inner, node)) return NULL;
    graph->origin = bounding->origin;
    return with_input(graph, node, 0, with_input(graph, bounding, 0, inner->inputs[0]));
}

const Rule rounding_rules[] = {
    {&op_fake_quantize, drop_second_rounding},
    {&op_fake_quantize, drop_rounding_before_clamp},
    {0},
};

static Value *spell_out(Graph *graph, Node *node, void *data) {
    (void)data;
    return node->op == &op_fake_quantize ? spell_out_fake_quantize(graph, node) : NULL;
}

void spell_out_roundings(Graph *graph) { sweep(graph, spell_out, NULL); }
