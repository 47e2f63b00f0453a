#include "ir/graph.h"

#include "base/bounds.h"

#include <assert.h>
#include <string.h>

Graph *new_graph(Context *cx) {
    Graph *graph = NEW(cx, Graph);
    graph->cx = cx;
    return graph;
}

static Value *new_value(Graph *graph, Type type) {
    check_shape(graph->cx, type.shape);
    if (!dtype_info(type.dtype)->c_type)
        fail(graph->cx, "graphs do not compute in %s; use f32", dtype_info(type.dtype)->name);
    Value *value = NEW(graph->cx, Value);
    *value = (Value){.type = type, .id = graph->value_count++};
    return value;
}

Value *add_input(Graph *graph, const char *name, Type type) {
    Value *value = new_value(graph, type);
    push(graph->cx, &graph->inputs, (Port){name, value, type.dtype, graph->inputs.count});
    return value;
}

void add_output(Graph *graph, const char *name, Value *value) {
    value->uses++;
    push(graph->cx, &graph->outputs, (Port){name, value, dtype_of(value), graph->outputs.count});
}

int add_state(Graph *graph, const char *name, Tensor initial) {
    Value *current = new_value(graph, initial.type);
    current->uses++;
    push(graph->cx, &graph->states, (State){name, current, current, initial});
    return graph->states.count - 1;
}

void set_next_state(Graph *graph, int state, Value *next) {
    State *entry = &graph->states.items[state];
    if (!same_type(next->type, entry->current->type))
        fail(graph->cx, "the state %s is %s, but is given %s; its type must stay the same", entry->name,
             type_text(graph->cx, entry->current->type), type_text(graph->cx, next->type));
    next->uses++;
    entry->next->uses--;
    entry->next = next;
}

Value *constant(Graph *graph, Tensor tensor) {
    Value *value = new_value(graph, tensor.type);
    value->is_constant = true;
    value->data = tensor.data;
    return value;
}

Value *scalar(Graph *graph, DType dtype, double number) {
    Tensor tensor = new_tensor(graph->cx, (Type){.dtype = dtype});
    set_real(&tensor, 0, number);
    return constant(graph, tensor);
}

Value *integer_scalar(Graph *graph, DType dtype, int64_t number) {
    Tensor tensor = new_tensor(graph->cx, (Type){.dtype = dtype});
    set_integer(&tensor, 0, number);
    return constant(graph, tensor);
}

static Value *list(Graph *graph, DType dtype, const void *numbers, int64_t count) {
    void *data = duplicate(graph->cx, numbers, (size_t)count, (size_t)dtype_size(dtype));
    return constant(graph, (Tensor){plain_type(dtype, SHAPE(count)), data});
}

Value *float_list(Graph *graph, const float *numbers, int64_t count) {
    return list(graph, F32, numbers, count);
}

Value *integer_list(Graph *graph, const int64_t *numbers, int64_t count) {
    return list(graph, I64, numbers, count);
}

static void set_inputs(Context *cx, Node *node, Value *const *inputs, int count) {
    const Operator *op = node->op;
    bool is_variadic = op->max_inputs == ANY_INPUT_COUNT;
    if (count < op->required_inputs || count > op->max_inputs)
        fail(cx, "%s cannot take %d inputs", op->name, count);
    node->input_count = is_variadic ? count : op->max_inputs;
    node->inputs = NEW_ARRAY(cx, Value *, node->input_count);
    for (int i = 0; i < count; i++) {
        if (!inputs[i] && (is_variadic || i < op->required_inputs))
            fail(cx, "%s lacks input %d", op->name, i);
        node->inputs[i] = inputs[i];
    }
}

Node *add_node(Graph *graph, const Operator *op, Value *const *inputs, int input_count,
               const void *attributes) {
    Context *cx = graph->cx;
    if (graph->nodes.count >= MAX_NODES)
        fail(cx, "the model has more than %d nodes; export loops as layers or as state, or split it",
             MAX_NODES);
    Node *node = NEW(cx, Node);
    *node = (Node){.op = op, .origin = graph->origin, .output_count = 1 + op->extra_outputs};
    node->attributes = duplicate(cx, attributes, 1, op->attributes_size);
    set_inputs(cx, node, inputs, input_count);

    bool is_constant = true;
    for (int i = 0; i < input_count; i++) is_constant &= !inputs[i] || inputs[i]->is_constant;
    for (int i = 0; i < node->output_count; i++) {
        node->outputs[i] = new_value(graph, (Type){0});
        node->outputs[i]->producer = node;
        node->outputs[i]->is_constant = is_constant;
    }
    op->infer(cx, node);
    for (int i = 0; i < node->output_count; i++) check_shape(cx, shape_of(node->outputs[i]));

    for (int i = 0; i < input_count; i++)
        if (inputs[i]) inputs[i]->uses++;
    push(cx, &graph->nodes, node);
    return node;
}

Node *rebuild_node(Graph *graph, const Node *node, Value *const *inputs) {
    return add_node(graph, node->op, inputs, node->input_count, node->attributes);
}

static bool is_unused(const Node *node) {
    for (int i = 0; i < node->output_count; i++)
        if (node->outputs[i]->uses) return false;
    return true;
}

void drop_use(Graph *graph, Value *value) {
    Values pending = {0}; /* not recursion: a chain can be as long as the model */
    push(graph->cx, &pending, value);
    while (pending.count) {
        value = pending.items[--pending.count];
        assert(value->uses > 0);
        Node *node = value->producer;
        if (--value->uses || !node || node->is_dead || !is_unused(node)) continue;
        node->is_dead = true;
        for (int i = 0; i < node->input_count; i++)
            if (node->inputs[i]) push(graph->cx, &pending, node->inputs[i]);
    }
    release(graph->cx, pending.items, (size_t)pending.capacity * sizeof(Value *));
}

void graph_sweep(Graph *graph) {
    Nodes *nodes = &graph->nodes;
    for (int i = nodes->count - 1; i >= 0; i--) {
        Node *node = nodes->items[i];
        if (node->is_dead || !is_unused(node)) continue;
        node->is_dead = true;
        for (int j = 0; j < node->input_count; j++)
            if (node->inputs[j]) node->inputs[j]->uses--;
    }
    int kept = 0;
    for (int i = 0; i < nodes->count; i++)
        if (!nodes->items[i]->is_dead) nodes->items[kept++] = nodes->items[i];
    nodes->count = kept;
}

bool has_quantized_values(const Graph *graph) {
    for (int i = 0; i < graph->nodes.count; i++) {
        const Node *node = graph->nodes.items[i];
        if (is_quantized(node->inputs[0]->type) || is_quantized(node->outputs[0]->type)) return true;
    }
    return false;
}

bool has_half_values(const Graph *graph) {
    for (int i = 0; i < graph->nodes.count; i++) {
        const Node *node = graph->nodes.items[i];
        if (dtype_of(node->inputs[0]) == F16 || dtype_of(node->outputs[0]) == F16) return true;
    }
    return false;
}
