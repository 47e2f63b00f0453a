/* The int8 depthwise microkernel. */
#ifndef TINE_DEPTHWISE_S8_H
#define TINE_DEPTHWISE_S8_H

#include "layers_s8.h"
#include "window.h"

/* Channels come in groups of this many. The last group ends at the last channel, so it may overlap the one
 * before; a layer that is narrower than a group repeats its channels to fill it. A group's weights are
 * [taps][GROUP], and its parameters GROUP biases, then as many multipliers, then as many shifts. Each of
 * those three is dealt into INTERLEAVE runs: with 2, the even channels come first, then the odd. */
enum { TINE_S8_DEPTHWISE_GROUP = 1, TINE_S8_DEPTHWISE_INTERLEAVE = 1 };

/* output = narrow(rescale(bias + sum over the span's taps of (input - zero point) * weight)) */
TINE_KERNEL void tine_depthwise_s8_span(const tine_depthwise_s8 *layer, const tine_span *span,
                                        const int8_t *input, const int8_t *weights, const int32_t *parameters,
                                        int8_t *output) {
    const tine_span s = *span; /* copies, which stores of int8 cannot alias */
    const tine_depthwise_s8 depthwise = *layer;
    for (int32_t channel = 0; channel < depthwise.channels; channel++, parameters += 3) {
        const int8_t *filter = weights + channel * s.window_taps + s.first_tap;
        for (int32_t pixel = 0; pixel < s.pixels; pixel++) {
            const int8_t *in = input + s.input + pixel * s.pixel_step + channel;
            int32_t sum = parameters[0];
            for (int32_t y = 0; y < s.taps_y; y++)
                for (int32_t x = 0; x < s.taps_x; x++)
                    sum += (in[y * s.tap_step_y + x * s.tap_step_x] - depthwise.input_zero_point) *
                           filter[y * s.window_width + x];
            output[s.output + pixel * s.output_step + channel] =
                tine_narrow_s8(tine_rescale(sum, parameters[1], parameters[2]), depthwise.output);
        }
    }
}

#endif
