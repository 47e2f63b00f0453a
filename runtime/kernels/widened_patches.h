/* Gathers a wide layer's patches as int16, whatever its input is. */
#ifndef TINE_WIDENED_PATCHES_H
#define TINE_WIDENED_PATCHES_H

#include "wide_chunks.h"

TINE_INLINE void tine_widen_patch(void *patches, const void *input, tine_pieces pieces) {
    for (int32_t i = 0; i < pieces.count; i++) {
        int16_t *to = (int16_t *)patches + pieces.to + i * pieces.to_step;
        const int8_t *from = (const int8_t *)input + pieces.from + i * pieces.from_step;
        TINE_NO_UNROLL
        for (int32_t k = 0; k < pieces.length; k += TINE_WORDS) {
            const int32_t lanes = tine_min(TINE_WORDS, pieces.length - k);
            tine_vi_store_s16(to + k, tine_vi_load_s8(from + k, lanes), lanes);
        }
    }
}

TINE_KERNEL void tine_gather_wide(const tine_conv_wide_layer *layer, tine_pixel *next, int32_t count,
                                  const void *input, int32_t at, int16_t *patches) {
    if (layer->input.bytes == 1)
        tine_gather_patches(&layer->patches, next, count, (const int8_t *)input + at, layer->input.zero_point,
                            patches, layer->depth, tine_widen_patch, tine_fill_patch_s16);
    else
        tine_gather_patches(&layer->patches, next, count, (const int16_t *)input + at, 0, patches,
                            layer->depth, tine_copy_patch_s16, tine_fill_patch_s16);
}

#endif
