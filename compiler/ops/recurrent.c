#include "ops/recurrent.h"

#include "ops/checks.h"
#include "ops/recurrent_layer.h"
#include "ops/views.h"

#include <math.h>
#include <string.h>

RecurrentLayer recurrent_layer(const Node *node) {
    const Recurrent *attributes = node->attributes;
    const int64_t *dims = node->inputs[RECURRENT_GATES]->type.shape.dims;
    CellKind plain = attributes->relu ? CELL_RELU : CELL_TANH;
    CellKind kind = node->op == &op_lstm ? CELL_LSTM : node->op == &op_gru ? CELL_GRU : plain;
    int64_t gates = kind == CELL_LSTM  ? 4
                    : kind == CELL_GRU ? 3
                                       : 1,
            width = size_of(node->inputs[RECURRENT_HIDDEN], -1);
    return (RecurrentLayer){kind, attributes->reverse, dims[0], dims[1], gates, dims[2] / gates, width};
}

const Node *step_product(Context *cx, StepProduct *product, Type x, Value *weights, Value *bias,
                         Value *scales, Encoding output) {
    *product = (StepProduct){
        .node = {&op_dense,
                 &product->linear,
                 product->inputs,
                 LINEAR_INPUT_COUNT,
                 {&product->y},
                 .output_count = 1},
        .x = {.type = x},
        .inputs = {&product->x, weights, bias, [LINEAR_SCALES] = scales},
        .linear = {.groups = 1, .low = -INFINITY, .high = INFINITY, .output = output},
    };
    op_dense.infer(cx, &product->node);
    return &product->node;
}

const Node *recurrence_of(Context *cx, const Node *node, StepProduct *product) {
    Value *const *inputs = node->inputs;
    return step_product(cx, product, inputs[RECURRENT_HIDDEN]->type, inputs[RECURRENT_WEIGHTS],
                        inputs[RECURRENT_BIAS], inputs[RECURRENT_SCALES],
                        ((const Recurrent *)node->attributes)->shares);
}

const Node *projection_of(Context *cx, const Node *node, StepProduct *product) {
    Value *const *inputs = node->inputs;
    if (!inputs[RECURRENT_PROJECTION]) return NULL;
    return step_product(cx, product, unprojected_type(inputs[RECURRENT_CELL]->type),
                        inputs[RECURRENT_PROJECTION], inputs[RECURRENT_PROJECTION_BIAS],
                        inputs[RECURRENT_PROJECTION_SCALES], encoding_of(inputs[RECURRENT_HIDDEN]->type));
}

/* Its magnitude is at most 1, and at most the cell's. */
Type unprojected_type(Type cell) {
    cell.quantization.scale = fminf(cell.quantization.scale, 0x1p-15F);
    return cell;
}

static void require_shapes(Context *cx, const Node *node) {
    Value *const *inputs = node->inputs;
    require(cx, node,
            rank_of(inputs[RECURRENT_GATES]) == 3 && count_of(inputs[RECURRENT_GATES]) > 0 &&
                rank_of(inputs[RECURRENT_HIDDEN]) == 2,
            "a sequence with elements, and a hidden state for each in the batch");
    RecurrentLayer n = recurrent_layer(node);
    bool is_lstm = n.kind == CELL_LSTM;
    require(cx, node,
            size_of(inputs[RECURRENT_GATES], 2) % n.gates == 0 &&
                has_shape(inputs[RECURRENT_HIDDEN], SHAPE(n.batch, n.width)) &&
                has_shape(inputs[RECURRENT_WEIGHTS], SHAPE(n.gates * n.cells, n.width)) &&
                has_shape(inputs[RECURRENT_BIAS], SHAPE(n.gates * n.cells)) &&
                has_shape(inputs[RECURRENT_CELL], SHAPE(n.batch, n.cells)) &&
                is_lstm == (inputs[RECURRENT_CELL] != NULL) &&
                has_shape(inputs[RECURRENT_PROJECTION], SHAPE(n.width, n.cells)) &&
                (inputs[RECURRENT_PROJECTION] ? is_lstm : n.width == n.cells),
            "states and weights that fit its gates");
}

