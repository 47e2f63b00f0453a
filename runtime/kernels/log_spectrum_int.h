/* From quantized complex bins to the logarithms of bands. Powers have 32 bits, and bands 64. */
#ifndef TINE_LOG_SPECTRUM_INT_H
#define TINE_LOG_SPECTRUM_INT_H

#include "bytes.h"
#include "filter_bank.h"
#include "vector_fixed_math.h"
#include "words.h"

/* A band's weights add up to at most 2^30. Without a bank, a bin weighs 2^TINE_BAND_BITS. */
enum { TINE_BAND_BITS = 29 };

typedef struct {
    tine_spectrum spectrum;
    tine_format input, output;
    struct {
        int32_t high, low;
    } epsilon;            /* high * 2^31 + low, below 2^61 */
    int32_t root_epsilon; /* added to a power before its root; below 2^17 - 2 */
    int32_t offset;       /* the logarithm to base 2 of a band's unit, in Q22 */
    tine_scale scale;     /* from such a logarithm */
    /* Without the logarithm, a unit is multiplier * 2^-(32 + offset) steps of the result. */
} tine_log_spectrum_int_layer;

/* -32768 counts as -32767, so that two squares fit. */
TINE_INLINE tine_vi tine_vi_square(tine_vi x) {
    x = tine_vi_max(x, tine_vi_splat(-INT16_MAX));
    return tine_vi_mul(x, x);
}

TINE_INLINE tine_vi tine_power_of_pairs(tine_vi pairs) {
    const tine_vi half = tine_vi_splat(16);
    return tine_vi_add(tine_vi_square(tine_vi_shift_right(tine_vi_shift_left(pairs, half), half)),
                       tine_vi_square(tine_vi_shift_right(pairs, half)));
}

/* A bin of int16 is one word, which needs no gathering. */
TINE_INLINE void tine_strengths_int(const tine_log_spectrum_int_layer *layer, const void *input, int32_t at,
                                    int32_t *strengths) {
    const int32_t bins = layer->spectrum.bins, is_wide = layer->input.bytes == 2;
    if (is_wide) tine_copy_bytes(strengths, (const int16_t *)input + at, (size_t)bins * sizeof *strengths);
    for (int32_t i = 0; i < bins; i += TINE_WORDS, at += 2 * TINE_WORDS) {
        const int32_t lanes = tine_min(TINE_WORDS, bins - i);
        const tine_vi power =
            is_wide ? tine_power_of_pairs(tine_vi_load_s32(strengths + i, lanes))
                    : tine_vi_add(tine_vi_square(tine_read_strided(layer->input, input, at, 2, lanes)),
                                  tine_vi_square(tine_read_strided(layer->input, input, at + 1, 2, lanes)));
        const tine_vi raised = tine_vi_add(power, tine_vi_splat(layer->root_epsilon));
        tine_vi_store_s32(strengths + i, layer->spectrum.of_magnitude ? tine_vi_root(raised) : power, lanes);
    }
}

TINE_INLINE int64_t tine_band_epsilon(const tine_log_spectrum_int_layer *layer) {
    return ((int64_t)layer->epsilon.high << 31) + layer->epsilon.low;
}

/* Each band as its top 31 bits, and the count of bits below them. */
TINE_INLINE void tine_bands_int(const tine_log_spectrum_int_layer *layer, const int32_t *strengths,
                                const int32_t *spans, const int32_t *weights, int32_t *restrict tops,
                                int32_t *restrict drops) {
    const int64_t epsilon = tine_band_epsilon(layer);
    for (int32_t i = 0; i < layer->spectrum.bands; i++) {
        int64_t band = epsilon;
        if (spans) {
            const int32_t *bins = strengths + spans[2 * i], count = spans[2 * i + 1];
            TINE_NO_UNROLL
            for (int32_t j = 0; j < count; j++) band += (int64_t)bins[j] * *weights++;
        } else {
            band += (int64_t)strengths[i] << TINE_BAND_BITS;
        }
        drops[i] = tine_bit_length((uint32_t)(band >> 31));
        tops[i] = (int32_t)(band >> drops[i]);
    }
}

/* These give the result for a band of top * 2^drop units. */
TINE_INLINE tine_vi tine_logarithm_steps(const tine_log_spectrum_int_layer *layer, tine_vi top,
                                         tine_vi drop) {
    const tine_vi of_top =
        tine_vi_shift_right(tine_vi_log2(tine_vi_max(top, tine_vi_splat(1))), tine_vi_splat(2));
    const tine_vi logarithm = tine_vi_add(of_top, tine_vi_shift_left(drop, tine_vi_splat(22)));
    return tine_vi_rescale(tine_vi_add(logarithm, tine_vi_splat(layer->offset)), layer->scale);
}

TINE_INLINE tine_vi tine_band_steps(const tine_log_spectrum_int_layer *layer, tine_vi top, tine_vi drop) {
    const tine_vi shift = tine_vi_sub(tine_vi_splat(layer->offset), drop), one = tine_vi_splat(1);
    const tine_vi halves =
        tine_vi_shift_right(tine_vi_multiply_high(top, tine_vi_splat(layer->scale.multiplier)),
                            tine_vi_min(tine_vi_max(shift, tine_vi_splat(0)), tine_vi_splat(31)));
    return tine_vi_shift_right(tine_vi_add(halves, one), one);
}

TINE_INLINE void tine_levels_int(const tine_log_spectrum_int_layer *layer, const int32_t *tops,
                                 const int32_t *drops, void *output, int32_t at) {
    for (int32_t i = 0; i < layer->spectrum.bands; i += TINE_WORDS) {
        const int32_t lanes = tine_min(TINE_WORDS, layer->spectrum.bands - i);
        const tine_vi top = tine_vi_load_s32(tops + i, lanes);
        const tine_vi drop = tine_vi_fill_rest(tine_vi_load_s32(drops + i, lanes), lanes, 0);
        const tine_vi level = layer->spectrum.without_log ? tine_band_steps(layer, top, drop)
                                                          : tine_logarithm_steps(layer, top, drop);
        tine_write_steps(layer->output, output, at + i, level, lanes);
    }
}

/* The scratch holds bins + 2 * bands. */
TINE_KERNEL void tine_log_spectrum_int(const tine_log_spectrum_int_layer *layer, tine_rows rows,
                                       const void *input, const int32_t *spans, const int32_t *weights,
                                       void *output, int32_t *scratch) {
    const tine_spectrum spectrum = layer->spectrum;
    int32_t *tops = scratch + spectrum.bins, *drops = tops + spectrum.bands;
    for (int32_t row = rows.begin; row < rows.end; row++) {
        tine_strengths_int(layer, input, row * spectrum.input_stride, scratch);
        tine_bands_int(layer, scratch, spans, weights, tops, drops);
        tine_levels_int(layer, tops, drops, output, row * spectrum.output_stride);
    }
}

#endif
