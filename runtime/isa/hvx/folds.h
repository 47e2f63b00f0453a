/* Sums across the lanes of HVX vectors. Four together cost little more than one. */
#ifndef TINE_FOLDS_H
#define TINE_FOLDS_H

#include "vector_s8.h"

/* Adds neighbours `bytes` apart. The sums from a and from b alternate in the result. */
TINE_INLINE tine_vw tine_hvx_add_pairs(tine_vw a, tine_vw b, int32_t bytes) {
    const HVX_VectorPair parted = Q6_W_vshuff_VVR(b, a, bytes);
    return tine_vw_add(Q6_V_lo_W(parted), Q6_V_hi_W(parted));
}

/* The totals of four vectors, as the low and high words of two pairs. */
TINE_INLINE void tine_hvx_fold_four(const tine_vw *sums, int64_t *pairs) {
    volatile union {
        tine_vw vector;
        int64_t pairs[2];
    } totals;
    tine_vw all = tine_hvx_add_pairs(tine_hvx_add_pairs(sums[0], sums[1], 4),
                                     tine_hvx_add_pairs(sums[2], sums[3], 4), 8);
    TINE_UNROLL
    for (int32_t bytes = 16; bytes < TINE_HVX_BYTES; bytes *= 2)
        all = tine_vw_add(all, Q6_V_vror_VR(all, bytes));
    totals.vector = all;
    pairs[0] = totals.pairs[0];
    pairs[1] = totals.pairs[1];
}

TINE_INLINE int32_t tine_hvx_total(const int64_t *pairs, int index) {
    return (int32_t)(pairs[index / 2] >> index % 2 * 32);
}

#endif
