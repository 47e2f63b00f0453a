/* A vector of one int32: the C66x's eight units overlap plain instructions well. Its packed ones serve whole
 * batches, in batch.h. */
#ifndef TINE_VECTOR_INT_H
#define TINE_VECTOR_INT_H

#include "single_int.h"

/* From the product's two words, since the core neither adds nor shifts 64 bits at once. */
TINE_INLINE tine_vi tine_vi_multiply_high(tine_vi a, tine_vi b) {
    const long long product = _mpy32ll(a, b);
    return (int32_t)(2 * _hill(product) + ((_loll(product) >> 30) + 1) / 2);
}

#endif
