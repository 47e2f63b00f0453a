/* int16 pooling. Padding takes no part. */
#ifndef TINE_POOL_S16_H
#define TINE_POOL_S16_H

#include "vector_int.h"
#include "window_blocks.h"

typedef struct {
    tine_window window;
    int32_t channels;
} tine_max_pool_s16_layer, tine_average_pool_s16_layer;

/* The quotient with ties away from zero. The reciprocal, 2^31 / count rounded down, gives an estimate that is
 * at most 1 off, and the remainder corrects it. */
TINE_INLINE tine_vi tine_rounded_mean(tine_vi sum, int32_t count, int32_t reciprocal) {
    const tine_vi zero = tine_vi_splat(0), one = tine_vi_splat(1);
    const tine_vi raised = tine_vi_add(tine_vi_max(sum, tine_vi_sub(zero, sum)), tine_vi_splat(count / 2));
    tine_vi mean = tine_vi_multiply_high(raised, tine_vi_splat(reciprocal));
    mean = tine_vi_select(tine_vi_is_less(raised, tine_vi_mul(mean, tine_vi_splat(count))),
                          tine_vi_sub(mean, one), mean);
    return tine_vi_select(tine_vi_is_less(sum, zero), tine_vi_sub(zero, mean), mean);
}

/* Vectors of channels that share the loops over the taps. */
enum { TINE_POOLED_S16 = 4 };

TINE_INLINE void tine_pool_taps_s16(const tine_span *span, int32_t reciprocal, const int16_t *input,
                                    int16_t *output, const int vectors, int32_t lanes, const int is_max) {
    tine_vi results[TINE_POOLED_S16];
    TINE_UNROLL
    for (int j = 0; j < vectors; j++) results[j] = tine_vi_splat(is_max ? INT16_MIN : 0);
    TINE_NO_UNROLL
    for (int32_t y = 0; y < span->taps_y; y++) {
        TINE_NO_UNROLL
        for (int32_t x = 0; x < span->taps_x; x++) {
            TINE_UNROLL
            for (int j = 0; j < vectors; j++) {
                const tine_vi tap = tine_vi_load_s16(
                    input + y * span->tap_step_y + x * span->tap_step_x + j * TINE_WORDS, lanes);
                results[j] = is_max ? tine_vi_max(results[j], tap) : tine_vi_add(results[j], tap);
            }
        }
    }
    const int32_t count = tine_max(span->taps_y * span->taps_x, 1);
    TINE_UNROLL
    for (int j = 0; j < vectors; j++)
        tine_vi_store_s16(output + j * TINE_WORDS,
                          is_max ? results[j] : tine_rounded_mean(results[j], count, reciprocal), lanes);
}

TINE_INLINE void tine_pool_s16(const tine_max_pool_s16_layer *layer, tine_rows rows, const int16_t *input,
                               int16_t *output, const int is_max) {
    const int32_t channels = layer->channels;
    for (tine_block_walk walk = tine_walk_blocks(&layer->window, rows); tine_next_block_span(&walk);) {
        const tine_span span = walk.span;
        const int32_t reciprocal = is_max ? 0 : INT32_MAX / tine_max(span.taps_y * span.taps_x, 1);
        for (int32_t pixel = 0; pixel < span.pixels; pixel++) {
            const int16_t *in = input + span.input + pixel * span.pixel_step;
            int16_t *out = output + span.output + pixel * span.output_step;
            int32_t i = 0;
            for (; channels - i >= TINE_POOLED_S16 * TINE_WORDS; i += TINE_POOLED_S16 * TINE_WORDS)
                tine_pool_taps_s16(&span, reciprocal, in + i, out + i, TINE_POOLED_S16, TINE_WORDS, is_max);
            for (; i < channels; i += TINE_WORDS)
                tine_pool_taps_s16(&span, reciprocal, in + i, out + i, 1, tine_min(TINE_WORDS, channels - i),
                                   is_max);
        }
    }
}

TINE_KERNEL void tine_max_pool_s16(const tine_max_pool_s16_layer *layer, tine_rows rows, const int16_t *input,
                                   int16_t *output) {
    tine_pool_s16(layer, rows, input, output, 1);
}

/* The window has at most 1024 taps. */
TINE_KERNEL void tine_average_pool_s16(const tine_average_pool_s16_layer *layer, tine_rows rows,
                                       const int16_t *input, int16_t *output) {
    tine_pool_s16(layer, rows, input, output, 0);
}

#endif
