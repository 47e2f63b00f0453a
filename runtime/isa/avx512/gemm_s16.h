/* Products of int16 patches with int8 weights on AVX-512; isa/portable/gemm_s16.h has the contract. */
#ifndef TINE_GEMM_S16_H
#define TINE_GEMM_S16_H

#include "gemm_s8.h"
#include "plain_patches_s16.h"

/* Half a vector of weights widens to eight columns of four steps, so a column has two sums until the end. */
TINE_INLINE void tine_products_s16_tile(const int rows, const int vectors, int32_t width, int32_t depth,
                                        const int16_t *a, ptrdiff_t a_stride, const int8_t *weights,
                                        int32_t *products) {
    tine_vw sums[4][2 * TINE_S8_TILE_VECTORS];
    TINE_UNROLL
    for (int i = 0; i < rows; i++) {
        TINE_UNROLL
        for (int j = 0; j < 2 * vectors; j++) sums[i][j] = tine_vw_splat(0);
    }
    TINE_NO_UNROLL
    for (ptrdiff_t k = 0; k < depth; k += TINE_S8_DEPTH_GROUP, weights += width * TINE_S8_DEPTH_GROUP) {
        TINE_UNROLL
        for (int j = 0; j < 2 * vectors; j++) {
            const tine_vh step = tine_vh_widen(tine_vb_load_aligned(weights + j * TINE_S8_LANES));
            TINE_UNROLL
            for (int i = 0; i < rows; i++) {
                int64_t four;
                tine_memcpy(&four, a + i * a_stride + k, sizeof four);
                sums[i][j] = tine_add_dots_of_pairs(sums[i][j], _mm512_set1_epi64(four), step);
            }
        }
    }
    const tine_vw even = _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
    const tine_vw odd = tine_vw_add(even, tine_vw_splat(1));
    TINE_UNROLL
    for (int i = 0; i < rows; i++) {
        TINE_UNROLL
        for (int j = 0; j < vectors; j++) {
            const tine_vw low = sums[i][2 * j], high = sums[i][2 * j + 1];
            _mm512_store_si512(products + i * width + j * TINE_S8_GRANULE,
                               tine_vw_add(_mm512_permutex2var_epi32(low, even, high),
                                           _mm512_permutex2var_epi32(low, odd, high)));
        }
    }
}

TINE_INLINE void tine_products_s16_rows(const int rows, const int vectors, int32_t width, int32_t depth,
                                        const int16_t *a, int32_t a_stride, const int8_t *weights,
                                        int32_t *products) {
    int32_t j = 0;
    for (; width - j >= vectors * TINE_S8_GRANULE; j += vectors * TINE_S8_GRANULE)
        tine_products_s16_tile(rows, vectors, width, depth, a, a_stride, weights + j * TINE_S8_DEPTH_GROUP,
                               products + j);
    for (; j < width; j += TINE_S8_GRANULE)
        tine_products_s16_tile(rows, 1, width, depth, a, a_stride, weights + j * TINE_S8_DEPTH_GROUP,
                               products + j);
}

TINE_KERNEL void tine_products_s16(int32_t rows, int32_t width, int32_t depth, const int16_t *a,
                                   int32_t a_stride, const int8_t *weights, int32_t *products) {
    if (rows == 4) {
        tine_products_s16_rows(4, 2, width, depth, a, a_stride, weights, products);
        return;
    }
    for (int32_t i = 0; i < rows; i++)
        tine_products_s16_rows(1, TINE_S8_TILE_VECTORS, width, depth, a + i * a_stride, a_stride, weights,
                               products + i * width);
}

#endif
