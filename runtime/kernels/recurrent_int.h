/* Integer LSTM, GRU and plain RNN over a whole sequence, with PyTorch's equations and gate order. */
#ifndef TINE_RECURRENT_INT_H
#define TINE_RECURRENT_INT_H

#include "cell_kinds.h"
#include "cells_int.h"
#include "conv_wide.h"

typedef struct {
    int32_t cell, steps, batch, cells, is_reversed;
    tine_cell_int arithmetic;
    tine_conv_wide_layer recurrence, projection;
} tine_recurrent_int_layer;

/* One step's cells, for the whole batch. The states are [batch][cells], as is the result. */
TINE_KERNEL void tine_step_cells_int(const tine_recurrent_int_layer *layer, const void *inputs,
                                     const int16_t *shares, const void *old_state, int16_t *new_state,
                                     void *result) {
    const tine_cell_int cell = layer->arithmetic; /* a copy, which the stores cannot alias */
    const int32_t kind = layer->cell, cells = layer->cells, columns = layer->recurrence.columns;
    for (int32_t row = 0; row < layer->batch; row++) {
        for (int32_t i = 0; i < cells; i += TINE_WORDS) {
            const int32_t at = row * cells + i, first = row * columns + i,
                          lanes = tine_min(TINE_WORDS, cells - i);
            const tine_gates_int gates = {inputs, shares + first, first, cells, lanes};
            tine_vi steps;
            if (kind == TINE_LSTM)
                steps = tine_lstm_cell_int(&cell, gates, (const int16_t *)old_state + at, new_state + at);
            else if (kind == TINE_GRU)
                steps = tine_gru_cell_int(&cell, gates, tine_read_steps(cell.state, old_state, at, lanes));
            else
                steps = tine_rnn_cell_int(&cell, gates, kind == TINE_RNN_RELU);
            tine_write_steps(cell.result, result, at, steps, lanes);
        }
    }
}

/* `inputs` is [steps][batch][gates * cells], and `shares` holds one step of that. Each product's weights are
 * followed by its other operands. The two cell states may be NULL, as may `unprojected` and the projection.
 */
TINE_KERNEL void tine_recurrent_int(const tine_recurrent_int_layer *layer, const void *inputs,
                                    const void *hidden, const int16_t *first_cells, void *output,
                                    int16_t *cells, int16_t *shares, int16_t *unprojected,
                                    const int8_t *weights, const int32_t *parameters, int16_t *patches,
                                    int32_t *sums, const int8_t *projection,
                                    const int32_t *projection_parameters, int16_t *projection_patches,
                                    int32_t *projection_sums) {
    const tine_rows rows = {0, layer->batch};
    const int32_t input_bytes = layer->batch * layer->recurrence.columns * layer->arithmetic.input.bytes;
    const int32_t output_bytes =
        layer->batch * layer->recurrence.patches.channels * layer->recurrence.input.bytes;
    for (int32_t step = 0; step < layer->steps; step++) {
        const ptrdiff_t time = layer->is_reversed ? layer->steps - 1 - step : step;
        const void *state = layer->cell != TINE_LSTM ? hidden : step ? cells : first_cells;
        void *next = (char *)output + time * output_bytes;
        tine_conv_wide(&layer->recurrence, rows, hidden, weights, parameters, shares, patches, sums);
        tine_step_cells_int(layer, (const char *)inputs + time * input_bytes, shares, state, cells,
                            projection ? unprojected : next);
        if (projection)
            tine_conv_wide(&layer->projection, rows, unprojected, projection, projection_parameters, next,
                           projection_patches, projection_sums);
        hidden = next;
    }
}

#endif
