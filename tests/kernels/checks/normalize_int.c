/* Checks of the integer softmax, norms and recurrent cells. */
#include "checks.h"
#include "norm_int.h"
#include "recurrent_int.h"
#include "softmax_int.h"
#include "values_int.h"

/* More than two of the widest vectors, and of the widest batches. */
enum { LONGEST = 70, LONGEST_ROW = 300 };

static const int32_t *maybe_words(Trial *trial, const char *name, int32_t count, int32_t bound) {
    if (!choose(trial, name, 0, 1)) return NULL;
    int32_t *words = new_operand(trial, count, sizeof *words, ANYWHERE);
    for (int32_t i = 0; i < count; i++) words[i] = draw(trial, -bound, bound);
    return words;
}

static TINE_ISA_ATTRIBUTES void check_softmax(Trial *trial) {
    const Matrix matrix = choose_matrix(trial, LONGEST);
    tine_softmax_int_layer layer = {
        .columns = matrix.columns, .in_stride = matrix.in_stride, .out_stride = matrix.out_stride};
    layer.input = choose_format(trial, "input bytes");
    layer.output = choose_format(trial, "output bytes");
    layer.to_exponent = any_scale(trial, 8, 26);
    layer.to_output = any_scale(trial, -23, -12);
    const void *input = new_steps(trial, layer.input, in_count(matrix));
    int32_t *scratch = new_operand(trial, matrix.columns, sizeof *scratch, ALIGNED);
    void *output = new_output(trial, out_count(matrix), (size_t)layer.output.bytes);
    tine_softmax_int(&layer, choose_rows(trial, matrix.rows), input, scratch, output);
}

static TINE_ISA_ATTRIBUTES void check_log_softmax(Trial *trial) {
    const Matrix matrix = choose_matrix(trial, LONGEST);
    tine_log_softmax_int_layer layer = {.columns = matrix.columns,
                                        .in_stride = matrix.in_stride,
                                        .out_stride = matrix.out_stride,
                                        .fraction_bits = 12};
    layer.input = choose_format(trial, "input bytes");
    layer.output = choose_format(trial, "output bytes");
    layer.to_exponent = any_scale(trial, 8, 26);
    layer.from_input = any_scale(trial, 4, 18);
    layer.from_exponent = any_scale(trial, -8, 4);
    const void *input = new_steps(trial, layer.input, in_count(matrix));
    void *output = new_output(trial, out_count(matrix), (size_t)layer.output.bytes);
    tine_log_softmax_int(&layer, choose_rows(trial, matrix.rows), input, output);
}

static TINE_ISA_ATTRIBUTES void check_norm(Trial *trial) {
    const Matrix matrix = choose_matrix(trial, LONGEST_ROW);
    tine_norm_int_layer layer = {.columns = matrix.columns,
                                 .in_stride = matrix.in_stride,
                                 .out_stride = matrix.out_stride,
                                 .energy_bits = 22,
                                 .unit_shift = 40};
    layer.is_centred = choose(trial, "centred", 0, 1);
    layer.input = choose_format(trial, "input bytes");
    layer.output = choose_format(trial, "output bytes");
    layer.epsilon = draw(trial, 0, 1 << 30);
    layer.epsilon_shift = draw(trial, 0, 20);
    layer.unit = draw(trial, 1 << 30, INT32_MAX);
    layer.gain = draw(trial, 0, INT32_MAX);
    layer.fraction_bits = choose(trial, "fraction bits", 10, 16);
    const void *input = new_steps(trial, layer.input, in_count(matrix));
    const int32_t *gains = maybe_words(trial, "gains", matrix.columns, 1 << 29);
    const int32_t *biases = maybe_words(trial, "biases", matrix.columns, 1 << 22);
    void *output = new_output(trial, out_count(matrix), (size_t)layer.output.bytes);
    tine_norm_int(&layer, choose_rows(trial, matrix.rows), input, gains, biases, output);
}

/* The result and an LSTM's new state share the output. The products have checks of their own. */
static TINE_ISA_ATTRIBUTES void check_cells(Trial *trial) {
    const tine_format halves = {2, 0, INT16_MIN, INT16_MAX};
    tine_recurrent_int_layer layer = {.cell = choose(trial, "cell", TINE_LSTM, TINE_RNN_RELU)};
    layer.batch = choose(trial, "batch", 1, 2);
    layer.cells = choose_length(trial, "cells", LONGEST);
    layer.recurrence.columns = layer.cells * (layer.cell == TINE_LSTM ? 4 : layer.cell == TINE_GRU ? 3 : 1);
    tine_cell_int *cell = &layer.arithmetic;
    cell->input = choose_format(trial, "input bytes");
    cell->result = choose_format(trial, "result bytes");
    cell->state = layer.cell == TINE_LSTM ? halves : cell->result;
    cell->from_input = any_scale(trial, 11, 14);
    cell->from_share = any_scale(trial, 11, 14);
    cell->from_gate = any_scale(trial, -4, 4);
    cell->from_state = any_scale(trial, -4, 4);
    cell->to_state = any_scale(trial, -10, 1);
    cell->to_result = any_scale(trial, -23, -13);
    cell->cell_clip = choose(trial, "clip", 0, 1) << 24;
    const int32_t gates = layer.batch * layer.recurrence.columns, count = layer.batch * layer.cells;
    const void *inputs = new_steps(trial, cell->input, gates), *shares = new_steps(trial, halves, gates);
    const void *state = new_steps(trial, cell->state, count);
    int16_t *output = new_output(trial, 2 * count, sizeof *output);
    tine_step_cells_int(&layer, inputs, shares, state, output, output + count);
}

const Check ON_THIS_SIDE(normalize_int)[] = {
    {"softmax_int", check_softmax, 4 * LONGEST, SAME_BYTES},
    {"log_softmax_int", check_log_softmax, 4 * LONGEST, SAME_BYTES},
    {"norm_int", check_norm, 2 * LONGEST_ROW, SAME_BYTES},
    {"recurrent_int, cells", check_cells, 4 * LONGEST, SAME_BYTES},
    {0},
};
