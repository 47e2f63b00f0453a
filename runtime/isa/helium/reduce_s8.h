/* int8 pooling and means on Helium, 16 channels at a time; isa/portable/reduce_s8.h has the contracts. */
#ifndef TINE_REDUCE_S8_H
#define TINE_REDUCE_S8_H

#include "eights.h"
#include "round_shift.h"
#include "span_means_s8.h"

TINE_KERNEL void tine_max_s8_span(int32_t channels, const tine_span *span, const int8_t *input,
                                  int8_t *output) {
    const tine_span s = *span;
    for (int32_t channel = 0; channel < channels; channel += 16) {
        const mve_pred16_t lanes = vctp8q((uint32_t)(channels - channel));
        /* Two pixels at a time halve the cost of the loops. An odd last one is computed twice. */
        for (int32_t pixel = 0; pixel < s.pixels; pixel += 2) {
            const int32_t next = pixel + 1 < s.pixels;
            const int8_t *in = input + s.input + pixel * s.pixel_step + channel;
            int8_t *out = output + s.output + pixel * s.output_step + channel;
            int8x16_t first = vdupq_n_s8(INT8_MIN), second = first;
            TINE_NO_UNROLL
            for (int32_t y = 0; y < s.taps_y; y++) {
                TINE_NO_UNROLL
                for (int32_t x = 0; x < s.taps_x; x++) {
                    const int8_t *tap = in + y * s.tap_step_y + x * s.tap_step_x;
                    first = vmaxq_s8(first, vldrbq_z_s8(tap, lanes));
                    second = vmaxq_s8(second, vldrbq_z_s8(tap + next * s.pixel_step, lanes));
                }
            }
            vstrbq_p_s8(out, first, lanes);
            vstrbq_p_s8(out + next * s.output_step, second, lanes);
        }
    }
}

/* Widening takes the even lanes or the odd, and narrowing puts them back, so no lane ever moves. */
typedef struct {
    int32x4_t even, odd;
} tine_channel_sums;

typedef struct {
    int16x8_t even, odd;
} tine_short_sums;

TINE_INLINE tine_short_sums tine_sum_taps(const tine_span *s, int32_t rows, int32_t columns,
                                          const int8_t *input, mve_pred16_t lanes) {
    tine_short_sums sums = {vdupq_n_s16(0), vdupq_n_s16(0)};
    TINE_NO_UNROLL
    for (int32_t y = 0; y < rows; y++) {
        TINE_NO_UNROLL
        for (int32_t x = 0; x < columns; x++) {
            const int8x16_t tap = vldrbq_z_s8(input + y * s->tap_step_y + x * s->tap_step_x, lanes);
            sums.even = vaddq_s16(sums.even, vmovlbq_s8(tap));
            sums.odd = vaddq_s16(sums.odd, vmovltq_s8(tap));
        }
    }
    return sums;
}

TINE_INLINE tine_channel_sums tine_add_halves(tine_channel_sums sums, int16x8_t x) {
    return (tine_channel_sums){vaddq_s32(sums.even, vmovlbq_s16(x)), vaddq_s32(sums.odd, vmovltq_s16(x))};
}

TINE_INLINE int32x4_t tine_scale_sums(int32x4_t x, tine_scale scale) {
    x = vqrdmulhq_n_s32(vshlq_r_s32(x, tine_max(scale.shift, 0)), scale.multiplier);
    return tine_vi_round_shift(x, tine_max(-scale.shift, 0));
}

TINE_INLINE int16x8_t tine_mean_halves(const tine_mean_s8 *mean, tine_channel_sums sums) {
    return vqaddq_n_s16(
        tine_merge_eight(tine_scale_sums(sums.even, mean->scale), tine_scale_sums(sums.odd, mean->scale)),
        (int16_t)mean->output.zero_point);
}

/* The taps go in blocks of `rows` rows, or parts of one, whose sums fit 16 bits. */
enum { TINE_BLOCK_TAPS = 256 };

