/* Copying by words, which these cores load and store at any address. A small C library's memcpy goes by
 * bytes. */
#ifndef TINE_BYTES_H
#define TINE_BYTES_H

#include "packed.h"

/* The last word ends with the range. It may overlap the one before, which has to exist. */
TINE_INLINE void tine_copy_words(int8_t *to, const int8_t *from, size_t count) {
    const int8_t *last = from + count - 4;
    tine_store_packed(to + count - 4, tine_load_packed(last));
    TINE_NO_UNROLL
    for (; from < last; from += 4, to += 4) tine_store_packed(to, tine_load_packed(from));
}

/* At least 32 bytes. Only aligned words can move several to an instruction. */
TINE_KERNEL void tine_copy_many_bytes(int8_t *to, const int8_t *from, size_t count) {
    const int8_t *const end = from + (count & ~(size_t)31);
    if (((uintptr_t)to | (uintptr_t)from) % 4 == 0) {
        __asm__ volatile("1: ldm %1!, {r3-r6}\n stm %0!, {r3-r6}\n ldm %1!, {r3-r6}\n stm %0!, {r3-r6}\n"
                         "cmp %1, %2\n bne 1b"
                         : "+&r"(to), "+&r"(from)
                         : "r"(end)
                         : "r3", "r4", "r5", "r6", "cc", "memory");
    } else {
        TINE_NO_UNROLL
        for (; from != end; from += 32, to += 32) {
            TINE_UNROLL
            for (int i = 0; i < 32; i += 4) tine_store_packed(to + i, tine_load_packed(from + i));
        }
    }
    if (count % 32) tine_copy_words(to, from, count % 32);
}

TINE_INLINE void tine_copy_bytes(void *target, const void *source, size_t count) {
    int8_t *to = target;
    const int8_t *from = source;
    if (count >= 32) {
        tine_copy_many_bytes(to, from, count);
    } else if (count >= 4) {
        tine_copy_words(to, from, count);
    } else if (count > 0) {
        to[0] = from[0];
        to[count / 2] = from[count / 2];
        to[count - 1] = from[count - 1];
    }
}

#endif
