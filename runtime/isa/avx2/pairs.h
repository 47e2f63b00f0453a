/* Products of int16 pairs on AVX2; isa/portable/pairs.h has the contracts. */
#ifndef TINE_PAIRS_H
#define TINE_PAIRS_H

#include "vector_int.h"

TINE_INLINE tine_vi tine_load_pairs(const int32_t *from) { return _mm256_load_si256((const __m256i *)from); }

TINE_INLINE tine_vi tine_multiply_pairs(tine_vi pairs, const int16_t *factors) {
    int32_t both;
    tine_memcpy(&both, factors, sizeof both);
    return _mm256_madd_epi16(pairs, tine_vi_splat(both));
}

TINE_INLINE tine_vi tine_add_pairs(tine_vi sums, tine_vi pairs, const int16_t *factors) {
    return tine_vi_add(sums, tine_multiply_pairs(pairs, factors));
}

#endif
