#include "passes/cells.h"

#include "ops/elementwise.h"
#include "ops/recurrent.h"
#include "ops/views.h"
#include "passes/layer.h"
#include "passes/match.h"

#include <math.h>

/* The operands of `op`, exchanged if `swap`. Neither may broadcast, so reshapes cannot mislead. */
static bool split(const Value *value, const Operator *op, bool swap, Value **first, Value **second) {
    const Node *node = made_by(value, op);
    if (!node || !same_shape(shape_of(node->inputs[0]), shape_of(node->inputs[1]))) return false;
    *first = skip_reshapes(node->inputs[swap]);
    *second = skip_reshapes(node->inputs[!swap]);
    return true;
}

static Value *argument_of(const Value *value, const Operator *op) {
    return made_by(value, op) ? skip_reshapes(value->producer->inputs[0]) : NULL;
}

/* Like `split`, with the operand that `made_first` made first. */
static bool split_by(const Value *value, const Operator *op, const Operator *made_first, Value **first,
                     Value **second) {
    for (int swap = 0; swap < 2; swap++)
        if (split(value, op, swap, first, second) && made_by(*first, made_first)) return true;
    return false;
}

/* The tensor of which the value is that one of `count` equal parts along the last axis, or NULL. */
static Value *gates_of(const Value *value, int index, int count) {
    const Node *node = made_by(value, &op_slice);
    if (!node) return NULL;
    Value *gates = node->inputs[0];
    Slice part = ATTRIBUTES_OF(Slice, node);
    bool fits = part.axis == rank_of(gates) - 1 && part.step == 1 && part.start == index * part.count &&
                size_of(gates, -1) == count * part.count;
    return fits ? gates : NULL;
}

Share as_share(Value *value) {
    Value *product = skip_reshapes(value), *bias = NULL;
    const Node *sum = made_by(product, &op_add);
    if (sum) {
        bool swap = !made_by(skip_reshapes(sum->inputs[0]), &op_dense);
        bias = skip_broadcast(sum->inputs[!swap]);
        if (!bias->is_constant || rank_of(bias) == 0 || count_of(bias) != size_of(bias, -1))
            return (Share){.x = product};
        bias = skip_reshapes(bias);
        product = skip_reshapes(sum->inputs[swap]);
    }
    Layer layer;
    if (!as_layer(made_by(product, &op_dense), &layer) || !is_plain(&layer) || is_clamped(&layer) ||
        count_of(product) != count_of(value) ||
        (bias && (layer.inputs[LINEAR_BIAS] || count_of(bias) != size_of(product, -1))))
        return (Share){.x = skip_reshapes(value)};
    return (Share){skip_reshapes(layer.inputs[LINEAR_X]), layer.inputs[LINEAR_WEIGHTS],
                   bias ? bias : layer.inputs[LINEAR_BIAS]};
}

static bool match_shares(Value *gates, Cell *cell) {
    Value *first, *second;
    if (!split(skip_reshapes(gates), &op_add, false, &first, &second)) return false;
    cell->shares[0] = as_share(first);
    cell->shares[1] = as_share(second);
    return true;
}

static bool is_lstm_gate(const Value *value, const Operator *activation, int index, const Value *gates) {
    return gates_of(argument_of(value, activation), index, 4) == gates;
}

/* sigmoid(f) * c + sigmoid(i) * tanh(g) */
static bool match_lstm_update(const Value *update, const Value *gates, Cell *cell) {
    for (int order = 0; order < 4; order++) {
        Value *kept, *added, *forget, *input, *candidate;
        if (split(update, &op_add, order & 1, &kept, &added) &&
            split(kept, &op_mul, order & 2, &forget, &cell->cell_before) &&
            is_lstm_gate(forget, &op_sigmoid, 1, gates) &&
            split_by(added, &op_mul, &op_sigmoid, &input, &candidate) &&
            is_lstm_gate(input, &op_sigmoid, 0, gates) && is_lstm_gate(candidate, &op_tanh, 2, gates))
            return true;
    }
    return false;
}

