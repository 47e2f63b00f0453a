/* The int8 matrix product, and the form of its operands. */
#ifndef TINE_GEMM_S8_H
#define TINE_GEMM_S8_H

#include "layers_s8.h"
#include "plain_patches_s8.h"

/* A panel has up to PANEL columns, padded with zero weights to a `width` that is a multiple of GRANULE.
 * Its weights are [depth / DEPTH_GROUP][width][DEPTH_GROUP], each plus WEIGHT_OFFSET, modulo 256.
 * Its parameters are `width` biases, then as many multipliers, then as many shifts. Both arrays start
 * aligned for the instruction set. The compiler's description of it (target/isa.c) has the same numbers. */
#include "packing_s8.h"

TINE_INLINE void tine_gemm_s8_tile(const tine_gemm_s8 *gemm, const int rows, int32_t columns, const int8_t *a,
                                   const int8_t *weights, const int32_t *parameters, int8_t *c) {
    const int32_t *multipliers = parameters + TINE_S8_PANEL, *shifts = multipliers + TINE_S8_PANEL;
    int32_t sums[2][TINE_S8_PANEL] = {{0}};
    for (int32_t k = 0; k < gemm->depth; k++) {
        const int8_t *row = weights + (k - k % TINE_S8_DEPTH_GROUP) * TINE_S8_PANEL + k % TINE_S8_DEPTH_GROUP;
        TINE_UNROLL
        for (int i = 0; i < rows; i++) {
            TINE_UNROLL
            for (int j = 0; j < TINE_S8_PANEL; j++)
                sums[i][j] += (int32_t)a[i * gemm->a_stride + k] * row[j * TINE_S8_DEPTH_GROUP];
        }
    }
    TINE_UNROLL
    for (int i = 0; i < rows; i++) {
        TINE_UNROLL
        for (int j = 0; j < TINE_S8_PANEL; j++)
            if (j < columns)
                c[i * gemm->c_stride + j] = tine_narrow_s8(
                    tine_rescale(sums[i][j] + parameters[j], multipliers[j], shifts[j]), gemm->output);
    }
}

/* c[i][j] = narrow(rescale(bias[j] + sum over k of a[i][k] * weight[k][j])) for one panel. The input's zero
 * point is in the bias. The rows of `a` are aligned to a depth group; `c` has no alignment. */
TINE_KERNEL void tine_gemm_s8_panel(const tine_gemm_s8 *gemm, int32_t rows, int32_t columns,
                                    const tine_patch_s8 *a, const int8_t *weights, const int32_t *parameters,
                                    int8_t *c) {
    int32_t row = 0;
    for (; row + 2 <= rows; row += 2)
        tine_gemm_s8_tile(gemm, 2, columns, a + row * gemm->a_stride, weights, parameters,
                          c + row * gemm->c_stride);
    if (row < rows)
        tine_gemm_s8_tile(gemm, 1, columns, a + row * gemm->a_stride, weights, parameters,
                          c + row * gemm->c_stride);
}

#endif
