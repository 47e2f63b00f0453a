/* float32 Fourier transforms of rows, unscaled. Complex numbers are pairs. An inverse transform is a forward
 * one of the points in the order 0, n - 1, n - 2 and so on. */
#ifndef TINE_FFT_F32_H
#define TINE_FFT_F32_H

#include "fft_passes.h"
#include "vector.h"

/* `radices` and `tables` are those of tine_vc_transform. A real signal of even length is transformed as half
 * as many complex points, and has `turns`: (1 - i exp(-2 pi i k / length)) / 2 for k up to points / 2 + 3.
 * The scratch holds 2 * points, or twice that for a real signal of odd length. */
typedef struct {
    int32_t length, points, passes;
    int32_t in_stride, is_inverse;
} tine_fft_f32_layer, tine_rfft_f32_layer, tine_irfft_f32_layer;

TINE_KERNEL void tine_fft_f32(const tine_fft_f32_layer *layer, tine_rows rows, const float *input,
                              const int32_t *radices, const float *tables, float *output, float *scratch) {
    const int32_t points = layer->points;
    for (int32_t row = rows.begin; row < rows.end; row++) {
        const float *x = input + row * layer->in_stride;
        float *result = output + row * 2 * points;
        if (layer->is_inverse) {
            float *start = tine_vc_start(layer->passes, result, scratch);
            for (int32_t k = 0; k < points; k++)
                tine_memcpy(start + 2 * k, x + 2 * (k ? points - k : 0), 2 * sizeof(float));
            x = start;
        }
        tine_vc_transform(points, layer->passes, radices, tables, x, result, scratch);
    }
}

/* Between the bins of a real signal and the transform of its even samples + i * its odd ones, whose symmetric
 * and antisymmetric parts are theirs. Each step joins point k, from 1, with point `points - k`. The last
 * vectors may pass each other in the middle. */
TINE_INLINE void tine_mirror_steps(const float *from, int32_t points, const float *turns, float *to,
                                   const int is_inverse, const int is_single) {
    const int32_t lanes = is_single ? 1 : TINE_PAIRS;
    const float *mirror_from = from + 2 * (points - lanes);
    float *mirror_to = to + 2 * (points - lanes);
    from += 2, turns += 2, to += 2;
    TINE_NO_UNROLL
    for (int32_t left = (points / 2 + lanes - 1) / lanes; left > 0; left--) {
        const tine_vc point = tine_vc_read(from, is_single), turn = tine_vc_read(turns, is_single);
        const tine_vc mirror = is_single ? tine_vc_splat(mirror_from) : tine_vc_load_reversed(mirror_from);
        const tine_vc a = is_inverse ? mirror : point, b = tine_vc_conjugate(is_inverse ? point : mirror);
        const tine_vc share = tine_vc_mul(tine_vc_sub(a, b), turn);
        tine_vc own = tine_vc_add(b, share), opposite = tine_vc_conjugate(tine_vc_sub(a, share));
        if (is_inverse) own = tine_vc_add(own, own), opposite = tine_vc_add(opposite, opposite);
        tine_vc_write(to, own, is_single);
        if (is_single)
            tine_vc_write(mirror_to, opposite, 1);
        else
            tine_vc_store_reversed(mirror_to, opposite);
        from += 2 * lanes, turns += 2 * lanes, to += 2 * lanes;
        mirror_from -= 2 * lanes, mirror_to -= 2 * lanes;
    }
}

TINE_INLINE void tine_mirror(const float *from, int32_t points, const float *turns, float *to,
                             const int is_inverse) {
    if (TINE_PAIRS > 1 && points < 2 * TINE_PAIRS)
        tine_mirror_steps(from, points, turns, to, is_inverse, 1);
    else
        tine_mirror_steps(from, points, turns, to, is_inverse, 0);
}

TINE_INLINE void tine_window_f32(const float *x, const float *window, int32_t length, float *restrict to) {
    const int32_t whole = length - length % TINE_LANES;
    for (int32_t i = 0; i < whole; i += TINE_LANES)
        tine_vf_store(to + i, tine_vf_mul(tine_vf_load(x + i), tine_vf_load(window + i)));
    for (int32_t i = whole; i < length; i++) to[i] = x[i] * window[i];
}

/* The window may be NULL. */
TINE_KERNEL void tine_rfft_f32(const tine_rfft_f32_layer *layer, tine_rows rows, const float *input,
                               const float *window, const int32_t *radices, const float *tables,
                               const float *turns, float *output, float *scratch) {
    const int32_t points = layer->points, count = layer->length / 2 + 1;
    for (int32_t row = rows.begin; row < rows.end; row++) {
        const float *x = input + row * layer->in_stride;
        float *bins = output + row * 2 * count;
        if (points < layer->length) {
            float *start = tine_vc_start(layer->passes, scratch, bins);
            if (window) tine_window_f32(x, window, layer->length, start);
            tine_vc_transform(points, layer->passes, radices, tables, window ? start : x, scratch, bins);
            tine_mirror(scratch, points, turns, bins, 0);
            bins[0] = scratch[0] + scratch[1];
            bins[2 * points] = scratch[0] - scratch[1];
            bins[2 * points + 1] = 0;
        } else {
            float *spare = scratch + 2 * points, *start = tine_vc_start(layer->passes, scratch, spare);
            for (int32_t i = 0; i < points; i++)
                start[2 * i] = window ? x[i] * window[i] : x[i], start[2 * i + 1] = 0;
            tine_vc_transform(points, layer->passes, radices, tables, start, scratch, spare);
            tine_memcpy(bins, scratch, (size_t)count * 2 * sizeof(float));
        }
        bins[1] = 0; /* never -0, which would turn a phase of pi into -pi */
    }
}

TINE_KERNEL void tine_irfft_f32(const tine_irfft_f32_layer *layer, tine_rows rows, const float *input,
                                const int32_t *radices, const float *tables, const float *turns,
                                float *output, float *scratch) {
    const int32_t points = layer->points;
    for (int32_t row = rows.begin; row < rows.end; row++) {
        const float *bins = input + row * layer->in_stride;
        float *x = output + row * layer->length;
        if (points < layer->length) {
            float *start = tine_vc_start(layer->passes, x, scratch);
            tine_mirror(bins, points, turns, start, 1);
            start[0] = bins[0] + bins[2 * points];
            start[1] = bins[0] - bins[2 * points];
            tine_vc_transform(points, layer->passes, radices, tables, start, x, scratch);
            continue;
        }
        float *spare = scratch + 2 * points, *start = tine_vc_start(layer->passes, scratch, spare);
        for (int32_t k = 0; k < points; k++) {
            const int32_t bin = tine_min(k, points - k);
            start[2 * k] = bins[2 * bin];
            start[2 * k + 1] = k == 0 ? 0 : k == bin ? -bins[2 * bin + 1] : bins[2 * bin + 1];
        }
        tine_vc_transform(points, layer->passes, radices, tables, start, scratch, spare);
        for (int32_t i = 0; i < points; i++) x[i] = scratch[2 * i];
    }
}

#endif
