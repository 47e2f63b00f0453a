/* The layers that keep their state in variable tensors: LSTM and SVDF. */
#include "ops/recurrent.h"
#include "import/problems.h"
#include "import/tflite/builtins/builtins.h"
#include "import/tflite/integers.h"
#include "import/tflite/variables.h"
#include "import/tflite/weights.h"
#include "ir/evaluate.h"
#include "ops/concat.h"
#include "ops/elementwise.h"
#include "ops/lstm_q15.h"
#include "ops/svdf.h"
#include "ops/views.h"

#include <string.h>

static int state_variable(const Call *call, int index) {
    expect_builtin(call, operand_record(call, index)->is_variable, "variable tensors for its state");
    return tensor_variable(call->scope->importer, operand_record(call, index));
}

static Type state_type(const Call *call, int index, Shape shape) {
    check_shape(call->cx, shape);
    return encoded_type(encoding_of(held_type(operand_record(call, index))), shape);
}

static Value *read_state(const Call *call, int index, Type type) {
    return variable_value(call->scope->importer, state_variable(call, index), type);
}

static void write_state(const Call *call, int index, Value *value) {
    assign_variable(call->scope->importer, state_variable(call, index), value);
}

static Shape matrix_shape(const Call *call, int index) {
    Shape shape = operand_record(call, index)->type.shape;
    expect_builtin(call, shape.rank == 2 && shape_count(shape) > 0, "matrices of weights");
    return shape;
}

/* The scale of stored, symmetric weights that have just one, or else 0. */
static float weight_scale(const Call *call, int index) {
    const FileTensor *record = operand_record(call, index);
    return record->data.size && record->type.quantization.zero_point == 0 ? record->type.quantization.scale
                                                                          : 0;
}

static Value *stored_operand(const Call *call, int index) {
    return constant(call->graph, stored_tensor(call->cx, operand_record(call, index)));
}

/* The layer's integer form for these inputs, or itself if it has none. */
static Value *quantized_layer(Graph *graph, Value *real, IntegerRequest request) {
    Value *result = real->producer->op->quantize(graph, real->producer, &request);
    return result ? result : real;
}

/* A hybrid layer's weights go back to int8. They lie on its grid, so nothing is rounded. */
static Value *keep_int8_weights(const Call *call, Value *real, int weights) {
    if (dtype_size(operand_record(call, weights)->type.dtype) > 1 ||
        call->scope->importer->options->wants_floats)
        return real;
    return quantized_layer(call->graph, real,
                           (IntegerRequest){.inputs = real->producer->inputs, .weights_only = true});
}

/* An LSTM's operands. Groups have one for each gate, in the core's order. */
enum {
    INPUT_WEIGHTS = 1,
    HIDDEN_WEIGHTS = 5,
    PEEPHOLES = 9,
    BIASES = 12,
    PROJECTION = 16,
    PROJECTION_BIAS,
    HIDDEN,
    CELL,
    LAYER_NORMS,
};
enum { INPUT_GATE, FORGET_GATE, GATE_COUNT = 4 };
enum { LSTM_ACTIVATION, CELL_CLIP, PROJECTION_CLIP, IS_TIME_MAJOR, IS_DIAGONAL = 5 };

typedef struct {
    Value *x, *hidden, *cell; /* x has time first */
    int first_gate;           /* FORGET_GATE if the input gate is coupled to it */
    float clip;
} Lstm;

static void refuse_lstm_variants(const Call *call) {
    enum { TANH = 4, HIDDEN_INTERMEDIATE = 4 };
    if (byte_option(call, LSTM_ACTIVATION) != TANH) refuse_builtin(call, "an activation other than tanh");
    if (has_operand(call, PEEPHOLES + FORGET_GATE)) refuse_builtin(call, "peepholes");
    if (has_operand(call, LAYER_NORMS + FORGET_GATE)) refuse_builtin(call, "layer norms inside an LSTM");
    if (byte_option(call, IS_DIAGONAL)) refuse_builtin(call, "diagonal recurrent weights");
    if (has_operand(call, PROJECTION)) {
        double bias = 0;
        bool is_uniform = !has_operand(call, PROJECTION_BIAS) ||
                          uniform_constant(call->cx, operand_at(call, PROJECTION_BIAS), &bias);
        if (!is_uniform || bias != 0 || float_option(call, PROJECTION_CLIP) > 0)
            refuse_builtin(call, "a projection with a bias or a clip");
    } else if (is_integer_call(call) && call->source->intermediates.count > HIDDEN_INTERMEDIATE) {
        int inner = call->source->intermediates.items[HIDDEN_INTERMEDIATE];
        if (!same_quantization(call->scope->subgraph->tensors.items[inner].type.quantization,
                               operand_record(call, HIDDEN)->type.quantization))
            refuse_builtin(call, "a hidden state with two scales");
    }
}

