/* LSTM, GRU and RNN. What the core operators compute goes to them, and any other variant is unrolled. */
#include "import/indexing.h"
#include "import/onnx/operators/gate_activations.h"
#include "import/onnx/operators/operators.h"
#include "import/recurrent_layers.h"
#include "ir/evaluate.h"
#include "ops/linear.h"

#include <inttypes.h>
#include <math.h>

enum { X, INPUT_WEIGHTS, HIDDEN_WEIGHTS, BIASES, LENGTHS, INITIAL_HIDDEN, INITIAL_CELL, PEEPHOLES };
enum { MAX_ACTIVATIONS = 3, MAX_UNROLLED_STEPS = 1024 };

/* One direction of the layer. Gates are in the core operators' order. */
typedef struct {
    Graph *graph;
    const Operator *op;
    RecurrentWeights weights;
    Value *hidden, *cell; /* [batch, cells], as they go from step to step */
    Value *peepholes;     /* [3, cells], of the input, output and forget gates */
    Value *lengths;       /* [batch, 1]; NULL if every sequence is whole */
    GateActivation activations[MAX_ACTIVATIONS];
    float clip;
    bool reverse, resets_first, couples_gates;
} Direction;

static Value *open_gate(const Direction *direction, int activation, Value *sum) {
    if (isfinite(direction->clip)) sum = clamp(direction->graph, sum, -direction->clip, direction->clip);
    return activate_gate(direction->graph, direction->activations[activation], sum);
}

static Value *gate_of(const Direction *direction, Value *gates, int axis, int gate) {
    int64_t cells = size_of(direction->hidden, 1);
    return gates ? narrow(direction->graph, gates, axis, gate * cells, cells) : NULL;
}

/* The hidden state's part in one gate. */
static Value *share_of(const Direction *direction, Value *hidden, int gate) {
    return dense(direction->graph, hidden, gate_of(direction, direction->weights.hidden, 0, gate),
                 gate_of(direction, direction->weights.hidden_bias, 0, gate));
}

static Value *gate_sum(const Direction *direction, Value *gates, int gate) {
    return add(direction->graph, gate_of(direction, gates, 1, gate),
               share_of(direction, direction->hidden, gate));
}

static Value *peeping_gate(const Direction *direction, Value *sum, int peephole) {
    Graph *graph = direction->graph;
    if (direction->peepholes)
        sum = add(graph, sum,
                  multiply(graph, direction->cell, narrow(graph, direction->peepholes, 0, peephole, 1)));
    return open_gate(direction, 0, sum);
}

static void step_lstm(Direction *direction, Value *gates) {
    Graph *graph = direction->graph;
    Value *input = peeping_gate(direction, gate_sum(direction, gates, 0), 0);
    Value *forget = direction->couples_gates ? plus(graph, negate(graph, input), 1)
                                             : peeping_gate(direction, gate_sum(direction, gates, 1), 2);
    Value *added = multiply(graph, input, open_gate(direction, 1, gate_sum(direction, gates, 2)));
    direction->cell = add(graph, multiply(graph, forget, direction->cell), added);
    Value *output = peeping_gate(direction, gate_sum(direction, gates, 3), 1);
    direction->hidden =
        multiply(graph, output, activate_gate(graph, direction->activations[2], direction->cell));
}

static void step_gru(Direction *direction, Value *gates) {
    Graph *graph = direction->graph;
    Value *hidden = direction->hidden, *reset = open_gate(direction, 0, gate_sum(direction, gates, 0));
    Value *update = open_gate(direction, 0, gate_sum(direction, gates, 1));
    Value *share = direction->resets_first ? share_of(direction, multiply(graph, reset, hidden), 2)
                                           : multiply(graph, reset, share_of(direction, hidden, 2));
    Value *candidate = open_gate(direction, 1, add(graph, gate_of(direction, gates, 1, 2), share));
    direction->hidden = add(graph, candidate, multiply(graph, update, subtract(graph, hidden, candidate)));
}

/* Returns the step's output. A sequence that has ended gives zeros, and keeps its state. */
static Value *step(Direction *direction, Value *gates, int64_t time) {
    Graph *graph = direction->graph;
    Value *hidden = direction->hidden, *cell = direction->cell;
    if (direction->op == &op_lstm)
        step_lstm(direction, gates);
    else if (direction->op == &op_gru)
        step_gru(direction, gates);
    else
        direction->hidden = open_gate(direction, 0, gate_sum(direction, gates, 0));
    if (!direction->lengths) return direction->hidden;
    Value *is_running = is_above(graph, direction->lengths, (double)time);
    direction->hidden = where(graph, is_running, direction->hidden, hidden);
    if (cell) direction->cell = where(graph, is_running, direction->cell, cell);
    return keep_or(graph, is_running, direction->hidden, 0);
}

