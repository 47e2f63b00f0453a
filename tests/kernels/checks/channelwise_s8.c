/* Checks of the int8 layers that have no weights, and of the copy. */
#include "bytes.h"
#include "checks.h"
#include "elementwise_s8.h"
#include "interleave.h"
#include "pool_s8.h"
#include "quantize.h"
#include "quantize_s16.h"
#include "table_softmax_s8.h"
#include "values_s8.h"

/* More than two of the widest vectors. */
enum { LONGEST = 260 };

static int8_t *new_input(Trial *trial, int32_t count) {
    return new_values(trial, count, choose_values(trial, "inputs"), ANYWHERE);
}

typedef void Pool(const tine_max_pool_s8_layer *, tine_rows, const int8_t *, int8_t *);

static void run_pool(Trial *trial, Pool *pool, tine_window window, int32_t channels) {
    const int8_t *input = new_input(trial, input_extent(&window, channels));
    int8_t *output = new_output(trial, output_extent(&window, channels), 1);
    pool(&(tine_max_pool_s8_layer){window, channels}, choose_rows(trial, window.y.output), input, output);
}

static void check_pool(Trial *trial, Pool *pool) {
    const int32_t channels = choose_length(trial, "channels", LONGEST);
    run_pool(trial, pool, choose_window(trial, channels, channels), channels);
}

static void check_max_pool(Trial *trial) { check_pool(trial, tine_max_pool_s8); }
static void check_average_pool(Trial *trial) { check_pool(trial, tine_average_pool_s8); }

/* Up to the 1024 taps that the contract allows. */
static void check_wide_average_pool(Trial *trial) {
    const int32_t channels = 20, size = note(trial, "size", 32 - trial->number % 16);
    const tine_axis axis = {.input = size, .output = 2, .size = size, .stride = 1, .dilation = 1};
    run_pool(trial, tine_average_pool_s8, (tine_window){1, axis, axis, channels, channels}, channels);
}

static void check_reduce_mean(Trial *trial) {
    tine_reduce_mean_s8_layer layer = {.batch = choose(trial, "batch", 1, 2)};
    tine_mean_s8 *mean = &layer.mean;
    mean->channels = choose_length(trial, "channels", LONGEST);
    mean->count = choose(trial, "count", 1, mean->channels < 20 ? 600 : 20);
    mean->stride = choose_stride(trial, "stride", mean->channels);
    mean->bias = -mean->count * choose_zero_point(trial, "input zero point");
    mean->scale = draw_scale(trial, 128 * mean->count, 256 * mean->count);
    mean->output = choose_output(trial);
    const int8_t *input = new_input(trial, extent(layer.batch * mean->count, mean->stride, mean->channels));
    tine_reduce_mean_s8(&layer, input, new_output(trial, layer.batch * mean->channels, 1));
}

static int8_t *choose_place(Trial *trial, Matrix matrix, int8_t *input) {
    if (matrix.in_stride == matrix.out_stride && choose(trial, "in place", 0, 1))
        return reuse_as_output(trial, input);
    return new_output(trial, out_count(matrix), 1);
}

static tine_scale draw_shrinking_scale(Trial *trial, int32_t typical) {
    return draw_scale(trial, typical, 1 << 29);
}

static void check_sum(Trial *trial) {
    const Matrix matrix = choose_matrix(trial, LONGEST);
    tine_sum_s8_layer layer = {
        .columns = matrix.columns, .a_stride = matrix.in_stride, .out_stride = matrix.out_stride};
    layer.b_stride = choose_stride(trial, "second stride", matrix.columns);
    layer.add.a_zero_point = choose_zero_point(trial, "first zero point");
    layer.add.b_zero_point = choose_zero_point(trial, "second zero point");
    /* An addend that loses its headroom again lets all its roundings show, wherever the other is zero. */
    const int32_t lost = choose(trial, "bits lost", 0, 1) * (TINE_ADD_S8_HEADROOM - 2);
    const int32_t is_a_halved = choose(trial, "first is halved", 0, 1);
    const tine_scale half = {1 << 30, 0}, other = draw_shrinking_scale(trial, 128 << lost);
    layer.add.a_scale = is_a_halved ? half : other;
    layer.add.b_scale = is_a_halved ? other : half;
    layer.add.sum_scale = draw_shrinking_scale(trial, 64 << (TINE_ADD_S8_HEADROOM - lost));
    layer.add.output = choose_output(trial);
    int8_t *a = new_input(trial, in_count(matrix));
    const int32_t b_count = extent(matrix.rows, layer.b_stride, matrix.columns);
    int8_t *b = new_input(trial, b_count);
    for (int32_t i = 0; lost && i < (is_a_halved ? in_count(matrix) : b_count); i += 2)
        (is_a_halved ? a : b)[i] = (int8_t)(is_a_halved ? layer.add.a_zero_point : layer.add.b_zero_point);
    int8_t *output = choose_place(trial, matrix, a);
    tine_sum_s8(&layer, choose_rows(trial, matrix.rows), a, b, output);
}

