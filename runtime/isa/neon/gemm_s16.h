/* Products of int16 patches with int8 weights on NEON; isa/portable/gemm_s16.h has the contract. */
#ifndef TINE_GEMM_S16_H
#define TINE_GEMM_S16_H

#include "gemm_s8.h"
#include "plain_patches_s16.h"

TINE_INLINE void tine_products_s16_tile(const int rows, int32_t depth, const int16_t *a, ptrdiff_t a_stride,
                                        const int8_t *weights, int32_t *products) {
    const tine_vw zero = tine_vw_splat(0);
    const tine_vsums zeros = {{zero, zero, zero, zero}};
    tine_vsums sums[4] = {zeros, zeros, zeros, zeros};
    for (; depth >= 4; depth -= 4, a += 4, weights += 4 * TINE_S8_PANEL) {
        const int8x16x4_t steps = TINE_S8_DEPTH_GROUP == 4 ? vld4q_s8(weights) : vld1q_s8_x4(weights);
        TINE_UNROLL
        for (int i = 0; i < rows; i++) {
            const int16x4_t four = vld1_s16(a + i * a_stride);
            TINE_UNROLL
            for (int k = 0; k < 4; k++) sums[i] = tine_add_multiple(sums[i], four[k], steps.val[k]);
        }
    }
    for (; TINE_S8_DEPTH_GROUP == 1 && depth > 0; depth--, a++, weights += TINE_S8_PANEL) {
        TINE_UNROLL
        for (int i = 0; i < rows; i++)
            sums[i] = tine_add_multiple(sums[i], a[i * a_stride], vld1q_s8(weights));
    }
    TINE_UNROLL
    for (int i = 0; i < rows; i++) {
        TINE_UNROLL
        for (int j = 0; j < TINE_S8_PARTS; j++)
            vst1q_s32(products + i * TINE_S8_PANEL + 4 * j, sums[i].part[j]);
    }
}

TINE_KERNEL void tine_products_s16(int32_t rows, int32_t width, int32_t depth, const int16_t *a,
                                   int32_t a_stride, const int8_t *weights, int32_t *products) {
    if (rows == 4) {
        tine_products_s16_tile(4, depth, a, a_stride, weights, products);
        return;
    }
    for (int32_t i = 0; i < rows; i++)
        tine_products_s16_tile(1, depth, a + i * a_stride, a_stride, weights, products + i * width);
}

#endif
