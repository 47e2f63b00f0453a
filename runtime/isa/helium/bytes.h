/* Copying memory of any type and alignment. Nothing outside the two ranges is read or written. */
#ifndef TINE_BYTES_H
#define TINE_BYTES_H

#include "base.h"

#define TINE_COPY_VECTOR "vldrb.u8 %q[x], [%[from]], #16\n vstrb.8 %q[x], [%[to]], #16\n"

TINE_INLINE void tine_copy_bytes(void *to, const void *from, size_t count) {
    int8x16_t x;
#ifndef TINE_SMALL_CODE
    if (__builtin_constant_p(count) && count >= 256) {
        __asm__ volatile("dls lr, %[rounds]\n"
                         "1:" TINE_COPY_VECTOR TINE_COPY_VECTOR TINE_COPY_VECTOR TINE_COPY_VECTOR "le lr, 1b"
                         : [to] "+&r"(to), [from] "+&r"(from), [x] "=&w"(x)
                         : [rounds] "r"(count / 64)
                         : "lr", "memory");
        count %= 64;
        if (count == 0) return;
    }
#endif
    __asm__ volatile("wlstp.8 lr, %[count], 2f\n"
                     "1:" TINE_COPY_VECTOR "letp lr, 1b\n"
                     "2:"
                     : [to] "+&r"(to), [from] "+&r"(from), [x] "=&w"(x)
                     : [count] "r"(count)
                     : "lr", "memory");
}

#endif
