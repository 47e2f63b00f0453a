/* The int8 depthwise microkernel on a C66x; the portable file of this name has the contracts. */
#ifndef TINE_DEPTHWISE_S8_H
#define TINE_DEPTHWISE_S8_H

#include "layers_s8.h"
#include "rescale_quads.h"
#include "window.h"

enum { TINE_S8_DEPTHWISE_GROUP = 4, TINE_S8_DEPTHWISE_INTERLEAVE = 1 };

/* One group's operands, at the span's first pixel and first tap. */
typedef struct {
    const int8_t *input, *weights;
    const int32_t *parameters;
    int8_t *output;
    int32_t lanes;
} tine_depthwise_group;

TINE_INLINE tine_quad tine_add_tap(tine_quad sums, const int8_t *input, int32_t zero_point, int32_t lanes,
                                   tine_halves weights) {
    return tine_add_quads(sums, _dmpy2(tine_load_steps_s8(input, zero_point, lanes), weights));
}

/* Four pixels, which share their weights, or one. All the taps are one loop, to be worth pipelining. */
TINE_INLINE void tine_depthwise_s8_tile(const tine_depthwise_s8 *layer, const tine_span *span,
                                        tine_depthwise_group group, int32_t pixel, const int pixels) {
    const int32_t last_x = span->taps_x - 1, step = span->pixel_step, zero_point = layer->input_zero_point;
    const int32_t input_turn = span->tap_step_y - last_x * span->tap_step_x;
    tine_quad sums[4];
    sums[0] = sums[1] = sums[2] = sums[3] = tine_splat_quad(0);
    for (int32_t left = span->taps_y * span->taps_x, at = pixel * step, tap = 0, x = 0; left > 0; left--) {
        const int8_t *input = group.input + at;
        const tine_halves weights = tine_load_steps_s8(group.weights + tap * TINE_QUAD, 0, TINE_QUAD);
        sums[0] = tine_add_tap(sums[0], input, zero_point, group.lanes, weights);
        if (pixels > 1) {
            sums[1] = tine_add_tap(sums[1], input + step, zero_point, group.lanes, weights);
            sums[2] = tine_add_tap(sums[2], input + 2 * step, zero_point, group.lanes, weights);
            sums[3] = tine_add_tap(sums[3], input + 3 * step, zero_point, group.lanes, weights);
        }
        at += x == last_x ? input_turn : span->tap_step_x;
        tap += x == last_x ? span->window_width - last_x : 1;
        x = x == last_x ? 0 : x + 1;
    }
    TINE_FOR (i, pixels, 1) {
        tine_write_quad_s8(layer->output, group.output + (pixel + i) * span->output_step,
                           tine_rescale_channels(sums[i], group.parameters), group.lanes);
    }
}

TINE_KERNEL void tine_depthwise_s8_span(const tine_depthwise_s8 *layer, const tine_span *span,
                                        const int8_t *input, const int8_t *weights, const int32_t *parameters,
                                        int8_t *output) {
    const tine_span s = *span; /* copies, which stores of int8 cannot alias */
    const tine_depthwise_s8 depthwise = *layer;
    const int32_t lanes = tine_min(depthwise.channels, TINE_QUAD);
    for (int32_t done = 0; done < depthwise.channels; done += TINE_QUAD) {
        const int32_t channel = tine_min(done, depthwise.channels - lanes);
        int8_t *const corner = output + s.output + channel;
        tine_depthwise_group group = {input + s.input + channel,
                                      weights + done * s.window_taps + s.first_tap * TINE_QUAD,
                                      parameters + 3 * done, corner, TINE_QUAD};
        int32_t pixel = 0;
        for (; lanes == TINE_QUAD && pixel + 4 <= s.pixels; pixel += 4)
            tine_depthwise_s8_tile(&depthwise, &s, group, pixel, 4);
        group.lanes = lanes;
        for (; pixel < s.pixels; pixel++) tine_depthwise_s8_tile(&depthwise, &s, group, pixel, 1);
    }
}

#endif
