/* FP16 LSTM, GRU and plain RNN over a whole sequence. The cell state is float32 until its end. */
#ifndef TINE_RECURRENT_F16_H
#define TINE_RECURRENT_F16_H

#include "cells_f32.h"
#include "gemm_f16.h"

typedef struct {
    int32_t cell, steps, batch, cells, is_reversed;
    tine_gemm_f16 recurrence, projection;
    float cell_clip; /* 0 for none */
} tine_recurrent_f16_layer;

/* One sequence's step. Only an LSTM has `cells`. `result` may be the shares of `hidden` themselves. */
TINE_INLINE void tine_step_cells_f16(const tine_recurrent_f16_layer *layer, const tine_f16 *inputs,
                                     const tine_f16 *shares, const tine_f16 *hidden, float *cells,
                                     tine_f16 *result) {
    for (int32_t i = 0; i < layer->cells; i += TINE_LANES) {
        const tine_gates gates = {inputs + i, shares + i, layer->cells,
                                  tine_min(TINE_LANES, layer->cells - i), 1};
        tine_vf h;
        if (cells)
            h = tine_lstm_cell(gates, layer->cell_clip, cells + i, cells + i);
        else
            h = layer->cell == TINE_GRU ? tine_gru_cell(gates, hidden + i)
                                        : tine_rnn_cell(gates, layer->cell == TINE_RNN_RELU);
        tine_vf_store_f16(result + i, h, gates.lanes);
    }
}

/* As tine_recurrent_f32. `shares` holds one step of the inputs, `wide_cells` the cell state if there is one,
 * and the scratch serves both products. */
TINE_KERNEL void tine_recurrent_f16(const tine_recurrent_f16_layer *layer, const tine_f16 *inputs,
                                    const tine_f16 *hidden, const tine_f16 *first_cells,
                                    const tine_f16 *weights, const tine_f16 *bias, const tine_f16 *projection,
                                    tine_f16 *output, tine_f16 *cells, tine_f16 *shares, float *wide_cells,
                                    float *scratch) {
    const int32_t columns = layer->recurrence.columns, width = layer->recurrence.depth;
    const int32_t is_lstm = layer->cell == TINE_LSTM;
    const tine_rows batch = {0, layer->batch};
    if (is_lstm) tine_widen_rows(wide_cells, first_cells, 0, 1, layer->batch * layer->cells);
    for (int32_t step = 0; step < layer->steps; step++) {
        const int32_t time = layer->is_reversed ? layer->steps - 1 - step : step;
        tine_f16 *next = output + time * layer->batch * width;
        tine_multiply_f16(&layer->recurrence, batch, hidden, weights, &(tine_results_f16){bias, NULL, shares},
                          scratch);
        for (int32_t row = 0; row < layer->batch; row++)
            tine_step_cells_f16(layer, inputs + (time * layer->batch + row) * columns, shares + row * columns,
                                hidden + row * width, is_lstm ? wide_cells + row * layer->cells : NULL,
                                projection ? shares + row * columns : next + row * width);
        if (projection)
            tine_multiply_f16(&layer->projection, batch, shares, projection,
                              &(tine_results_f16){NULL, NULL, next}, scratch);
        hidden = next;
    }
    if (is_lstm) tine_narrow_rows(cells, wide_cells, 0, 1, layer->batch * layer->cells);
}

#endif
