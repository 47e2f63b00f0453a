/* A fixed filter per output position: [outer, size, inner] to [outer, positions, inner]. */
#ifndef TINE_RESAMPLE_FLOAT_H
#define TINE_RESAMPLE_FLOAT_H

#include "floats.h"

typedef struct {
    int32_t outer, size, inner, positions, taps;
} tine_resample_f32_layer, tine_resample_f16_layer;

/* The rows are positions. The sources and weights are [positions][taps]. */
TINE_INLINE void tine_resample_floats(const tine_resample_f32_layer *layer, tine_rows rows, const void *input,
                                      const int32_t *sources, const void *weights, void *output,
                                      const int half) {
    const tine_resample_f32_layer n = *layer;
    for (int32_t outer = 0; outer < n.outer; outer++) {
        const int32_t in = outer * n.size * n.inner, out = outer * n.positions * n.inner;
        for (int32_t row = rows.begin; row < rows.end; row++) {
            for (int32_t i = 0; i < n.inner; i += TINE_LANES) {
                const int32_t lanes = tine_min(TINE_LANES, n.inner - i);
                tine_vf sum = tine_vf_splat(0);
                for (int32_t tap = row * n.taps; tap < (row + 1) * n.taps; tap++)
                    sum = tine_vf_fma(tine_vf_splat(tine_read_float(weights, tap, half)),
                                      tine_read_floats(input, in + sources[tap] * n.inner + i, lanes, half),
                                      sum);
                tine_write_floats(output, out + row * n.inner + i, sum, lanes, half);
            }
        }
    }
}

TINE_KERNEL void tine_resample_f32(const tine_resample_f32_layer *layer, tine_rows rows, const float *input,
                                   const int32_t *sources, const float *weights, float *output) {
    tine_resample_floats(layer, rows, input, sources, weights, output, 0);
}

TINE_KERNEL void tine_resample_f16(const tine_resample_f16_layer *layer, tine_rows rows,
                                   const tine_f16 *input, const int32_t *sources, const tine_f16 *weights,
                                   tine_f16 *output) {
    tine_resample_floats(layer, rows, input, sources, weights, output, 1);
}

#endif
