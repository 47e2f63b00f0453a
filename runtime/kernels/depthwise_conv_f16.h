/* FP16 depthwise convolution, with weights [taps][channels]. */
#ifndef TINE_DEPTHWISE_CONV_F16_H
#define TINE_DEPTHWISE_CONV_F16_H

#include "finish_f16.h"
#include "window.h"

typedef struct tine_depthwise_conv_f16_layer tine_depthwise_conv_f16_layer;

/* The operands at a span's first pixel and first tap. */
typedef struct {
    const tine_f16 *input, *weights;
    tine_results_f16 results;
} tine_depthwise_operands_f16;

struct tine_depthwise_conv_f16_layer {
    tine_window window;
    int32_t channels;
    tine_finish_f16 finish;
    void (*apply)(const tine_depthwise_conv_f16_layer *layer, const tine_span *span,
                  const tine_depthwise_operands_f16 *at);
};

/* A tile is this many vectors: of as many pixels, which share their weights, or else of one pixel. */
enum { TINE_DEPTHWISE_TILE_F16 = 4 };

typedef struct {
    tine_ending_f16 ending;
    tine_depthwise_operands_f16 at;
    tine_span span;
    int32_t channels;
} tine_depthwise_job_f16;

/* Adds some rows of the window to a tile. */
TINE_INLINE void tine_add_taps_f16(const tine_depthwise_job_f16 *job, tine_rows taps, int32_t channel,
                                   const int pixels, const int vectors, int32_t lanes, tine_vf16 *sums) {
    const tine_span *span = &job->span;
    TINE_NO_UNROLL
    for (int32_t y = taps.begin; y < taps.end; y++) {
        const tine_f16 *input = job->at.input + y * span->tap_step_y + channel;
        const tine_f16 *weights = job->at.weights + y * span->window_width * job->channels + channel;
        TINE_NO_UNROLL
        for (int32_t x = 0; x < span->taps_x; x++, input += span->tap_step_x, weights += job->channels) {
            TINE_UNROLL
            for (int j = 0; j < vectors; j++) {
                const tine_vf16 weight = tine_vf16_load(weights + j * TINE_F16_LANES, lanes);
                TINE_UNROLL
                for (int p = 0; p < pixels; p++)
                    sums[p + j] = tine_vf16_fma(
                        tine_vf16_load(input + (ptrdiff_t)p * span->pixel_step + j * TINE_F16_LANES, lanes),
                        weight, sums[p + j]);
            }
        }
    }
}

/* The same for a whole window of more than a chunk, a few of its rows at a time. */
TINE_INLINE void tine_add_many_taps_f16(const tine_depthwise_job_f16 *job, int32_t channel, const int pixels,
                                        int32_t lanes, tine_vf16 *sums) {
    const int32_t chunk = tine_max(TINE_F16_CHUNK / job->span.window_width, 1);
    tine_vf totals[TINE_DEPTHWISE_TILE_F16 * TINE_F16_PARTS];
    TINE_UNROLL
    for (int i = 0; i < pixels * TINE_F16_PARTS; i++)
        totals[i] = tine_vf16_part(sums[i / TINE_F16_PARTS], i % TINE_F16_PARTS);
    TINE_NO_UNROLL
    for (int32_t y = 0; y < job->span.taps_y; y += chunk) {
        TINE_UNROLL
        for (int p = 0; p < pixels; p++) sums[p] = tine_vf16_splat(0);
        tine_add_taps_f16(job, (tine_rows){y, tine_min(y + chunk, job->span.taps_y)}, channel, pixels, 1,
                          lanes, sums);
        TINE_UNROLL
        for (int i = 0; i < pixels * TINE_F16_PARTS; i++)
            totals[i] = tine_vf_add(totals[i], tine_vf16_part(sums[i / TINE_F16_PARTS], i % TINE_F16_PARTS));
    }
    TINE_UNROLL
    for (int p = 0; p < pixels; p++) sums[p] = tine_vf16_join(totals + p * TINE_F16_PARTS);
}

