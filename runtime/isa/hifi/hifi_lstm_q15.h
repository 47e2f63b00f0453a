/* TFLite's int8 LSTM over a whole sequence, all in the library. */
#ifndef TINE_HIFI_LSTM_Q15_H
#define TINE_HIFI_LSTM_Q15_H

#include "hifi_library.h"

typedef struct {
    int32_t steps, batch, features, cells, gates; /* 3 gates leave the input gate out */
    int32_t cell_bits, cell_min, cell_max, zero_point;
    tine_scale from_input[4], from_hidden[4], to_result;
} tine_hifi_lstm_q15_layer;

/* Adds one share to each gate, which saturates. The row's zero point is in the bias. */
TINE_KERNEL int32_t tine_hifi_add_shares(const tine_hifi_lstm_q15_layer *layer, const int8_t *row,
                                         int32_t depth, const int8_t *weights, const int32_t *bias,
                                         const tine_scale *scales, int16_t *gates) {
    int32_t status = 0;
    for (int32_t gate = 0, at = 0; gate < layer->gates; gate++, at += layer->cells)
        status |= xa_nn_matXvec_acc_batch_sym8sx8_asym16s(
            gates + at, weights + at * depth, row, TINE_HIFI_POINTER(const WORD32, bias + at), layer->cells,
            depth, depth, scales[gate].multiplier, scales[gate].shift, 0, 1);
    return status;
}

/* a * b / 2^shift. A multiplier of all but 1 makes that round once, as TFLite does and
 * xa_nn_lstm_cell_state_update_16 does not. */
TINE_INLINE int32_t tine_hifi_shifted_product(int16_t *out, const int16_t *a, const int16_t *b, int32_t shift,
                                              int32_t count) {
    const WORD32 shape[] = {1, 1, 1, count};
    return xa_nn_elm_mul_broadcast_4D_sym16sxsym16s_sym16s(out, shape, -shift, INT32_MAX, INT16_MIN,
                                                           INT16_MAX, a, shape, b, shape);
}

/* The four gates' sums are in `gates`, and their functions go behind them. */
TINE_KERNEL int32_t tine_hifi_cells_q15(const tine_hifi_lstm_q15_layer *layer, int16_t *gates,
                                        const int16_t *old_cells, int16_t *cells, int8_t *output) {
    const int32_t n = layer->cells, unused = (4 - layer->gates) * n;
    int16_t *const admit = gates + 4 * n, *const keep = admit + n, *const fresh = keep + n,
                   *const shown = fresh + n;
    int32_t status = xa_nn_vec_sigmoid_16_16(admit + unused, gates + unused, 2 * n - unused);
    status |= xa_nn_vec_tanh_16_16(fresh, gates + 2 * n, 3, n);
    status |= xa_nn_vec_sigmoid_16_16(shown, gates + 3 * n, n);
    for (int32_t i = 0; i < unused; i++) admit[i] = (int16_t)(INT16_MAX - keep[i]);
    status |= tine_hifi_shifted_product(gates, keep, old_cells, 15, n);
    status |= tine_hifi_shifted_product(gates + n, admit, fresh, 30 - layer->cell_bits, n);
    status |= xa_nn_elm_add_16x16_16(cells, gates, gates + n, n);
    if (layer->cell_min > INT16_MIN)
        status |= xa_nn_vec_activation_min_max_16_16(cells, cells, layer->cell_min, layer->cell_max, n);
    status |= xa_nn_vec_tanh_16_16(fresh, cells, 15 - layer->cell_bits, n);
    return status | xa_nn_elm_mul_sym16sxsym16s_asym8s(output, layer->zero_point, layer->to_result.shift,
                                                       layer->to_result.multiplier, INT8_MIN, INT8_MAX, shown,
                                                       fresh, n);
}

/* `inputs` is [steps][batch][features]. The cell states may be one buffer. The scratch holds 8 * cells. */
TINE_KERNEL int32_t tine_hifi_lstm_q15(const tine_hifi_lstm_q15_layer *layer, const int8_t *inputs,
                                       const int8_t *hidden, const int16_t *first_cells,
                                       const int8_t *input_weights, const int32_t *input_bias,
                                       const int8_t *hidden_weights, const int32_t *hidden_bias,
                                       int8_t *output, int16_t *cells, int16_t *scratch) {
    const int32_t n = layer->cells;
    int16_t *const gates = scratch + (4 - layer->gates) * n;
    int32_t status = 0;
    for (int32_t step = 0; step < layer->steps; step++) {
        for (int32_t row = 0; row < layer->batch; row++, inputs += layer->features) {
            for (int32_t i = 0; i < layer->gates * n; i++) gates[i] = 0;
            status |= tine_hifi_add_shares(layer, inputs, layer->features, input_weights, input_bias,
                                           layer->from_input, gates);
            status |= tine_hifi_add_shares(layer, hidden + row * n, n, hidden_weights, hidden_bias,
                                           layer->from_hidden, gates);
            status |= tine_hifi_cells_q15(layer, scratch, (step ? cells : first_cells) + row * n,
                                          cells + row * n, output + row * n);
        }
        hidden = output;
        output += layer->batch * n;
    }
    return status;
}

#endif
