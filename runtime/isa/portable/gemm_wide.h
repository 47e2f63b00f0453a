/* The matrix product of wide layers, and the tine_gather_wide that feeds it. */
#ifndef TINE_GEMM_WIDE_H
#define TINE_GEMM_WIDE_H

#include "widened_patches.h"

/* One group's `rows` patches, to the output from `at` on. The patches are plain int16, and may be
 * overwritten. */
TINE_INLINE void tine_multiply_wide(const tine_conv_wide_layer *layer, int32_t rows, int16_t *patches,
                                    const int8_t *weights, const int32_t *parameters, void *output,
                                    int32_t at, int32_t *sums) {
    tine_prepare_patches_s16(patches, rows * layer->depth);
    tine_multiply_in_chunks(layer, rows, patches, weights, parameters, output, at, sums);
}

#endif
