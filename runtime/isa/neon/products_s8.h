/* The sums of the int8 matrix product on baseline NEON, which has no dot product: both operands are widened
 * in registers, and smlal multiplies a row of weights by one lane. */
#ifndef TINE_PRODUCTS_S8_H
#define TINE_PRODUCTS_S8_H

#include "vector_lanes_s8.h"

enum { TINE_S8_PANEL = 16, TINE_S8_GRANULE = 16, TINE_S8_DEPTH_GROUP = 1, TINE_S8_WEIGHT_OFFSET = 0 };

/* Adds the products of `rows` rows of `a` with a panel to their sums. */
TINE_INLINE void tine_accumulate_s8(tine_vsums *sums, const int rows, int32_t depth, const int8_t *a,
                                    ptrdiff_t a_stride, const int8_t *weights) {
    for (; depth >= 8; depth -= 8, a += 8) {
        int16x8_t eights[4];
        TINE_UNROLL
        for (int i = 0; i < rows; i++) eights[i] = vmovl_s8(vld1_s8(a + i * a_stride));
        TINE_UNROLL
        for (int k = 0; k < 8; k++, weights += TINE_S8_PANEL) {
            TINE_UNROLL
            for (int i = 0; i < rows; i++)
                sums[i] = tine_add_multiple(sums[i], eights[i][k], vld1q_s8(weights));
        }
    }
    for (; depth > 0; depth--, a++, weights += TINE_S8_PANEL) {
        TINE_UNROLL
        for (int i = 0; i < rows; i++)
            sums[i] = tine_add_multiple(sums[i], a[i * a_stride], vld1q_s8(weights));
    }
}

#endif
