/* Merges equal constants and common subexpressions. */
#include "base/table.h"
#include "passes/pipeline.h"

#include <string.h>

/* Weights are hashed by a sample, so that telling them apart takes no pass over them. */
enum { SAMPLES = 64, SAMPLE_BYTES = 8 };

/* An open-addressed set of stored constants and of nodes' first outputs, with room for every value. */
typedef struct {
    Value **slots;
    size_t capacity;
} Seen;

static uint64_t hash_constant(const Value *value) {
    size_t size = type_bytes(value->type), step = size / SAMPLES;
    uint64_t hash = hash_bytes(0, value->type.shape.dims, (size_t)rank_of(value) * sizeof(int64_t));
    if (step <= SAMPLE_BYTES) return hash_bytes(hash, value->data, size);
    for (size_t i = 0; i < SAMPLES; i++)
        hash = hash_bytes(hash, (const char *)value->data + i * step, SAMPLE_BYTES);
    return hash;
}

static uint64_t hash_node(const Node *node) {
    uint64_t hash = hash_bytes(0, node->op->name, strlen(node->op->name));
    for (int i = 0; i < node->input_count; i++)
        if (node->inputs[i]) hash = hash_bytes(hash, &node->inputs[i]->id, sizeof(int));
    for (const Attribute *attribute = node->op->attributes; attribute && attribute->name; attribute++)
        if (attribute->kind == ATTRIBUTE_INT)
            hash = hash_bytes(hash, (const char *)node->attributes + attribute->offset, sizeof(int64_t));
    return hash;
}

static bool same_node(const Node *a, const Node *b) {
    if (a->op != b->op || a->input_count != b->input_count) return false;
    for (int i = 0; i < a->input_count; i++)
        if (a->inputs[i] != b->inputs[i]) return false;
    for (const Attribute *attribute = a->op->attributes; attribute && attribute->name; attribute++)
        if (!same_attribute(attribute, a->attributes, b->attributes)) return false;
    return true;
}

static bool same_value(const Value *a, const Value *b) {
    if (a == b) return true;
    if (a->producer || b->producer) return a->producer && b->producer && same_node(a->producer, b->producer);
    return same_type(a->type, b->type) && memcmp(a->data, b->data, type_bytes(a->type)) == 0;
}

static Value *first_equal(Seen *seen, Value *value) {
    size_t at = (value->producer ? hash_node(value->producer) : hash_constant(value)) % seen->capacity;
    while (seen->slots[at] && !same_value(seen->slots[at], value)) at = (at + 1) % seen->capacity;
    if (!seen->slots[at]) seen->slots[at] = value;
    return seen->slots[at];
}

static Value *merge_node(Graph *graph, Node *node, void *seen) {
    for (int i = 0; i < node->input_count; i++) {
        Value *input = node->inputs[i];
        if (!input || !input->is_constant || input->producer) continue;
        if (graph->is_retrainable && (count_of(input) > 1 || is_quantized(input->type))) continue;
        set_input(graph, node, i, first_equal(seen, input));
        if (!input->uses) release_tensor(graph->cx, &(Tensor){input->type, input->data});
    }
    const Node *twin = first_equal(seen, node->outputs[0])->producer;
    if (twin == node) return NULL;
    for (int i = 1; i < node->output_count; i++) replace_value(node->outputs[i], twin->outputs[i]);
    return twin->outputs[0];
}

void merge_duplicates(Graph *graph) {
    Seen seen = {.capacity = 2 * (size_t)graph->value_count + 1};
    seen.slots = NEW_ARRAY(graph->cx, Value *, seen.capacity);
    sweep(graph, merge_node, &seen);
    release(graph->cx, seen.slots, seen.capacity * sizeof(Value *));
}
