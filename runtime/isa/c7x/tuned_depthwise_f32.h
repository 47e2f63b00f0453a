/* The float32 depthwise span for cl7x, whose innermost loop runs along the channels; the portable file of
 * this name has the contract. */
#ifndef TINE_TUNED_DEPTHWISE_F32_H
#define TINE_TUNED_DEPTHWISE_F32_H

#include "depthwise_layer_f32.h"
#include "finish_floats.h"

enum { TINE_DEPTHWISE_BLOCK = 32 }; /* four vectors, so that no addition waits for the one before */

TINE_INLINE void tine_depthwise_block(const tine_depthwise_conv_f32_layer *layer, const tine_span *span,
                                      tine_depthwise_operands at, int32_t pixel, int32_t channel,
                                      int32_t count, const int is_w8) {
    float sums[TINE_DEPTHWISE_BLOCK] = {0};
    for (int32_t y = 0; y < span->taps_y; y++) {
        for (int32_t x = 0; x < span->taps_x; x++) {
            const float *restrict input =
                at.input + pixel * span->pixel_step + y * span->tap_step_y + x * span->tap_step_x + channel;
            const int32_t tap = (y * span->window_width + x) * layer->channels + channel;
            TINE_FOR (j, count, 1) sums[j] += input[j] * tine_weight_at(at.weights, tap + j, is_w8);
        }
    }
    const tine_float_finish finish = {tine_advance(at.scales, channel), tine_advance(at.bias, channel),
                                      tine_advance(at.residual, pixel * layer->residual_stride + channel),
                                      layer->low, layer->high};
    tine_finish_floats(finish, count, sums, at.output + pixel * span->output_step + channel);
}

TINE_INLINE int tine_tuned_depthwise(const tine_depthwise_conv_f32_layer *layer, const tine_span *span,
                                     tine_depthwise_operands at, const int is_w8) {
    for (int32_t pixel = 0; pixel < span->pixels; pixel++) {
        int32_t channel = 0;
        for (; channel + TINE_DEPTHWISE_BLOCK <= layer->channels; channel += TINE_DEPTHWISE_BLOCK)
            tine_depthwise_block(layer, span, at, pixel, channel, TINE_DEPTHWISE_BLOCK, is_w8);
        if (channel < layer->channels)
            tine_depthwise_block(layer, span, at, pixel, channel, layer->channels - channel, is_w8);
    }
    return 1;
}

#endif
