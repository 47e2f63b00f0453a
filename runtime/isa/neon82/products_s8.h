/* The sums of the int8 matrix product by sdot, which takes four steps of the depth from one lane of a row.
 * isa/neon/products_s8.h has the contract. */
#ifndef TINE_PRODUCTS_S8_H
#define TINE_PRODUCTS_S8_H

#include "vector_lanes_s8.h"

enum { TINE_S8_PANEL = 16, TINE_S8_GRANULE = 16, TINE_S8_DEPTH_GROUP = 4, TINE_S8_WEIGHT_OFFSET = 0 };

/* The intrinsic wants its lane as a literal. */
TINE_INLINE tine_vw tine_dot_lane(tine_vw sums, tine_vb weights, tine_vb a, const int lane) {
    if (lane == 0) return vdotq_laneq_s32(sums, weights, a, 0);
    if (lane == 1) return vdotq_laneq_s32(sums, weights, a, 1);
    return lane == 2 ? vdotq_laneq_s32(sums, weights, a, 2) : vdotq_laneq_s32(sums, weights, a, 3);
}

TINE_INLINE void tine_dot_groups(tine_vsums *sums, const int rows, const int groups, const int8_t *a,
                                 ptrdiff_t a_stride, const int8_t *weights) {
    tine_vb bytes[4];
    TINE_UNROLL
    for (int i = 0; i < rows; i++)
        bytes[i] = tine_vb_load_lanes(a + i * a_stride, groups * TINE_S8_DEPTH_GROUP);
    TINE_UNROLL
    for (int group = 0; group < groups; group++) {
        TINE_UNROLL
        for (int j = 0; j < TINE_S8_PARTS; j++, weights += TINE_S8_LANES) {
            TINE_UNROLL
            for (int i = 0; i < rows; i++)
                sums[i].part[j] = tine_dot_lane(sums[i].part[j], tine_vb_load(weights), bytes[i], group);
        }
    }
}

TINE_INLINE void tine_accumulate_s8(tine_vsums *sums, const int rows, int32_t depth, const int8_t *a,
                                    ptrdiff_t a_stride, const int8_t *weights) {
    TINE_NO_UNROLL
    for (; depth >= 16; depth -= 16, a += 16, weights += 16 * TINE_S8_PANEL)
        tine_dot_groups(sums, rows, 4, a, a_stride, weights);
    TINE_NO_UNROLL
    for (; depth > 0; depth -= 4, a += 4, weights += 4 * TINE_S8_PANEL)
        tine_dot_groups(sums, rows, 1, a, a_stride, weights);
}

#endif
