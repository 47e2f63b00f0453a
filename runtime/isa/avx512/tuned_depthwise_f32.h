/* Spans of a window of up to 3 by 3 on AVX-512, with the weights in registers. The portable file of this name
 * has the contract. */
#ifndef TINE_TUNED_DEPTHWISE_F32_H
#define TINE_TUNED_DEPTHWISE_F32_H

#include "depthwise_layer_f32.h"

TINE_INLINE void tine_depthwise_small_span(const tine_depthwise_conv_f32_layer *layer, const tine_span *span,
                                           tine_depthwise_operands at, const int taps_y, const int taps_x) {
    const ptrdiff_t channels = layer->channels, down = span->tap_step_y, across = span->tap_step_x;
    for (ptrdiff_t channel = 0; channel < channels; channel += TINE_LANES) {
        const tine_vf bias = at.bias ? tine_vf_load(at.bias + channel) : tine_vf_splat(0);
        const float *input = at.input + channel;
        tine_vf weights[3][3];
        TINE_UNROLL
        for (int i = 0; i < taps_y * taps_x; i++)
            weights[i / taps_x][i % taps_x] =
                tine_vf_load((const float *)at.weights +
                             (i / taps_x * span->window_width + i % taps_x) * channels + channel);
        for (ptrdiff_t pixel = 0; pixel < span->pixels; pixel++, input += span->pixel_step) {
            tine_vf sum = bias;
            TINE_UNROLL
            for (int i = 0; i < taps_y * taps_x; i++)
                sum = tine_vf_fma(tine_vf_load(input + i / taps_x * down + i % taps_x * across),
                                  weights[i / taps_x][i % taps_x], sum);
            tine_vf_store(at.output + pixel * span->output_step + channel,
                          tine_vf_within(sum, layer->low, layer->high));
        }
    }
}

TINE_INLINE int tine_tuned_depthwise(const tine_depthwise_conv_f32_layer *layer, const tine_span *span,
                                     tine_depthwise_operands at, const int is_w8) {
    if (is_w8 || at.residual || layer->channels % TINE_LANES) return 0;
    if (span->taps_y == 3 && span->taps_x == 3)
        tine_depthwise_small_span(layer, span, at, 3, 3);
    else if (span->taps_y == 3 && span->taps_x == 2)
        tine_depthwise_small_span(layer, span, at, 3, 2);
    else if (span->taps_y == 2 && span->taps_x == 3)
        tine_depthwise_small_span(layer, span, at, 2, 3);
    else if (span->taps_y == 2 && span->taps_x == 2)
        tine_depthwise_small_span(layer, span, at, 2, 2);
    else
        return 0;
    return 1;
}

#endif
