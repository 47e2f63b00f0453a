/* Checks of the float32 layers that are written on vector.h. */
#include "attention_float.h"
#include "checks.h"
#include "conv_f32.h"
#include "depthwise_conv_f32.h"
#include "matmul_f32.h"
#include "norm_float.h"
#include "pool_float.h"
#include "recurrent_f32.h"
#include "reduce.h"
#include "resample_float.h"
#include "values_f32.h"

/* More than two of the widest panels. */
enum { LONGEST = 40 };

/* Without float vectors, both sides are the same code. The tuned side's count is the one used. */
enum { TRIALS = TINE_LANES > 1 ? 4 * LONGEST : 8 };

static float *new_input(Trial *trial, int32_t count) {
    return spoil(trial, new_floats(trial, count, 1), count);
}

/* The right operands of `groups` products: packed, or [depth][columns] with their stride. */
static float *new_weights(Trial *trial, const tine_gemm_f32 *gemm, int32_t groups) {
    const int32_t depth = gemm->depth, columns = gemm->columns;
    if (gemm->strides.b) return new_floats(trial, extent(groups * depth, gemm->strides.b, columns), 0.25F);
    const float *filters = new_floats(trial, groups * columns * depth, 0.25F);
    float *packed = new_operand(trial, groups * columns * depth, sizeof *packed, ALIGNED);
    for (int32_t filter = 0; filter < groups * columns; filter++) {
        const int32_t column = filter % columns, lane = column % TINE_F32_PANEL,
                      rest = columns - (column - lane);
        const int32_t width = rest < TINE_F32_PANEL ? rest : TINE_F32_PANEL;
        for (int32_t k = 0; k < depth; k++)
            packed[(filter - lane) * depth + k * width + lane] = filters[filter * depth + k];
    }
    return packed;
}

/* The same weights as int8, with their spare bytes. */
static int8_t *as_w8(Trial *trial, const float *weights, int32_t count) {
    int8_t *rounded = new_operand(trial, count + TINE_LANES, 1, ALIGNED);
    for (int32_t i = 0; i < count; i++) rounded[i] = (int8_t)(weights[i] * 255 - 0.5F);
    return rounded;
}

static float *new_scales(Trial *trial, int32_t count) { return new_floats(trial, count, 0.002F); }

static tine_gemm_f32 dense_gemm(int32_t depth, int32_t columns) {
    return (tine_gemm_f32){depth, columns, {depth, 0, columns, columns}, -TINE_INFINITY, TINE_INFINITY};
}

static tine_gemm_f32 choose_gemm(Trial *trial, int32_t depth, int32_t columns) {
    tine_gemm_f32 gemm = dense_gemm(depth, columns);
    gemm.strides.a = choose_stride(trial, "input stride", depth);
    gemm.strides.c = choose_stride(trial, "output stride", columns);
    gemm.strides.residual = choose_stride(trial, "residual stride", columns);
    if (choose(trial, "clamped", 0, 1)) gemm.low = 0, gemm.high = 1;
    return gemm;
}

static void check_dense(Trial *trial) {
    const int32_t columns = choose_length(trial, "columns", LONGEST), rows = choose(trial, "rows", 1, 15);
    const int32_t depth = choose(trial, "depth", 1, 50);
    const tine_dense_f32_layer layer = {choose_gemm(trial, depth, columns), choose(trial, "block", 1, 20)};
    const float *input = new_input(trial, extent(rows, layer.gemm.strides.a, depth));
    const float *weights = new_weights(trial, &layer.gemm, 1),
                *bias = new_optional_floats(trial, "bias", columns);
    const float *residual =
        new_optional_floats(trial, "residual", extent(rows, layer.gemm.strides.residual, columns));
    float *output = new_float_output(trial, extent(rows, layer.gemm.strides.c, columns));
    if (residual && layer.gemm.strides.residual == layer.gemm.strides.c) residual = output;
    const tine_rows range = choose_rows(trial, rows);
    if (choose(trial, "w8", 0, 1))
        tine_dense_w8(&layer, range, input, as_w8(trial, weights, depth * columns), bias, residual, output,
                      new_scales(trial, columns));
    else
        tine_dense_f32(&layer, range, input, weights, bias, residual, output);
}

static void check_matmul(Trial *trial) {
    const int32_t columns = choose_length(trial, "columns", LONGEST), rows = choose(trial, "rows", 1, 15);
    const int32_t depth = choose(trial, "depth", 1, 20), batch = choose(trial, "batch", 1, 2);
    tine_gemm_f32 gemm = choose_gemm(trial, depth, columns);
    gemm.strides.b = choose_stride(trial, "second stride", columns);
    const tine_matmul_f32_layer layer = {
        batch, {rows * gemm.strides.a, depth * gemm.strides.b, rows * gemm.strides.c}, gemm};
    const float *a = new_input(trial, extent(batch * rows, gemm.strides.a, depth)),
                *b = new_weights(trial, &gemm, batch);
    float *c = new_float_output(trial, extent(batch * rows, gemm.strides.c, columns));
    tine_matmul_f32(&layer, choose_rows(trial, rows), a, b, c);
}

