/* Products of int16 patches with int8 weights on Helium; isa/portable/gemm_s16.h has the contract. */
#ifndef TINE_GEMM_S16_H
#define TINE_GEMM_S16_H

#include "gemm_s8.h"
#include "plain_patches_s16.h"
#include "sweeps.h"

#define TINE_ROW_COLUMNS 4096

TINE_INLINE void tine_products_s16(int32_t rows, int32_t width, int32_t depth, const int16_t *a,
                                   int32_t a_stride, const int8_t *weights, int32_t *products) {
    const tine_sweep sweep = {width >> 2, 2 * depth, 0};
    for (int32_t i = 0; i < rows; i++)
        tine_sweep_row_s16(&sweep, weights, products + i * width, a + i * a_stride);
}

#endif
