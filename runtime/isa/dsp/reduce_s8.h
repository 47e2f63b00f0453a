/* int8 pooling and means, four channels at a time; the portable file of this name has the contracts. */
#ifndef TINE_REDUCE_S8_H
#define TINE_REDUCE_S8_H

#include "layers_s8.h"
#include "packed.h"
#include "window.h"

/* `lanes` is 4, or 1 for a layer with fewer channels. The last four overlap those before. */
TINE_INLINE int32_t tine_load_channels(const int8_t *from, const int lanes) {
    return lanes == 4 ? tine_load_packed(from) : *from;
}

TINE_INLINE void tine_max_channels(int32_t channels, const tine_span *span, const int8_t *input,
                                   int8_t *output, const int lanes) {
    const tine_span s = *span;
    const int is_two_by_two = s.taps_y == 2 && s.taps_x == 2;
    for (int32_t done = 0; done < channels; done += lanes) {
        const int32_t channel = tine_min(done, channels - lanes);
        const int8_t *in = input + s.input + channel;
        int8_t *out = output + s.output + channel;
        TINE_NO_UNROLL
        for (int32_t pixel = s.pixels; pixel > 0; pixel--, in += s.pixel_step, out += s.output_step) {
            int32_t best = tine_four_of(INT8_MIN);
            if (lanes == 4 && is_two_by_two) {
                const int8_t *below = in + s.tap_step_y;
                best = tine_max_bytes(
                    tine_max_bytes(tine_load_packed(in), tine_load_packed(in + s.tap_step_x)),
                    tine_max_bytes(tine_load_packed(below), tine_load_packed(below + s.tap_step_x)));
            } else {
                TINE_NO_UNROLL
                for (int32_t x = 0; x < s.taps_x; x++) {
                    TINE_NO_UNROLL
                    for (int32_t y = 0; y < s.taps_y; y++)
                        best = tine_max_bytes(
                            best, tine_load_channels(in + y * s.tap_step_y + x * s.tap_step_x, lanes));
                }
            }
            if (lanes == 4)
                tine_store_packed(out, best);
            else
                *out = (int8_t)best;
        }
    }
}

TINE_KERNEL void tine_max_s8_span(int32_t channels, const tine_span *span, const int8_t *input,
                                  int8_t *output) {
    if (channels >= 4)
        tine_max_channels(channels, span, input, output, 4);
    else
        tine_max_channels(channels, span, input, output, 1);
}

/* Adds `count` pixels to the sums, as many at a time as int16 can hold. */
TINE_INLINE void tine_add_pixels(int32_t *sums, const int8_t *input, int32_t count, int32_t step,
                                 const int lanes) {
    enum { MOST = 256 };
    TINE_NO_UNROLL
    for (; count > 0; count -= MOST) {
        int32_t even = 0, odd = 0, left = tine_min(count, MOST);
        TINE_NO_UNROLL
        do {
            const int32_t word = tine_load_channels(input, lanes);
            even = __sxtab16(even, word);
            odd = tine_add_odd_bytes(odd, word);
            input += step;
        } while (--left);
        sums[0] += (int16_t)even, sums[1] += (int16_t)odd, sums[2] += even >> 16, sums[3] += odd >> 16;
    }
}

TINE_INLINE void tine_average_channels(int32_t channels, const tine_span *span, const int8_t *input,
                                       int8_t *output, const int lanes) {
    const tine_span s = *span;
    const int32_t count = tine_max(s.taps_y * s.taps_x, 1);
    const int is_one_run = s.taps_x == 1 || s.tap_step_y == s.taps_x * s.tap_step_x;
    const int32_t runs = is_one_run ? 1 : s.taps_y, length = is_one_run ? s.taps_y * s.taps_x : s.taps_x;
    const int32_t step = s.taps_x == 1 ? s.tap_step_y : s.tap_step_x;
    /* In Q31, and just so much too large that ties go away from zero. */
    const int32_t reciprocal = count == 1 ? INT32_MAX : (int32_t)(0x80000000U / (uint32_t)count + 1);
    for (int32_t pixel = 0; pixel < s.pixels; pixel++) {
        for (int32_t done = 0; done < channels; done += lanes) {
            const int32_t channel = tine_min(done, channels - lanes);
            const int8_t *in = input + s.input + pixel * s.pixel_step + channel;
            int32_t sums[4] = {0};
            TINE_NO_UNROLL
            for (int32_t run = 0; run < runs; run++)
                tine_add_pixels(sums, in + run * s.tap_step_y, length, step, lanes);
            TINE_UNROLL
            for (int i = 0; i < lanes; i++)
                output[s.output + pixel * s.output_step + channel + i] =
                    (int8_t)tine_rounded_top(2 * sums[i], reciprocal);
        }
    }
}

TINE_KERNEL void tine_average_s8_span(int32_t channels, const tine_span *span, const int8_t *input,
                                      int8_t *output) {
    if (channels >= 4)
        tine_average_channels(channels, span, input, output, 4);
    else
        tine_average_channels(channels, span, input, output, 1);
}

TINE_INLINE void tine_mean_channels(const tine_mean_s8 *mean, const int8_t *input, int8_t *output,
                                    const int lanes) {
    for (int32_t done = 0; done < mean->channels; done += lanes) {
        const int32_t channel = tine_min(done, mean->channels - lanes);
        int32_t sums[4] = {0};
        tine_add_pixels(sums, input + channel, mean->count, mean->stride, lanes);
        for (int i = 0; i < lanes; i++)
            output[channel + i] = tine_narrow_s8(
                tine_rescale(mean->bias + sums[i], mean->scale.multiplier, mean->scale.shift), mean->output);
    }
}

TINE_KERNEL void tine_mean_s8_rows(const tine_mean_s8 *mean, const int8_t *input, int8_t *output) {
    if (mean->channels >= 4)
        tine_mean_channels(mean, input, output, 4);
    else
        tine_mean_channels(mean, input, output, 1);
}

#endif
