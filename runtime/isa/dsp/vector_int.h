/* A vector of one int32. */
#ifndef TINE_VECTOR_INT_H
#define TINE_VECTOR_INT_H

#include "single_int.h"

/* The last bit that is shifted out rounds, as the carry. */
TINE_INLINE tine_vi tine_vi_multiply_high(tine_vi a, tine_vi b) {
    int32_t low, high;
    __asm__("smull %0, %1, %2, %3\n lsrs %0, %0, #31\n adc %0, %0, %1, lsl #1"
            : "=r"(low), "=r"(high)
            : "r"(a), "r"(b)
            : "cc");
    return low;
}

#endif
