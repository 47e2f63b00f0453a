/* TFLite's int8 LSTM over a whole sequence, with gates in Q12 and their functions in Q15. */
#ifndef TINE_LSTM_Q15_H
#define TINE_LSTM_Q15_H

#include "q15_math.h"
#include "row_products.h"

typedef struct {
    int32_t steps, batch, gates; /* 3 gates leave the input gate out */
    int32_t cell_bits;           /* of the cell state's fraction */
    int32_t cell_min, cell_max;
    tine_row_product input, hidden;
    tine_scale from_input[4], from_hidden[4], to_result;
} tine_lstm_q15_layer;

TINE_INLINE tine_vi tine_q15_saturate(tine_vi x) {
    return tine_vi_max(tine_vi_min(x, tine_vi_splat(INT16_MAX)), tine_vi_splat(INT16_MIN));
}

/* One sequence's gates from their sums. All are [gates][cells]. */
TINE_KERNEL void tine_gates_q15(const tine_lstm_q15_layer *layer, const int32_t *input_sums,
                                const int32_t *hidden_sums, const int32_t *bias, int16_t *gates) {
    const int32_t width = layer->hidden.depth, fresh = (layer->gates - 2) * width;
    for (int32_t gate = 0; gate < layer->gates; gate++) {
        const tine_scale from_input = layer->from_input[gate], from_hidden = layer->from_hidden[gate];
        TINE_NO_UNROLL
        for (int32_t at = gate * width, end = at + width; at < end; at += TINE_WORDS) {
            const int32_t lanes = tine_min(TINE_WORDS, end - at);
            const tine_vi input =
                tine_vi_add(tine_vi_load_s32(input_sums + at, lanes), tine_vi_load_s32(bias + at, lanes));
            const tine_vi share = tine_vi_rescale(tine_vi_load_s32(hidden_sums + at, lanes), from_hidden);
            tine_vi_store_s16(
                gates + at,
                tine_q15_saturate(tine_vi_add(tine_q15_saturate(tine_vi_rescale(input, from_input)), share)),
                lanes);
        }
    }
    tine_q15_sigmoid_row(fresh, gates, gates);
    tine_q15_tanh_row(12, width, gates + fresh, gates + fresh);
    tine_q15_sigmoid_row(width, gates + fresh + width, gates + fresh + width);
}

/* It overwrites the gates. */
TINE_KERNEL void tine_cells_q15(const tine_lstm_q15_layer *parameters, int16_t *gates,
                                const int16_t *old_cells, int16_t *new_cells, int8_t *output) {
    const tine_lstm_q15_layer layer = *parameters; /* a copy, which the stores cannot alias */
    const int32_t width = layer.hidden.depth;
    const int16_t *forget = gates + (layer.gates - 3) * width, *fresh = forget + width,
                  *shown = fresh + width;
    TINE_NO_UNROLL
    for (int32_t i = 0; i < width; i += TINE_WORDS) {
        const int32_t lanes = tine_min(TINE_WORDS, width - i);
        const tine_vi keep = tine_vi_load_s16(forget + i, lanes);
        const tine_vi admit = layer.gates == 4 ? tine_vi_load_s16(gates + i, lanes)
                                               : tine_vi_sub(tine_vi_splat(INT16_MAX), keep);
        const tine_vi sum =
            tine_vi_add(tine_vi_round_shift(tine_vi_mul(keep, tine_vi_load_s16(old_cells + i, lanes)), 15),
                        tine_vi_round_shift(tine_vi_mul(admit, tine_vi_load_s16(fresh + i, lanes)),
                                            30 - layer.cell_bits));
        tine_vi_store_s16(
            new_cells + i,
            tine_vi_min(tine_vi_max(sum, tine_vi_splat(layer.cell_min)), tine_vi_splat(layer.cell_max)),
            lanes);
    }
    tine_q15_tanh_row(layer.cell_bits, width, new_cells, gates);
    TINE_NO_UNROLL
    for (int32_t i = 0; i < width; i += TINE_WORDS) {
        const int32_t lanes = tine_min(TINE_WORDS, width - i);
        const tine_vi result =
            tine_vi_mul(tine_vi_load_s16(shown + i, lanes), tine_vi_load_s16(gates + i, lanes));
        tine_write_steps(layer.hidden.input, output, i, tine_vi_rescale(result, layer.to_result), lanes);
    }
}

/* `inputs` is [steps][batch][features]. The cell states may be one buffer. `patch` holds either product's
 * row, and then the gates. */
TINE_KERNEL void tine_lstm_q15(const tine_lstm_q15_layer *layer, const int8_t *inputs, const int8_t *hidden,
                               const int16_t *first_cells, const int8_t *input_weights,
                               const int8_t *hidden_weights, const int32_t *bias, int8_t *output,
                               int16_t *cells, int16_t *patch, int32_t *input_sums, int32_t *hidden_sums) {
    const int32_t width = layer->hidden.depth;
    for (int32_t step = 0; step < layer->steps; step++) {
        for (int32_t row = 0; row < layer->batch; row++, inputs += layer->input.depth) {
            tine_multiply_row(&layer->input, inputs, input_weights, patch, input_sums);
            tine_multiply_row(&layer->hidden, hidden + row * width, hidden_weights, patch, hidden_sums);
            tine_gates_q15(layer, input_sums, hidden_sums, bias, patch);
            tine_cells_q15(layer, patch, (step ? cells : first_cells) + row * width, cells + row * width,
                           output + row * width);
        }
        hidden = output;
        output += layer->batch * width;
    }
}

#endif
