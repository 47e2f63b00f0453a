/* Replaying and inverting chains of views. */
#include "import/pt2/variable.h"

#include "import/indexing.h"
#include "ops/elementwise.h"
#include "ops/index.h"
#include "ops/views.h"

#include <assert.h>

Variable *new_variable(Context *cx, Value *value, Layout layout) {
    TensorStorage *storage = duplicate(cx, &(TensorStorage){value, layout, false}, 1, sizeof(TensorStorage));
    return duplicate(cx, &(Variable){storage, value, value, layout}, 1, sizeof(Variable));
}

Variable *new_view(Context *cx, const Variable *source, Value *view, Layout layout) {
    return duplicate(cx, &(Variable){source->storage, view, source->storage->value, layout}, 1,
                     sizeof(Variable));
}

/* The last node first. */
static Nodes chain_between(Context *cx, const Value *base, const Value *view) {
    Nodes chain = {0};
    for (; view != base; view = view->producer->inputs[0]) {
        assert(view->producer);
        push(cx, &chain, view->producer);
    }
    return chain;
}

bool is_conjugated(Context *cx, const Variable *variable) {
    Nodes chain = chain_between(cx, variable->base, variable->view);
    bool is_odd = false;
    for (int i = 0; i < chain.count; i++) is_odd ^= chain.items[i]->op == &op_mul;
    return is_odd;
}

static Value *replay(Graph *graph, const Node *node, Value *input) {
    Value **inputs = duplicate(graph->cx, node->inputs, (size_t)node->input_count, sizeof(Value *));
    inputs[0] = input;
    return rebuild_node(graph, node, inputs)->outputs[0];
}

Value *read_variable(Graph *graph, Variable *variable) {
    if (variable->base == variable->storage->value) return variable->view;
    Nodes chain = chain_between(graph->cx, variable->base, variable->view);
    variable->view = variable->base = variable->storage->value;
    for (int i = chain.count - 1; i >= 0; i--) variable->view = replay(graph, chain.items[i], variable->view);
    return variable->view;
}

/* Works for any view: the view of the elements' positions says where each element goes. */
static Value *write_by_position(Graph *graph, const Node *node, Value *part) {
    Value *whole = node->inputs[0];
    Value *positions = replay(graph, node, reshape(graph, iota(graph, count_of(whole)), shape_of(whole)));
    Value *written =
        put(graph, flatten(graph, whole), flatten(graph, positions), flatten(graph, part), (Scatter){0});
    return reshape(graph, written, shape_of(whole));
}

/* The node's input, changed so that its output would be `part`. */
static Value *invert(Graph *graph, const Node *node, Value *part) {
    Value *whole = node->inputs[0];
    if (node->op == &op_reshape) return reshape(graph, part, shape_of(whole));
    if (node->op == &op_transpose)
        return transpose(graph, part, inverse_order(((const Transpose *)node->attributes)->order));
    if (node->op == &op_slice) return write_slice(graph, whole, *(const Slice *)node->attributes, part);
    if (node->op == &op_mul) return replay(graph, node, part); /* a conjugate is its own inverse */
    return write_by_position(graph, node, part);
}

Value *write_through_view(Graph *graph, Value *whole, Value *view, Value *part) {
    part = broadcast(graph, cast(graph, part, dtype_of(view)), shape_of(view));
    if (count_of(part) == 0) return whole;
    Nodes chain = chain_between(graph->cx, whole, view);
    for (int i = 0; i < chain.count; i++) part = invert(graph, chain.items[i], part);
    return part;
}

void write_variable(Graph *graph, Variable *variable, Value *value) {
    TensorStorage *storage = variable->storage;
    storage->value = write_through_view(graph, storage->value, read_variable(graph, variable), value);
    storage->is_written = true;
}