TINE_INLINE void tine_depthwise_tile_f16(const tine_depthwise_job_f16 *job, int32_t channel, const int pixels,
                                         const int vectors, int32_t lanes, const int is_long,
                                         tine_activation_f16 *activation) {
    tine_vf16 sums[TINE_DEPTHWISE_TILE_F16];
    TINE_UNROLL
    for (int i = 0; i < pixels * vectors; i++)
        sums[i] = tine_bias_f16(job->at.results, channel + i % vectors * TINE_F16_LANES, lanes);
    if (is_long)
        tine_add_many_taps_f16(job, channel, pixels, lanes, sums);
    else
        tine_add_taps_f16(job, (tine_rows){0, job->span.taps_y}, channel, pixels, vectors, lanes, sums);
    TINE_UNROLL
    for (int i = 0; i < pixels * vectors; i++)
        tine_store_result_f16(&job->ending, job->at.results, i / vectors,
                              channel + i % vectors * TINE_F16_LANES, activation(sums[i]), lanes);
}

TINE_INLINE void tine_depthwise_pixels_f16(const tine_finish_f16 *finish, tine_depthwise_job_f16 *job,
                                           const int pixels, const int is_long,
                                           tine_activation_f16 *activation) {
    enum { SIDE_BY_SIDE = TINE_DEPTHWISE_TILE_F16 * TINE_F16_LANES };
    int32_t channel = 0;
    for (; pixels == 1 && !is_long && job->channels - channel >= SIDE_BY_SIDE; channel += SIDE_BY_SIDE)
        tine_depthwise_tile_f16(job, channel, 1, TINE_DEPTHWISE_TILE_F16, TINE_F16_LANES, 0, activation);
    for (; job->channels - channel >= TINE_F16_LANES; channel += TINE_F16_LANES)
        tine_depthwise_tile_f16(job, channel, pixels, 1, TINE_F16_LANES, is_long, activation);
    if (channel < job->channels)
        tine_depthwise_tile_f16(job, channel, pixels, 1, job->channels - channel, is_long, activation);
    job->at.input += pixels * job->span.pixel_step;
    job->at.results = tine_results_at(finish, job->at.results, pixels, 0);
}

TINE_INLINE void tine_depthwise_span_f16(const tine_depthwise_conv_f16_layer *layer, const tine_span *span,
                                         const tine_depthwise_operands_f16 *at, const int is_long,
                                         tine_activation_f16 *activation) {
    tine_depthwise_job_f16 job = {tine_ending_of(&layer->finish), *at, *span, layer->channels};
    int32_t left = span->pixels;
    for (; left >= TINE_DEPTHWISE_TILE_F16; left -= TINE_DEPTHWISE_TILE_F16)
        tine_depthwise_pixels_f16(&layer->finish, &job, TINE_DEPTHWISE_TILE_F16, is_long, activation);
    for (; left > 0; left--) tine_depthwise_pixels_f16(&layer->finish, &job, 1, is_long, activation);
}

#define TINE_DEPTHWISE_SPAN_F16(function, is_long, activation)                                   \
    TINE_KERNEL void function(const tine_depthwise_conv_f16_layer *layer, const tine_span *span, \
                              const tine_depthwise_operands_f16 *at) {                           \
        tine_depthwise_span_f16(layer, span, at, is_long, activation);                           \
    }
#define TINE_DEPTHWISE_SPANS_F16(name)                                           \
    TINE_DEPTHWISE_SPAN_F16(tine_short_window_##name##_f16, 0, tine_vf16_##name) \
    TINE_DEPTHWISE_SPAN_F16(tine_long_window_##name##_f16, 1, tine_vf16_##name)

TINE_EACH_ACTIVATION_F16(TINE_DEPTHWISE_SPANS_F16)

TINE_KERNEL void tine_depthwise_conv_f16(const tine_depthwise_conv_f16_layer *layer, tine_rows rows,
                                         const tine_f16 *input, const tine_f16 *weights, const tine_f16 *bias,
                                         const tine_f16 *residual, tine_f16 *output) {
    for (tine_walk walk = tine_walk_rows(&layer->window, rows); tine_next_span(&walk);) {
        const tine_span span = walk.span;
        tine_f16 *const first = output + span.output;
        const tine_depthwise_operands_f16 at = {
            input + span.input,
            weights + span.first_tap * layer->channels,
            {bias,
             residual ? residual + span.output / span.output_step * layer->finish.residual_stride : NULL,
             first}};
        layer->apply(layer, &span, &at);
    }
}

#endif
