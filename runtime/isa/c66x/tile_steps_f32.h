/* The inner loop of the float32 product on a C66x; the portable file of this name has the contract. */
#ifndef TINE_TILE_STEPS_F32_H
#define TINE_TILE_STEPS_F32_H

#include "lanes.h"
#include "quads.h"

/* Adds `x` times row `k` of the panel. */
TINE_INLINE void tine_add_panel_row(tine_vf *sums, float x, const void *panel, int32_t k, const int is_w8) {
    tine_vf left, right;
    if (is_w8) {
        const tine_halves weights = tine_load_steps_s8((const int8_t *)panel + k * TINE_QUAD, 0, TINE_QUAD);
        left = _dinthsp(_loll(weights)), right = _dinthsp(_hill(weights));
    } else {
        const float *weights = (const float *)panel + k * TINE_QUAD;
        left = tine_vf_load(weights), right = tine_vf_load(weights + TINE_LANES);
    }
    sums[0] = tine_vf_fma(tine_vf_splat(x), left, sums[0]);
    sums[1] = tine_vf_fma(tine_vf_splat(x), right, sums[1]);
}

/* The four rows of sums serve as many rows, or fewer rows at several steps of the depth, so that no addition
 * waits for the one before. */
TINE_INLINE int32_t tine_tuned_steps(tine_vf (*sums)[TINE_F32_TILE_VECTORS], const int rows, int32_t depth,
                                     const float *a, int32_t a_stride, const void *b, const int is_w8) {
    const int ways = TINE_F32_TILE_ROWS / rows;
    int32_t k = 0;
    for (; k + ways <= depth; k += ways) {
        tine_add_panel_row(sums[0], a[k], b, k, is_w8);
        tine_add_panel_row(sums[1], a[1 % rows * a_stride + k + 1 / rows], b, k + 1 / rows, is_w8);
        tine_add_panel_row(sums[2], a[2 % rows * a_stride + k + 2 / rows], b, k + 2 / rows, is_w8);
        tine_add_panel_row(sums[3], a[3 % rows * a_stride + k + 3 / rows], b, k + 3 / rows, is_w8);
    }
    return k;
}

#endif
