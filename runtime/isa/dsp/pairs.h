/* Products of int16 numbers two at a time; the portable file of this name has the contracts. */
#ifndef TINE_PAIRS_H
#define TINE_PAIRS_H

#include "packed.h"
#include "vector_int.h"

TINE_INLINE tine_vi tine_load_pairs(const int32_t *from) { return *from; }

TINE_INLINE tine_vi tine_multiply_pairs(tine_vi pairs, const int16_t *factors) {
    return __smuad(pairs, tine_load_packed(factors));
}

TINE_INLINE tine_vi tine_add_pairs(tine_vi sums, tine_vi pairs, const int16_t *factors) {
    return __smlad(pairs, tine_load_packed(factors), sums);
}

#endif
