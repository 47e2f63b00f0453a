/* Depthwise convolution with 64-bit sums, from int8 or int16 to either, with weights [taps][channels]. It is
 * for layers whose products are one chunk, and which suit tine_rescale_short. */
#ifndef TINE_DEPTHWISE_CONV_WIDE_H
#define TINE_DEPTHWISE_CONV_WIDE_H

#include "depthwise_wide_layer.h"
#include "wide_sums.h"
#include "window_blocks.h"

enum { TINE_WIDE_PIXELS = 4 };

/* The operands, and one vector of the channels. */
typedef struct {
    const void *input;
    const int8_t *weights;
    void *output;
    int32_t channel, lanes;
    tine_wide_sum biases[TINE_HALF_PARTS];
    tine_wide_scale scales[TINE_HALF_PARTS];
} tine_wide_channels;

TINE_INLINE void tine_depthwise_wide_tile(const tine_depthwise_conv_wide_layer *layer, const tine_span *span,
                                          const tine_wide_channels *job, int32_t pixel, const int pixels) {
    tine_half_products products[TINE_WIDE_PIXELS];
    TINE_UNROLL
    for (int p = 0; p < pixels; p++) products[p] = tine_no_products();
    /* The taps are a single loop, since a row of them is too short to repay starting one. */
    const int32_t last_x = span->taps_x - 1, input_turn = span->tap_step_y - last_x * span->tap_step_x;
    const int32_t weights_turn = (span->window_width - last_x) * layer->channels;
    int32_t input = span->input + pixel * span->pixel_step + job->channel;
    int32_t weights = span->first_tap * layer->channels + job->channel;
    TINE_NO_UNROLL
    for (int32_t tap = 0, x = 0; tap < span->taps_y * span->taps_x; tap++) {
        const tine_halves weight = tine_load_halves_s8(job->weights + weights, job->lanes);
        TINE_UNROLL
        for (int p = 0; p < pixels; p++)
            products[p] = tine_add_products(
                products[p],
                tine_read_halves(layer->input, job->input, input + p * span->pixel_step, job->lanes), weight);
        input += x == last_x ? input_turn : span->tap_step_x;
        weights += x == last_x ? weights_turn : layer->channels;
        x = x == last_x ? 0 : x + 1;
    }
    tine_vi parts[TINE_WIDE_PIXELS][TINE_HALF_PARTS];
    TINE_UNROLL
    for (int p = 0; p < pixels; p++) {
        tine_order_products(products[p], parts[p]);
        TINE_UNROLL
        for (int i = 0; i < TINE_HALF_PARTS; i++)
            parts[p][i] = tine_rescale_short(tine_add_chunk(job->biases[i], parts[p][i]), &job->scales[i]);
    }
    TINE_UNROLL
    for (int p = 0; p < pixels; p++)
        tine_write_parts(layer->output, job->output,
                         span->output + (pixel + p) * span->output_step + job->channel, parts[p], job->lanes);
}

/* A part beyond the last channel repeats that channel's parameters, to no effect. */
TINE_INLINE void tine_load_wide_channels(tine_wide_channels *job, const int32_t *parameters,
                                         int32_t channels) {
    TINE_UNROLL
    for (int i = 0; i < TINE_HALF_PARTS; i++) {
        const int32_t first = tine_min(i * TINE_WORDS, job->lanes - 1),
                      lanes = tine_min(TINE_WORDS, job->lanes - first);
        job->biases[i] = tine_load_wide(parameters + job->channel + first, channels, lanes);
        job->scales[i] = tine_load_wide_scale(parameters + job->channel + first, channels, lanes);
    }
}

TINE_INLINE void tine_depthwise_wide_span(const tine_depthwise_conv_wide_layer *layer, const tine_span *span,
                                          const tine_wide_channels *job) {
    if (span->pixels < TINE_WIDE_PIXELS) {
        for (int32_t pixel = 0; pixel < span->pixels; pixel++)
            tine_depthwise_wide_tile(layer, span, job, pixel, 1);
        return;
    }
    for (int32_t done = 0; done < span->pixels;
         done += TINE_WIDE_PIXELS) /* the last tile overlaps the one before */
        tine_depthwise_wide_tile(layer, span, job, tine_min(done, span->pixels - TINE_WIDE_PIXELS),
                                 TINE_WIDE_PIXELS);
}

/* The last vector of channels overlaps the one before. */
TINE_INLINE void tine_depthwise_wide_lanes(const tine_depthwise_conv_wide_layer *layer, const tine_span *span,
                                           tine_wide_channels *job, const int32_t *parameters,
                                           int32_t lanes) {
    job->lanes = lanes;
    for (int32_t done = 0; done < layer->channels; done += TINE_HALVES) {
        job->channel = tine_min(done, layer->channels - lanes);
        tine_load_wide_channels(job, parameters, layer->channels);
        tine_depthwise_wide_span(layer, span, job);
    }
}

TINE_INLINE void tine_depthwise_wide_rows(const tine_depthwise_conv_wide_layer *source, tine_rows rows,
                                          tine_wide_channels *job, const int32_t *parameters,
                                          const int input_bytes) {
    tine_depthwise_conv_wide_layer layer = *source; /* a copy, which the stores cannot alias */
    layer.input.bytes = input_bytes;
    for (tine_block_walk walk = tine_walk_blocks(&source->window, rows); tine_next_block_span(&walk);) {
        const tine_span span = walk.span;
        if (layer.channels >= TINE_HALVES)
            tine_depthwise_wide_lanes(&layer, &span, job, parameters, TINE_HALVES);
        else
            tine_depthwise_wide_lanes(&layer, &span, job, parameters, layer.channels);
    }
}

TINE_KERNEL void tine_depthwise_conv_wide(const tine_depthwise_conv_wide_layer *layer, tine_rows rows,
                                          const void *input, const int8_t *weights, const int32_t *parameters,
                                          void *output) {
    tine_wide_channels job = {.input = input, .weights = weights, .output = output};
    if (layer->input.bytes == 1)
        tine_depthwise_wide_rows(layer, rows, &job, parameters, 1);
    else
        tine_depthwise_wide_rows(layer, rows, &job, parameters, 2);
}

#endif
