/* Checks of the arithmetic, pooling and reductions that serve both integer widths. */
#include "binary_int.h"
#include "checks.h"
#include "pool_s16.h"
#include "q15_math.h"
#include "reduce_int.h"
#include "unary_int.h"
#include "values_int.h"

/* More than two of the widest vectors, and of the widest batches. */
enum { LONGEST = 70, LONGEST_ROW = 300 };

/* Rows of elements 0, 1 or 2 apart; returns how many elements they span. */
static int32_t choose_strides(Trial *trial, const tine_strided *shape, int32_t *strides, int32_t least) {
    strides[3] = draw(trial, 0, 1) ? 1 : draw(trial, least, 2);
    const int32_t length = extent(shape->sizes[3], strides[3], 1);
    strides[0] = choose_stride(trial, "stride", length);
    return extent(shape->sizes[0], strides[0], length);
}

static tine_strided choose_shape(Trial *trial) {
    const int32_t rows = choose(trial, "rows", 1, 3);
    return (tine_strided){.sizes = {rows, 1, 1, choose_length(trial, "columns", LONGEST_ROW)}};
}

static TINE_ISA_ATTRIBUTES void check_binary(Trial *trial) {
    tine_binary_int_layer layer = {.shape = choose_shape(trial)};
    layer.operation = choose(trial, "operation", TINE_INT_ADD, TINE_INT_DIV);
    layer.a = choose_format(trial, "first bytes");
    layer.b = choose_format(trial, "second bytes");
    layer.output = choose_format(trial, "output bytes");
    layer.headroom = layer.a.bytes + layer.b.bytes == 2 ? 20 : 15;
    layer.a_scale = any_scale(trial, -6, -1);
    layer.b_scale = any_scale(trial, -6, -1);
    layer.scale = any_scale(trial, -22, 2);
    const void *a = new_steps(trial, layer.a, choose_strides(trial, &layer.shape, layer.shape.a, 0));
    const void *b = new_steps(trial, layer.b, choose_strides(trial, &layer.shape, layer.shape.b, 0));
    void *output = new_output(trial, choose_strides(trial, &layer.shape, layer.shape.out, 1),
                              (size_t)layer.output.bytes);
    tine_binary_int(&layer, choose_rows(trial, layer.shape.sizes[0]), a, b, output);
}

/* Operands of one width, which may have a kernel of their own. */
static TINE_ISA_ATTRIBUTES void check_one_width(Trial *trial) {
    tine_binary_int_layer layer = {.shape = choose_shape(trial), .headroom = 15};
    layer.operation = draw(trial, 0, 1) ? TINE_INT_MUL : draw(trial, TINE_INT_ADD, TINE_INT_SUB);
    layer.a_scale = any_scale(trial, -6, -1);
    layer.b_scale = any_scale(trial, -6, -1);
    layer.output = choose_format(trial, "bytes");
    layer.a = layer.b = layer.output;
    if (layer.output.bytes == 1)
        layer.a.zero_point = draw(trial, INT8_MIN, INT8_MAX),
        layer.b.zero_point = draw(trial, INT8_MIN, INT8_MAX);
    layer.scale = any_scale(trial, -9 * layer.output.bytes, 0);
    const void *a = new_steps(trial, layer.a, choose_strides(trial, &layer.shape, layer.shape.a, 0));
    const void *b = new_steps(trial, layer.b, choose_strides(trial, &layer.shape, layer.shape.b, 0));
    void *output = new_output(trial, choose_strides(trial, &layer.shape, layer.shape.out, 1),
                              (size_t)layer.output.bytes);
    tine_binary_int(&layer, choose_rows(trial, layer.shape.sizes[0]), a, b, output);
}

static TINE_ISA_ATTRIBUTES void check_requantize(Trial *trial) {
    tine_requantize_int_layer layer = {.shape = choose_shape(trial)};
    layer.input = choose_format(trial, "input bytes");
    layer.output = choose_format(trial, "output bytes");
    layer.scale = any_scale(trial, -18, 12);
    const void *input = new_steps(trial, layer.input, choose_strides(trial, &layer.shape, layer.shape.a, 0));
    void *output = new_output(trial, choose_strides(trial, &layer.shape, layer.shape.out, 1),
                              (size_t)layer.output.bytes);
    tine_requantize_int(&layer, choose_rows(trial, layer.shape.sizes[0]), input, output);
}

/* Quotients that are rescaled by a power of two, so that at one scale or another each of their bits shows. */
static TINE_ISA_ATTRIBUTES void check_quotient(Trial *trial) {
    const tine_format halves = {2, 0, INT16_MIN, INT16_MAX};
    tine_binary_int_layer layer = {{{1, 1, 1, LONGEST}, {0, 0, 0, 1}, {0, 0, 0, 1}, {0, 0, 0, 1}},
                                   .operation = TINE_INT_DIV};
    layer.a = layer.b = layer.output = halves;
    layer.headroom = choose(trial, "headroom", 0, 15);
    layer.scale = (tine_scale){1 << 30, draw(trial, 0, 1) ? 1 : choose(trial, "shift", -14, 0)};
    int16_t *operands = new_operand(trial, 2 * LONGEST, sizeof *operands, ANYWHERE);
    for (int32_t i = 0; i < 2 * LONGEST; i++) {
        const int32_t number = draw(trial, INT16_MIN, INT16_MAX);
        operands[i] = (int16_t)(number >> draw(trial, 0, 15));
    }
    tine_binary_int(&layer, (tine_rows){0, 1}, operands, operands + LONGEST,
                    new_output(trial, LONGEST, sizeof *operands));
}

