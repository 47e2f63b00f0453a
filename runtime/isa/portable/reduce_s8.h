/* Microkernels for int8 pooling and means. */
#ifndef TINE_REDUCE_S8_H
#define TINE_REDUCE_S8_H

#include "layers_s8.h"
#include "window.h"

/* Without taps, -128. */
TINE_KERNEL void tine_max_s8_span(int32_t channels, const tine_span *span, const int8_t *input,
                                  int8_t *output) {
    const tine_span s = *span;
    for (int32_t pixel = 0; pixel < s.pixels; pixel++) {
        for (int32_t channel = 0; channel < channels; channel++) {
            const int8_t *in = input + s.input + pixel * s.pixel_step + channel;
            int32_t best = INT8_MIN;
            for (int32_t y = 0; y < s.taps_y; y++)
                for (int32_t x = 0; x < s.taps_x; x++)
                    best = tine_max(best, in[y * s.tap_step_y + x * s.tap_step_x]);
            output[s.output + pixel * s.output_step + channel] = (int8_t)best;
        }
    }
}

/* The mean of the stored numbers, ties away from zero. The window has at most 1024 taps; without any, 0. */
TINE_KERNEL void tine_average_s8_span(int32_t channels, const tine_span *span, const int8_t *input,
                                      int8_t *output) {
    const tine_span s = *span;
    const int32_t count = tine_max(s.taps_y * s.taps_x, 1);
    const int32_t reciprocal = ((int32_t)1 << 30) / count + 1; /* exact for sums this small */
    for (int32_t pixel = 0; pixel < s.pixels; pixel++) {
        for (int32_t channel = 0; channel < channels; channel++) {
            const int8_t *in = input + s.input + pixel * s.pixel_step + channel;
            int32_t sum = 0;
            for (int32_t y = 0; y < s.taps_y; y++)
                for (int32_t x = 0; x < s.taps_x; x++) sum += in[y * s.tap_step_y + x * s.tap_step_x];
            const int32_t magnitude =
                (int32_t)(((int64_t)((sum < 0 ? -sum : sum) + count / 2) * reciprocal) >> 30);
            output[s.output + pixel * s.output_step + channel] = (int8_t)(sum < 0 ? -magnitude : magnitude);
        }
    }
}

/* output[channel] = narrow(rescale(bias + the channel's sum over the rows)) */
TINE_KERNEL void tine_mean_s8_rows(const tine_mean_s8 *mean, const int8_t *input, int8_t *output) {
    for (int32_t channel = 0; channel < mean->channels; channel++) {
        int32_t sum = mean->bias;
        for (int32_t row = 0; row < mean->count; row++) sum += input[row * mean->stride + channel];
        output[channel] =
            tine_narrow_s8(tine_rescale(sum, mean->scale.multiplier, mean->scale.shift), mean->output);
    }
}

#endif
