/* Copying memory of any type and alignment. Nothing outside the two ranges is read or written. */
#ifndef TINE_BYTES_H
#define TINE_BYTES_H

#include "vector_memory.h"

typedef uint64_t tine_hvx_doubleword __attribute__((may_alias));

TINE_INLINE void tine_copy_bytes(void *to, const void *from, size_t count) {
    if (count < TINE_HVX_BYTES && ((uintptr_t)to | (uintptr_t)from | count) % 8 == 0) {
        for (size_t i = 0; i < count / 8; i++)
            ((tine_hvx_doubleword *)to)[i] = ((const tine_hvx_doubleword *)from)[i];
        return;
    }
    if (count < TINE_HVX_BYTES) {
        tine_memcpy(to, from, count);
        return;
    }
    const size_t last = count - TINE_HVX_BYTES; /* this vector overlaps the one before */
    for (size_t i = 0; i < last; i += TINE_HVX_BYTES)
        tine_vb_store((char *)to + i, tine_vb_load((const char *)from + i));
    tine_vb_store((char *)to + last, tine_vb_load((const char *)from + last));
}

#endif