/* The entries are noise, so that any wrong one shows. The first inputs are the ends of the range. */
static TINE_ISA_ATTRIBUTES void check_lookup(Trial *trial) {
    tine_lookup_int_layer layer = {.shape = choose_shape(trial)};
    layer.input = choose_format(trial, "input bytes");
    layer.output = choose_format(trial, "output bytes");
    const int32_t size = layer.input.bytes == 1 ? 256 : 2 * TINE_TABLE_MIDDLE + 1;
    uint8_t *entries = new_operand(trial, size * layer.output.bytes, 1, ALIGNED);
    for (int32_t i = 0; i < size * layer.output.bytes; i++) entries[i] = (uint8_t)draw(trial, 0, UINT8_MAX);
    const int32_t count = choose_strides(trial, &layer.shape, layer.shape.a, 0);
    void *input = new_steps(trial, layer.input, count);
    for (int32_t i = 0; i < count / 2; i++) {
        const int32_t number = i < 2 ? INT16_MIN + i * UINT16_MAX : draw(trial, INT16_MIN, INT16_MAX);
        tine_write_step(layer.input, input, i, i < 2 ? number : number >> draw(trial, 0, 12));
    }
    void *output = new_output(trial, choose_strides(trial, &layer.shape, layer.shape.out, 1),
                              (size_t)layer.output.bytes);
    tine_lookup_int(&layer, choose_rows(trial, layer.shape.sizes[0]), input, entries, output);
}

static TINE_ISA_ATTRIBUTES void check_pool(Trial *trial) {
    const int32_t channels = choose_length(trial, "channels", LONGEST);
    const tine_max_pool_s16_layer layer = {choose_window(trial, channels, channels), channels};
    const int16_t *input =
        new_steps(trial, (tine_format){2, 0, INT16_MIN, INT16_MAX}, input_extent(&layer.window, channels));
    int16_t *output = new_output(trial, output_extent(&layer.window, channels), sizeof *output);
    const tine_rows rows = choose_rows(trial, layer.window.y.output);
    (choose(trial, "is max", 0, 1) ? tine_max_pool_s16 : tine_average_pool_s16)(&layer, rows, input, output);
}

static TINE_ISA_ATTRIBUTES void check_reduction(Trial *trial) {
    const int32_t count = choose(trial, "rows", 1, 2), sign = choose(trial, "sign", -1, 1);
    tine_total_int_layer layer = {.size = choose_length(trial, "size", LONGEST), .sign = sign};
    layer.inner = choose(trial, "has inner axis", 0, 1) ? choose(trial, "inner", 2, LONGEST) : 1;
    layer.input = choose_format(trial, "input bytes");
    layer.output = sign ? layer.input : choose_format(trial, "output bytes");
    layer.scale = any_scale(trial, -12, 2);
    layer.is_narrow = choose(trial, "narrow", 0, 1);
    const void *input = new_steps(trial, layer.input, count * layer.size * layer.inner);
    void *output = new_output(trial, count * layer.inner, (size_t)layer.output.bytes);
    (sign ? tine_extreme_int : tine_total_int)(&layer, choose_rows(trial, count), input, output);
}

/* Every int16: the sigmoid in the first trial, and then the tanh with each number of fraction bits. */
static void check_q15_functions(Trial *trial) {
    enum { COUNT = 65536 + 3 };
    int16_t *row = new_output(trial, COUNT, sizeof *row);
    for (int32_t i = 0; i < COUNT; i++) row[i] = (int16_t)(i % 65536 + INT16_MIN);
    if (trial->number == 0)
        tine_q15_sigmoid_row(COUNT, row, row);
    else
        tine_q15_tanh_row(note(trial, "fraction bits", 8 + trial->number), COUNT, row, row);
}

const Check ON_THIS_SIDE(elementwise_int)[] = {
    {"binary_int", check_binary, 4 * LONGEST_ROW, SAME_BYTES},
    {"binary_int, quotients", check_quotient, 300, SAME_BYTES},
    {"binary_int, one width", check_one_width, 250, SAME_BYTES},
    {"requantize_int", check_requantize, 2 * LONGEST_ROW, SAME_BYTES},
    {"lookup_int", check_lookup, 2 * LONGEST_ROW, SAME_BYTES},
    {"pool_s16", check_pool, 2 * LONGEST, SAME_BYTES},
    {"reduce_int", check_reduction, 4 * LONGEST, SAME_BYTES},
    {"q15_functions", check_q15_functions, 8, SAME_BYTES},
    {0},
};
