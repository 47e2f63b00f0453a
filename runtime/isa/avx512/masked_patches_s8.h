/* Patches of plain int8 on AVX-512; kernels/plain_patches_s8.h has the contracts. */
#ifndef TINE_MASKED_PATCHES_S8_H
#define TINE_MASKED_PATCHES_S8_H

#include "masks.h"
#include "patches.h"

typedef int8_t tine_patch_s8;

/* A first layer's pieces are short, and a whole vector round one would nearly always span two cache lines. */
TINE_INLINE void tine_copy_patch_s8(void *patches, const void *input, tine_pieces pieces) {
    int8_t *to = (int8_t *)patches + pieces.to;
    const int8_t *from = (const int8_t *)input + pieces.from;
    if (pieces.length <= 16) {
        const __mmask16 lanes = tine_first_of_16(pieces.length);
        for (ptrdiff_t i = 0; i < pieces.count; i++)
            _mm_mask_storeu_epi8(to + i * pieces.to_step, lanes,
                                 _mm_maskz_loadu_epi8(lanes, from + i * pieces.from_step));
        return;
    }
    for (int32_t done = 0; done < pieces.length; done += 64, to += 64, from += 64) {
        const __mmask64 lanes = tine_first_of_64(tine_min(pieces.length - done, 64));
        for (ptrdiff_t i = 0; i < pieces.count; i++)
            _mm512_mask_storeu_epi8(to + i * pieces.to_step, lanes,
                                    _mm512_maskz_loadu_epi8(lanes, from + i * pieces.from_step));
    }
}

TINE_INLINE void tine_fill_patch_s8(void *patches, int32_t to, int32_t padding, int32_t count) {
    for (int32_t i = 0; i < count; i += 64)
        _mm512_mask_storeu_epi8((int8_t *)patches + to + i, tine_first_of_64(tine_min(count - i, 64)),
                                _mm512_set1_epi8((char)padding));
}

#endif
