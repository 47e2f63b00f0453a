/* A complex float32 FFT of any length. */
#ifndef TINE_FFT_PASSES_H
#define TINE_FFT_PASSES_H

#include "vector_complex.h"

enum { tine_vc_pairs = TINE_PAIRS };

typedef float tine_vc_part;
typedef tine_vc tine_vc_vector, tine_vc_turn;

TINE_INLINE tine_vc tine_vc_load_turns(const float *from) { return tine_vc_load(from); }
TINE_INLINE tine_vc tine_vc_splat_turn(const float *from) { return tine_vc_splat(from); }
TINE_INLINE tine_vc tine_vc_turned(tine_vc x, tine_vc turn) { return tine_vc_mul(x, turn); }
TINE_INLINE tine_vc tine_vc_unturned(tine_vc x) { return x; }

#define TINE_VC(name) tine_vc_##name
#define TINE_VC_FACTOR(x) ((float)(x))
#include "fft_sweeps.h"

/* A whole vector, or one number in all of its lanes. */
TINE_INLINE tine_vc tine_vc_read(const float *from, int is_single) {
    return is_single ? tine_vc_splat(from) : tine_vc_load(from);
}

TINE_INLINE void tine_vc_write(float *to, tine_vc x, int is_single) {
    if (is_single)
        tine_vc_scatter(to, 0, x);
    else
        tine_vc_store(to, x);
}

/* Any radix and any width, at the cost of the radix's square. */
TINE_KERNEL void tine_plain_pass(const tine_vc_pass *pass) {
    const int32_t radix = pass->radix, count = pass->count, width = pass->width;
    const int32_t is_single = width < TINE_PAIRS, lanes = is_single ? 1 : TINE_PAIRS;
    for (int32_t i = 0; i < count * radix; i++) {
        const int32_t p = i / radix, k = i % radix;
        for (int32_t next = 0; next < width; next += lanes) {
            const int32_t q = tine_min(next, width - lanes);
            const float *from = pass->from + 2 * (p * width + q);
            tine_vc sum = tine_vc_read(from, is_single);
            TINE_NO_UNROLL
            for (int32_t j = 1, turn = k; j < radix; j++, turn += turn + k < radix ? k : k - radix)
                sum = tine_vc_add(sum, tine_vc_mul(tine_vc_read(from + 2 * j * count * width, is_single),
                                                   tine_vc_splat(pass->table + 2 * turn)));
            if (k) sum = tine_vc_mul(sum, tine_vc_splat(pass->table + 2 * (radix + (k - 1) * count + p)));
            tine_vc_write(pass->to + 2 * (i * width + q), sum, is_single);
        }
    }
}

TINE_INLINE void tine_vc_run_pass(const tine_vc_pass *pass, int32_t points) {
    if (pass->radix < 2 || pass->radix > 5 || tine_vc_sweep_length(pass) < TINE_PAIRS)
        tine_plain_pass(pass);
    else
        tine_vc_sweep_pass(pass, points);
}

#endif
