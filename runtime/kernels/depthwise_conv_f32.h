/* float32 depthwise convolution, with float32 or int8 weights [taps][channels]. */
#ifndef TINE_DEPTHWISE_CONV_F32_H
#define TINE_DEPTHWISE_CONV_F32_H

#include "tuned_depthwise_f32.h"

/* A tile is this many vectors: of as many pixels, which share their weights, or else of one pixel. */
enum { TINE_DEPTHWISE_TILE = 4 };

TINE_INLINE void tine_depthwise_tile(const tine_depthwise_conv_f32_layer *layer, const tine_span *span,
                                     tine_depthwise_operands at, int32_t channel, const int pixels,
                                     const int vectors, int32_t lanes, const int is_w8) {
    tine_vf sums[TINE_DEPTHWISE_TILE], biases[TINE_DEPTHWISE_TILE];
    TINE_UNROLL
    for (int j = 0; j < vectors; j++)
        biases[j] = at.bias ? tine_read(at.bias + channel + j * TINE_LANES, lanes) : tine_vf_splat(0);
    TINE_UNROLL
    for (int i = 0; i < pixels * vectors; i++) sums[i] = is_w8 ? tine_vf_splat(0) : biases[i % vectors];
    TINE_NO_UNROLL
    for (int32_t y = 0; y < span->taps_y; y++) {
        const float *input = at.input + y * span->tap_step_y + channel;
        const void *weights =
            tine_weights_at(at.weights, y * span->window_width * layer->channels + channel, is_w8);
        TINE_NO_UNROLL
        for (int32_t x = 0; x < span->taps_x; x++, input += span->tap_step_x) {
            TINE_UNROLL
            for (int j = 0; j < vectors; j++) {
                const void *own = tine_weights_at(weights, j * TINE_LANES, is_w8);
                const tine_vf weight = is_w8 ? tine_vf_load_s8(own) : tine_read(own, lanes);
                TINE_UNROLL
                for (int p = 0; p < pixels; p++)
                    sums[p + j] = tine_vf_fma(
                        tine_read(input + (ptrdiff_t)p * span->pixel_step + j * TINE_LANES, lanes), weight,
                        sums[p + j]);
            }
            weights = tine_weights_at(weights, layer->channels, is_w8);
        }
    }
    TINE_UNROLL
    for (int i = 0; i < pixels * vectors; i++) {
        const int32_t p = i / vectors, own = channel + i % vectors * TINE_LANES;
        if (is_w8) sums[i] = tine_vf_fma(sums[i], tine_read(at.scales + own, lanes), biases[i % vectors]);
        if (at.residual)
            sums[i] = tine_vf_add(sums[i], tine_read(at.residual + p * layer->residual_stride + own, lanes));
        tine_write(at.output + p * span->output_step + own, tine_vf_within(sums[i], layer->low, layer->high),
                   lanes);
    }
}

TINE_INLINE void tine_depthwise_pixels(const tine_depthwise_conv_f32_layer *layer, const tine_span *span,
                                       tine_depthwise_operands *at, const int pixels, const int is_w8) {
    enum { SIDE_BY_SIDE = TINE_DEPTHWISE_TILE * TINE_LANES };
    int32_t channel = 0;
    for (; pixels == 1 && layer->channels - channel >= SIDE_BY_SIDE; channel += SIDE_BY_SIDE)
        tine_depthwise_tile(layer, span, *at, channel, 1, TINE_DEPTHWISE_TILE, TINE_LANES, is_w8);
    for (; layer->channels - channel >= TINE_LANES; channel += TINE_LANES)
        tine_depthwise_tile(layer, span, *at, channel, pixels, 1, TINE_LANES, is_w8);
    if (channel < layer->channels)
        tine_depthwise_tile(layer, span, *at, channel, pixels, 1, layer->channels - channel, is_w8);
    at->input += pixels * span->pixel_step;
    at->output += pixels * span->output_step;
    if (at->residual) at->residual += pixels * layer->residual_stride;
}

TINE_INLINE void tine_depthwise_floats(const tine_depthwise_conv_f32_layer *layer, tine_rows rows,
                                       tine_depthwise_operands whole, const int is_w8) {
    const tine_depthwise_conv_f32_layer local = *layer; /* a copy, which vector stores cannot alias */
    for (tine_walk walk = tine_walk_rows(&layer->window, rows); tine_next_span(&walk);) {
        const tine_span span = walk.span;
        tine_depthwise_operands at = whole;
        at.input += span.input;
        at.weights = tine_weights_at(at.weights, span.first_tap * local.channels, is_w8);
        at.output += span.output;
        if (at.residual) at.residual += span.output / span.output_step * local.residual_stride;
        if (tine_tuned_depthwise(&local, &span, at, is_w8)) continue;
        int32_t left = span.pixels;
        for (; left >= TINE_DEPTHWISE_TILE; left -= TINE_DEPTHWISE_TILE)
            tine_depthwise_pixels(&local, &span, &at, TINE_DEPTHWISE_TILE, is_w8);
        for (; left > 0; left--) tine_depthwise_pixels(&local, &span, &at, 1, is_w8);
    }
}

TINE_KERNEL void tine_depthwise_conv_f32(const tine_depthwise_conv_f32_layer *layer, tine_rows rows,
                                         const float *input, const float *weights, const float *bias,
                                         const float *residual, float *output) {
    tine_depthwise_floats(layer, rows,
                          (tine_depthwise_operands){input, weights, NULL, bias, residual, output}, 0);
}

TINE_KERNEL void tine_depthwise_conv_w8(const tine_depthwise_conv_w8_layer *layer, tine_rows rows,
                                        const float *input, const int8_t *weights, const float *bias,
                                        const float *residual, float *output, const float *scales) {
    tine_depthwise_floats(layer, rows,
                          (tine_depthwise_operands){input, weights, scales, bias, residual, output}, 1);
}

#endif
