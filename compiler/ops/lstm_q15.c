#include "ops/lstm_q15.h"

#include "base/arithmetic.h"
#include "base/text.h"
#include "ir/evaluate.h"
#include "ops/checks.h"
#include "ops/row_products.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { GATE_BITS = 12, LEAST_CELL_BITS = 9, MOST_CELL_BITS = 15 };

static int cell_bits(const Value *cell) { return -ilogbf(cell->type.quantization.scale); }

static bool is_within(Context *cx, Value *value, double low, double high) {
    Tensor numbers = constant_tensor(cx, value);
    bool holds = true;
    for (int64_t i = 0; i < tensor_count(&numbers); i++)
        holds &= get_real(&numbers, i) >= low && get_real(&numbers, i) <= high;
    return holds;
}

const char *lstm_q15_needs(Context *cx, Value *const *inputs) {
    Value *x = inputs[LSTM_Q15_X], *hidden = inputs[LSTM_Q15_HIDDEN], *cell = inputs[LSTM_Q15_CELL];
    Value *bias = inputs[LSTM_Q15_BIAS], *scales = inputs[LSTM_Q15_SCALES];
    if (rank_of(x) != 3 || rank_of(hidden) != 2 || size_of(hidden, 0) != size_of(x, 1) ||
        !has_shape(cell, shape_of(hidden)))
        return "a sequence, and states for each in the batch";
    int64_t gates = count_of(scales) == 6 ? 3 : 4, columns = gates * size_of(hidden, 1);
    if (!is_row_product(x, inputs[LSTM_Q15_INPUT_WEIGHTS], columns) ||
        !is_row_product(hidden, inputs[LSTM_Q15_HIDDEN_WEIGHTS], columns))
        return "int8 data, and constant int8 weights that fit it";
    if (!is_plain_constant(bias, I32, SHAPE(columns)) ||
        !is_within(cx, bias, -LARGEST_ROW_SUM, LARGEST_ROW_SUM) ||
        !is_plain_constant(scales, F32, SHAPE(2, gates)) || !is_within(cx, scales, 0, 0x1p127))
        return "a constant bias within 2^29, and two scales for each gate";
    if (!is_integer_data(cell->type) || dtype_of(cell) != I16 || cell_bits(cell) < LEAST_CELL_BITS ||
        cell_bits(cell) > MOST_CELL_BITS || ldexpf(cell->type.quantization.scale, cell_bits(cell)) != 1)
        return "an int16 cell state whose scale is a power of two from 2^-15 to 2^-9";
    return NULL;
}

static void infer_lstm(Context *cx, Node *node) {
    const char *needs = lstm_q15_needs(cx, node->inputs);
    require(cx, node, !needs, needs);
    require(cx, node, ((const LstmQ15 *)node->attributes)->cell_clip >= 0, "a clip that is not negative");
    Type hidden = node->inputs[LSTM_Q15_HIDDEN]->type;
    node->outputs[0]->type =
        with_shape(hidden, shape_with(shape_of(node->inputs[LSTM_Q15_X]), 2, hidden.shape.dims[1]));
    node->outputs[1]->type = node->inputs[LSTM_Q15_CELL]->type;
}

/* TFLite rounds these factors to float32. */
static tine_scale to_gate(const Value *x, double weight_scale) {
    return fixed_scale(ldexpf(x->type.quantization.scale * (float)weight_scale, GATE_BITS));
}

LstmQ15Layer lstm_q15_layer(Context *cx, const Node *node) {
    const Value *x = node->inputs[LSTM_Q15_X], *hidden = node->inputs[LSTM_Q15_HIDDEN];
    Tensor scales = constant_tensor(cx, node->inputs[LSTM_Q15_SCALES]);
    LstmQ15Layer layer = {.steps = size_of(x, 0),
                          .batch = size_of(x, 1),
                          .cells = size_of(hidden, 1),
                          .gates = scales.type.shape.dims[1],
                          .cell_bits = cell_bits(node->inputs[LSTM_Q15_CELL]),
                          .to_result = fixed_scale(0x1p-30F / hidden->type.quantization.scale)};
    float clip = ldexpf(((const LstmQ15 *)node->attributes)->cell_clip, layer.cell_bits);
    layer.cell_max = clip >= 1 ? (int32_t)fminf(clip, INT16_MAX) : INT16_MAX;
    layer.cell_min = clip >= 1 ? -layer.cell_max : INT16_MIN;
    for (int gate = 0; gate < layer.gates; gate++) {
        layer.from_input[gate] = to_gate(x, get_real(&scales, gate));
        layer.from_hidden[gate] = to_gate(hidden, get_real(&scales, layer.gates + gate));
    }
    return layer;
}