/* A sequence of no steps ends in zeros, as in ONNX Runtime. The specification leaves it open. */
static void clear_unused_states(Direction *direction) {
    Graph *graph = direction->graph;
    Value *has_run = is_above(graph, direction->lengths, 0);
    if (is_uniformly(graph->cx, has_run, true)) return;
    direction->hidden = keep_or(graph, has_run, direction->hidden, 0);
    if (direction->cell) direction->cell = keep_or(graph, has_run, direction->cell, 0);
}

static Value *run_unrolled(Direction *direction, Value *x) {
    Graph *graph = direction->graph;
    int64_t steps = size_of(x, 0);
    if (steps > MAX_UNROLLED_STEPS)
        fail(graph->cx,
             "this variant has no kernel, and Tine unrolls at most %d steps; use a shorter sequence",
             MAX_UNROLLED_STEPS);
    Value *gates = dense(graph, x, direction->weights.input, direction->weights.input_bias);
    Value **outputs = NEW_ARRAY(graph->cx, Value *, steps);
    for (int64_t i = 0; i < steps; i++) {
        int64_t time = direction->reverse ? steps - 1 - i : i;
        outputs[time] = insert_axis(graph, step(direction, select_index(graph, gates, 0, time), time), 0);
    }
    if (direction->lengths) clear_unused_states(direction);
    return concat(graph, outputs, (int)steps, 0);
}

static Value *run_fused(Direction *direction, Value *x) {
    Recurrent attributes = {.reverse = direction->reverse,
                            .relu = direction->activations[0].function == GATE_RELU};
    const Node *node =
        run_recurrent_layer(direction->graph, direction->op, &direction->weights,
                            (RecurrentData){x, direction->hidden, direction->cell}, attributes);
    direction->hidden = final_hidden(direction->graph, node);
    if (direction->cell) direction->cell = node->outputs[1];
    return node->outputs[0];
}

/* The row's variant is its number of activations. */
static GateFunction usual_activation(const OnnxCall *call, int which) {
    return which == 0 && call->row->op != &op_rnn ? GATE_SIGMOID : GATE_TANH;
}

static bool has_kernel(const OnnxCall *call, const Direction *direction) {
    for (int i = 0; i < call->row->variant; i++) {
        GateFunction function = direction->activations[i].function;
        if (function != usual_activation(call, i) && !(direction->op == &op_rnn && function == GATE_RELU))
            return false;
    }
    return !direction->peepholes && !direction->lengths && !isfinite(direction->clip) &&
           !direction->resets_first && !direction->couples_gates;
}

/* The file has an LSTM's gates as i, o, f, c, and a GRU's as z, r, h. */
static Shape gate_order(const Operator *op) {
    return op == &op_lstm ? SHAPE(0, 2, 3, 1) : op == &op_gru ? SHAPE(1, 0, 2) : SHAPE(0);
}

static Value *reorder_gates(const Direction *direction, Value *gates) {
    Shape order = gate_order(direction->op);
    Value *parts[MAX_RANK];
    for (int i = 0; i < order.rank; i++) parts[i] = gate_of(direction, gates, 0, (int)order.dims[i]);
    return concat(direction->graph, parts, order.rank, 0);
}

typedef struct {
    int directions;
    int64_t steps, batch, features, cells;
    bool is_batch_first;
} Sizes;

/* One direction's part of an input whose other sizes must be `shape`; NULL if it is left out. */
static Value *part_of(OnnxCall *call, int input, const Sizes *sizes, int index, Shape shape) {
    Value *whole = onnx_optional_input(call, input);
    int axis = sizes->is_batch_first && (input == INITIAL_HIDDEN || input == INITIAL_CELL);
    if (!whole) return NULL;
    onnx_expect(call, same_shape(shape_of(whole), shape_insert(call->cx, shape, axis, sizes->directions)));
    return select_index(call->graph, whole, axis, index);
}

static Value *initial_state(OnnxCall *call, int input, const Sizes *sizes, int index) {
    Shape shape = SHAPE(sizes->batch, sizes->cells);
    Value *given = part_of(call, input, sizes, index, shape);
    return given ? given : filled(call->graph, F32, shape, 0);
}