static TINE_ISA_ATTRIBUTES void check_table_softmax(Trial *trial) {
    const Matrix matrix = choose_matrix(trial, LONGEST);
    const tine_table_softmax_s8_layer layer = {matrix.columns, matrix.in_stride, matrix.out_stride,
                                               choose(trial, "last entry", 1, 255)};
    int32_t *table = new_operand(trial, layer.last_entry + 1, sizeof *table, ALIGNED);
    const int32_t slowness = choose(trial, "slowness", 0, 8);
    table[0] = INT32_MAX;
    for (int32_t i = 0; i < layer.last_entry; i++) table[i + 1] = table[i] - (table[i] >> slowness);
    int8_t *input = new_input(trial, in_count(matrix)), *output = choose_place(trial, matrix, input);
    tine_table_softmax_s8(&layer, choose_rows(trial, matrix.rows), input, table, output);
}

static void check_lookup(Trial *trial) {
    const Matrix matrix = choose_matrix(trial, LONGEST);
    const tine_lookup_s8_layer layer = {matrix.columns, matrix.in_stride, matrix.out_stride};
    const int8_t *table = new_values(trial, 256, (Values){INT8_MIN, INT8_MAX, 0}, ALIGNED);
    int8_t *input = new_input(trial, in_count(matrix)), *output = choose_place(trial, matrix, input);
    tine_lookup_s8(&layer, choose_rows(trial, matrix.rows), input, table, output);
}

typedef union {
    uint32_t bits;
    float number;
} Float;

/* Positive and finite: powers of two, ordinary numbers, and now and then any at all. */
static tine_quantize_s8_layer choose_conversion(Trial *trial, Matrix matrix) {
    Float factor = {(uint32_t)draw(trial, 117, 137) << 23};
    if (draw(trial, 0, 3)) factor.bits += (uint32_t)draw(trial, 0, 0x7fffff);
    if (draw(trial, 0, 7) == 0)
        factor.bits =
            (uint32_t)(draw(trial, 0, 1) ? draw(trial, 1, 0x1ffffff) : draw(trial, 0x7d000000, 0x7f7fffff));
    note(trial, "factor's bits", (int32_t)factor.bits);
    return (tine_quantize_s8_layer){matrix.columns, matrix.in_stride, matrix.out_stride, factor.number,
                                    choose_zero_point(trial, "zero point")};
}

/* Mostly within a few units in the last place of a whole step or a tie. */
static float draw_quantizable(Trial *trial, float inverse_scale) {
    static const uint32_t special[] = {0,          0x80000000, 1,          0x7f800000, 0xff800000,
                                       0x7fc00000, 0xffc00000, 0x7f800001, 0x7f7fffff};
    const int32_t kind = draw(trial, 0, 9);
    if (kind == 0) return (Float){special[draw(trial, 0, COUNT_OF(special) - 1)]}.number;
    if (kind == 1) return (Float){draw_bits(trial)}.number;
    Float x = {.number = (float)draw(trial, -540, 540) * 0.5F / inverse_scale};
    x.bits += (uint32_t)draw(trial, -2, 2);
    return x.number;
}

static void check_quantize(Trial *trial) {
    const Matrix matrix = choose_matrix(trial, LONGEST);
    const tine_quantize_s8_layer layer = choose_conversion(trial, matrix);
    float *input = new_operand(trial, in_count(matrix), sizeof *input, ANYWHERE);
    for (int32_t i = 0; i < in_count(matrix); i++) input[i] = draw_quantizable(trial, layer.factor);
    int8_t *output = new_output(trial, out_count(matrix), 1);
    tine_quantize_s8(&layer, choose_rows(trial, matrix.rows), input, output);
}

