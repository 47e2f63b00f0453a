/* Products of int16 patches with int8 weights on AVX2; isa/portable/gemm_s16.h has the contract. */
#ifndef TINE_GEMM_S16_H
#define TINE_GEMM_S16_H

#include "gemm_s8.h"
#include "plain_patches_s16.h"

TINE_INLINE void tine_products_s16_tile(const int rows, const int vectors, int32_t depth, const int16_t *a,
                                        ptrdiff_t a_stride, const int8_t *weights, int32_t *products) {
    tine_vw sums[4][2];
    TINE_UNROLL
    for (int i = 0; i < rows; i++) sums[i][0] = sums[i][1] = tine_vw_splat(0);
    tine_accumulate_s16(sums, rows, vectors, depth, a, a_stride, weights);
    TINE_UNROLL
    for (int i = 0; i < rows; i++) {
        TINE_UNROLL
        for (int j = 0; j < vectors; j++)
            _mm256_store_si256((__m256i *)products + i * vectors + j, sums[i][j]);
    }
}

TINE_INLINE void tine_products_s16_rows(int32_t rows, const int vectors, int32_t depth, const int16_t *a,
                                        int32_t a_stride, const int8_t *weights, int32_t *products) {
    if (rows == 4) {
        tine_products_s16_tile(4, vectors, depth, a, a_stride, weights, products);
        return;
    }
    for (int32_t i = 0; i < rows; i++)
        tine_products_s16_tile(1, vectors, depth, a + i * a_stride, a_stride, weights,
                               products + i * vectors * TINE_S8_GRANULE);
}

TINE_KERNEL void tine_products_s16(int32_t rows, int32_t width, int32_t depth, const int16_t *a,
                                   int32_t a_stride, const int8_t *weights, int32_t *products) {
    if (width > TINE_S8_GRANULE)
        tine_products_s16_rows(rows, 2, depth, a, a_stride, weights, products);
    else
        tine_products_s16_rows(rows, 1, depth, a, a_stride, weights, products);
}

#endif
