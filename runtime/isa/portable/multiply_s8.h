/* The int8 matrix product as a whole, for an instruction set that does better than a call per panel. */
#ifndef TINE_MULTIPLY_S8_H
#define TINE_MULTIPLY_S8_H

#include "gemm_s8.h"

/* The weights are panels of TINE_S8_PANEL columns, and so are the channel parameters. */
TINE_INLINE void tine_multiply_s8(const tine_gemm_s8 *gemm, int32_t rows, const tine_patch_s8 *a,
                                  const int8_t *weights, const int32_t *parameters, int8_t *c) {
    for (int32_t column = 0; column < gemm->columns; column += TINE_S8_PANEL)
        tine_gemm_s8_panel(gemm, rows, tine_min(TINE_S8_PANEL, gemm->columns - column), a,
                           weights + column * gemm->depth, parameters + 3 * column, c + column);
}

#endif
