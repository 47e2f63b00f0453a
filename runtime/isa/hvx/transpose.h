/* Staging by columns on HVX; isa/portable/transpose.h has the contract. */
#ifndef TINE_TRANSPOSE_H
#define TINE_TRANSPOSE_H

#include "halves.h"
#include "pair_strips.h"

enum { TINE_SQUARE = TINE_WORDS / 2 };

/* Transposes two squares of words, one in each half of the vectors. A round swaps one bit of a word's lane
 * with that bit of its vector's number. */
TINE_INLINE void tine_transpose_squares(tine_vw *vectors) {
    TINE_UNROLL
    for (int round = 0; round < 4; round++) {
        TINE_UNROLL
        for (int i = 0, partner = 1 << round; i < TINE_SQUARE; i++) {
            if (i & partner) continue;
            const HVX_VectorPair swapped = Q6_W_vshuff_VVR(vectors[i + partner], vectors[i], 4 * partner);
            vectors[i] = Q6_V_lo_W(swapped);
            vectors[i + partner] = Q6_V_hi_W(swapped);
        }
    }
}

TINE_KERNEL void tine_stage_by_columns(tine_matrix matrix, const void *from, int32_t at, int32_t depth,
                                       int32_t lanes, int32_t *strip) {
    for (int32_t k = 0; k < depth; k += 2 * TINE_SQUARE) {
        const int32_t length = tine_min(2 * TINE_SQUARE, depth - k);
        tine_vw pairs[TINE_SQUARE];
        TINE_NO_UNROLL
        for (int32_t i = 0; i < TINE_SQUARE; i++) {
            const int32_t first = at + k + tine_min(i, lanes - 1) * matrix.column_stride,
                          second = at + k + tine_min(i + TINE_SQUARE, lanes - 1) * matrix.column_stride;
            pairs[i] = Q6_V_lo_W(Q6_W_vshuff_VVR(tine_read_halves(matrix.format, from, second, length),
                                                 tine_read_halves(matrix.format, from, first, length),
                                                 TINE_HVX_BYTES / 2));
        }
        tine_transpose_squares(pairs);
        TINE_NO_UNROLL
        for (int32_t i = 0; i < (length + 1) / 2; i++, strip += TINE_WORDS)
            *(tine_hvx_aligned *)strip = (tine_hvx_aligned)pairs[i];
    }
}

#endif
