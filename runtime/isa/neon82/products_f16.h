/* The sums of the FP16 matrix product by fmla; isa/portable/products_f16.h has the contract. A tile's sums of
 * both widths stay in registers. */
#ifndef TINE_PRODUCTS_F16_H
#define TINE_PRODUCTS_F16_H

#include "finish_f16.h"

enum { TINE_F16_TILE = 8 }; /* vectors of halves: four rows of a panel */

/* Some steps of the depth, which are the first lanes of a load from each row. The first step of a chunk
 * starts the sums. */
TINE_INLINE void tine_steps_f16(tine_vf16 *tile, const int rows, const int vectors, const int steps,
                                const int starts, const tine_f16 *a, ptrdiff_t a_stride,
                                const tine_f16 *weights) {
    tine_vf16 lanes[TINE_F16_TILE];
    TINE_UNROLL
    for (int i = 0; i < rows; i++) lanes[i] = tine_vf16_load(a + i * a_stride, steps);
    TINE_UNROLL
    for (int k = 0; k < steps; k++) {
        TINE_UNROLL
        for (int j = 0; j < vectors; j++, weights += TINE_F16_LANES) {
            const tine_vf16 step = tine_vf16_load(weights, TINE_F16_LANES);
            TINE_UNROLL
            for (int i = 0; i < rows; i++) {
                const tine_vf16 x = vdupq_n_f16(lanes[i][k]);
                tine_vf16 *sum = &tile[i * vectors + j];
                *sum = starts && k == 0 ? tine_vf16_mul(step, x) : tine_vf16_fma(step, x, *sum);
            }
        }
    }
}

TINE_INLINE void tine_widen_tile(tine_vf *totals, const tine_vf16 *tile, const int count) {
    TINE_UNROLL
    for (int i = 0; i < count * TINE_F16_PARTS; i++)
        totals[i] = tine_vf_add(totals[i], tine_vf16_part(tile[i / TINE_F16_PARTS], i % TINE_F16_PARTS));
}

TINE_INLINE void tine_tile_f16(const int rows, const int vectors, int32_t depth, const tine_f16 *a,
                               ptrdiff_t a_stride, const tine_f16 *weights, float *sums) {
    const int width = vectors * TINE_F16_LANES, parts = vectors * TINE_F16_PARTS;
    tine_vf totals[TINE_F16_TILE * TINE_F16_PARTS];
    tine_vf16 tile[TINE_F16_TILE];
    TINE_UNROLL
    for (int i = 0; i < rows * parts; i++) totals[i] = tine_vf_splat(0);
    TINE_NO_UNROLL
    for (; depth >= TINE_F16_CHUNK; depth -= TINE_F16_CHUNK) {
        TINE_UNROLL
        for (int k = 0; k < TINE_F16_CHUNK; k += 8, a += 8, weights += 8 * width)
            tine_steps_f16(tile, rows, vectors, 8, k == 0, a, a_stride, weights);
        tine_widen_tile(totals, tile, rows * vectors);
    }
    if (depth > 0) {
        TINE_UNROLL
        for (int i = 0; i < rows * vectors; i++) tile[i] = tine_vf16_splat(0);
        TINE_NO_UNROLL
        for (; depth >= 8; depth -= 8, a += 8, weights += 8 * width)
            tine_steps_f16(tile, rows, vectors, 8, 0, a, a_stride, weights);
        TINE_NO_UNROLL
        for (; depth > 0; depth--, a++, weights += width)
            tine_steps_f16(tile, rows, vectors, 1, 0, a, a_stride, weights);
        tine_widen_tile(totals, tile, rows * vectors);
    }
    TINE_UNROLL
    for (int i = 0; i < rows * parts; i++)
        tine_vf_store(sums + i / parts * TINE_F16_PANEL + i % parts * TINE_LANES, totals[i]);
}

TINE_INLINE void tine_tiles_f16(int32_t rows, const int vectors, int32_t depth, const tine_f16 *a,
                                ptrdiff_t a_stride, const tine_f16 *weights, float *sums) {
    int32_t i = 0;
    for (; rows - i >= 4; i += 4)
        tine_tile_f16(4, vectors, depth, a + i * a_stride, a_stride, weights, sums + i * TINE_F16_PANEL);
    for (; i < rows; i++)
        tine_tile_f16(1, vectors, depth, a + i * a_stride, a_stride, weights, sums + i * TINE_F16_PANEL);
}

TINE_KERNEL void tine_products_f16(int32_t rows, int32_t width, int32_t depth, const tine_patch_f16 *a,
                                   int32_t a_stride, const tine_f16 *weights, float *sums) {
    if (width == TINE_F16_PANEL)
        tine_tiles_f16(rows, 2, depth, a, a_stride, weights, sums);
    else
        tine_tiles_f16(rows, 1, depth, a, a_stride, weights, sums);
}

#endif
