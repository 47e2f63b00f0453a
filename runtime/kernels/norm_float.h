/* Layer norm and RMS norm along rows, computed in float32. The output may be the input. */
#ifndef TINE_NORM_FLOAT_H
#define TINE_NORM_FLOAT_H

#include "floats.h"

typedef struct {
    int32_t columns, in_stride, out_stride;
    int32_t is_centred; /* 0 for the RMS norm */
    float epsilon;
} tine_norm_f32_layer, tine_norm_f16_layer;

/* The mean of input - centre from element x on, or of its square. Summing in blocks keeps long rows accurate.
 */
TINE_INLINE float tine_moment(const void *input, int32_t x, int32_t count, float centre, const int is_squared,
                              const int half) {
    enum { BLOCK = 64 * TINE_LANES };
    tine_vf total = tine_vf_splat(0);
    for (int32_t first = 0; first < count; first += BLOCK) {
        const int32_t end = first + tine_min(BLOCK, count - first);
        tine_vf sum = tine_vf_splat(0);
        for (int32_t i = first; i < end; i += TINE_LANES) {
            const int32_t lanes = tine_min(TINE_LANES, end - i);
            const tine_vf d = tine_fill_rest(
                tine_vf_sub(tine_read_floats(input, x + i, lanes, half), tine_vf_splat(centre)), lanes, 0);
            sum = is_squared ? tine_vf_fma(d, d, sum) : tine_vf_add(d, sum);
        }
        total = tine_vf_add(total, sum);
    }
    return tine_vf_sum_lanes(total) / (float)count;
}

/* The gain and the bias may be NULL. */
TINE_INLINE void tine_norm_floats(const tine_norm_f32_layer *layer, tine_rows rows, const void *input,
                                  const void *gain, const void *bias, void *output, const int half) {
    const int32_t count = layer->columns;
    for (int32_t row = rows.begin; row < rows.end; row++) {
        const int32_t x = row * layer->in_stride, y = row * layer->out_stride;
        const float mean = layer->is_centred ? tine_moment(input, x, count, 0, 0, half) : 0;
        const tine_vf scale =
            tine_vf_rsqrt(tine_vf_splat(tine_moment(input, x, count, mean, 1, half) + layer->epsilon));
        for (int32_t i = 0; i < count; i += TINE_LANES) {
            const int32_t lanes = tine_min(TINE_LANES, count - i);
            tine_vf result = tine_vf_mul(
                tine_vf_sub(tine_read_floats(input, x + i, lanes, half), tine_vf_splat(mean)), scale);
            if (gain) result = tine_vf_mul(result, tine_read_floats(gain, i, lanes, half));
            if (bias) result = tine_vf_add(result, tine_read_floats(bias, i, lanes, half));
            tine_write_floats(output, y + i, result, lanes, half);
        }
    }
}

TINE_KERNEL void tine_norm_f32(const tine_norm_f32_layer *layer, tine_rows rows, const float *input,
                               const float *gain, const float *bias, float *output) {
    tine_norm_floats(layer, rows, input, gain, bias, output, 0);
}

TINE_KERNEL void tine_norm_f16(const tine_norm_f16_layer *layer, tine_rows rows, const tine_f16 *input,
                               const tine_f16 *gain, const tine_f16 *bias, tine_f16 *output) {
    tine_norm_floats(layer, rows, input, gain, bias, output, 1);
}

#endif