static int32_t times(int32_t a, int32_t b) { return (a * b + (1 << 14)) >> 15; }
static int32_t saturated(int32_t x) { return (int32_t)min_of(max_of(x, INT16_MIN), INT16_MAX); }
static int32_t in_bits(double real, int bits) { return (int32_t)round(ldexp(real, bits)); }

/* e^-size: a series round -1/8, and a factor for each bit of the whole quarters. */
static int32_t decay(int32_t size, int bits) {
    int32_t quarter = 1 << (bits - 2), quarters = (size - 1) / quarter, centre = in_bits(exp(-0.125), 15);
    int32_t x = (quarter / 2 - (size - quarters * quarter)) * (1 << (15 - bits)), square = times(x, x);
    int32_t high = tine_round_shift(times(square, square), 2) + times(square, x);
    int32_t curve = tine_round_shift(times(high, in_bits(1.0 / 3, 15)) + square, 1);
    int32_t result = saturated(centre + times(centre, x + curve));
    for (int32_t bit = 1; bit <= quarters; bit *= 2)
        if (quarters & bit) result = times(result, in_bits(exp(-0.25 * bit), 15));
    return result;
}

/* 2 / (1 + x), in Q13. */
static int32_t inverse_mean(int32_t x) {
    int32_t mean = (x + (1 << 15)) / 2;
    int32_t inverse = in_bits(48.0 / 17, 13) + times(mean, in_bits(-32.0 / 17, 13));
    for (int step = 0; step < 3; step++) inverse += 4 * times(inverse, (1 << 13) - times(mean, inverse));
    return inverse;
}

static int32_t sigmoid_of(int32_t x) {
    if (x == 0) return 1 << 14;
    int32_t upper = saturated(2 * inverse_mean(decay(abs(x), GATE_BITS)));
    return x > 0 ? upper : INT16_MAX - upper;
}

static int32_t tanh_of(int32_t x, int bits) {
    if (x == 0) return 0;
    int32_t size = saturated(4 * (inverse_mean(decay(abs(x), bits - 1)) - (1 << 13)));
    return x > 0 ? size : -size;
}

/* Returns the result's steps. */
static int32_t step_cell(const LstmQ15Layer *layer, const int32_t *gates, int16_t *cell) {
    const int32_t *last = gates + layer->gates - 1;
    int32_t keep = sigmoid_of(last[-2]), admit = layer->gates == 4 ? sigmoid_of(gates[0]) : INT16_MAX - keep;
    int32_t sum = tine_round_shift(keep * *cell, 15) +
                  tine_round_shift(admit * tanh_of(last[-1], GATE_BITS), 30 - layer->cell_bits);
    *cell = (int16_t)min_of(max_of(sum, layer->cell_min), layer->cell_max);
    return tine_rescale_any(sigmoid_of(*last) * tanh_of(*cell, layer->cell_bits), layer->to_result);
}

/* A row of x or of the result is one step of one sequence. */
static int32_t gate_at(const LstmQ15Layer *layer, const Tensor *inputs, const Tensor *result, int64_t row,
                       int64_t column) {
    int64_t gate = column / layer->cells;
    const Tensor *weights = &inputs[LSTM_Q15_HIDDEN_WEIGHTS];
    int32_t hidden = row < layer->batch ? row_sum(&inputs[LSTM_Q15_HIDDEN], row, weights, column)
                                        : row_sum(result, row - layer->batch, weights, column);
    int32_t input = row_sum(&inputs[LSTM_Q15_X], row, &inputs[LSTM_Q15_INPUT_WEIGHTS], column) +
                    (int32_t)get_integer(&inputs[LSTM_Q15_BIAS], column);
    return saturated(saturated(tine_rescale_any(input, layer->from_input[gate])) +
                     tine_rescale_any(hidden, layer->from_hidden[gate]));
}

