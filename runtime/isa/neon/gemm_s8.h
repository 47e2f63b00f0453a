/* The int8 matrix product on NEON; isa/portable/gemm_s8.h has the contracts. */
#ifndef TINE_GEMM_S8_H
#define TINE_GEMM_S8_H

#include "products_s8.h"
#include "vector_patches_s8.h"

TINE_INLINE void tine_gemm_s8_tile(const tine_gemm_s8 *gemm, const int rows, int32_t columns, const int8_t *a,
                                   const int8_t *weights, const int32_t *parameters, int8_t *c) {
    const tine_vsums biases = tine_vsums_load(parameters);
    tine_vsums sums[4] = {biases, biases, biases, biases};
    tine_accumulate_s8(sums, rows, gemm->depth, a, gemm->a_stride, weights);
    tine_vsums_rescale(sums, rows, parameters + TINE_S8_PANEL);
    tine_vsums_store(sums, rows, gemm->output, c, gemm->c_stride, columns);
}

TINE_KERNEL void tine_gemm_s8_panel(const tine_gemm_s8 *layer, int32_t rows, int32_t columns,
                                    const tine_patch_s8 *a, const int8_t *weights, const int32_t *parameters,
                                    int8_t *c) {
    const tine_gemm_s8 gemm = *layer; /* a copy, which stores of int8 cannot alias */
    int32_t row = 0;
    for (; row + 4 <= rows; row += 4)
        tine_gemm_s8_tile(&gemm, 4, columns, a + row * gemm.a_stride, weights, parameters,
                          c + row * gemm.c_stride);
    for (; row < rows; row++)
        tine_gemm_s8_tile(&gemm, 1, columns, a + row * gemm.a_stride, weights, parameters,
                          c + row * gemm.c_stride);
}

#endif
