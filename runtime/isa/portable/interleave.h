/* Copying elements that are interleaved with a few others, such as an image's colours. */
#ifndef TINE_INTERLEAVE_H
#define TINE_INTERLEAVE_H

#include "base.h"

/* The steps count bytes, and are from `size` to 8. Nothing between the elements is written. */
TINE_INLINE void tine_copy_interleaved(void *to, const int32_t to_step, const void *from,
                                       const int32_t from_step, const int32_t size, int32_t count) {
    for (int32_t i = 0; i < count; i++)
        tine_memcpy((char *)to + i * to_step, (const char *)from + i * from_step, (size_t)size);
}

#endif