static void require_form(Context *cx, const Node *node) {
    const Value *gates = node->inputs[RECURRENT_GATES], *cell = node->inputs[RECURRENT_CELL];
    StepProduct products[2];
    const Node *recurrence = recurrence_of(cx, node, products);
    if (is_integer_form(linear_form(recurrence))) {
        require_integer_data(cx, node, gates);
        require(cx, node,
                dtype_of(recurrence->outputs[0]) == I16 &&
                    (!cell || (is_integer_data(cell->type) && dtype_of(cell) == I16)),
                "int16 shares and cell state");
    } else {
        DType floats = dtype_of(recurrence->outputs[0]);
        require(cx, node,
                dtype_of(gates) == floats && (!cell || dtype_of(cell) == floats) &&
                    !node->inputs[RECURRENT_PROJECTION_BIAS],
                "float inputs, and no bias after the projection");
    }
    const Node *projection = projection_of(cx, node, products + 1);
    require(cx, node, !projection || linear_form(projection) == linear_form(recurrence),
            "a projection of its weights' kind");
}

static void infer_recurrent(Context *cx, Node *node) {
    require_shapes(cx, node);
    require_form(cx, node);
    require(cx, node, ((const Recurrent *)node->attributes)->cell_clip >= 0, "a clip that is not negative");
    RecurrentLayer n = recurrent_layer(node);
    node->outputs[0]->type =
        with_shape(node->inputs[RECURRENT_HIDDEN]->type, SHAPE(n.steps, n.batch, n.width));
    if (n.kind == CELL_LSTM) node->outputs[1]->type = node->inputs[RECURRENT_CELL]->type;
}

static double sigmoid(double x) { return 1 / (1 + exp(-x)); }

/* The matrix is int8 if it has scales. */
static double row_times(const Tensor *matrix, const Tensor *scales, int64_t row, const float *vector) {
    int64_t count = matrix->type.shape.dims[1];
    double sum = 0;
    for (int64_t i = 0; i < count; i++)
        sum += (double)vector[i] * (scales->data ? (float)((const int8_t *)matrix->data)[row * count + i]
                                                 : ((const float *)matrix->data)[row * count + i]);
    return scales->data ? sum * get_real(scales, row) : sum;
}

/* One cell's output, from the input's and the previous step's share of each gate. */
static double step_cell(const Node *node, const double *x, const double *h, const float *previous,
                        float *cell) {
    if (node->op == &op_lstm) {
        *cell = (float)(sigmoid(x[1] + h[1]) * *cell + sigmoid(x[0] + h[0]) * tanh(x[2] + h[2]));
        float clip = ((const Recurrent *)node->attributes)->cell_clip;
        if (clip > 0 && fabsf(*cell) > clip) *cell = copysignf(clip, *cell);
        return sigmoid(x[3] + h[3]) * tanh((double)*cell);
    }
    if (node->op == &op_gru) {
        double update = sigmoid(x[1] + h[1]);
        return (1 - update) * tanh(x[2] + sigmoid(x[0] + h[0]) * h[2]) + update * *previous;
    }
    double sum = x[0] + h[0];
    return !((const Recurrent *)node->attributes)->relu ? tanh(sum) : sum < 0 ? 0 : sum;
}

/* One step of one sequence of the batch. `cells` is an LSTM's state, and scratch for the others. */
static void step_sequence(const Node *node, const Tensor *inputs, const float *gates, const float *previous,
                          float *cells, float *unprojected, float *next) {
    RecurrentLayer n = recurrent_layer(node);
    const Tensor *bias = &inputs[RECURRENT_BIAS], *projection = &inputs[RECURRENT_PROJECTION];
    for (int64_t cell = 0; cell < n.cells; cell++) {
        double x[4] = {0}, h[4] = {0};
        for (int64_t gate = 0, row = cell; gate < n.gates; gate++, row += n.cells) {
            x[gate] = gates[row];
            h[gate] = row_times(&inputs[RECURRENT_WEIGHTS], &inputs[RECURRENT_SCALES], row, previous) +
                      (bias->data ? get_real(bias, row) : 0);
        }
        unprojected[cell] = (float)step_cell(node, x, h, previous + cell % n.width, cells + cell);
    }
    for (int64_t i = 0; i < n.width; i++)
        next[i] = projection->data
                      ? (float)row_times(projection, &inputs[RECURRENT_PROJECTION_SCALES], i, unprojected)
                      : unprojected[i];
}