static void evaluate_lstm(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    LstmQ15Layer layer = lstm_q15_layer(cx, node);
    int16_t *cells = memcpy(outputs[1].data, inputs[LSTM_Q15_CELL].data, type_bytes(outputs[1].type));
    for (int64_t at = 0; at < tensor_count(outputs); at++) {
        int32_t gates[LSTM_Q15_MAX_GATES] = {0};
        for (int gate = 0; gate < layer.gates; gate++)
            gates[gate] =
                gate_at(&layer, inputs, outputs, at / layer.cells, gate * layer.cells + at % layer.cells);
        set_steps(outputs, at, step_cell(&layer, gates, cells + at % (layer.batch * layer.cells)));
    }
}

void describe_lstm_q15(Lowering *lowering, Step *step, const Node *node) {
    LstmQ15Layer layer = lstm_q15_layer(lowering->cx, node);
    set_field(lowering, step, "steps", layer.steps);
    set_field(lowering, step, "batch", layer.batch);
    set_field(lowering, step, "gates", layer.gates);
    set_field(lowering, step, "cell_bits", layer.cell_bits);
    set_field(lowering, step, "cell_min", layer.cell_min);
    set_field(lowering, step, "cell_max", layer.cell_max);
    for (int gate = 0; gate < layer.gates; gate++)
        set_scale_field(lowering, step, format(lowering->cx, "from_input[%d]", gate), layer.from_input[gate]);
    for (int gate = 0; gate < layer.gates; gate++)
        set_scale_field(lowering, step, format(lowering->cx, "from_hidden[%d]", gate),
                        layer.from_hidden[gate]);
    set_scale_field(lowering, step, "to_result", layer.to_result);
    step->macs = layer.steps * layer.batch * layer.gates * layer.cells *
                 (size_of(node->inputs[LSTM_Q15_X], 2) + layer.cells);
}

static void lower_lstm(Lowering *lowering, const Node *node) {
    static const Kernel kernel = {"lstm_q15", "lstm_q15.h", "gemm_s16.h", false};
    Value *const *inputs = node->inputs;
    LstmQ15Layer layer = lstm_q15_layer(lowering->cx, node);
    int64_t features = size_of(inputs[LSTM_Q15_X], 2), columns = layer.gates * layer.cells;
    View x = input_rows(lowering, inputs[LSTM_Q15_X], DENSE);
    View hidden = input_rows(lowering, inputs[LSTM_Q15_HIDDEN], DENSE);
    View first_cells = input_rows(lowering, inputs[LSTM_Q15_CELL], DENSE);
    View input_weights = row_weights(lowering, inputs[LSTM_Q15_INPUT_WEIGHTS]);
    View hidden_weights = row_weights(lowering, inputs[LSTM_Q15_HIDDEN_WEIGHTS]);
    View bias = input_rows(lowering, inputs[LSTM_Q15_BIAS], DENSE);
    View output = result_rows(lowering, node->outputs[0], DENSE);
    View cells = result_rows(lowering, node->outputs[1], DENSE);
    View patch = row_patch(lowering, max_of(features, columns));
    View input_sums = row_sums(lowering, columns), hidden_sums = row_sums(lowering, columns);

    Step *step = CALL(lowering, &kernel, NO_ROWS, x, hidden, first_cells, input_weights, hidden_weights, bias,
                      output, cells, patch, input_sums, hidden_sums);
    describe_lstm_q15(lowering, step, node);
    set_row_product_field(lowering, step, "input", inputs[LSTM_Q15_X], columns);
    set_row_product_field(lowering, step, "hidden", inputs[LSTM_Q15_HIDDEN], columns);
}

const Operator op_lstm_q15 = {
    .name = "lstm_q15",
    ATTRIBUTES(LstmQ15, ATTRIBUTE(LstmQ15, cell_clip, FLOAT)),
    .required_inputs = LSTM_Q15_INPUT_COUNT,
    .max_inputs = LSTM_Q15_INPUT_COUNT,
    .extra_outputs = 1,
    .infer = infer_lstm,
    .evaluate = evaluate_lstm,
    .lower = lower_lstm,
};
