/* float32 LSTM, GRU and plain RNN over a whole sequence. */
#ifndef TINE_RECURRENT_F32_H
#define TINE_RECURRENT_F32_H

#include "cells_f32.h"
#include "gemm_f32.h"

typedef struct {
    int32_t cell, steps, batch, cells, is_reversed;
    tine_gemm_f32 recurrence, projection;
    float cell_clip; /* 0 for none */
} tine_recurrent_f32_layer, tine_recurrent_w8_layer;

/* `inputs` is [steps][batch][gates * cells], and the scratch holds one step of that. The bias, the projection
 * and the two cell states may be NULL. */
TINE_INLINE void tine_recur(const tine_recurrent_f32_layer *layer, const float *inputs, const float *hidden,
                            const float *first_cells, const void *weights, const float *bias,
                            const void *projection, float *output, float *cells, float *scratch,
                            const float *scales, const float *projection_scales, const int is_w8) {
    const int32_t columns = layer->recurrence.columns, width = layer->recurrence.depth;
    const int is_tiny = !is_w8 && layer->batch == 1 && tine_is_tiny_product(&layer->recurrence);
    for (int32_t step = 0; step < layer->steps; step++) {
        const int32_t time = layer->is_reversed ? layer->steps - 1 - step : step;
        float *next = output + time * layer->batch * width;
        if (is_tiny)
            tine_multiply_tiny_f32(&layer->recurrence, hidden, weights, bias, scratch);
        else
            tine_multiply_either(&layer->recurrence, layer->batch, hidden, weights, scales, bias, NULL,
                                 scratch, is_w8);
        for (int32_t row = 0; row < layer->batch; row++) {
            float *result = projection ? scratch + row * columns : next + row * width;
            for (int32_t i = 0; i < layer->cells; i += TINE_LANES) {
                const int32_t at = row * layer->cells + i;
                const tine_gates gates = {inputs + (time * layer->batch + row) * columns + i,
                                          scratch + row * columns + i, layer->cells,
                                          tine_min(TINE_LANES, layer->cells - i), 0};
                tine_vf h;
                if (layer->cell == TINE_LSTM)
                    h = tine_lstm_cell(gates, layer->cell_clip, (step ? cells : first_cells) + at,
                                       cells + at);
                else
                    h = layer->cell == TINE_GRU ? tine_gru_cell(gates, hidden + at)
                                                : tine_rnn_cell(gates, layer->cell == TINE_RNN_RELU);
                tine_write(result + i, h, gates.lanes);
            }
        }
        if (projection)
            tine_multiply_either(&layer->projection, layer->batch, scratch, projection, projection_scales,
                                 NULL, NULL, next, is_w8);
        hidden = next;
    }
}

TINE_KERNEL void tine_recurrent_f32(const tine_recurrent_f32_layer *layer, const float *inputs,
                                    const float *hidden, const float *first_cells, const float *weights,
                                    const float *bias, const float *projection, float *output, float *cells,
                                    float *scratch) {
    tine_recur(layer, inputs, hidden, first_cells, weights, bias, projection, output, cells, scratch, NULL,
               NULL, 0);
}

TINE_KERNEL void tine_recurrent_w8(const tine_recurrent_w8_layer *layer, const float *inputs,
                                   const float *hidden, const float *first_cells, const int8_t *weights,
                                   const float *bias, const int8_t *projection, float *output, float *cells,
                                   float *scratch, const float *scales, const float *projection_scales) {
    tine_recur(layer, inputs, hidden, first_cells, weights, bias, projection, output, cells, scratch, scales,
               projection_scales, 1);
}

#endif
