/* isa/portable/reduce_s8.h, written once for the instruction sets that have a vector_s8.h. */
#ifndef TINE_VECTOR_REDUCE_S8_H
#define TINE_VECTOR_REDUCE_S8_H

#include "span_means_s8.h"
#include "vector_lanes_s8.h"

TINE_INLINE void tine_max_s8_lanes(const tine_span *span, int32_t lanes, const int8_t *input,
                                   int8_t *output) {
    /* Two pixels at a time halve the cost of the loops. An odd last one is computed twice. */
    for (int32_t pixel = 0; pixel < span->pixels; pixel += 2) {
        const int32_t next = tine_min(pixel + 1, span->pixels - 1);
        tine_vb first = tine_vb_splat(INT8_MIN), second = first;
        for (int32_t y = 0; y < span->taps_y; y++) {
            for (int32_t x = 0; x < span->taps_x; x++) {
                const int8_t *tap = input + y * span->tap_step_y + x * span->tap_step_x;
                first = tine_vb_max(first, tine_vb_load_lanes(tap + pixel * span->pixel_step, lanes));
                second = tine_vb_max(second, tine_vb_load_lanes(tap + next * span->pixel_step, lanes));
            }
        }
        tine_vb_store_lanes(output + pixel * span->output_step, first, lanes);
        tine_vb_store_lanes(output + next * span->output_step, second, lanes);
    }
}

TINE_KERNEL void tine_max_s8_span(int32_t channels, const tine_span *span, const int8_t *input,
                                  int8_t *output) {
    const tine_span s = *span;
    input += s.input, output += s.output;
    int32_t channel = 0;
    for (; channels - channel >= TINE_S8_LANES; channel += TINE_S8_LANES)
        tine_max_s8_lanes(&s, TINE_S8_LANES, input + channel, output + channel);
    if (channel < channels)
        tine_max_s8_lanes(&s, channels % TINE_S8_LANES, input + channel, output + channel);
}

TINE_INLINE void tine_mean_s8_lanes(const tine_mean_s8 *mean, const tine_span *span, int32_t lanes,
                                    const int8_t *input, int8_t *output) {
    const tine_vscale scale = tine_vscale_splat(mean->scale);
    const tine_vh one = tine_vh_widen(tine_vb_splat(1));
    for (int32_t pixel = 0; pixel < span->pixels; pixel++) {
        tine_vsums sums = tine_vsums_splat(mean->bias);
        for (int32_t y = 0; y < span->taps_y; y++) {
            const int8_t *in = input + pixel * span->pixel_step + y * span->tap_step_y;
            for (int32_t x = 0; x < span->taps_x; x++)
                sums = tine_vsums_multiply_add(
                    sums, tine_vh_widen(tine_vb_load_lanes(in + x * span->tap_step_x, lanes)), one);
        }
        TINE_UNROLL
        for (int j = 0; j < TINE_S8_PARTS; j++) sums.part[j] = tine_vw_rescale(sums.part[j], scale);
        tine_vb_store_lanes(output + pixel * span->output_step, tine_vsums_narrow(sums, mean->output), lanes);
    }
}

TINE_KERNEL void tine_mean_s8_span(const tine_mean_s8 *parameters, const tine_span *span, const int8_t *input,
                                   int8_t *output) {
    const tine_span s = *span;
    const tine_mean_s8 mean = *parameters;
    input += s.input, output += s.output;
    int32_t channel = 0;
    for (; mean.channels - channel >= TINE_S8_LANES; channel += TINE_S8_LANES)
        tine_mean_s8_lanes(&mean, &s, TINE_S8_LANES, input + channel, output + channel);
    if (channel < mean.channels)
        tine_mean_s8_lanes(&mean, &s, mean.channels % TINE_S8_LANES, input + channel, output + channel);
}

TINE_INLINE void tine_average_s8_span(int32_t channels, const tine_span *span, const int8_t *input,
                                      int8_t *output) {
    tine_average_as_mean_s8(channels, span, input, output);
}

#endif
