/* Loads each weight once, and finds out which are state. */
#include "import/pt2/weights.h"

static const struct {
    const char *kind, *name_key;
} weight_kinds[] = {
    {"parameter", "parameter_name"}, {"buffer", "buffer_name"}, {"tensor_constant", "tensor_constant_name"}};

Tensor load_computed_tensor(StorageCache *cache, const StoredTensor *stored) {
    Tensor tensor = load_tensor(cache, stored);
    DType dtype = computed_dtype(stored->layout.scalar);
    if (tensor.type.dtype == dtype) return tensor;
    Tensor converted = convert_tensor(cache->cx, &tensor, dtype);
    release_tensor(cache->cx, &tensor);
    return converted;
}

static bool same_tensor(const StoredTensor *a, const StoredTensor *b) {
    return same_shape(a->layout.shape, b->layout.shape) && same_storage(a, b) &&
           a->layout.scalar == b->layout.scalar && a->layout.offset == b->layout.offset &&
           has_strides(&a->layout, b->layout.strides);
}

static void add_weight(Weights *weights, const Archive *archive, StorageCache *cache, const char *name,
                       const char *variable) {
    Weight weight = {.name = name, .variable = variable, .stored = table_get(&archive->tensors, name)};
    if (!weight.stored)
        fail(archive->cx,
             "%s does not hold %s as a plain tensor; convert tensor subclasses, and export it again",
             zip_label(archive->zip), name);
    while (weight.original < weights->count &&
           !same_tensor(weights->items[weight.original].stored, weight.stored))
        weight.original++;
    if (weight.original == weights->count) weight.tensor = load_computed_tensor(cache, weight.stored);
    push(archive->cx, weights, weight);
}

Weights load_weights(const Archive *archive) {
    Json specs =
        json_field(json_field(json_field(archive->program, "graph_module"), "signature"), "input_specs");
    StorageCache cache = {.cx = archive->cx};
    Weights weights = {0};
    for (int i = 0; i < json_count(specs); i++) {
        Json spec = json_variant(json_item(specs, i));
        for (int kind = 0; kind < COUNT_OF(weight_kinds); kind++)
            if (is_kind(spec, weight_kinds[kind].kind))
                add_weight(&weights, archive, &cache,
                           json_string(json_field(spec, weight_kinds[kind].name_key)),
                           json_string(json_field(json_field(spec, "arg"), "name")));
    }
    clear_storage_cache(&cache);
    return weights;
}

static Variable *new_weight_variable(const Scope *scope, const Weight *weight) {
    Graph *graph = scope->graph;
    Layout layout = recorded_layout(scope->symbols, tensor_record(scope, weight->variable));
    if (!same_type(computed_type(graph->cx, &layout), weight->tensor.type))
        fail(graph->cx, "%s is damaged: the graph and the weights disagree about %s; export it again",
             scope->json.document, weight->name);
    if (!weight->is_state) return new_variable(graph->cx, constant(graph, weight->tensor), layout);
    int state = add_state(graph, weight->name, weight->tensor);
    return new_variable(graph->cx, graph->states.items[state].current, layout);
}

void define_weights(Scope *scope, const Weights *weights) {
    for (int i = 0; i < weights->count; i++) {
        const Weight *weight = &weights->items[i], *original = &weights->items[weight->original];
        table_set(&scope->variables, weight->variable,
                  weight == original ? new_weight_variable(scope, weight)
                                     : find_variable(scope, original->variable));
    }
}

Variable *weight_variable(const Scope *scope, const Weights *weights, const char *name) {
    for (int i = 0; i < weights->count; i++)
        if (same_string(weights->items[i].name, name))
            return find_variable(scope, weights->items[i].variable);
    fail(scope->graph->cx, "%s is damaged: it changes %s, which it does not hold; export it again",
         scope->json.document, name);
}

static int64_t end_offset(const Layout *layout) {
    int64_t last = layout->offset;
    for (int axis = 0; axis < layout->shape.rank; axis++)
        last += (layout->shape.dims[axis] - 1) * layout->strides.of[axis];
    return last + 1;
}

static bool overlap(const StoredTensor *a, const StoredTensor *b) {
    return same_storage(a, b) && shape_count(a->layout.shape) > 0 && shape_count(b->layout.shape) > 0 &&
           a->layout.offset < end_offset(&b->layout) && b->layout.offset < end_offset(&a->layout);
}

static void require_own_memory(Context *cx, const Weights *weights, const Weight *written) {
    for (int i = 0; i < weights->count; i++) {
        const Weight *other = &weights->items[i];
        if (other->original != written->original && overlap(other->stored, written->stored))
            fail(cx, "the model writes to %s, which shares memory with %s; give one of them a .clone()",
                 written->name, other->name);
    }
}

bool finish_states(const Scope *scope, Weights *weights) {
    bool is_complete = true;
    for (int i = 0, state = 0; i < weights->count; i++) {
        Weight *weight = &weights->items[i];
        const TensorStorage *storage = find_variable(scope, weight->variable)->storage;
        if (weight->is_state) {
            set_next_state(scope->graph, state++, storage->value);
        } else if (weight->original == i && storage && storage->is_written) {
            require_own_memory(scope->graph->cx, weights, weight);
            weight->is_state = true;
            is_complete = false;
        }
    }
    return is_complete;
}
