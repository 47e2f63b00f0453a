/* Products of int16 patches with int8 weights for cl7x; isa/portable/gemm_s16.h has the contract. */
#ifndef TINE_GEMM_S16_H
#define TINE_GEMM_S16_H

#include "gemm_s8.h"
#include "plain_patches_s16.h"

TINE_KERNEL void tine_products_s16(int32_t rows, int32_t width, int32_t depth, const int16_t *a,
                                   int32_t a_stride, const int8_t *weights, int32_t *restrict products) {
    const tine_patch_rows patches = {a, sizeof *a, a_stride, depth};
    int32_t row = 0;
    for (; row + 2 <= rows; row += 2) tine_sum_rows(patches, row, 2, weights, width, products + row * width);
    if (row < rows) tine_sum_rows(patches, row, 1, weights, width, products + row * width);
}

#endif
