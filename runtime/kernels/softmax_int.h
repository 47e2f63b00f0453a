/* Integer softmax along rows. The output may be the input. */
#ifndef TINE_SOFTMAX_INT_H
#define TINE_SOFTMAX_INT_H

#include "row_sum.h"
#include "vector_fixed_math.h"
#include "words.h"

typedef struct {
    int32_t columns, in_stride, out_stride;
    tine_format input, output;
    tine_scale to_exponent; /* from the input's steps to powers of two in Q24 */
    tine_scale to_output;   /* from a probability in Q30 to the output's steps */
} tine_softmax_int_layer;

typedef struct {
    int32_t columns, in_stride, out_stride;
    tine_format input, output;
    tine_scale to_exponent;
    tine_scale from_input, from_exponent; /* to the output's steps, with `fraction_bits` */
    int32_t fraction_bits;
} tine_log_softmax_int_layer;

typedef struct {
    tine_format format;
    const void *tensor;
    int32_t first, peak;
    tine_scale to_exponent;
    int32_t *exponentials; /* may be NULL */
} tine_logits;

TINE_INLINE int32_t tine_peak_step(tine_format format, const void *tensor, int32_t first, int32_t count) {
    tine_vi peak = tine_vi_splat(INT16_MIN);
    for (int32_t i = 0; i < count; i += TINE_WORDS) {
        const int32_t lanes = tine_min(TINE_WORDS, count - i);
        peak = tine_vi_max(
            peak, tine_vi_fill_rest(tine_read_steps(format, tensor, first + i, lanes), lanes, INT16_MIN));
    }
    return tine_vi_max_lanes(peak);
}

TINE_INLINE tine_vi tine_below_peak(const tine_logits *row, int32_t at, int32_t lanes) {
    const tine_vi steps = tine_read_steps(row->format, row->tensor, row->first + at, lanes);
    return tine_vi_fill_rest(tine_vi_sub(tine_vi_splat(row->peak), steps), lanes, 0);
}

/* In Q30, so 1 at the peak. */
TINE_INLINE tine_vi tine_exponential_term(const void *logits, int32_t at, int32_t lanes) {
    const tine_logits *row = logits;
    const tine_vi term =
        tine_vi_exp2_negative(tine_vi_rescale(tine_below_peak(row, at, lanes), row->to_exponent));
    if (row->exponentials) tine_vi_store_s32(row->exponentials + at, term, lanes);
    return term;
}

/* The scratch holds a row. */
TINE_KERNEL void tine_softmax_int(const tine_softmax_int_layer *layer, tine_rows rows, const void *input,
                                  int32_t *scratch, void *output) {
    const int32_t count = layer->columns;
    const tine_format format = layer->output;
    for (int32_t row = rows.begin; row < rows.end; row++) {
        const int32_t first = row * layer->in_stride, out = row * layer->out_stride;
        const tine_logits logits = {
            layer->input,       input,  first, tine_peak_step(layer->input, input, first, count),
            layer->to_exponent, scratch};
        const int64_t total = tine_row_sum(tine_exponential_term, &logits, count);
        const tine_scale scale = tine_scale_product(tine_fixed_reciprocal(total, 30), layer->to_output);
        for (int32_t i = 0; i < count; i += TINE_WORDS) {
            const int32_t lanes = tine_min(TINE_WORDS, count - i);
            const tine_vi term = tine_vi_fill_rest(tine_vi_load_s32(scratch + i, lanes), lanes, 0);
            tine_write_steps(format, output, out + i, tine_vi_rescale(term, scale), lanes);
        }
    }
}

TINE_KERNEL void tine_log_softmax_int(const tine_log_softmax_int_layer *layer, tine_rows rows,
                                      const void *input, void *output) {
    const int32_t count = layer->columns, fraction_bits = layer->fraction_bits;
    const tine_format format = layer->output;
    const tine_scale from_input = layer->from_input;
    for (int32_t row = rows.begin; row < rows.end; row++) {
        const int32_t first = row * layer->in_stride, out = row * layer->out_stride;
        const tine_logits logits = {
            layer->input,       input, first, tine_peak_step(layer->input, input, first, count),
            layer->to_exponent, NULL};
        const int32_t exponent =
            tine_fixed_log2(tine_row_sum(tine_exponential_term, &logits, count)) - 30 * TINE_ONE_Q24;
        const int32_t at_peak = -tine_min(tine_rescale_any(exponent, layer->from_exponent), 1 << 29);
        for (int32_t i = 0; i < count; i += TINE_WORDS) {
            const int32_t lanes = tine_min(TINE_WORDS, count - i);
            const tine_vi below = tine_vi_rescale(tine_below_peak(&logits, i, lanes), from_input);
            const tine_vi fine = tine_vi_sub(tine_vi_splat(at_peak), below);
            tine_write_steps(format, output, out + i, tine_vi_round_shift(fine, fraction_bits), lanes);
        }
    }
}

#endif