static float widen_peak(float peak, const float *numbers, int64_t count) {
    for (int64_t i = 0; i < count; i++) peak = fmaxf(peak, fabsf(numbers[i]));
    return peak;
}

/* Returns the largest magnitude that an LSTM's cell state had. */
static float run_sequences(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    RecurrentLayer n = recurrent_layer(node);
    float peak = 0;
    Tensor work = new_tensor(cx, plain_type(F32, SHAPE(n.cells)));
    if (node->op == &op_lstm)
        memcpy(outputs[1].data, inputs[RECURRENT_CELL].data, type_bytes(outputs[1].type));
    for (int64_t sequence = 0; sequence < n.batch; sequence++) {
        const float *previous = (const float *)inputs[RECURRENT_HIDDEN].data + sequence * n.width;
        float *cells = node->op == &op_lstm ? (float *)outputs[1].data + sequence * n.cells : work.data;
        peak = widen_peak(peak, cells, n.cells);
        for (int64_t step = 0; step < n.steps; step++) {
            int64_t row = step_row(n, step, sequence);
            const float *gates = (const float *)inputs[RECURRENT_GATES].data + row * n.gates * n.cells;
            float *next = (float *)outputs[0].data + row * n.width;
            step_sequence(node, inputs, gates, previous, cells, work.data, next);
            peak = widen_peak(peak, cells, n.cells);
            previous = next;
        }
    }
    release_tensor(cx, &work);
    return peak;
}

static void evaluate_recurrent(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    if (is_quantized(outputs->type))
        evaluate_integer_recurrent(cx, node, inputs, outputs);
    else
        run_sequences(cx, node, inputs, outputs);
}

static float peak_of_cell(Context *cx, const Node *node, const Tensor *inputs) {
    Tensor outputs[] = {new_tensor(cx, node->outputs[0]->type), new_tensor(cx, node->outputs[1]->type)};
    float peak = run_sequences(cx, node, inputs, outputs);
    for (int i = 0; i < COUNT_OF(outputs); i++) release_tensor(cx, &outputs[i]);
    return peak;
}

static double gate_terms(const Node *node) { return (double)size_of(node->inputs[RECURRENT_WEIGHTS], 0); }

#define RECURRENT(operator_name)                                                                            \
    .name = (operator_name),                                                                                \
    ATTRIBUTES(Recurrent, ATTRIBUTE(Recurrent, reverse, BOOL), ATTRIBUTE(Recurrent, relu, BOOL),            \
               ATTRIBUTE(Recurrent, cell_clip, FLOAT), ATTRIBUTE(Recurrent, shares, ENCODING)),             \
    .required_inputs = 3, .max_inputs = RECURRENT_INPUT_COUNT, .infer = infer_recurrent,                    \
    .evaluate = evaluate_recurrent, .terms = gate_terms, .lower = lower_recurrent, .half_use = HALF_ALWAYS, \
    .integer_use = INTEGER_ALWAYS, .has_weights = true,                                                     \
    .wide_inputs = 1U << RECURRENT_GATES | 1U << RECURRENT_CELL, .quantize = quantize_recurrent

const Operator op_lstm = {RECURRENT("lstm"), .extra_outputs = 1, .wide_outputs = 1U << 1,
                          .peak_inside = peak_of_cell};
const Operator op_gru = {RECURRENT("gru")};
const Operator op_rnn = {RECURRENT("rnn")};

Node *recurrent(Graph *graph, const Operator *op, Value *const inputs[RECURRENT_INPUT_COUNT],
                Recurrent attributes) {
    return add_node(graph, op, inputs, RECURRENT_INPUT_COUNT, &attributes);
}

Value *final_hidden(Graph *graph, const Node *recurrent_node) {
    Value *all = recurrent_node->outputs[0];
    bool reverse = ((const Recurrent *)recurrent_node->attributes)->reverse;
    return remove_axis(graph, narrow(graph, all, 0, reverse ? 0 : size_of(all, 0) - 1, 1), 0);
}
