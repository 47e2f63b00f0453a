/* The integer LSTM, GRU and RNN cells, on some lanes of one sequence. */
#ifndef TINE_CELLS_INT_H
#define TINE_CELLS_INT_H

#include "vector_fixed_math.h"
#include "words.h"

/* A gate is the sum of two shares, in a unit in which each is within 2^29. The state is an LSTM's cell or a
 * GRU's hidden state, and is updated in fine steps, which are 2^-12 of its own. */
typedef struct {
    tine_format input, state, result;
    tine_scale from_input, from_share; /* from their steps to the gates' unit */
    tine_scale from_gate, from_state;  /* to Q24 */
    tine_scale to_state;               /* from Q29 to fine steps */
    tine_scale to_result; /* to its steps: from Q29 in an LSTM, Q30 after tanh, or a gate in ReLU */
    int32_t cell_clip;    /* of an LSTM's state, in fine steps; 0 for none */
} tine_cell_int;

enum { TINE_FINE_BITS = 12 };

/* The input's shares begin at `first`. They and the previous step's are each [gates][cells]. */
typedef struct {
    const void *inputs;
    const int16_t *shares;
    int32_t first, cells, lanes;
} tine_gates_int;

TINE_INLINE tine_vi tine_input_share(const tine_cell_int *cell, tine_gates_int gates, int32_t gate) {
    const int32_t at = gates.first + gate * gates.cells;
    return tine_vi_rescale(tine_read_steps(cell->input, gates.inputs, at, gates.lanes), cell->from_input);
}

TINE_INLINE tine_vi tine_hidden_share(const tine_cell_int *cell, tine_gates_int gates, int32_t gate) {
    return tine_vi_rescale(tine_vi_load_s16(gates.shares + gate * gates.cells, gates.lanes),
                           cell->from_share);
}

TINE_INLINE tine_vi tine_gate_sum(const tine_cell_int *cell, tine_gates_int gates, int32_t gate) {
    return tine_vi_add(tine_input_share(cell, gates, gate), tine_hidden_share(cell, gates, gate));
}

TINE_INLINE tine_vi tine_sigmoid_gate(const tine_cell_int *cell, tine_gates_int gates, int32_t gate) {
    return tine_vi_sigmoid(tine_vi_rescale(tine_gate_sum(cell, gates, gate), cell->from_gate));
}

TINE_INLINE tine_vi tine_tanh_of_gate(const tine_cell_int *cell, tine_vi sum) {
    return tine_vi_tanh(tine_vi_rescale(sum, cell->from_gate));
}

/* keep * state + admit * fresh, in fine steps. The state is in steps, and the rest in Q30. */
TINE_INLINE tine_vi tine_blend_state(const tine_cell_int *cell, tine_vi keep, tine_vi state, tine_vi admit,
                                     tine_vi fresh) {
    const tine_vi kept =
        tine_vi_multiply_high(keep, tine_vi_shift_left(state, tine_vi_splat(TINE_FINE_BITS + 1)));
    const tine_vi added = tine_vi_rescale(tine_vi_multiply_high(admit, fresh), cell->to_state);
    return tine_vi_add(kept,
                       tine_vi_min(tine_vi_max(added, tine_vi_splat(-(1 << 29))), tine_vi_splat(1 << 29)));
}

/* Each returns the result's steps. */
TINE_INLINE tine_vi tine_lstm_cell_int(const tine_cell_int *cell, tine_gates_int gates,
                                       const int16_t *old_state, int16_t *new_state) {
    const tine_vi fresh = tine_tanh_of_gate(cell, tine_gate_sum(cell, gates, 2));
    tine_vi fine =
        tine_blend_state(cell, tine_sigmoid_gate(cell, gates, 1), tine_vi_load_s16(old_state, gates.lanes),
                         tine_sigmoid_gate(cell, gates, 0), fresh);
    if (cell->cell_clip)
        fine =
            tine_vi_min(tine_vi_max(fine, tine_vi_splat(-cell->cell_clip)), tine_vi_splat(cell->cell_clip));
    tine_write_steps(cell->state, new_state, 0, tine_vi_round_shift(fine, TINE_FINE_BITS), gates.lanes);
    const tine_vi squashed = tine_vi_tanh(tine_vi_rescale(fine, cell->from_state));
    return tine_vi_rescale(tine_vi_multiply_high(tine_sigmoid_gate(cell, gates, 3), squashed),
                           cell->to_result);
}

TINE_INLINE tine_vi tine_gru_cell_int(const tine_cell_int *cell, tine_gates_int gates, tine_vi previous) {
    const tine_vi reset = tine_sigmoid_gate(cell, gates, 0), update = tine_sigmoid_gate(cell, gates, 1);
    const tine_vi recalled = tine_vi_multiply_high(reset, tine_vi_twice(tine_hidden_share(cell, gates, 2)));
    const tine_vi fresh = tine_tanh_of_gate(cell, tine_vi_add(tine_input_share(cell, gates, 2), recalled));
    const tine_vi admit = tine_vi_sub(tine_vi_splat(TINE_ONE_Q30), update);
    return tine_vi_round_shift(tine_blend_state(cell, update, previous, admit, fresh), TINE_FINE_BITS);
}

TINE_INLINE tine_vi tine_rnn_cell_int(const tine_cell_int *cell, tine_gates_int gates, int is_relu) {
    const tine_vi sum = tine_gate_sum(cell, gates, 0);
    return tine_vi_rescale(is_relu ? tine_vi_max(sum, tine_vi_splat(0)) : tine_tanh_of_gate(cell, sum),
                           cell->to_result);
}

#endif
