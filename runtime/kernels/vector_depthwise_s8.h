/* isa/portable/depthwise_s8.h, written once for the instruction sets that have a vector_s8.h. */
#ifndef TINE_VECTOR_DEPTHWISE_S8_H
#define TINE_VECTOR_DEPTHWISE_S8_H

#include "layers_s8.h"
#include "vector_lanes_s8.h"
#include "window.h"

enum { TINE_S8_DEPTHWISE_GROUP = TINE_S8_LANES, TINE_S8_DEPTHWISE_INTERLEAVE = TINE_S8_INTERLEAVE };

/* Some pixels of a span, with the operands at their first tap. */
typedef struct {
    const int8_t *input, *weights;
    const int32_t *parameters;
    int8_t *output;
    int32_t pixels;
    int32_t together; /* how many of them share a vector */
} tine_depthwise_job;

/* 1 or 4 vectors of one group, which share each load of the weights. The taps are a single loop, since a row
 * of them is too short to repay starting one. */
TINE_INLINE void tine_depthwise_s8_tile(const tine_depthwise_s8 *layer, const tine_span *span,
                                        tine_depthwise_job job, const int vectors, int32_t lanes_read,
                                        int32_t lanes) {
    const tine_vb zero_point = tine_vb_splat(layer->input_zero_point);
    const tine_vsums biases = tine_vsums_load(job.parameters);
    tine_vsums sums[4] = {biases, biases, biases, biases};
    const int32_t last_x = span->taps_x - 1;
    const int32_t input_turn = span->tap_step_y - last_x * span->tap_step_x;
    const int32_t weights_turn = span->window_width - last_x;
    ptrdiff_t input = 0, weights = 0;
    TINE_NO_UNROLL
    for (int32_t tap = 0, x = 0; tap < span->taps_y * span->taps_x; tap++) {
        const tine_vh weight = tine_vh_widen(tine_vb_load_aligned(job.weights + weights * TINE_S8_LANES));
        TINE_UNROLL
        for (int i = 0; i < vectors; i++) {
            const tine_vb bytes =
                tine_vb_load_lanes(job.input + i * job.together * span->pixel_step + input, lanes_read);
            sums[i] = tine_vsums_multiply_add(sums[i], tine_vh_difference(bytes, zero_point), weight);
        }
        input += x == last_x ? input_turn : span->tap_step_x;
        weights += x == last_x ? weights_turn : 1;
        x = x == last_x ? 0 : x + 1;
    }
    tine_vsums_rescale(sums, vectors, job.parameters + TINE_S8_LANES);
    tine_vsums_store(sums, vectors, layer->output, job.output, job.together * span->output_step, lanes);
}

/* The job fills at least a tile. The last tile overlaps the one before, as does the last group. */
TINE_INLINE void tine_depthwise_s8_tiles(const tine_depthwise_s8 *layer, const tine_span *span,
                                         const tine_depthwise_job *job, const int vectors,
                                         const int reads_parts) {
    const tine_span s = *span; /* copies, which stores of int8 cannot alias */
    const tine_depthwise_s8 depthwise = *layer;
    const tine_depthwise_job all = *job;
    const int32_t lanes = tine_min(depthwise.channels * all.together, TINE_S8_LANES - reads_parts);
    const int32_t last_channel = tine_max(depthwise.channels - TINE_S8_LANES, 0),
                  tile = vectors * all.together;
    for (int32_t done = 0; done < all.pixels; done += tile) {
        const int32_t pixel = tine_min(done, all.pixels - tile);
        tine_depthwise_job at = all;
        for (int32_t group = 0; group < depthwise.channels; group += TINE_S8_LANES) {
            at.input = all.input + pixel * s.pixel_step + tine_min(group, last_channel);
            at.output = all.output + pixel * s.output_step + tine_min(group, last_channel);
            tine_depthwise_s8_tile(&depthwise, &s, at, vectors, reads_parts ? lanes : TINE_S8_LANES, lanes);
            at.weights += s.window_taps * TINE_S8_LANES;
            at.parameters += 3 * TINE_S8_LANES;
        }
    }
}

TINE_KERNEL void tine_depthwise_s8_fours(const tine_depthwise_s8 *layer, const tine_span *span,
                                         const tine_depthwise_job *job) {
    tine_depthwise_s8_tiles(layer, span, job, 4, 0);
}

TINE_KERNEL void tine_depthwise_s8_ones(const tine_depthwise_s8 *layer, const tine_span *span,
                                        const tine_depthwise_job *job) {
    tine_depthwise_s8_tiles(layer, span, job, 1, 0);
}

TINE_KERNEL void tine_depthwise_s8_parts(const tine_depthwise_s8 *layer, const tine_span *span,
                                         const tine_depthwise_job *job) {
    tine_depthwise_s8_tiles(layer, span, job, 1, 1);
}

/* A narrow layer's weights repeat across the vector, so pixels that lie side by side can fill it. */
TINE_INLINE int32_t tine_pixels_together(int32_t channels, const tine_span *span) {
    if (span->pixel_step != channels || span->output_step != channels) return 1;
    int32_t together = 1;
    while (together * channels < TINE_S8_LANES && 2 * together <= span->pixels) together *= 2;
    return together * channels == TINE_S8_LANES ? together : 1;
}

TINE_INLINE void tine_depthwise_s8_span(const tine_depthwise_s8 *layer, const tine_span *span,
                                        const int8_t *input, const int8_t *weights, const int32_t *parameters,
                                        int8_t *output) {
    const int32_t together = tine_pixels_together(layer->channels, span);
    /* A whole vector read at one of the last pixels could reach past the input. */
    int32_t safe = span->pixels;
    for (int32_t room = together * layer->channels; room < TINE_S8_LANES && safe > 0;
         room += span->pixel_step)
        safe--;
    input += span->input, output += span->output, weights += span->first_tap * TINE_S8_LANES;
    tine_depthwise_job job = {input, weights, parameters, output, safe, together};
    if (safe > 0)
        (safe >= 4 * together ? tine_depthwise_s8_fours : tine_depthwise_s8_ones)(layer, span, &job);
    if (safe == span->pixels) return;
    job.input = input + safe * span->pixel_step;
    job.output = output + safe * span->output_step;
    job.pixels = span->pixels - safe;
    tine_depthwise_s8_parts(layer, span, &job);
}

#endif
