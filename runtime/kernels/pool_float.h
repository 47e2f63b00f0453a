/* Pooling, computed in float32. Padding takes no part. */
#ifndef TINE_POOL_FLOAT_H
#define TINE_POOL_FLOAT_H

#include "floats.h"
#include "window.h"

typedef struct {
    tine_window window;
    int32_t channels;
} tine_max_pool_f32_layer, tine_average_pool_f32_layer, tine_max_pool_f16_layer, tine_average_pool_f16_layer;

/* Vectors of channels that share the loops over the taps. */
enum { TINE_POOLED_F32 = 4 };

TINE_INLINE void tine_pool_window(const tine_span *span, tine_vf share, const void *input, void *output,
                                  const int vectors, int32_t lanes, const int is_max, const int half) {
    tine_vf results[TINE_POOLED_F32];
    TINE_UNROLL
    for (int j = 0; j < vectors; j++) results[j] = tine_vf_splat(is_max ? -TINE_INFINITY : 0);
    TINE_NO_UNROLL
    for (int32_t y = 0; y < span->taps_y; y++) {
        TINE_NO_UNROLL
        for (int32_t x = 0; x < span->taps_x; x++) {
            TINE_UNROLL
            for (int j = 0; j < vectors; j++) {
                const tine_vf tap = tine_read_floats(
                    input, y * span->tap_step_y + x * span->tap_step_x + j * TINE_LANES, lanes, half);
                results[j] = is_max ? tine_vf_maximum(results[j], tap) : tine_vf_add(results[j], tap);
            }
        }
    }
    TINE_UNROLL
    for (int j = 0; j < vectors; j++)
        tine_write_floats(output, j * TINE_LANES, is_max ? results[j] : tine_vf_mul(results[j], share), lanes,
                          half);
}

TINE_INLINE void tine_pool_floats(const tine_max_pool_f32_layer *layer, tine_rows rows, const void *input,
                                  void *output, const int is_max, const int half) {
    const int32_t channels = layer->channels;
    for (tine_walk walk = tine_walk_rows(&layer->window, rows); tine_next_span(&walk);) {
        const tine_span span = walk.span;
        const tine_vf share = tine_vf_splat(1.0F / (float)tine_max(span.taps_y * span.taps_x, 1));
        for (int32_t pixel = 0; pixel < span.pixels; pixel++) {
            const char *in =
                (const char *)input + tine_float_bytes(span.input + pixel * span.pixel_step, half);
            char *out = (char *)output + tine_float_bytes(span.output + pixel * span.output_step, half);
            int32_t i = 0;
            for (; channels - i >= TINE_POOLED_F32 * TINE_LANES; i += TINE_POOLED_F32 * TINE_LANES)
                tine_pool_window(&span, share, in + tine_float_bytes(i, half),
                                 out + tine_float_bytes(i, half), TINE_POOLED_F32, TINE_LANES, is_max, half);
            for (; i < channels; i += TINE_LANES)
                tine_pool_window(&span, share, in + tine_float_bytes(i, half),
                                 out + tine_float_bytes(i, half), 1, tine_min(TINE_LANES, channels - i),
                                 is_max, half);
        }
    }
}

TINE_KERNEL void tine_max_pool_f32(const tine_max_pool_f32_layer *layer, tine_rows rows, const float *input,
                                   float *output) {
    tine_pool_floats(layer, rows, input, output, 1, 0);
}

TINE_KERNEL void tine_max_pool_f16(const tine_max_pool_f16_layer *layer, tine_rows rows,
                                   const tine_f16 *input, tine_f16 *output) {
    tine_pool_floats(layer, rows, input, output, 1, 1);
}

TINE_KERNEL void tine_average_pool_f32(const tine_average_pool_f32_layer *layer, tine_rows rows,
                                       const float *input, float *output) {
    tine_pool_floats(layer, rows, input, output, 0, 0);
}

TINE_KERNEL void tine_average_pool_f16(const tine_average_pool_f16_layer *layer, tine_rows rows,
                                       const tine_f16 *input, tine_f16 *output) {
    tine_pool_floats(layer, rows, input, output, 0, 1);
}

#endif