TINE_INLINE int8x16_t tine_mean_s8_lanes(const tine_mean_s8 *mean, const tine_span *s, int32_t rows,
                                         const int8_t *input, mve_pred16_t lanes) {
    const int32x4_t bias = vdupq_n_s32(mean->bias);
    tine_channel_sums even_sums = {bias, bias}, odd_sums = even_sums;
    for (int32_t top = 0; top < s->taps_y; top += rows) {
        for (int32_t left = 0; left < s->taps_x; left += TINE_BLOCK_TAPS) {
            const int32_t bottom = tine_min(top + rows, s->taps_y),
                          right = tine_min(left + TINE_BLOCK_TAPS, s->taps_x);
            const tine_short_sums sums = tine_sum_taps(
                s, bottom - top, right - left, input + top * s->tap_step_y + left * s->tap_step_x, lanes);
            even_sums = tine_add_halves(even_sums, sums.even);
            odd_sums = tine_add_halves(odd_sums, sums.odd);
        }
    }
    const int16x8_t even = tine_mean_halves(mean, even_sums);
    const int8x16_t bytes =
        vqmovntq_s16(vqmovnbq_s16(vreinterpretq_s8_s16(even), even), tine_mean_halves(mean, odd_sums));
    return vminq_s8(vmaxq_s8(bytes, vdupq_n_s8((int8_t)mean->output.min)),
                    vdupq_n_s8((int8_t)mean->output.max));
}

TINE_KERNEL void tine_mean_s8_span(const tine_mean_s8 *parameters, const tine_span *span, const int8_t *input,
                                   int8_t *output) {
    const tine_mean_s8 mean = *parameters;
    tine_span s = *span;
    if (s.tap_step_y == s.taps_x * s.tap_step_x) s.taps_x *= s.taps_y, s.taps_y = 1;
    const int32_t rows = tine_max(TINE_BLOCK_TAPS / tine_max(s.taps_x, 1), 1);
    for (int32_t channel = 0; channel < mean.channels; channel += 16) {
        const mve_pred16_t lanes = vctp8q((uint32_t)(mean.channels - channel));
        for (int32_t pixel = 0; pixel < s.pixels; pixel++)
            vstrbq_p_s8(
                output + s.output + pixel * s.output_step + channel,
                tine_mean_s8_lanes(&mean, &s, rows, input + s.input + pixel * s.pixel_step + channel, lanes),
                lanes);
    }
}

/* For 2 to this many taps, a hair above 1 / taps has room in 16 bits. */
enum { TINE_FEW_TAPS = 11 };

TINE_KERNEL void tine_average_few_s8(int32_t channels, const tine_span *span, const int8_t *input,
                                     int8_t *output) {
    const tine_span s = *span;
    const int16_t share = (int16_t)((1 << 15) / (s.taps_y * s.taps_x) + 1);
    for (int32_t channel = 0; channel < channels; channel += 16) {
        const mve_pred16_t lanes = vctp8q((uint32_t)(channels - channel));
        for (int32_t pixel = 0; pixel < s.pixels; pixel++) {
            const tine_short_sums sums = tine_sum_taps(
                &s, s.taps_y, s.taps_x, input + s.input + pixel * s.pixel_step + channel, lanes);
            vstrbq_p_s8(
                output + s.output + pixel * s.output_step + channel,
                vmovntq_s16((int8x16_t)vqrdmulhq_n_s16(sums.even, share), vqrdmulhq_n_s16(sums.odd, share)),
                lanes);
        }
    }
}

TINE_INLINE void tine_average_s8_span(int32_t channels, const tine_span *span, const int8_t *input,
                                      int8_t *output) {
#ifndef TINE_SMALL_CODE
    if (span->taps_y * span->taps_x >= 2 && span->taps_y * span->taps_x <= TINE_FEW_TAPS) {
        tine_average_few_s8(channels, span, input, output);
        return;
    }
#endif
    tine_average_as_mean_s8(channels, span, input, output);
}

#endif
