/* The sums of the FP16 matrix product. Without FP16 arithmetic, as here, each weight is converted as it is
 * loaded. */
#ifndef TINE_PRODUCTS_F16_H
#define TINE_PRODUCTS_F16_H

#include "finish_f16.h"

TINE_INLINE void tine_tile_f16(const int rows, const int vectors, int32_t width, int32_t depth,
                               const float *a, ptrdiff_t a_stride, const tine_f16 *weights, float *sums) {
    tine_vf tile[TINE_F32_TILE_ROWS][TINE_F32_TILE_VECTORS];
    TINE_UNROLL
    for (int j = 0; j < vectors; j++) {
        TINE_UNROLL
        for (int i = 0; i < rows; i++) tile[i][j] = tine_vf_splat(0);
    }
    for (int32_t k = 0; k < depth; k++, weights += width) {
        tine_vf step[TINE_F32_TILE_VECTORS];
        TINE_UNROLL
        for (int j = 0; j < vectors; j++) step[j] = tine_vf_load_f16(weights + j * TINE_LANES, TINE_LANES);
        TINE_UNROLL
        for (int i = 0; i < rows; i++) {
            const tine_vf x = tine_vf_splat(a[i * a_stride + k]);
            TINE_UNROLL
            for (int j = 0; j < vectors; j++) tile[i][j] = tine_vf_fma(x, step[j], tile[i][j]);
        }
    }
    TINE_UNROLL
    for (int i = 0; i < rows; i++) {
        TINE_UNROLL
        for (int j = 0; j < vectors; j++)
            tine_vf_store(sums + i * TINE_F16_PANEL + j * TINE_LANES, tile[i][j]);
    }
}

TINE_INLINE void tine_tiles_f16(int32_t rows, const int vectors, int32_t width, int32_t depth, const float *a,
                                ptrdiff_t a_stride, const tine_f16 *weights, float *sums) {
    int32_t i = 0;
    for (; rows - i >= TINE_F32_TILE_ROWS; i += TINE_F32_TILE_ROWS)
        tine_tile_f16(TINE_F32_TILE_ROWS, vectors, width, depth, a + i * a_stride, a_stride, weights,
                      sums + i * TINE_F16_PANEL);
    for (; rows - i >= 2; i += 2)
        tine_tile_f16(2, vectors, width, depth, a + i * a_stride, a_stride, weights,
                      sums + i * TINE_F16_PANEL);
    if (i < rows)
        tine_tile_f16(1, vectors, width, depth, a + i * a_stride, a_stride, weights,
                      sums + i * TINE_F16_PANEL);
}

/* sums[i][j] = sum over k of a[i][k] * weights[k][j], for a panel whose `width` is a whole number of vectors.
 * The depth is at least 1. */
TINE_KERNEL void tine_products_f16(int32_t rows, int32_t width, int32_t depth, const tine_patch_f16 *a,
                                   int32_t a_stride, const tine_f16 *weights, float *sums) {
    if (width == TINE_F16_PANEL) {
        tine_tiles_f16(rows, TINE_F32_TILE_VECTORS, TINE_F16_PANEL, depth, a, a_stride, weights, sums);
        return;
    }
    int32_t j = 0;
    for (; TINE_LANES > 1 && TINE_F32_TILE_VECTORS > 2 && width - j >= 2 * TINE_LANES; j += 2 * TINE_LANES)
        tine_tiles_f16(rows, 2, width, depth, a, a_stride, weights + j, sums + j);
    for (; j < width; j += TINE_LANES)
        tine_tiles_f16(rows, 1, width, depth, a, a_stride, weights + j, sums + j);
}

#endif
