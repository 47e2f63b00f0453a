/* The matrix product of wide layers; the portable file of this name has the contract. */
#ifndef TINE_GEMM_WIDE_H
#define TINE_GEMM_WIDE_H

#include "wide_finish.h"
#include "widened_patches.h"

TINE_INLINE void tine_multiply_wide(const tine_conv_wide_layer *layer, int32_t rows, int16_t *patches,
                                    const int8_t *weights, const int32_t *parameters, void *output,
                                    int32_t at, int32_t *sums) {
    const int32_t depth = layer->depth, stride = layer->patches.window.out_stride;
    tine_prepare_patches_s16(patches, rows * depth);
    if (layer->chunk < depth) {
        tine_multiply_in_chunks(layer, rows, patches, weights, parameters, output, at, sums);
        return;
    }
    int32_t products[2][TINE_WIDE_RUN];
    for (; rows > 0; rows -= 2, patches += 2 * depth, at += 2 * stride) {
        for (int32_t first = 0; first < layer->columns; first += TINE_WIDE_RUN) {
            const int32_t count = tine_min(TINE_WIDE_RUN, layer->columns - first);
            const tine_panels_job job = {patches,
                                         weights + first * depth,
                                         depth,
                                         products[0],
                                         (count + TINE_S8_PANEL - 1) / TINE_S8_PANEL,
                                         depth,
                                         TINE_WIDE_RUN};
            (rows == 1 ? tine_row_times_panels : tine_two_rows_times_panels)(&job);
            for (int32_t row = 0; row < tine_min(rows, 2); row++)
                tine_finish_wide(&layer->output, products[row], count, parameters + first,
                                 layer->patches.groups * layer->columns, output, at + row * stride + first);
        }
    }
}

#endif
