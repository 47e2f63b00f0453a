/* The float32 product's whole panels, for an instruction set whose compilers make poor code of gemm_f32.h's.
 */
#ifndef TINE_TUNED_PANELS_F32_H
#define TINE_TUNED_PANELS_F32_H

#include "layers_f32.h"

/* It takes whole panels if this is TINE_F32_PANEL, and every column if it is 1. */
enum { TINE_TUNED_COLUMNS = 0 };

/* The first `columns` of tine_multiply_either. */
TINE_INLINE void tine_tuned_panels(const tine_gemm_f32 *gemm, int32_t rows, int32_t columns, const float *a,
                                   const void *b, const float *scales, const float *bias,
                                   const float *residual, const float *c, const int is_w8) {
    (void)gemm, (void)rows, (void)columns, (void)a, (void)b, (void)scales, (void)bias, (void)residual,
        (void)c, (void)is_w8;
}

#endif
