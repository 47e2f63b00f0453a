/* Copying memory of any type and alignment. Nothing outside the two ranges is read or written. */
#ifndef TINE_BYTES_H
#define TINE_BYTES_H

#include "base.h"

TINE_INLINE void tine_copy_bytes(void *to, const void *from, size_t count) { tine_memcpy(to, from, count); }

#endif
