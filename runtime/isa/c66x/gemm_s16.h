/* Products of int16 patches with int8 weights on a C66x; isa/portable/gemm_s16.h has the contract. */
#ifndef TINE_GEMM_S16_H
#define TINE_GEMM_S16_H

#include "gemm_s8.h"

TINE_INLINE void tine_store_sums(int32_t *to, tine_quad sums) {
    _amem8(to) = _lo128(sums);
    _amem8(to + 2) = _hi128(sums);
}

TINE_KERNEL void tine_products_s16(int32_t rows, int32_t width, int32_t depth, const int16_t *a,
                                   int32_t a_stride, const int8_t *weights, int32_t *products) {
    TINE_CLAIM(width == TINE_S8_PANEL);
    if (rows < 4) {
        for (int32_t i = 0; i < rows; i++)
            tine_store_sums(products + i * width, tine_sum_one_row(depth, a + i * a_stride, weights));
        return;
    }
    tine_quad sums[4];
    tine_sum_four_rows(depth, a, a_stride, weights, sums);
    TINE_FOR (i, 4, 4) tine_store_sums(products + i * width, sums[i]);
}

#endif