static Value *stored_gates(const Call *call, const Lstm *lstm, int group) {
    Value *parts[GATE_COUNT];
    for (int gate = lstm->first_gate; gate < GATE_COUNT; gate++)
        parts[gate] = stored_operand(call, group + gate);
    return concat(call->graph, parts + lstm->first_gate, GATE_COUNT - lstm->first_gate, 0);
}

/* NULL unless the layer is one that LiteRT computes in Q15. */
static Node *lstm_in_q15(const Call *call, const Lstm *lstm) {
    Graph *graph = call->graph;
    if (dtype_of(lstm->x) != I8 || has_operand(call, PROJECTION)) return NULL;
    int gates = GATE_COUNT - lstm->first_gate;
    float scales[2 * GATE_COUNT];
    for (int i = 0, gate = lstm->first_gate; i < gates; i++, gate++) {
        scales[i] = weight_scale(call, INPUT_WEIGHTS + gate);
        scales[gates + i] = weight_scale(call, HIDDEN_WEIGHTS + gate);
        if (scales[i] == 0 || scales[gates + i] == 0 || !operand_record(call, BIASES + gate)->data.size)
            return NULL;
    }
    Value *inputs[LSTM_Q15_INPUT_COUNT] = {lstm->x, lstm->hidden, lstm->cell};
    inputs[LSTM_Q15_INPUT_WEIGHTS] = stored_gates(call, lstm, INPUT_WEIGHTS);
    inputs[LSTM_Q15_HIDDEN_WEIGHTS] = stored_gates(call, lstm, HIDDEN_WEIGHTS);
    inputs[LSTM_Q15_BIAS] = stored_gates(call, lstm, BIASES);
    inputs[LSTM_Q15_SCALES] = reshape(graph, float_list(graph, scales, 2LL * gates), SHAPE(2, gates));
    if (lstm_q15_needs(call->cx, inputs)) return NULL;
    return add_node(graph, &op_lstm_q15, inputs, LSTM_Q15_INPUT_COUNT, &(LstmQ15){lstm->clip});
}

/* A coupled input gate is 1 - sigmoid(forget), which is sigmoid(-forget). */
static Value *real_gates(const Call *call, const Lstm *lstm, int group) {
    Value *parts[GATE_COUNT];
    for (int gate = lstm->first_gate; gate < GATE_COUNT; gate++)
        parts[gate] = group == BIASES ? real_bias(call, group + gate) : real_operand(call, group + gate);
    if (lstm->first_gate == FORGET_GATE) parts[INPUT_GATE] = unary(call->graph, &op_neg, parts[FORGET_GATE]);
    return concat(call->graph, parts, GATE_COUNT, 0);
}

static Value *as_real(Graph *graph, Value *x) { return is_quantized(x->type) ? dequantize(graph, x) : x; }

/* The core's own integer form of both layers. As in TFLite, the input's share of a gate saturates at 8. */
static Value *integer_lstm(Graph *graph, const Lstm *lstm, Value *real) {
    Value *gates = real->producer->inputs[RECURRENT_GATES], *inputs[RECURRENT_INPUT_COUNT];
    Value *product[LINEAR_INPUT_COUNT];
    memcpy(product, gates->producer->inputs, sizeof product);
    product[LINEAR_X] = lstm->x;
    memcpy(inputs, real->producer->inputs, sizeof inputs);
    inputs[RECURRENT_GATES] =
        quantized_layer(graph, gates, (IntegerRequest){.inputs = product, .outputs = {{I16, {0x1p-12F, 0}}}});
    inputs[RECURRENT_HIDDEN] = lstm->hidden;
    inputs[RECURRENT_CELL] = lstm->cell;
    IntegerRequest request = {inputs,
                              .outputs = {encoding_of(lstm->hidden->type), encoding_of(lstm->cell->type)}};
    return inputs[RECURRENT_GATES] == gates ? real : quantized_layer(graph, real, request);
}

