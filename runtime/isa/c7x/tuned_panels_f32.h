/* The float32 product's whole panels for cl7x; the portable file of this name has the contract. A step of the
 * depth is one vector of weights. */
#ifndef TINE_TUNED_PANELS_F32_H
#define TINE_TUNED_PANELS_F32_H

#include "finish_floats.h"

enum { TINE_TUNED_COLUMNS = TINE_F32_PANEL };

/* Four rows, or one. */
TINE_INLINE void tine_sum_floats(const int rows, int32_t depth, const float *restrict a, int32_t a_stride,
                                 const void *restrict b, int32_t b_stride, const int is_w8,
                                 float (*restrict sums)[TINE_F32_PANEL]) {
    for (int32_t k = 0; k < depth; k++) {
        TINE_FOR (j, TINE_F32_PANEL, 8) {
            const float weight = tine_weight_at(b, k * b_stride + j, is_w8);
            sums[0][j] += a[k] * weight;
            if (rows > 1) {
                sums[1][j] += a[a_stride + k] * weight;
                sums[2][j] += a[2 * a_stride + k] * weight;
                sums[3][j] += a[3 * a_stride + k] * weight;
            }
        }
    }
}

TINE_INLINE void tine_tuned_panels(const tine_gemm_f32 *gemm, int32_t rows, int32_t columns, const float *a,
                                   const void *b, const float *scales, const float *bias,
                                   const float *residual, float *c, const int is_w8) {
    const int32_t a_stride = gemm->strides.a, b_stride = gemm->strides.b ? gemm->strides.b : TINE_F32_PANEL;
    for (int32_t column = 0; column < columns; column += TINE_F32_PANEL) {
        const void *panel = tine_weights_at(b, gemm->strides.b ? column : column * gemm->depth, is_w8);
        for (int32_t row = 0, count; row < rows; row += count) {
            float sums[4][TINE_F32_PANEL] = {{0}};
            count = rows - row >= 4 ? 4 : 1;
            if (count == 4)
                tine_sum_floats(4, gemm->depth, a + row * a_stride, a_stride, panel, b_stride, is_w8, sums);
            else
                tine_sum_floats(1, gemm->depth, a + row * a_stride, a_stride, panel, b_stride, is_w8, sums);
            for (int32_t i = 0; i < count; i++) {
                const tine_float_finish finish = {
                    tine_advance(scales, column), tine_advance(bias, column),
                    tine_advance(residual, (row + i) * gemm->strides.residual + column), gemm->low,
                    gemm->high};
                tine_finish_floats(finish, TINE_F32_PANEL, sums[i], c + (row + i) * gemm->strides.c + column);
            }
        }
    }
}

#endif
