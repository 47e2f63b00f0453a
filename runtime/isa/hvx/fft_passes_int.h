/* A pass of the integer FFT. The first ones are narrower than a vector, so that holds several runs of `width`
 * lanes, each for another p. They read up to a vector past their tables, and write up to four past the
 * points. */
#ifndef TINE_FFT_PASSES_INT_H
#define TINE_FFT_PASSES_INT_H

#include "fft_sweeps_int.h"

/* Runs of so many numbers from a and b in turn. */
TINE_INLINE HVX_VectorPair tine_vz_zip(tine_vz a, tine_vz b, int32_t run) {
    return Q6_W_vshuff_VVR(b, a, -8 * run);
}

TINE_INLINE tine_vz_turn tine_vz_turns_of_runs(const int32_t *from, const int32_t width) {
    tine_vz turns = tine_vz_load(from);
    TINE_UNROLL
    for (int32_t run = 1; run < width; run *= 2) turns = Q6_V_lo_W(tine_vz_zip(turns, turns, run));
    return tine_vz_turns_of(turns);
}

TINE_INLINE void tine_vz_store_zipped(int32_t *to, tine_vz a, tine_vz b, int32_t run) {
    const HVX_VectorPair both = tine_vz_zip(a, b, run);
    tine_vz_store(to, Q6_V_lo_W(both));
    tine_vz_store(to + TINE_WORDS, Q6_V_hi_W(both));
}

/* A run from each of the vectors in turn, for the first `runs`. */
TINE_INLINE void tine_vz_store_runs(int32_t *to, const tine_vz x[5], int32_t runs, const int radix,
                                    const int32_t width) {
    if (radix == 2) {
        tine_vz_store_zipped(to, x[0], x[1], width);
    } else if (radix == 4) {
        const HVX_VectorPair even = tine_vz_zip(x[0], x[2], width), odd = tine_vz_zip(x[1], x[3], width);
        tine_vz_store_zipped(to, Q6_V_lo_W(even), Q6_V_lo_W(odd), width);
        tine_vz_store_zipped(to + 2 * TINE_WORDS, Q6_V_hi_W(even), Q6_V_hi_W(odd), width);
    } else { /* each store covers what the one before it wrote beyond its run */
        TINE_NO_UNROLL
        for (int32_t run = 0; run < runs; run++) {
            TINE_UNROLL
            for (int k = 0; k < radix; k++, to += 2 * width)
                tine_vz_store(to, Q6_V_vror_VR(x[k], 8 * run * width));
        }
    }
}

TINE_INLINE void tine_vz_sweep_runs(tine_vz_pass pass, const int radix, const int32_t width) {
    const int32_t runs = tine_vz_pairs / width;
    TINE_NO_UNROLL
    for (int32_t p = 0; p < pass.count; p += runs) {
        tine_vz x[5];
        tine_vz_read_butterfly(x, pass.from + 2 * p * width, 2 * pass.count * width, radix);
        if (pass.count > 1) {
            x[0] = tine_vz_unturned(x[0]);
            TINE_UNROLL
            for (int k = 1; k < radix; k++) {
                const int32_t *turns = pass.table + 2 * (radix + (k - 1) * pass.count + p);
                x[k] = tine_vz_turned(x[k], tine_vz_turns_of_runs(turns, width));
            }
        }
        tine_vz_store_runs(pass.to + 2 * p * radix * width, x, tine_min(runs, pass.count - p), radix, width);
    }
}

/* The radices come as 4, 2, 3 and 5, so `points` says which pass has each of the narrow widths. */
TINE_INLINE void tine_vz_run_pass(const tine_vz_pass *pass, int32_t points) {
    if (pass->width >= tine_vz_pairs)
        tine_vz_sweep_pass(pass, points);
    else if (pass->width == 1)
        tine_vz_sweep_runs(*pass, 4, 1);
    else if (points % 16 == 0)
        tine_vz_sweep_runs(*pass, 4, 4);
    else if (points % 8 == 0 && pass->width == 4)
        tine_vz_sweep_runs(*pass, 2, 4);
    else if (points % 3 == 0 && pass->radix == 3)
        tine_vz_sweep_runs(*pass, 3, pass->width);
    else if (points % 5 == 0)
        tine_vz_sweep_runs(*pass, 5, pass->width);
}

#endif
