#include "quantize/given.h"

#include "ops/elementwise.h"
#include "ops/fake_quantize.h"
#include "ops/pool.h"
#include "passes/rewrite.h"

static int count_roundings(const Graph *graph) {
    int count = 0;
    for (int i = 0; i < graph->nodes.count; i++) count += graph->nodes.items[i]->op == &op_fake_quantize;
    return count;
}

bool has_given_encodings(const Graph *graph) { return count_roundings(graph) > 0; }

static Statistics given_as(Encoding encoding) {
    const DTypeInfo *info = dtype_info(encoding.dtype);
    Range range = {dequantize_number(info->min, encoding.quantization),
                   dequantize_number(info->max, encoding.quantization)};
    return (Statistics){.is_known = true, .for_int8 = range, .for_int16 = range, .given = encoding};
}

/* A value has one encoding. One that has another already, or users that want it unrounded, gets a copy. */
static Value *take_rounding(Graph *graph, const Node *node, Statistics *statistics) {
    Value *x = node->inputs[0];
    if (same_encoding(statistics[x->id].given, faked_encoding(node))) return x;
    if (statistics[x->id].is_known || x->uses > 1) x = with_number(graph, &op_mul, x, 1);
    statistics[x->id] = given_as(faked_encoding(node));
    return x;
}

static Value *visit(Graph *graph, Node *node, void *data) {
    Statistics *statistics = data;
    if (node->op == &op_fake_quantize) return take_rounding(graph, node, statistics);
    if (node->op->integer_use == INTEGER_SAME_SCALE)
        statistics[node->outputs[0]->id] = statistics[node->inputs[0]->id];
    return NULL;
}

/* Whether the node only picks among numbers, so that rounding them first changes nothing. */
static bool only_selects(const Operator *op) {
    return op->is_view || op->locate || op == &op_max_pool || op == &op_clamp || op == &op_minimum ||
           op == &op_maximum;
}

/* An add and its ReLU, say, have one rounding at their end. */
static void lend_to_inputs(const Node *node, Statistics *statistics) {
    for (int i = 0; i < node->input_count; i++) {
        const Value *input = node->inputs[i];
        if (!input || input->is_constant || input->uses > 1 || dtype_of(input) != F32) continue;
        if (!statistics[input->id].is_known) statistics[input->id] = statistics[node->outputs[0]->id];
    }
}

Statistics *take_given_encodings(Graph *graph) {
    enum { VALUES_PER_COPY = 2 };
    int most_values = graph->value_count + VALUES_PER_COPY * count_roundings(graph);
    Statistics *statistics = NEW_ARRAY(graph->cx, Statistics, most_values);
    sweep(graph, visit, statistics);
    for (int i = graph->nodes.count - 1; i >= 0; i--)
        if (only_selects(graph->nodes.items[i]->op)) lend_to_inputs(graph->nodes.items[i], statistics);
    return statistics;
}

void prefer_given(Statistics *measured, const Statistics *given, int value_count) {
    for (int id = 0; id < value_count; id++)
        if (given[id].is_known) measured[id] = given[id];
}