static void check_conv(Trial *trial) {
    const int32_t groups = choose(trial, "groups", 1, 2), channels = choose_length(trial, "channels", 18);
    const int32_t columns = choose(trial, "columns", 1, channels > 4 ? 4 : 20);
    const tine_window window = choose_window(trial, groups * channels, groups * columns);
    tine_conv_f32_layer layer = {{window, groups, channels, choose(trial, "block", 1, 20)},
                                 dense_gemm(window.y.size * window.x.size * channels, columns)};
    layer.gemm.strides.c = layer.gemm.strides.residual = window.out_stride;
    const int32_t count = output_extent(&window, groups * columns);
    const float *input = new_input(trial, input_extent(&window, groups * channels));
    const float *weights = new_weights(trial, &layer.gemm, groups),
                *bias = new_optional_floats(trial, "bias", groups * columns);
    const float *residual = new_optional_floats(trial, "residual", count);
    float *output = new_float_output(trial, count);
    float *scratch = new_operand(trial, layer.patches.block * layer.gemm.depth, sizeof *scratch, ALIGNED);
    const tine_rows range = choose_rows(trial, window.y.output);
    if (choose(trial, "w8", 0, 1))
        tine_conv_w8(&layer, range, input, as_w8(trial, weights, groups * columns * layer.gemm.depth), bias,
                     residual, output, scratch, new_scales(trial, groups * columns));
    else
        tine_conv_f32(&layer, range, input, weights, bias, residual, output, scratch);
}

static void check_depthwise_conv(Trial *trial) {
    const int32_t channels = choose_length(trial, "channels", 20);
    const tine_window window = choose_window(trial, channels, channels);
    const tine_depthwise_conv_f32_layer layer = {window, channels, window.out_stride, -1, 1};
    const float *input = new_input(trial, input_extent(&window, channels));
    const float *weights = new_floats(trial, window.y.size * window.x.size * channels, 0.5F);
    const float *bias = new_optional_floats(trial, "bias", channels);
    const float *residual = new_optional_floats(trial, "residual", output_extent(&window, channels));
    float *output = new_float_output(trial, output_extent(&window, channels));
    const tine_rows range = choose_rows(trial, window.y.output);
    if (choose(trial, "w8", 0, 1))
        tine_depthwise_conv_w8(&layer, range, input,
                               as_w8(trial, weights, window.y.size * window.x.size * channels), bias,
                               residual, output, new_scales(trial, channels));
    else
        tine_depthwise_conv_f32(&layer, range, input, weights, bias, residual, output);
}

static void check_pool(Trial *trial) {
    const int32_t channels = choose_length(trial, "channels", 20), is_max = choose(trial, "is maximum", 0, 1);
    const tine_max_pool_f32_layer layer = {choose_window(trial, channels, channels), channels};
    const float *input = new_input(trial, input_extent(&layer.window, channels));
    float *output = new_float_output(trial, output_extent(&layer.window, channels));
    (is_max ? tine_max_pool_f32 : tine_average_pool_f32)(&layer, choose_rows(trial, layer.window.y.output),
                                                         input, output);
}

static void check_softmax(Trial *trial) {
    const Matrix matrix = choose_matrix(trial, LONGEST);
    const tine_softmax_f32_layer layer = {matrix.columns, matrix.in_stride, matrix.out_stride};
    const int32_t is_log = choose(trial, "is logarithm", 0, 1);
    const float *input = spoil(trial, new_floats(trial, in_count(matrix), 10), in_count(matrix));
    float *output = new_float_output(trial, out_count(matrix));
    (is_log ? tine_log_softmax_f32 : tine_softmax_f32)(&layer, choose_rows(trial, matrix.rows), input,
                                                       output);
}

static void check_norm(Trial *trial) {
    const Matrix matrix = choose_matrix(trial, LONGEST);
    const tine_norm_f32_layer layer = {matrix.columns, matrix.in_stride, matrix.out_stride,
                                       choose(trial, "centred", 0, 1), 1e-3F};
    const float *input = new_input(trial, in_count(matrix)),
                *gain = new_optional_floats(trial, "gain", matrix.columns);
    const float *bias = new_optional_floats(trial, "bias", matrix.columns);
    float *output = new_float_output(trial, out_count(matrix));
    tine_norm_f32(&layer, choose_rows(trial, matrix.rows), input, gain, bias, output);
}

static void check_reduce(Trial *trial) {
    const int32_t length = choose_length(trial, "length", LONGEST),
                  along_rows = choose(trial, "along rows", 0, 1);
    const tine_reduce_f32_layer layer = {along_rows ? length : 5, along_rows ? 1 : length,
                                         choose(trial, "operation", TINE_SUM, TINE_MINIMUM), 3};
    const int32_t rows = 3;
    const float *input = new_input(trial, rows * layer.size * layer.inner);
    float *output = new_float_output(trial, rows * layer.inner);
    tine_reduce_f32(&layer, choose_rows(trial, rows), input, output);
}

