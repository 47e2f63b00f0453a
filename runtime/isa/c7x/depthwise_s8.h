/* The int8 depthwise microkernel for cl7x; the portable file of this name has the contracts. */
#ifndef TINE_DEPTHWISE_S8_H
#define TINE_DEPTHWISE_S8_H

#include "layers_s8.h"
#include "rescale_rows.h"
#include "window.h"

enum { TINE_S8_DEPTHWISE_GROUP = 32, TINE_S8_DEPTHWISE_INTERLEAVE = 1 };

/* The operands are at the group's first channel, and the span's first pixel and first tap. */
TINE_INLINE void tine_depthwise_s8_group(tine_depthwise_s8 layer, tine_span span, int32_t lanes,
                                         const int8_t *restrict input, const int8_t *restrict weights,
                                         const int32_t *parameters, int8_t *restrict output) {
    for (int32_t pixel = 0; pixel < span.pixels; pixel++) {
        int32_t sums[TINE_S8_DEPTHWISE_GROUP] = {0};
        for (int32_t y = 0; y < span.taps_y; y++) {
            for (int32_t x = 0; x < span.taps_x; x++) {
                const int32_t at = pixel * span.pixel_step + y * span.tap_step_y + x * span.tap_step_x,
                              tap = (y * span.window_width + x) * TINE_S8_DEPTHWISE_GROUP;
                TINE_FOR (j, lanes, 1) sums[j] += (input[at + j] - layer.input_zero_point) * weights[tap + j];
            }
        }
        tine_finish_channels(layer.output, lanes, sums, parameters, TINE_S8_DEPTHWISE_GROUP,
                             output + pixel * span.output_step);
    }
}

TINE_KERNEL void tine_depthwise_s8_span(const tine_depthwise_s8 *layer, const tine_span *span,
                                        const int8_t *input, const int8_t *weights, const int32_t *parameters,
                                        int8_t *output) {
    enum { GROUP = TINE_S8_DEPTHWISE_GROUP };
    input += span->input, output += span->output, weights += span->first_tap * GROUP;
    if (layer->channels < GROUP) {
        tine_depthwise_s8_group(*layer, *span, layer->channels, input, weights, parameters, output);
        return;
    }
    for (int32_t done = 0; done < layer->channels; done += GROUP) {
        const int32_t channel = tine_min(done, layer->channels - GROUP);
        tine_depthwise_s8_group(*layer, *span, GROUP, input + channel, weights + done * span->window_taps,
                                parameters + 3 * done, output + channel);
    }
}

#endif
