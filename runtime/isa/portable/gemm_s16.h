/* Products of int16 patches with int8 weights, which are laid out as any gemm_s8.h asks. */
#ifndef TINE_GEMM_S16_H
#define TINE_GEMM_S16_H

#include "gemm_s8.h"
#include "plain_patches_s16.h"

enum { TINE_S16_TILE_COLUMNS = 4 }; /* which divides every granule */

TINE_INLINE void tine_products_s16_tile(const int rows, int32_t width, int32_t depth, const int16_t *a,
                                        int32_t a_stride, const int8_t *weights, int32_t *products) {
    int32_t sums[2][TINE_S16_TILE_COLUMNS] = {{0}};
    for (int32_t k = 0; k < depth; k++) {
        const int8_t *row = weights + (k - k % TINE_S8_DEPTH_GROUP) * width + k % TINE_S8_DEPTH_GROUP;
        TINE_UNROLL
        for (int j = 0; j < TINE_S16_TILE_COLUMNS; j++) {
            const int8_t weight = (int8_t)(row[j * TINE_S8_DEPTH_GROUP] - TINE_S8_WEIGHT_OFFSET);
            TINE_UNROLL
            for (int i = 0; i < rows; i++) sums[i][j] += (int32_t)a[i * a_stride + k] * weight;
        }
    }
    TINE_UNROLL
    for (int i = 0; i < rows; i++) {
        TINE_UNROLL
        for (int j = 0; j < TINE_S16_TILE_COLUMNS; j++) products[i * width + j] = sums[i][j];
    }
}

/* products[i][j] = sum over k of a[i][k] * weight[k][j], for 1 to 4 rows and some depth groups of a panel
 * that is `width` wide. No sum overflows, in any order. `a` is prepared patches from a depth group on;
 * `products` is aligned. */
TINE_KERNEL void tine_products_s16(int32_t rows, int32_t width, int32_t depth, const int16_t *a,
                                   int32_t a_stride, const int8_t *weights, int32_t *products) {
    for (int32_t j = 0; j < width; j += TINE_S16_TILE_COLUMNS) {
        const int8_t *columns = weights + j * TINE_S8_DEPTH_GROUP;
        int32_t i = 0;
        for (; i + 2 <= rows; i += 2)
            tine_products_s16_tile(2, width, depth, a + i * a_stride, a_stride, columns,
                                   products + i * width + j);
        if (i < rows)
            tine_products_s16_tile(1, width, depth, a + i * a_stride, a_stride, columns,
                                   products + i * width + j);
    }
}

#endif