/* sigmoid(o) * tanh(c') */
static bool match_lstm(Value *hidden, Cell *cell) {
    Value *output, *squashed;
    if (!split_by(hidden, &op_mul, &op_sigmoid, &output, &squashed)) return false;
    Value *gates = gates_of(argument_of(output, &op_sigmoid), 3, 4);
    if (!gates) return false;
    *cell = (Cell){&op_lstm, .gate_width = size_of(gates, -1), .cell_after = argument_of(squashed, &op_tanh),
                   .hidden_after = hidden};
    return match_lstm_update(cell->cell_after, gates, cell) && match_shares(gates, cell);
}

static bool is_gru_gate(const Value *value, int index, const Value *hidden_gates, const Value *input_gates) {
    Value *from_hidden, *from_input;
    for (int swap = 0; swap < 2; swap++)
        if (split(argument_of(value, &op_sigmoid), &op_add, swap, &from_hidden, &from_input) &&
            gates_of(from_hidden, index, 3) == hidden_gates && gates_of(from_input, index, 3) == input_gates)
            return true;
    return false;
}

/* (h - n) * z + n, with n = tanh(input's n + hidden's n * r) */
static bool match_gru(Value *hidden, Cell *cell) {
    Value *change, *candidate, *difference, *update, *before, *again, *gated, *from_input, *from_hidden,
        *reset;
    if (!split_by(hidden, &op_add, &op_mul, &change, &candidate) ||
        !split_by(change, &op_mul, &op_sub, &difference, &update) ||
        !split(difference, &op_sub, false, &before, &again) || again != candidate ||
        !split_by(argument_of(candidate, &op_tanh), &op_add, &op_mul, &gated, &from_input) ||
        !split_by(gated, &op_mul, &op_slice, &from_hidden, &reset))
        return false;
    Value *hidden_gates = gates_of(from_hidden, 2, 3), *input_gates = gates_of(from_input, 2, 3);
    if (!hidden_gates || !input_gates || size_of(hidden_gates, -1) != size_of(input_gates, -1)) return false;
    *cell = (Cell){&op_gru, .gate_width = size_of(input_gates, -1),
                   .shares = {as_share(hidden_gates), as_share(input_gates)}, .is_oriented = true,
                   .hidden_after = hidden};
    return cell->shares[0].x == before && is_gru_gate(reset, 0, hidden_gates, input_gates) &&
           is_gru_gate(update, 1, hidden_gates, input_gates);
}

static bool match_rnn(Graph *graph, const Node *node, Cell *cell) {
    Bounds bounds;
    bool is_relu = as_clamp(graph, node, &bounds) && bounds.low == 0 && bounds.high == INFINITY;
    *cell = (Cell){&op_rnn, is_relu, .hidden_after = node->outputs[0]};
    return (is_relu || node->op == &op_tanh) && match_shares(node->inputs[0], cell);
}

/* A cell that the importer kept whole, as a layer of one step. */
static bool match_single_step(const Node *node, Cell *cell) {
    if (node->op != &op_lstm && node->op != &op_gru && node->op != &op_rnn) return false;
    Value *const *inputs = node->inputs;
    Value *weights = inputs[RECURRENT_WEIGHTS];
    *cell = (Cell){node->op,
                   ATTRIBUTES_OF(Recurrent, node).relu,
                   size_of(weights, 0),
                   {{skip_reshapes(inputs[RECURRENT_HIDDEN]), weights, inputs[RECURRENT_BIAS]},
                    as_share(inputs[RECURRENT_GATES])},
                   .is_oriented = true,
                   .hidden_after = node->outputs[0]};
    if (node->op == &op_lstm) {
        cell->cell_before = skip_reshapes(inputs[RECURRENT_CELL]);
        cell->cell_after = node->outputs[1];
    }
    return size_of(node->outputs[0], 0) == 1 && weights->is_constant && !inputs[RECURRENT_SCALES] &&
           ATTRIBUTES_OF(Recurrent, node).cell_clip == 0 &&
           (node->op != &op_lstm || !inputs[RECURRENT_PROJECTION]);
}

bool match_cell(Graph *graph, const Node *node, Cell *cell) {
    return match_single_step(node, cell) || match_lstm(node->outputs[0], cell) ||
           match_gru(node->outputs[0], cell) || match_rnn(graph, node, cell);
}
