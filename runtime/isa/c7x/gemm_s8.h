/* The int8 matrix product for cl7x; isa/portable/gemm_s8.h has the contracts. */
#ifndef TINE_GEMM_S8_H
#define TINE_GEMM_S8_H

#include "layers_s8.h"
#include "panel_sums.h"
#include "plain_patches_s8.h"
#include "rescale_rows.h"

TINE_KERNEL void tine_gemm_s8_panel(const tine_gemm_s8 *gemm, int32_t rows, int32_t columns,
                                    const tine_patch_s8 *a, const int8_t *weights, const int32_t *parameters,
                                    int8_t *restrict c) {
    const tine_patch_rows patches = {a, sizeof *a, gemm->a_stride, gemm->depth};
    const int32_t width = tine_round_up(columns, TINE_S8_GRANULE);
    for (int32_t row = 0; row < rows; row += 2) {
        int32_t sums[2 * TINE_S8_PANEL];
        const int32_t count = tine_min(2, rows - row);
        if (count == 2)
            tine_sum_rows(patches, row, 2, weights, width, sums);
        else
            tine_sum_rows(patches, row, 1, weights, width, sums);
        for (int32_t i = 0; i < count; i++)
            tine_finish_channels(gemm->output, columns, sums + i * width, parameters, width,
                                 c + (row + i) * gemm->c_stride);
    }
}

#endif
