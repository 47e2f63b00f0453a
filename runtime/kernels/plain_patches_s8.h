/* Patches of int8 as they are, for the products that need no other form. */
#ifndef TINE_PLAIN_PATCHES_S8_H
#define TINE_PLAIN_PATCHES_S8_H

#include "patches.h"

/* An activation as the product reads it: the int8 value, perhaps in a wider type. */
typedef int8_t tine_patch_s8;

/* The copier and the filler for patches.h. */
TINE_INLINE void tine_copy_patch_s8(void *patches, const void *input, tine_pieces pieces) {
    int8_t *to = (int8_t *)patches + pieces.to;
    const int8_t *from = (const int8_t *)input + pieces.from;
    for (int32_t i = 0; i < pieces.count; i++)
        tine_memcpy(to + i * pieces.to_step, from + i * pieces.from_step, (size_t)pieces.length);
}

TINE_INLINE void tine_fill_patch_s8(void *patches, int32_t to, int32_t padding, int32_t count) {
    for (int32_t i = 0; i < count; i++) ((int8_t *)patches)[to + i] = (int8_t)padding;
}

#endif
