/* float32 LSTM, GRU and plain RNN over a whole sequence, all in the library. */
#ifndef TINE_HIFI_RECURRENT_F32_H
#define TINE_HIFI_RECURRENT_F32_H

#include "cell_kinds.h"
#include "hifi_dense.h"

typedef struct {
    int32_t cell, steps, batch, cells, is_reversed;
    tine_hifi_product recurrence, projection;
    float cell_clip; /* 0 for none */
} tine_hifi_recurrent_f32_layer;

/* One sequence's step. The shares of the input and of the previous step are [gates][cells], as is `work`. The
 * library's sigmoid and tanh cannot work in place. */
typedef struct {
    const float *x;
    float *h, *work, *result;
    int32_t cells;
} tine_hifi_gates;

TINE_INLINE int32_t tine_hifi_lstm_cells(tine_hifi_gates gates, float clip, const float *old_cells,
                                         float *cells) {
    const int32_t n = gates.cells;
    float *const h = gates.h, *const admit = gates.work, *const keep = admit + n, *const fresh = keep + n,
                 *const shown = fresh + n;
    int32_t status = xa_nn_elm_add_f32xf32_f32(h, h, gates.x, 4 * n);
    status |= xa_nn_vec_sigmoid_f32_f32(admit, h, 2 * n);
    status |= xa_nn_vec_tanh_f32_f32(fresh, h + 2 * n, n);
    status |= xa_nn_vec_sigmoid_f32_f32(shown, h + 3 * n, n);
    status |= xa_nn_elm_mul_f32xf32_f32(cells, old_cells, keep, n);
    status |= xa_nn_elm_mul_acc_f32xf32_f32(cells, admit, fresh, n);
    if (clip > 0) status |= xa_nn_vec_activation_min_max_f32_f32(cells, cells, -clip, clip, n);
    status |= xa_nn_vec_tanh_f32_f32(fresh, cells, n);
    return status | xa_nn_elm_mul_f32xf32_f32(gates.result, shown, fresh, n);
}

TINE_INLINE int32_t tine_hifi_gru_cells(tine_hifi_gates gates, const float *previous) {
    const int32_t n = gates.cells;
    float *const h = gates.h, *const reset = gates.work, *const update = reset + n;
    int32_t status = xa_nn_elm_add_f32xf32_f32(h, h, gates.x, 2 * n);
    status |= xa_nn_vec_sigmoid_f32_f32(reset, h, 2 * n);
    status |= xa_nn_elm_mul_f32xf32_f32(h, reset, h + 2 * n, n);
    status |= xa_nn_elm_add_f32xf32_f32(h, h, gates.x + 2 * n, n);
    status |= xa_nn_vec_tanh_f32_f32(reset, h, n);
    status |= xa_nn_elm_sub_f32xf32_f32(h, previous, reset, n);
    status |= xa_nn_elm_mul_f32xf32_f32(h, h, update, n);
    return status | xa_nn_elm_add_f32xf32_f32(gates.result, h, reset, n);
}

TINE_INLINE int32_t tine_hifi_rnn_cells(tine_hifi_gates gates, int is_relu) {
    const int32_t status = xa_nn_elm_add_f32xf32_f32(gates.h, gates.h, gates.x, gates.cells);
    return status | (is_relu ? xa_nn_vec_relu_std_f32_f32(gates.result, gates.h, gates.cells)
                             : xa_nn_vec_tanh_f32_f32(gates.result, gates.h, gates.cells));
}

/* `inputs` is [steps][batch][gates * cells], and the scratch holds one more row than a step of that. The
 * projection and the two cell states may be NULL. */
TINE_KERNEL int32_t tine_hifi_recurrent_f32(const tine_hifi_recurrent_f32_layer *layer, const float *inputs,
                                            const float *hidden, const float *first_cells, float *output,
                                            float *cells, const float *weights, const float *bias,
                                            const float *projection, const float *zeros, float *scratch) {
    const int32_t columns = layer->recurrence.columns, width = layer->recurrence.depth, n = layer->cells;
    const tine_rows rows = {0, layer->batch};
    int32_t status = 0;
    for (int32_t step = 0; step < layer->steps; step++) {
        const int32_t time = layer->is_reversed ? layer->steps - 1 - step : step;
        float *next = output + time * layer->batch * width;
        status |= tine_hifi_dense_f32(&layer->recurrence, rows, hidden, weights, bias, NULL, scratch);
        for (int32_t row = 0; row < layer->batch; row++) {
            float *shares = scratch + row * columns;
            const tine_hifi_gates gates = {inputs + (time * layer->batch + row) * columns, shares,
                                           scratch + layer->batch * columns,
                                           projection ? shares : next + row * width, n};
            if (layer->cell == TINE_LSTM)
                status |= tine_hifi_lstm_cells(gates, layer->cell_clip,
                                               (step ? cells : first_cells) + row * n, cells + row * n);
            else
                status |= layer->cell == TINE_GRU ? tine_hifi_gru_cells(gates, hidden + row * n)
                                                  : tine_hifi_rnn_cells(gates, layer->cell == TINE_RNN_RELU);
        }
        if (projection)
            status |= tine_hifi_dense_f32(&layer->projection, rows, scratch, projection, zeros, NULL, next);
        hidden = next;
    }
    return status;
}

#endif