static void check_resample(Trial *trial) {
    const tine_resample_f32_layer layer = {
        .outer = 2, .size = 5, .inner = choose_length(trial, "inner", LONGEST), .positions = 7, .taps = 2};
    int32_t *sources = new_operand(trial, layer.positions * layer.taps, sizeof *sources, ALIGNED);
    for (int32_t i = 0; i < layer.positions * layer.taps; i++) sources[i] = draw(trial, 0, layer.size - 1);
    const float *input = new_input(trial, layer.outer * layer.size * layer.inner);
    const float *weights = new_floats(trial, layer.positions * layer.taps, 1);
    float *output = new_float_output(trial, layer.outer * layer.positions * layer.inner);
    tine_resample_f32(&layer, choose_rows(trial, layer.positions), input, sources, weights, output);
}

static tine_head_strides dense_heads(int32_t rows, int32_t columns) {
    return (tine_head_strides){0, rows * columns, columns, 1};
}

static void check_attention(Trial *trial) {
    const int32_t keys = choose_length(trial, "keys", LONGEST), queries = choose(trial, "queries", 1, 9),
                  heads = 2;
    const int32_t depth = choose(trial, "depth", 1, 10), value_depth = choose(trial, "value depth", 1, 20);
    tine_attention_f32_layer layer = {.sizes = {1, 1, heads, keys, depth, value_depth}, .scale = 0.5F};
    layer.query = dense_heads(queries, depth);
    layer.key = dense_heads(keys, depth);
    layer.value = dense_heads(keys, value_depth);
    layer.mask = dense_heads(queries, keys);
    layer.output = dense_heads(queries, value_depth);
    layer.block = choose(trial, "block", 1, 8);
    layer.is_causal = choose(trial, "causal", 0, 1);
    const float *query = new_floats(trial, heads * queries * depth, 1),
                *key = new_floats(trial, keys * depth, 1);
    const float *value = new_floats(trial, keys * value_depth, 1),
                *mask = new_optional_floats(trial, "mask", heads * queries * keys);
    float *output = new_float_output(trial, heads * queries * value_depth);
    float *scratch = new_operand(trial, (depth + layer.block) * keys, sizeof *scratch, ALIGNED);
    tine_attention_f32(&layer, choose_rows(trial, queries), query, key, value, mask, output, scratch);
}

static void check_recurrent(Trial *trial) {
    static const int32_t gates[] = {
        [TINE_LSTM] = 4, [TINE_GRU] = 3, [TINE_RNN_TANH] = 1, [TINE_RNN_RELU] = 1};
    const int32_t cell = choose(trial, "cell", TINE_LSTM, TINE_RNN_RELU),
                  cells = choose_length(trial, "cells", 20);
    const int32_t steps = 3, batch = choose(trial, "batch", 1, 3), columns = gates[cell] * cells;
    const tine_recurrent_f32_layer layer = {cell,
                                            steps,
                                            batch,
                                            cells,
                                            choose(trial, "reversed", 0, 1),
                                            dense_gemm(cells, columns),
                                            dense_gemm(0, 0),
                                            (float)choose(trial, "clip", 0, 1)};
    const float *inputs = new_floats(trial, steps * batch * columns, 2),
                *hidden = new_floats(trial, batch * cells, 1);
    const float *weights = new_weights(trial, &layer.recurrence, 1),
                *bias = new_optional_floats(trial, "bias", columns);
    float *state = new_floats(trial, batch * cells, 1),
          *output = new_float_output(trial, steps * batch * cells);
    float *scratch = new_operand(trial, batch * columns, sizeof *scratch, ALIGNED);
    tine_recurrent_f32(&layer, inputs, hidden, state, weights, bias, NULL, output, state, scratch);
}

/* Both sides do the same arithmetic on any numbers, so the roots need not be true ones. */
const Check ON_THIS_SIDE(layers_f32)[] = {
    {"dense_f32", check_dense, TRIALS, CLOSE_FLOATS},
    {"matmul_f32", check_matmul, TRIALS, CLOSE_FLOATS},
    {"conv_f32", check_conv, TRIALS, CLOSE_FLOATS},
    {"depthwise_conv_f32", check_depthwise_conv, TRIALS, CLOSE_FLOATS},
    {"pool_f32", check_pool, TRIALS, CLOSE_FLOATS},
    {"softmax_f32", check_softmax, TRIALS, CLOSE_FLOATS},
    {"norm_f32", check_norm, TRIALS, CLOSE_FLOATS},
    {"reduce_f32", check_reduce, TRIALS, CLOSE_FLOATS},
    {"resample_f32", check_resample, TRIALS, CLOSE_FLOATS},
    {"attention_f32", check_attention, TRIALS, CLOSE_FLOATS},
    {"recurrent_f32", check_recurrent, TRIALS, CLOSE_FLOATS},
    {0},
};