static Node *core_lstm(const Call *call, const Lstm *lstm) {
    Graph *graph = call->graph;
    Value *weights = real_gates(call, lstm, INPUT_WEIGHTS), *bias = real_gates(call, lstm, BIASES);
    Value *gates = dense(graph, as_real(graph, lstm->x), weights, bias), *inputs[RECURRENT_INPUT_COUNT] = {0};
    bool is_integer = is_quantized(lstm->x->type) && is_quantized(lstm->hidden->type) &&
                      dtype_of(lstm->cell) == I16 && is_quantized(lstm->cell->type);
    inputs[RECURRENT_GATES] =
        is_integer ? gates : keep_int8_weights(call, gates, INPUT_WEIGHTS + FORGET_GATE);
    inputs[RECURRENT_HIDDEN] = as_real(graph, lstm->hidden);
    inputs[RECURRENT_WEIGHTS] = real_gates(call, lstm, HIDDEN_WEIGHTS);
    inputs[RECURRENT_CELL] = as_real(graph, lstm->cell);
    if (has_operand(call, PROJECTION)) inputs[RECURRENT_PROJECTION] = real_operand(call, PROJECTION);
    Value *real = recurrent(graph, &op_lstm, inputs, (Recurrent){.cell_clip = lstm->clip})->outputs[0];
    if (is_integer) return integer_lstm(graph, lstm, real)->producer;
    return keep_int8_weights(call, real, HIDDEN_WEIGHTS + FORGET_GATE)->producer;
}

static Value *import_lstm(Call *call) {
    Graph *graph = call->graph;
    refuse_lstm_variants(call);
    Lstm lstm = {.x = operand_at(call, 0),
                 .first_gate = has_operand(call, INPUT_WEIGHTS + INPUT_GATE) ? INPUT_GATE : FORGET_GATE,
                 .clip = float_option(call, CELL_CLIP)};
    expect_builtin(call, rank_of(lstm.x) == 3 && lstm.clip >= 0,
                   "a batch of sequences, and a clip of 0 or more");
    Shape cells_by_width = matrix_shape(call, HIDDEN_WEIGHTS + FORGET_GATE);
    for (int gate = lstm.first_gate; gate < GATE_COUNT; gate++)
        expect_builtin(
            call,
            matrix_shape(call, INPUT_WEIGHTS + gate).dims[0] == cells_by_width.dims[0] &&
                same_shape(matrix_shape(call, HIDDEN_WEIGHTS + gate), cells_by_width) &&
                same_shape(operand_record(call, BIASES + gate)->type.shape, SHAPE(cells_by_width.dims[0])),
            "gates of one size");
    int time_axis = byte_option(call, IS_TIME_MAJOR) ? 0 : 1;
    lstm.x = swap_axes(graph, lstm.x, 0, time_axis);
    int64_t batch = size_of(lstm.x, 1);
    lstm.hidden = read_state(call, HIDDEN, state_type(call, HIDDEN, SHAPE(batch, cells_by_width.dims[1])));
    lstm.cell = read_state(call, CELL, state_type(call, CELL, SHAPE(batch, cells_by_width.dims[0])));

    Node *node = lstm_in_q15(call, &lstm);
    if (!node) node = core_lstm(call, &lstm);
    Value *last = remove_axis(graph, narrow(graph, node->outputs[0], 0, size_of(lstm.x, 0) - 1, 1), 0);
    write_state(call, HIDDEN, conform_to(graph, last, operand_record(call, HIDDEN)));
    write_state(call, CELL, conform_to(graph, node->outputs[1], operand_record(call, CELL)));
    return swap_axes(graph, node->outputs[0], 0, time_axis);
}

/* An SVDF's operands and options. */
enum { FEATURE_WEIGHTS = 1, TIME_WEIGHTS, SVDF_BIAS_OPERAND, MEMORY };
enum { RANK, SVDF_ACTIVATION };

typedef struct {
    int64_t batch, memory, rank, units;
} SvdfSizes;

