/* One complex int32. kernels/single_complex_int.h has the contracts. */
#ifndef TINE_VECTOR_COMPLEX_INT_H
#define TINE_VECTOR_COMPLEX_INT_H

#include "base.h"

#define TINE_HAS_UPPER_PRODUCTS

TINE_INLINE int32_t tine_upper_product(int32_t a, int32_t b) {
    int32_t result;
    __asm__("smmulr %0, %1, %2" : "=r"(result) : "r"(a), "r"(b));
    return result;
}
TINE_INLINE int32_t tine_add_upper_product(int32_t sum, int32_t a, int32_t b) {
    __asm__("smmlar %0, %1, %2, %3" : "=r"(sum) : "r"(a), "r"(b), "r"(sum));
    return sum;
}
TINE_INLINE int32_t tine_sub_upper_product(int32_t sum, int32_t a, int32_t b) {
    __asm__("smmlsr %0, %1, %2, %3" : "=r"(sum) : "r"(a), "r"(b), "r"(sum));
    return sum;
}

#include "single_complex_int.h"

#endif
