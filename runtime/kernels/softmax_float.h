/* Softmax along rows, computed in float32. The output may be the input. */
#ifndef TINE_SOFTMAX_FLOAT_H
#define TINE_SOFTMAX_FLOAT_H

#include "floats.h"

typedef struct {
    int32_t columns, in_stride, out_stride;
} tine_softmax_f32_layer, tine_log_softmax_f32_layer, tine_softmax_f16_layer, tine_log_softmax_f16_layer;

/* NaN if the row holds one. */
TINE_INLINE float tine_find_peak(const void *x, int32_t count, const int half) {
    tine_vf peak = tine_vf_splat(-TINE_INFINITY);
    int32_t i = 0;
    for (; count - i >= TINE_LANES; i += TINE_LANES)
        peak = tine_vf_maximum(peak, tine_read_floats(x, i, TINE_LANES, half));
    if (i < count)
        peak = tine_vf_maximum(
            peak, tine_fill_rest(tine_read_floats(x, i, count - i, half), count - i, -TINE_INFINITY));
    return tine_vf_max_lanes(peak);
}

/* exp(x - peak), and 0 in the other lanes. */
TINE_INLINE tine_vf tine_shifted_exponentials(tine_vf x, int32_t lanes, float peak) {
    enum { LEAST = -88 }; /* which gives exactly 0 */
    const tine_vf shifted = tine_vf_sub(x, tine_vf_splat(peak));
    return tine_vf_bounded_exp(tine_vf_at_least(tine_fill_rest(shifted, lanes, LEAST), tine_vf_splat(LEAST)));
}

/* The sum of exp(x - peak). The terms go to `output`. */
TINE_INLINE float tine_add_exponentials(const void *x, int32_t count, float peak, void *output,
                                        const int half) {
    tine_vf total = tine_vf_splat(0);
    int32_t i = 0;
    for (; count - i >= TINE_LANES; i += TINE_LANES) {
        const tine_vf term =
            tine_shifted_exponentials(tine_read_floats(x, i, TINE_LANES, half), TINE_LANES, peak);
        tine_write_floats(output, i, term, TINE_LANES, half);
        total = tine_vf_add(total, term);
    }
    if (i < count) {
        const tine_vf term =
            tine_shifted_exponentials(tine_read_floats(x, i, count - i, half), count - i, peak);
        tine_write_floats(output, i, term, count - i, half);
        total = tine_vf_add(total, term);
    }
    return tine_vf_sum_lanes(total);
}

TINE_KERNEL float tine_row_peak(const float *x, int32_t count) { return tine_find_peak(x, count, 0); }
TINE_KERNEL float tine_row_peak_f16(const tine_f16 *x, int32_t count) { return tine_find_peak(x, count, 1); }
TINE_KERNEL float tine_sum_exponentials(const float *x, int32_t count, float peak, float *output) {
    return tine_add_exponentials(x, count, peak, output, 0);
}

TINE_INLINE void tine_scale_row(void *x, int32_t count, float factor, const int half) {
    int32_t i = 0;
    for (; count - i >= TINE_LANES; i += TINE_LANES)
        tine_write_floats(x, i, tine_vf_times(tine_read_floats(x, i, TINE_LANES, half), factor), TINE_LANES,
                          half);
    if (i < count)
        tine_write_floats(x, i, tine_vf_times(tine_read_floats(x, i, count - i, half), factor), count - i,
                          half);
}

TINE_KERNEL void tine_softmax_f32(const tine_softmax_f32_layer *layer, tine_rows rows, const float *input,
                                  float *output) {
    const int32_t count = layer->columns;
    for (int32_t row = rows.begin; row < rows.end; row++) {
        const float *x = input + row * layer->in_stride;
        float *y = output + row * layer->out_stride;
        tine_scale_row(y, count, 1.0F / tine_sum_exponentials(x, count, tine_row_peak(x, count), y), 0);
    }
}

TINE_KERNEL void tine_softmax_f16(const tine_softmax_f16_layer *layer, tine_rows rows, const tine_f16 *input,
                                  tine_f16 *output) {
    const int32_t count = layer->columns;
    for (int32_t row = rows.begin; row < rows.end; row++) {
        const tine_f16 *x = input + row * layer->in_stride;
        tine_f16 *y = output + row * layer->out_stride;
        tine_scale_row(y, count, 1.0F / tine_add_exponentials(x, count, tine_row_peak_f16(x, count), y, 1),
                       1);
    }
}

/* One row. The terms that are 1 join the sum last, or they would round the small ones away. */
TINE_INLINE void tine_log_softmax_row(const void *x, int32_t count, float peak, void *y, const int half) {
    tine_vf ones = tine_vf_splat(0), rest = ones;
    for (int32_t i = 0; i < count; i += TINE_LANES) {
        const int32_t lanes = tine_min(TINE_LANES, count - i);
        const tine_vf term = tine_shifted_exponentials(tine_read_floats(x, i, lanes, half), lanes, peak),
                      whole = tine_vf_floor(term);
        ones = tine_vf_add(ones, whole);
        rest = tine_vf_add(rest, tine_vf_sub(term, whole));
    }
    const tine_vf offset =
        tine_vf_log1p(tine_vf_splat(tine_vf_sum_lanes(ones) - 1 + tine_vf_sum_lanes(rest)));
    for (int32_t i = 0; i < count; i += TINE_LANES) {
        const int32_t lanes = tine_min(TINE_LANES, count - i);
        const tine_vf shifted = tine_vf_sub(tine_read_floats(x, i, lanes, half), tine_vf_splat(peak));
        tine_write_floats(y, i, tine_vf_sub(shifted, offset), lanes, half);
    }
}

TINE_KERNEL void tine_log_softmax_f32(const tine_log_softmax_f32_layer *layer, tine_rows rows,
                                      const float *input, float *output) {
    for (int32_t row = rows.begin; row < rows.end; row++) {
        const float *x = input + row * layer->in_stride;
        tine_log_softmax_row(x, layer->columns, tine_row_peak(x, layer->columns),
                             output + row * layer->out_stride, 0);
    }
}

TINE_KERNEL void tine_log_softmax_f16(const tine_log_softmax_f16_layer *layer, tine_rows rows,
                                      const tine_f16 *input, tine_f16 *output) {
    for (int32_t row = rows.begin; row < rows.end; row++) {
        const tine_f16 *x = input + row * layer->in_stride;
        tine_log_softmax_row(x, layer->columns, tine_row_peak_f16(x, layer->columns),
                             output + row * layer->out_stride, 1);
    }
}

#endif