/* The file has a unit's filters side by side, and the kernels have the units: [rank, units, columns]. */
static Value *by_rank(Graph *graph, Value *filters, SvdfSizes n) {
    return swap_axes(graph, reshape(graph, filters, SHAPE(n.units, n.rank, size_of(filters, 1))), 0, 1);
}

static Value *feature_weights(Graph *graph, Value *weights, SvdfSizes n) {
    return reshape(graph, by_rank(graph, weights, n), shape_of(weights));
}

/* NULL if the layer has no integer form. */
static Value *integer_svdf(const Call *call, Value *x, SvdfSizes n) {
    Graph *graph = call->graph;
    Svdf attributes = {weight_scale(call, FEATURE_WEIGHTS), weight_scale(call, TIME_WEIGHTS),
                       result_encoding(call)};
    if (!is_integer_call(call) || attributes.weight_scale == 0 || attributes.tap_scale == 0) return NULL;
    Type state = state_type(call, MEMORY, SHAPE(n.batch, n.memory, n.rank, n.units));
    Value *inputs[SVDF_INPUT_COUNT] = {x, stand_in(call->cx, state)};
    inputs[SVDF_WEIGHTS] = feature_weights(graph, stored_operand(call, FEATURE_WEIGHTS), n);
    inputs[SVDF_TAPS] =
        move_axis(graph, by_rank(graph, cast(graph, stored_operand(call, TIME_WEIGHTS), I16), n), 2, 0);
    inputs[SVDF_BIAS] = has_operand(call, SVDF_BIAS_OPERAND)
                            ? operand_at(call, SVDF_BIAS_OPERAND)
                            : constant(graph, new_tensor(call->cx, plain_type(I32, SHAPE(n.units))));
    if (svdf_needs(call->cx, inputs, attributes)) return NULL;
    inputs[SVDF_STATE] = read_state(call, MEMORY, state);
    const Node *node = add_node(graph, &op_svdf, inputs, SVDF_INPUT_COUNT, &attributes);
    write_state(call, MEMORY, node->outputs[1]);
    return node->outputs[0];
}

/* A dense layer, a delay line and a depthwise convolution. */
static Value *real_svdf(const Call *call, Value *x, SvdfSizes n) {
    Graph *graph = call->graph;
    Value *weights = feature_weights(graph, real_operand(call, FEATURE_WEIGHTS), n);
    Value *line = keep_int8_weights(call, dense(graph, as_real(graph, x), weights, NULL), FEATURE_WEIGHTS);
    line = reshape(graph, line, SHAPE(n.batch, n.rank, n.units));
    if (n.memory > 1) {
        Shape past = SHAPE(n.batch, (n.memory - 1) * n.rank, n.units);
        check_shape(call->cx, past);
        line = concat(graph, (Value *[]){read_state(call, MEMORY, plain_type(F32, past)), line}, 2, 1);
        write_state(call, MEMORY, narrow(graph, line, 1, n.rank, past.dims[1]));
    }
    Value *taps = transpose(graph, by_rank(graph, real_operand(call, TIME_WEIGHTS), n), SHAPE(1, 2, 0));
    taps = reshape(graph, taps, SHAPE(n.units, n.memory * n.rank, 1));
    return remove_axis(
        graph, conv(graph, line, taps, real_bias(call, SVDF_BIAS_OPERAND), plain_window(1), n.units), 1);
}

/* TFLite's integer kernels leave the activation to the output's range. */
static Value *import_svdf(Call *call) {
    Value *x = operand_at(call, 0);
    Shape time = matrix_shape(call, TIME_WEIGHTS);
    int64_t filters = matrix_shape(call, FEATURE_WEIGHTS).dims[0], rank = int_option(call, RANK, 0);
    expect_builtin(call, rank_of(x) == 2 && rank > 0 && filters % rank == 0 && time.dims[0] == filters,
                   "rows of features, and whole units of filters");
    SvdfSizes n = {size_of(x, 0), time.dims[1], rank, filters / rank};
    Value *result = integer_svdf(call, x, n);
    if (!result) result = real_svdf(call, x, n);
    return is_integer_call(call) ? result : activate(call, result, SVDF_ACTIVATION);
}

const Builtin tflite_recurrent[] = {
    {"SVDF", .import = import_svdf},
    {"UNIDIRECTIONAL_SEQUENCE_LSTM", .import = import_lstm},
    {0},
};
