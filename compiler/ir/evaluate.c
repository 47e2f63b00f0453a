#include "ir/evaluate.h"

#include "base/bounds.h"

#include <assert.h>
#include <math.h>

static bool computes_on_halves(const Node *node) {
    bool has_halves = dtype_of(node->outputs[0]) == F16;
    for (int i = 0; i < node->input_count; i++)
        has_halves |= node->inputs[i] && dtype_of(node->inputs[i]) == F16;
    return has_halves && node->op->half_use != HALF_MOVES;
}

/* In float32, with each result rounded once. */
static void evaluate_halves(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    assert(inputs);
    Tensor *wide = NEW_ARRAY(cx, Tensor, node->input_count), results[MAX_OUTPUTS];
    for (int i = 0; i < node->input_count; i++) wide[i] = real_numbers(cx, &inputs[i]);
    for (int i = 0; i < node->output_count; i++)
        results[i] = outputs[i].type.dtype == F16 ? new_tensor(cx, plain_type(F32, outputs[i].type.shape))
                                                  : outputs[i];
    node->op->evaluate(cx, node, wide, results);
    for (int i = 0; i < node->input_count; i++)
        if (wide[i].data != inputs[i].data) release_tensor(cx, &wide[i]);
    for (int i = 0; i < node->output_count; i++) {
        if (outputs[i].type.dtype != F16) continue;
        release_tensor(cx, &outputs[i]);
        outputs[i] = convert_tensor(cx, &results[i], F16);
        release_tensor(cx, &results[i]);
    }
}

void evaluate_node(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    for (int i = 0; i < node->output_count; i++) outputs[i] = new_tensor(cx, node->outputs[i]->type);
    if (count_of(node->outputs[0]) > 0)
        (computes_on_halves(node) ? evaluate_halves : node->op->evaluate)(cx, node, inputs, outputs);
}

static Value *first_uncomputed_input(const Node *node) {
    for (int i = 0; i < node->input_count; i++)
        if (node->inputs[i] && !node->inputs[i]->data) return node->inputs[i];
    return NULL;
}

void add_folding_cost(Context *cx, FoldingCost *cost, const Node *node) {
    double made = (double)count_of(node->outputs[0]), read = 0;
    for (int i = 0; i < node->input_count; i++)
        read += node->inputs[i] ? (double)count_of(node->inputs[i]) : 0;
    cost->terms += made * (node->op->terms ? node->op->terms(node) : 1);
    cost->growth += fmax(made - read, 0);
    if (cost->terms > MAX_FOLDING_TERMS || cost->growth > MAX_FOLDING_GROWTH)
        fail(cx,
             "the model's constants take too long to compute, or grow too large (%s to %s); compute them "
             "before export",
             node->op->name, shape_text(cx, shape_of(node->outputs[0])));
}

static void compute_constant(Context *cx, const Node *node) {
    Tensor *inputs = NEW_ARRAY(cx, Tensor, node->input_count), outputs[MAX_OUTPUTS];
    for (int i = 0; i < node->input_count; i++)
        if (node->inputs[i]) inputs[i] = (Tensor){node->inputs[i]->type, node->inputs[i]->data};
    evaluate_node(cx, node, inputs, outputs);
    for (int i = 0; i < node->output_count; i++) node->outputs[i]->data = outputs[i].data;
}

Tensor constant_tensor(Context *cx, Value *value) {
    assert(value->is_constant);
    Values pending = {0};
    FoldingCost cost = {0};
    if (!value->data) push(cx, &pending, value);
    if (!value->data) add_folding_cost(cx, &cost, value->producer);
    while (pending.count) {
        const Node *node = pending.items[pending.count - 1]->producer;
        Value *input = first_uncomputed_input(node);
        if (input) {
            push(cx, &pending, input);
            add_folding_cost(cx, &cost, input->producer);
        } else {
            compute_constant(cx, node);
            pending.count--;
        }
    }
    return (Tensor){value->type, value->data};
}

