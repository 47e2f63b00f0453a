/* The real FFT of windowed int16 rows, in int32. docs/arithmetic.md states its arithmetic. */
#ifndef TINE_FFT_INT_H
#define TINE_FFT_INT_H

#include "fft_passes_int.h"
#include "frame_int.h"

/* A row is transformed as `points` complex numbers, with the tables of fft_sweeps.h. The scratch has two
 * halves, each with room for the points and four vectors more. */
typedef struct {
    int32_t points, passes, half_scratch;
    int32_t in_stride;
    int32_t window_drop; /* the bits that a windowed sample loses, so that nothing overflows */
} tine_frame_fft;

/* As tine_mirror_steps in fft_f32.h, with turns that are twice as large. */
TINE_INLINE void tine_mirror_int(const int32_t *from, int32_t points, const int32_t *turns, int32_t *to) {
    to[0] = from[0] + from[1], to[2 * points] = from[0] - from[1];
    to[1] = to[2 * points + 1] = 0;
    const int32_t step = 2 * tine_vz_pairs, *mirror_from = from + 2 * points - step;
    int32_t *mirror_to = to + 2 * points - step;
    from += 2, turns += 2, to += 2;
    TINE_NO_UNROLL
    for (int32_t left = (points + step - 1) / step; left > 0; left--) {
        const tine_vz a = tine_vz_load(from), b = tine_vz_conjugate(tine_vz_load_reversed(mirror_from));
        const tine_vz share = tine_vz_turned(tine_vz_sub(a, b), tine_vz_load_turns(turns));
        tine_vz_store(to, tine_vz_add(b, share));
        tine_vz_store_reversed(mirror_to, tine_vz_conjugate(tine_vz_sub(a, share)));
        from += step, turns += step, to += step, mirror_from -= step, mirror_to -= step;
    }
}

/* Leaves the bins at the start of the scratch. */
TINE_KERNEL void tine_frame_bins(const tine_frame_fft *fft, const int16_t *x, const int16_t *window,
                                 const int32_t *radices, const int32_t *tables, const int32_t *turns,
                                 int32_t *scratch) {
    int32_t *result = scratch + fft->half_scratch, *start = tine_vz_start(fft->passes, result, scratch);
    tine_window_frame(x, window, 2 * fft->points, fft->window_drop, start);
    tine_vz_transform(fft->points, fft->passes, radices, tables, start, result, scratch);
    tine_mirror_int(result, fft->points, turns, scratch);
}

typedef struct {
    tine_frame_fft fft;
    int32_t drop; /* from the int32 bins to the result */
} tine_rfft_int_layer;

TINE_KERNEL void tine_rfft_int(const tine_rfft_int_layer *layer, tine_rows rows, const int16_t *input,
                               const int16_t *window, const int32_t *radices, const int32_t *tables,
                               const int32_t *turns, int16_t *output, int32_t *scratch) {
    const int32_t count = 2 * layer->fft.points + 2;
    for (int32_t row = rows.begin; row < rows.end; row++) {
        tine_frame_bins(&layer->fft, input + row * layer->fft.in_stride, window, radices, tables, turns,
                        scratch);
        tine_narrow_frame(scratch, count, layer->drop, output + row * count);
    }
}

#endif
