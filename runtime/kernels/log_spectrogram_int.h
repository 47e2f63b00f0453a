/* From int16 frames to the logarithms of their bands. The bins keep all their 32 bits, so that a weak band is
 * not lost beside a strong one. */
#ifndef TINE_LOG_SPECTROGRAM_INT_H
#define TINE_LOG_SPECTROGRAM_INT_H

#include "fft_int.h"
#include "log_spectrum_int.h"

typedef struct {
    tine_frame_fft fft;
    tine_log_spectrum_int_layer levels; /* its `root_epsilon` is the root of that, in the bins' units */
    int32_t epsilon_is_upper;           /* it counts in 2^32 units */
} tine_log_spectrogram_int_layer;

TINE_INLINE tine_vi tine_sizes_of_parts(const int32_t *parts, int32_t lanes) {
    int32_t gathered[TINE_WORDS] = {0};
    TINE_GIVEN(lanes <= TINE_WORDS);
    for (int32_t lane = 0; lane < lanes; lane++) gathered[lane] = parts[2 * lane];
    const tine_vi x = tine_vi_load_s32(gathered, TINE_WORDS);
    return tine_vi_max(x, tine_vi_sub(tine_vi_splat(0), x));
}

TINE_INLINE tine_vi tine_raised_square(tine_vi x, tine_vi room) {
    x = tine_vi_shift_left(x, room);
    return tine_vi_multiply_high(x, x);
}

/* Over sqrt(2), and with a third leg. They replace the bins. */
TINE_INLINE void tine_magnitudes_of_bins(int32_t *bins, int32_t count, int32_t leg) {
    for (int32_t i = 0; i < count; i += TINE_WORDS) {
        const int32_t lanes = tine_min(TINE_WORDS, count - i);
        const tine_vi a = tine_sizes_of_parts(bins + 2 * i, lanes),
                      b = tine_sizes_of_parts(bins + 2 * i + 1, lanes);
        const tine_vi c = tine_vi_splat(leg),
                      longest = leg ? tine_vi_max(tine_vi_max(a, b), c) : tine_vi_max(a, b);
        const tine_vi room = tine_vi_sub(tine_vi_splat(30), tine_vi_bit_length(longest));
        tine_vi power = tine_vi_add(tine_raised_square(a, room), tine_raised_square(b, room));
        if (leg) power = tine_vi_add(power, tine_raised_square(c, room));
        tine_vi_store_s32(bins + i, tine_vi_shift_right(tine_vi_root(power), room), lanes);
    }
}

/* As tine_bands_int. A power has 60 bits, and its two words are summed apart. */
TINE_INLINE void tine_bands_of_powers(const tine_log_spectrogram_int_layer *layer, const int32_t *bins,
                                      const int32_t *spans, const int32_t *weights, int32_t *restrict tops,
                                      int32_t *restrict drops) {
    const uint64_t epsilon = (uint64_t)tine_band_epsilon(&layer->levels);
    TINE_NO_UNROLL
    for (int32_t i = 0; i < layer->levels.spectrum.bands; i++) {
        uint64_t upper = layer->epsilon_is_upper ? epsilon : 0, lower = epsilon - upper;
        const int32_t *bin = bins + 2 * (spans ? spans[2 * i] : i);
        TINE_NO_UNROLL
        for (int32_t left = spans ? spans[2 * i + 1] : 1; left > 0; left--, bin += 2) {
            const uint64_t power = (uint64_t)((int64_t)bin[0] * bin[0] + (int64_t)bin[1] * bin[1]);
            const uint32_t weight = spans ? (uint32_t)*weights++ : (uint32_t)1 << TINE_BAND_BITS;
            upper += (power >> 32) * weight;
            lower += (uint64_t)(uint32_t)power * weight;
        }
        upper += lower >> 32;
        const int32_t is_long = upper >> 30 != 0;
        const uint64_t band = is_long ? upper : upper << 32 | (uint32_t)lower;
        const int32_t drop = tine_bit_length((uint32_t)(band >> 31));
        tops[i] = (int32_t)(band >> drop);
        drops[i] = drop + 32 * is_long;
    }
}

/* The second half of the scratch also holds 2 * bands. */
TINE_KERNEL void tine_log_spectrogram_int(const tine_log_spectrogram_int_layer *layer, tine_rows rows,
                                          const int16_t *input, const int16_t *window, const int32_t *radices,
                                          const int32_t *tables, const int32_t *turns, const int32_t *spans,
                                          const int32_t *weights, void *output, int32_t *scratch) {
    const tine_spectrum spectrum = layer->levels.spectrum;
    int32_t *tops = scratch + layer->fft.half_scratch, *drops = tops + spectrum.bands;
    for (int32_t row = rows.begin; row < rows.end; row++) {
        tine_frame_bins(&layer->fft, input + row * layer->fft.in_stride, window, radices, tables, turns,
                        scratch);
        if (spectrum.of_magnitude) {
            tine_magnitudes_of_bins(scratch, spectrum.bins, layer->levels.root_epsilon);
            tine_bands_int(&layer->levels, scratch, spans, weights, tops, drops);
        } else {
            tine_bands_of_powers(layer, scratch, spans, weights, tops, drops);
        }
        tine_levels_int(&layer->levels, tops, drops, output, row * spectrum.output_stride);
    }
}

#endif
