/* Products of int16 pairs on AVX-512; isa/portable/pairs.h has the contracts. */
#ifndef TINE_PAIRS_H
#define TINE_PAIRS_H

#include "vector_int.h"

TINE_INLINE tine_vi tine_load_pairs(const int32_t *from) { return tine_vw_load(from); }

TINE_INLINE tine_vi tine_splat_pair(const int16_t *factors) {
    int32_t both;
    tine_memcpy(&both, factors, sizeof both);
    return tine_vi_splat(both);
}

TINE_INLINE tine_vi tine_multiply_pairs(tine_vi pairs, const int16_t *factors) {
    return _mm512_madd_epi16(pairs, tine_splat_pair(factors));
}

TINE_INLINE tine_vi tine_add_pairs(tine_vi sums, tine_vi pairs, const int16_t *factors) {
    return tine_add_dots_of_pairs(sums, pairs, tine_splat_pair(factors));
}

#endif
