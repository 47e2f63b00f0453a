/* Buffers that hold only some rows of a tensor at a time. */
#ifndef TINE_ROLLING_H
#define TINE_ROLLING_H

#include "bytes.h"

/* Where the tensor would begin, given that its first `dropped` bytes are gone. Kernels touch only what is
 * there. */
#define TINE_ROLLED(type, pointer, dropped) ((type *)((uintptr_t)(pointer) - (dropped)))

/* Moves a part of the tensor, which is given in units of some bytes, to the buffer's start. */
TINE_KERNEL void tine_slide(uint8_t *buffer, size_t *dropped, tine_rows kept, size_t unit) {
    const size_t distance = (size_t)kept.begin * unit - *dropped,
                 count = (size_t)(kept.end - kept.begin) * unit;
    *dropped += distance;
    for (size_t at = 0; at < count; at += distance)
        tine_copy_bytes(buffer + at, buffer + at + distance, count - at < distance ? count - at : distance);
}

#endif
