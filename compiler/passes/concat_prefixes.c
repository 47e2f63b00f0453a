/* A concat that starts with all the parts of an earlier one starts with that one instead. A list of features
 * that grows, as in DenseNet, is then written once into one buffer rather than copied at every layer. */
#include "ops/concat.h"
#include "passes/match.h"
#include "passes/pipeline.h"

#include <string.h>

/* The latest concat that began with a value, as it was written. */
typedef struct {
    const Node *node;
    Value *result;
} Earlier;

static bool is_prefix(const Node *earlier, const Node *node) {
    return earlier && earlier->input_count < node->input_count &&
           ATTRIBUTES_OF(Concat, earlier).axis == ATTRIBUTES_OF(Concat, node).axis &&
           memcmp(earlier->inputs, node->inputs, (size_t)earlier->input_count * sizeof(Value *)) == 0;
}

typedef struct {
    Earlier *by_first_part;
    int value_count; /* when the sweep began */
} Concats;

static Value *extend_earlier(Graph *graph, Node *node, void *data) {
    const Concats *concats = data;
    if (node->op != &op_concat || node->outputs[0]->id >= concats->value_count ||
        node->inputs[0]->id >= concats->value_count)
        return NULL;
    Earlier *earlier = &concats->by_first_part[node->inputs[0]->id];
    Value *extended = NULL;
    if (is_prefix(earlier->node, node)) {
        Values parts = {0};
        push(graph->cx, &parts, earlier->result);
        for (int i = earlier->node->input_count; i < node->input_count; i++)
            push(graph->cx, &parts, node->inputs[i]);
        extended = concat(graph, parts.items, parts.count, (int)ATTRIBUTES_OF(Concat, node).axis);
    }
    *earlier = (Earlier){node, extended ? extended : node->outputs[0]};
    return extended;
}

void share_concat_prefixes(Graph *graph) {
    sweep(graph, extend_earlier,
          &(Concats){NEW_ARRAY(graph->cx, Earlier, graph->value_count), graph->value_count});
}
