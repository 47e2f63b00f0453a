/* Products of int16 numbers two at a time, which most instruction sets have as one operation. */
#ifndef TINE_PAIRS_H
#define TINE_PAIRS_H

#include "vector_int.h"

/* Each lane holds a pair: the first number in its lower half, the second in its upper. `from` is aligned to a
 * vector. */
TINE_INLINE tine_vi tine_load_pairs(const int32_t *from) { return tine_vi_load_s32(from, TINE_WORDS); }

/* first * factors[0] + second * factors[1]. The factors are aligned to a pair, and are not -32768. */
TINE_INLINE tine_vi tine_multiply_pairs(tine_vi pairs, const int16_t *factors) {
    const tine_vi half = tine_vi_splat(16),
                  first = tine_vi_shift_right(tine_vi_shift_left(pairs, half), half);
    return tine_vi_add(tine_vi_mul(first, tine_vi_splat(factors[0])),
                       tine_vi_mul(tine_vi_shift_right(pairs, half), tine_vi_splat(factors[1])));
}

TINE_INLINE tine_vi tine_add_pairs(tine_vi sums, tine_vi pairs, const int16_t *factors) {
    return tine_vi_add(sums, tine_multiply_pairs(pairs, factors));
}

#endif