static void check_dequantize(Trial *trial) {
    const Matrix matrix = choose_matrix(trial, LONGEST);
    const tine_dequantize_s8_layer layer = choose_conversion(trial, matrix);
    const int8_t *input = new_input(trial, in_count(matrix));
    float *output = new_output(trial, out_count(matrix), sizeof *output);
    tine_dequantize_s8(&layer, choose_rows(trial, matrix.rows), input, output);
}

static tine_quantize_s16_layer choose_wide_conversion(Trial *trial, Matrix matrix) {
    const float factor = choose_conversion(trial, matrix).factor;
    return (tine_quantize_s16_layer){matrix.columns, matrix.in_stride, matrix.out_stride, factor};
}

static void check_quantize_s16(Trial *trial) {
    const Matrix matrix = choose_matrix(trial, LONGEST);
    const tine_quantize_s16_layer layer = choose_wide_conversion(trial, matrix);
    const float gain = (float)choose(trial, "gain", 1, draw(trial, 0, 1) ? 1 : 255);
    float *input = new_operand(trial, in_count(matrix), sizeof *input, ANYWHERE);
    for (int32_t i = 0; i < in_count(matrix); i++) input[i] = gain * draw_quantizable(trial, layer.factor);
    int16_t *output = new_output(trial, out_count(matrix), sizeof *output);
    tine_quantize_s16(&layer, choose_rows(trial, matrix.rows), input, output);
}

static void check_dequantize_s16(Trial *trial) {
    const Matrix matrix = choose_matrix(trial, LONGEST);
    const tine_dequantize_s16_layer layer = choose_wide_conversion(trial, matrix);
    int16_t *input = new_operand(trial, in_count(matrix), sizeof *input, ANYWHERE);
    for (int32_t i = 0; i < in_count(matrix); i++)
        input[i] = (int16_t)(i == 0 ? INT16_MIN : draw(trial, INT16_MIN, INT16_MAX) >> i % 16);
    float *output = new_output(trial, out_count(matrix), sizeof *output);
    tine_dequantize_s16(&layer, choose_rows(trial, matrix.rows), input, output);
}

static TINE_ISA_ATTRIBUTES void check_copy(Trial *trial) {
    const int32_t count = note(trial, "count", trial->number);
    const int8_t *input = new_values(trial, count, (Values){INT8_MIN, INT8_MAX, 0}, ANYWHERE);
    tine_copy_bytes(new_output(trial, count, 1), input, (size_t)count);
}

static TINE_ISA_ATTRIBUTES void check_interleaved_copy(Trial *trial) {
    const int32_t count = choose_length(trial, "count", LONGEST),
                  size = 1 << choose(trial, "size bits", 0, 2);
    const int32_t from_step = size * choose(trial, "input stride", 1, 8 / size);
    const int32_t to_step = size * choose(trial, "output stride", 1, 8 / size);
    const int8_t *input =
        new_values(trial, extent(count, from_step, size), (Values){INT8_MIN, INT8_MAX, 0}, ANYWHERE);
    tine_copy_interleaved(new_output(trial, extent(count, to_step, size), 1), to_step, input, from_step, size,
                          count);
}

const Check ON_THIS_SIDE(channelwise_s8)[] = {
    {"max_pool_s8", check_max_pool, 2 * LONGEST, SAME_BYTES},
    {"average_pool_s8", check_average_pool, LONGEST, SAME_BYTES},
    {"average_pool_s8, wide", check_wide_average_pool, 48, SAME_BYTES},
    {"reduce_mean_s8", check_reduce_mean, 2 * LONGEST, SAME_BYTES},
    {"sum_s8", check_sum, 2 * LONGEST, SAME_BYTES},
    {"table_softmax_s8", check_table_softmax, LONGEST, SAME_BYTES},
    {"lookup_s8", check_lookup, 2 * LONGEST, SAME_BYTES},
    {"quantize_s8", check_quantize, 2 * LONGEST, SAME_BYTES},
    {"dequantize_s8", check_dequantize, 2 * LONGEST, SAME_BYTES},
    {"quantize_s16", check_quantize_s16, LONGEST, SAME_BYTES},
    {"dequantize_s16", check_dequantize_s16, LONGEST, SAME_BYTES},
    {"copy_bytes", check_copy, 2 * LONGEST, SAME_BYTES},
    {"copy_interleaved", check_interleaved_copy, 2 * LONGEST, SAME_BYTES},
    {0},
};
