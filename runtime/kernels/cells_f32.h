/* The cells of LSTM, GRU and plain RNN in float32, with PyTorch's equations and gate order. */
#ifndef TINE_CELLS_F32_H
#define TINE_CELLS_F32_H

#include "cell_kinds.h"
#include "floats.h"

/* Some lanes of one sequence's gates: the input's share and the previous step's, each [gates][cells]. */
typedef struct {
    const void *x, *h;
    int32_t cells, lanes, half;
} tine_gates;

TINE_INLINE tine_vf tine_gate_share(tine_gates gates, const void *shares, int32_t gate) {
    return tine_read_floats(shares, gate * gates.cells, gates.lanes, gates.half);
}

TINE_INLINE tine_vf tine_gate(tine_gates gates, int32_t gate) {
    return tine_vf_add(tine_gate_share(gates, gates.x, gate), tine_gate_share(gates, gates.h, gate));
}

TINE_INLINE tine_vf tine_lstm_cell(tine_gates gates, float clip, const float *old_cell, float *new_cell) {
    const tine_vf kept = tine_vf_mul(tine_vf_sigmoid(tine_gate(gates, 1)), tine_read(old_cell, gates.lanes));
    tine_vf cell = tine_vf_fma(tine_vf_sigmoid(tine_gate(gates, 0)), tine_vf_tanh(tine_gate(gates, 2)), kept);
    if (clip > 0) cell = tine_vf_within(cell, -clip, clip);
    tine_write(new_cell, cell, gates.lanes);
    return tine_vf_mul(tine_vf_sigmoid(tine_gate(gates, 3)), tine_vf_tanh(cell));
}

TINE_INLINE tine_vf tine_gru_cell(tine_gates gates, const void *previous) {
    const tine_vf reset = tine_vf_sigmoid(tine_gate(gates, 0)), update = tine_vf_sigmoid(tine_gate(gates, 1));
    const tine_vf fresh = tine_vf_tanh(
        tine_vf_fma(reset, tine_gate_share(gates, gates.h, 2), tine_gate_share(gates, gates.x, 2)));
    return tine_vf_fma(update, tine_vf_sub(tine_gate_share(gates, previous, 0), fresh), fresh);
}

TINE_INLINE tine_vf tine_rnn_cell(tine_gates gates, int is_relu) {
    return is_relu ? tine_vf_at_least(tine_gate(gates, 0), tine_vf_splat(0))
                   : tine_vf_tanh(tine_gate(gates, 0));
}

#endif
