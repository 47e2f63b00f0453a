/* LSTM, GRU and plain RNN. */
#include "hifi/layers.h"
#include "ir/evaluate.h"
#include "ops/lstm_q15.h"
#include "ops/recurrent_layer.h"

static const char *recurrent_obstacle(const Lowering *lowering, const Node *node) {
    Context *cx = lowering->cx;
    if (!is_quantized(node->outputs[0]->type))
        return node->inputs[RECURRENT_SCALES] ? "it has no form for int8 weights and float inputs" : NULL;
    StepProduct products[2];
    const Node *projection = projection_of(cx, node, products + 1);
    bool suits = suits_rescaling(cx, recurrence_of(cx, node, products)) &&
                 (!projection || suits_rescaling(cx, projection));
    return suits ? NULL : "its rescaling could overflow";
}

static void set_product_field(Lowering *lowering, Step *step, const char *name, int64_t depth,
                              int64_t columns, int64_t a_stride) {
    set_struct_field(lowering, step, name, "depth columns a_stride result.stride",
                     SHAPE(depth, columns, a_stride, columns));
}

static Step *lower_floats(Lowering *lowering, const Node *node, Sequence sequence) {
    Value *const *inputs = node->inputs;
    RecurrentLayer n = sequence.n;
    int64_t columns = n.gates * n.cells;
    View weights = input_rows(lowering, inputs[RECURRENT_WEIGHTS], DENSE),
         bias = bias_or_zeros(lowering, inputs[RECURRENT_BIAS], columns);
    View projection = input_rows(lowering, inputs[RECURRENT_PROJECTION], DENSE);
    View no_bias = projection.buffer ? zeros(lowering, F32, n.width) : (View){0};
    Step *step = CALL(lowering, named_kernel(lowering, "hifi_recurrent_f32.h", "recurrent_f32"), NO_ROWS,
                      sequence.gates, sequence.hidden, sequence.first_cells, sequence.output, sequence.cells,
                      weights, bias, projection, no_bias, scratch(lowering, F32, (n.batch + 1) * columns));
    describe_recurrent(lowering, step, node);
    set_product_field(lowering, step, "recurrence", n.width, columns, n.width);
    if (projection.buffer) set_product_field(lowering, step, "projection", n.cells, n.width, columns);
    set_float_field(lowering, step, "cell_clip", ((const Recurrent *)node->attributes)->cell_clip);
    return step;
}

static void embed_product(Lowering *lowering, Step *step, const char *name, const Node *product) {
    enum { OPERANDS = 4 };
    int first = step->fields.count;
    for (int i = 0; !product && i < OPERANDS; i++) push(lowering->cx, &step->operands, (View){0});
    if (product) add_wide_product(lowering, step, product);
    nest_fields(lowering, step, first, name);
}

static Step *lower_integers(Lowering *lowering, const Node *node, Sequence sequence) {
    RecurrentLayer n = sequence.n;
    StepProduct products[2];
    const Node *projection = projection_of(lowering->cx, node, products + 1);
    View shares = scratch(lowering, I16, n.batch * n.gates * n.cells);
    View unprojected = projection ? scratch(lowering, I16, n.batch * n.cells) : (View){0};
    Step *step = CALL(lowering, named_kernel(lowering, "hifi_recurrent_int.h", "recurrent_int"), NO_ROWS,
                      sequence.gates, sequence.hidden, sequence.first_cells, sequence.output, sequence.cells,
                      shares, unprojected);
    describe_recurrent(lowering, step, node);
    set_cell_fields(lowering, step, node);
    set_field(lowering, step, "recurrence.columns", n.gates * n.cells);
    nest_fields(lowering, step, 0, "own");
    embed_product(lowering, step, "recurrence", recurrence_of(lowering->cx, node, products));
    embed_product(lowering, step, "projection", projection);
    return step;
}

static Step *lower_layer(Lowering *lowering, const Node *node) {
    Sequence sequence = recurrent_operands(lowering, node);
    return (is_quantized(sequence.output.type) ? lower_integers : lower_floats)(lowering, node, sequence);
}

const Rule recurrent_rule = {recurrent_obstacle, lower_layer};

static const char *q15_obstacle(const Lowering *lowering, const Node *node) {
    LstmQ15Layer layer = lstm_q15_layer(lowering->cx, node);
    bool shifts_left = layer.to_result.shift > 0;
    for (int gate = 0; gate < layer.gates; gate++)
        shifts_left |= layer.from_input[gate].shift > 0 || layer.from_hidden[gate].shift > 0;
    return shifts_left ? "its rescaling could overflow" : NULL;
}

/* The bias, which may be NULL, less what the zero point of `x` adds to each row of the weights. */
static View folded_q15_bias(Lowering *lowering, const Value *x, Value *weights, Value *bias) {
    Context *cx = lowering->cx;
    int64_t rows = size_of(weights, 0), depth = size_of(weights, 1);
    const int8_t *numbers = constant_tensor(cx, weights).data;
    const int32_t *biases = bias ? constant_tensor(cx, bias).data : NULL;
    Tensor folded = new_tensor(cx, plain_type(I32, SHAPE(rows)));
    for (int64_t row = 0; row < rows; row++) {
        int64_t sum = 0;
        for (int64_t i = 0; i < depth; i++) sum += *numbers++;
        set_integer(&folded, row, (biases ? biases[row] : 0) - sum * x->type.quantization.zero_point);
    }
    return stored(lowering, folded);
}

static Step *lower_q15(Lowering *lowering, const Node *node) {
    Value *const *inputs = node->inputs;
    Value *x = inputs[LSTM_Q15_X], *hidden = inputs[LSTM_Q15_HIDDEN];
    View operands[10], *next = operands;
    for (int i = LSTM_Q15_X; i <= LSTM_Q15_INPUT_WEIGHTS; i++)
        *next++ = input_rows(lowering, inputs[i], DENSE);
    *next++ = folded_q15_bias(lowering, x, inputs[LSTM_Q15_INPUT_WEIGHTS], inputs[LSTM_Q15_BIAS]);
    *next++ = input_rows(lowering, inputs[LSTM_Q15_HIDDEN_WEIGHTS], DENSE);
    *next++ = folded_q15_bias(lowering, hidden, inputs[LSTM_Q15_HIDDEN_WEIGHTS], NULL);
    for (int i = 0; i < node->output_count; i++) *next++ = result_rows(lowering, node->outputs[i], DENSE);
    *next = scratch(lowering, I16, size_of(hidden, 1) * 2 * LSTM_Q15_MAX_GATES);
    Step *step = call_kernel(lowering, named_kernel(lowering, "hifi_lstm_q15.h", "lstm_q15"), NO_ROWS,
                             operands, COUNT_OF(operands));
    describe_lstm_q15(lowering, step, node);
    set_field(lowering, step, "features", size_of(x, 2));
    set_field(lowering, step, "cells", size_of(hidden, 1));
    set_field(lowering, step, "zero_point", hidden->type.quantization.zero_point);
    return step;
}

const Rule lstm_q15_rule = {q15_obstacle, lower_q15};
