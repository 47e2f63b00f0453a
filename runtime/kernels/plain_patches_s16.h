/* Patches of int16 as they are, for the products that need no other form. */
#ifndef TINE_PLAIN_PATCHES_S16_H
#define TINE_PLAIN_PATCHES_S16_H

#include "patches.h"

TINE_INLINE void tine_copy_patch_s16(void *patches, const void *input, tine_pieces pieces) {
    int16_t *to = (int16_t *)patches + pieces.to;
    const int16_t *from = (const int16_t *)input + pieces.from;
    for (int32_t i = 0; i < pieces.count; i++)
        tine_memcpy(to + i * pieces.to_step, from + i * pieces.from_step, (size_t)pieces.length * sizeof *to);
}

TINE_INLINE void tine_fill_patch_s16(void *patches, int32_t to, int32_t padding, int32_t count) {
    for (int32_t i = 0; i < count; i++) ((int16_t *)patches)[to + i] = (int16_t)padding;
}

/* Turns gathered patches, in place, into what the product reads. It may use all of their last aligned vector.
 */
TINE_INLINE void tine_prepare_patches_s16(const int16_t *patches, int32_t count) {
    (void)patches, (void)count;
}

#endif