bool uniform_constant(Context *cx, Value *value, double *number) {
    if (!value->is_constant || count_of(value) == 0 || is_quantized(value->type)) return false;
    Tensor tensor = constant_tensor(cx, value);
    *number = get_real(&tensor, 0);
    for (int64_t i = count_of(value) - 1; i >= 0; i--) {
        bool is_exact = is_float(dtype_of(value)) || get_integer(&tensor, i) == get_integer(&tensor, 0);
        if (get_real(&tensor, i) != *number || !is_exact) return false;
    }
    return true;
}

Evaluator new_evaluator(Graph *graph) {
    Tensor *states = NEW_ARRAY(graph->cx, Tensor, graph->states.count);
    for (int i = 0; i < graph->states.count; i++)
        states[i] = copy_tensor(graph->cx, graph->states.items[i].initial);
    return (Evaluator){.graph = graph, .states = states};
}

/* A value during one call. It is released after its last use, so memory follows the live tensors. */
typedef struct {
    void *data;
    int uses_left;
} Slot;

static void define(const Evaluator *evaluator, Slot *slots, const Value *value, Tensor tensor) {
    if (evaluator->observe) evaluator->observe(evaluator->observer_data, value, &tensor);
    if (!value->uses) release_tensor(evaluator->graph->cx, &tensor);
    slots[value->id] = (Slot){tensor.data, value->uses};
}

static Tensor look_up(const Slot *slots, const Value *value) {
    bool is_stored = value->is_constant && !value->producer;
    return (Tensor){value->type, is_stored ? value->data : slots[value->id].data};
}

static void finish_use(Context *cx, Slot *slots, const Value *value) {
    if (--slots[value->id].uses_left == 0) release(cx, slots[value->id].data, type_bytes(value->type));
}

static Tensor take_result(Context *cx, Slot *slots, const Value *value) {
    Tensor result = copy_tensor(cx, look_up(slots, value));
    finish_use(cx, slots, value);
    return result;
}

Tensor *evaluate_graph(Evaluator *evaluator, const Tensor *inputs) {
    const Graph *graph = evaluator->graph;
    Context *cx = graph->cx;
    Slot *slots = NEW_ARRAY(cx, Slot, graph->value_count);
    for (int i = 0; i < graph->inputs.count; i++) {
        const Value *input = graph->inputs.items[i].value;
        define(evaluator, slots, input, copy_tensor(cx, (Tensor){input->type, inputs[i].data}));
    }
    for (int i = 0; i < graph->states.count; i++)
        define(evaluator, slots, graph->states.items[i].current, evaluator->states[i]);

    Vector(Tensor) operands = {0};
    for (int i = 0; i < graph->nodes.count; i++) {
        const Node *node = graph->nodes.items[i];
        Tensor results[MAX_OUTPUTS] = {0};
        operands.count = 0;
        for (int j = 0; j < node->input_count; j++)
            push(cx, &operands, node->inputs[j] ? look_up(slots, node->inputs[j]) : (Tensor){0});
        evaluate_node(cx, node, operands.items, results);
        for (int j = 0; j < node->output_count; j++) define(evaluator, slots, node->outputs[j], results[j]);
        for (int j = 0; j < node->input_count; j++)
            if (node->inputs[j]) finish_use(cx, slots, node->inputs[j]);
    }

    Tensor *outputs = NEW_ARRAY(cx, Tensor, graph->outputs.count);
    for (int i = 0; i < graph->outputs.count; i++)
        outputs[i] = take_result(cx, slots, graph->outputs.items[i].value);
    for (int i = 0; i < graph->states.count; i++)
        evaluator->states[i] = take_result(cx, slots, graph->states.items[i].next);
    release(cx, slots, (size_t)graph->value_count * sizeof(Slot));
    return outputs;
}
