/* The functions of fixed_math.h in each lane, with exactly the same results. */
#ifndef TINE_VECTOR_FIXED_MATH_H
#define TINE_VECTOR_FIXED_MATH_H

#include "fixed_math.h"
#include "vector_int.h"

TINE_INLINE tine_vi tine_vi_twice(tine_vi x) { return tine_vi_add(x, x); }

TINE_INLINE tine_vi tine_vi_polynomial(tine_vi t, const int32_t *terms, int32_t count) {
    tine_vi sum = tine_vi_splat(terms[0]);
    TINE_UNROLL
    for (int32_t i = 1; i < count; i++)
        sum = tine_vi_add(tine_vi_multiply_high(sum, t), tine_vi_splat(terms[i]));
    return sum;
}

TINE_INLINE tine_vi tine_vi_reciprocal_1p(tine_vi t) {
    const tine_vi rough = tine_vi_polynomial(t, TINE_TERMS(tine_reciprocal_terms));
    const tine_vi error =
        tine_vi_sub(tine_vi_sub(tine_vi_splat(TINE_ONE_Q30), rough), tine_vi_multiply_high(rough, t));
    return tine_vi_add(rough, tine_vi_multiply_high(rough, tine_vi_twice(error)));
}

TINE_INLINE tine_vi tine_vi_rsqrt_1p(tine_vi t) {
    return tine_vi_polynomial(t, TINE_TERMS(tine_rsqrt_terms));
}

typedef struct {
    tine_vi fraction, exponent;
} tine_vi_binary;

TINE_INLINE tine_vi_binary tine_vi_split_binary(tine_vi x) {
    const tine_vi exponent = tine_vi_sub(tine_vi_bit_length(x), tine_vi_splat(1));
    const tine_vi top = tine_vi_shift_left(x, tine_vi_sub(tine_vi_splat(30), exponent));
    const tine_vi_binary parts = {tine_vi_twice(tine_vi_sub(top, tine_vi_splat(TINE_ONE_Q30))), exponent};
    return parts;
}

TINE_INLINE tine_vi tine_vi_root(tine_vi x) {
    const tine_vi zero = tine_vi_splat(0), one = tine_vi_splat(1);
    const tine_vi_binary parts = tine_vi_split_binary(tine_vi_max(x, one));
    const tine_vi inverse = tine_vi_rsqrt_1p(parts.fraction);
    const tine_vi even = tine_vi_add(inverse, tine_vi_multiply_high(inverse, parts.fraction));
    const tine_vi odd = tine_vi_multiply_high(even, tine_vi_splat(TINE_SQRT_HALF_Q31));
    const tine_vi root = tine_vi_select(tine_vi_is_less(zero, tine_vi_and(parts.exponent, one)), odd, even);
    const tine_vi halvings = tine_vi_shift_right(tine_vi_sub(tine_vi_splat(30), parts.exponent), one);
    return tine_vi_select(tine_vi_is_less(zero, x), tine_vi_shift_right(root, halvings), zero);
}

TINE_INLINE tine_vi tine_vi_log2(tine_vi x) {
    const tine_vi_binary parts = tine_vi_split_binary(x);
    const tine_vi rest = tine_vi_polynomial(parts.fraction, TINE_TERMS(tine_log2_terms));
    return tine_vi_add(tine_vi_shift_left(parts.exponent, tine_vi_splat(24)),
                       tine_vi_shift_right(rest, tine_vi_splat(6)));
}

TINE_INLINE tine_vi tine_vi_exp2_negative(tine_vi x) {
    const tine_vi whole = tine_vi_min(tine_vi_shift_right(x, tine_vi_splat(24)), tine_vi_splat(31));
    const tine_vi fraction =
        tine_vi_shift_left(tine_vi_and(x, tine_vi_splat(TINE_ONE_Q24 - 1)), tine_vi_splat(7));
    return tine_vi_shift_right(tine_vi_polynomial(fraction, TINE_TERMS(tine_exp2_terms)), whole);
}

TINE_INLINE tine_vi tine_vi_decay(tine_vi x, int32_t doublings) {
    const tine_vi size = tine_vi_max(x, tine_vi_sub(tine_vi_splat(0), x));
    const tine_vi bounded = tine_vi_min(size, tine_vi_splat(24 * TINE_ONE_Q24 >> doublings));
    const tine_vi scaled = tine_vi_shift_left(bounded, tine_vi_splat(doublings + 1));
    const tine_vi decay =
        tine_vi_exp2_negative(tine_vi_multiply_high(scaled, tine_vi_splat(TINE_LOG2_E_Q30)));
    return tine_vi_min(decay, tine_vi_splat(TINE_ONE_Q30 - 1));
}

TINE_INLINE tine_vi tine_vi_sigmoid(tine_vi x) {
    const tine_vi upper = tine_vi_reciprocal_1p(tine_vi_twice(tine_vi_decay(x, 0)));
    const tine_vi lower = tine_vi_sub(tine_vi_splat(TINE_ONE_Q30), upper);
    return tine_vi_select(tine_vi_is_less(x, tine_vi_splat(0)), lower, upper);
}

TINE_INLINE tine_vi tine_vi_tanh(tine_vi x) {
    const tine_vi zero = tine_vi_splat(0), decay = tine_vi_decay(x, 1);
    const tine_vi rise = tine_vi_twice(tine_vi_sub(tine_vi_splat(TINE_ONE_Q30 - 1), decay));
    const tine_vi size = tine_vi_multiply_high(rise, tine_vi_reciprocal_1p(tine_vi_twice(decay)));
    return tine_vi_select(tine_vi_is_less(x, zero), tine_vi_sub(zero, size), size);
}

#endif
