/* The inner loop of the float32 product; isa/portable/tile_steps_f32.h has the contract. One load brings four
 * steps of a row, and fmla takes them by lane. */
#ifndef TINE_TILE_STEPS_F32_H
#define TINE_TILE_STEPS_F32_H

#include "lanes.h"

TINE_INLINE int32_t tine_tuned_steps(tine_vf (*sums)[TINE_F32_TILE_VECTORS], const int rows, int32_t depth,
                                     const float *a, int32_t a_stride, const void *b, const int is_w8) {
    if (rows <= 2) return 0; /* which would wait on their own sums here */
    TINE_NO_UNROLL
    for (int32_t left = depth / TINE_LANES; left > 0; left--, a += TINE_LANES) {
        tine_vf fours[TINE_F32_TILE_ROWS];
        TINE_UNROLL
        for (int i = 0; i < rows; i++) fours[i] = tine_vf_load(a + (ptrdiff_t)i * a_stride);
        TINE_UNROLL
        for (int k = 0; k < TINE_LANES; k++) {
            TINE_UNROLL
            for (int j = 0; j < TINE_F32_TILE_VECTORS; j++, b = tine_weights_at(b, TINE_LANES, is_w8)) {
                const tine_vf weights = is_w8 ? tine_vf_load_s8(b) : tine_vf_load(b);
                TINE_UNROLL
                for (int i = 0; i < rows; i++) sums[i][j] = vfmaq_n_f32(sums[i][j], weights, fours[i][k]);
            }
        }
    }
    return depth - depth % TINE_LANES;
}

#endif