static void read_weights(OnnxCall *call, const Sizes *sizes, int index, Direction *direction) {
    int64_t rows = gate_order(direction->op).rank * sizes->cells;
    RecurrentWeights *weights = &direction->weights;
    weights->input =
        reorder_gates(direction, part_of(call, INPUT_WEIGHTS, sizes, index, SHAPE(rows, sizes->features)));
    weights->hidden =
        reorder_gates(direction, part_of(call, HIDDEN_WEIGHTS, sizes, index, SHAPE(rows, sizes->cells)));
    Value *biases = part_of(call, BIASES, sizes, index, SHAPE(2 * rows));
    if (!biases) return;
    weights->input_bias = reorder_gates(direction, narrow(call->graph, biases, 0, 0, rows));
    weights->hidden_bias = reorder_gates(direction, narrow(call->graph, biases, 0, rows, rows));
}

static Direction read_direction(OnnxCall *call, const Sizes *sizes, int index) {
    Graph *graph = call->graph;
    Direction direction = {graph, call->row->op, .clip = onnx_float(call, "clip", INFINITY)};
    direction.hidden = initial_state(call, INITIAL_HIDDEN, sizes, index);
    read_weights(call, sizes, index, &direction);
    Value *lengths = onnx_optional_input(call, LENGTHS);
    if (lengths && !is_uniformly(call->cx, lengths, (double)sizes->steps))
        direction.lengths = reshape(graph, lengths, SHAPE(sizes->batch, 1));

    for (int i = 0, count = call->row->variant; i < count; i++)
        direction.activations[i] = onnx_gate_activation(call, index * count + i, usual_activation(call, i));

    if (direction.op == &op_gru) direction.resets_first = !onnx_flag(call, "linear_before_reset", false);
    if (direction.op != &op_lstm) return direction;
    direction.cell = initial_state(call, INITIAL_CELL, sizes, index);
    direction.couples_gates = onnx_flag(call, "input_forget", false);
    Value *peepholes = part_of(call, PEEPHOLES, sizes, index, SHAPE(3 * sizes->cells));
    if (peepholes && !is_uniformly(call->cx, peepholes, 0))
        direction.peepholes = reshape(graph, peepholes, SHAPE(3, sizes->cells));
    return direction;
}

static Value *import_recurrent(OnnxCall *call) {
    enum { FORWARD, REVERSE, BOTH };
    Graph *graph = call->graph;
    Value *x = onnx_input(call, X), *hidden_weights = onnx_input(call, HIDDEN_WEIGHTS);
    onnx_expect(call, rank_of(x) == 3 && count_of(x) > 0 && rank_of(hidden_weights) == 3 &&
                          onnx_has_input(call, INPUT_WEIGHTS));
    int way = onnx_choice(call, "direction", (const char *[]){"forward", "reverse", "bidirectional", NULL});
    bool is_batch_first = onnx_flag(call, "layout", false);
    if (is_batch_first) x = swap_axes(graph, x, 0, 1);
    Sizes sizes = {way == BOTH ? 2 : 1,
                   size_of(x, 0),
                   size_of(x, 1),
                   size_of(x, 2),
                   onnx_size(call, "hidden_size", size_of(hidden_weights, 2), 1),
                   is_batch_first};

    Value *sequences[2], *hiddens[2], *cells[2] = {0};
    int state_axis = is_batch_first;
    for (int i = 0; i < sizes.directions; i++) {
        Direction direction = read_direction(call, &sizes, i);
        direction.reverse = way == REVERSE || i == 1;
        bool is_fused = has_kernel(call, &direction);
        sequences[i] = (is_fused ? run_fused : run_unrolled)(&direction, x);
        if (!is_fused && i == 0 && sizes.steps > 1)
            note(call->cx,
                 "the %s in %s is of a variant without a kernel, so its %" PRId64 " steps are unrolled",
                 call->row->name, graph->origin.module, sizes.steps);
        hiddens[i] = insert_axis(graph, direction.hidden, state_axis);
        if (direction.cell) cells[i] = insert_axis(graph, direction.cell, state_axis);
    }
    /* Side by side first, since that is how the next layer usually wants the directions. */
    Value *y = reshape(graph, concat(graph, sequences, sizes.directions, 2),
                       SHAPE(sizes.steps, sizes.batch, sizes.directions, sizes.cells));
    onnx_give(call, is_batch_first ? swap_axes(graph, y, 0, 1) : swap_axes(graph, y, 1, 2));
    onnx_give(call, concat(graph, hiddens, sizes.directions, state_axis));
    return cells[0] ? concat(graph, cells, sizes.directions, state_axis) : NULL;
}

const OnnxOperator onnx_recurrent[] = {
    ONNX("GRU", import_recurrent, .op = &op_gru, .variant = 2),
    ONNX("LSTM", import_recurrent, .op = &op_lstm, .variant = 3),
    ONNX("RNN", import_recurrent, .op = &op_rnn, .variant = 1),
    {0},
};
