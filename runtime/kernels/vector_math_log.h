/* Logarithms and powers. */
#ifndef TINE_VECTOR_MATH_LOG_H
#define TINE_VECTOR_MATH_LOG_H

#include "vector_math_exp.h"

/* log(x) = n log(2) + log(1 + rest) = n log(2) + 2 ratio + tail, by the series of 2 atanh(ratio). */
typedef struct {
    tine_vf n, rest;
    tine_vf ratio; /* rest / (2 + rest) */
    tine_vf tail;
} tine_log_parts;

/* For a positive, finite x. */
TINE_INLINE tine_log_parts tine_split_log(tine_vf x) {
    static const float terms[] = {0.12139541f, 0.14249393f, 0.20000486f, 0.3333333f};
    tine_mask is_denormal = tine_vf_is_below(x, 0x1p-126f);
    x = tine_vf_select(is_denormal, tine_vf_times(x, 0x1p24f), x);
    tine_vf biased = tine_vf_xor_bits(tine_vf_shift_from_exponent(x), tine_vf_splat(TINE_ROUNDER));
    tine_vf n =
        tine_vf_add_times(tine_vf_plus(biased, -TINE_BIASED_ROUNDER), tine_vf_one_if(is_denormal), -24);
    tine_vf significand = tine_vf_xor_bits(tine_vf_keep_bits(x, TINE_FRACTION_MASK), tine_vf_splat(1));

    tine_mask is_nearer_two = tine_vf_is_above(significand, 1.41421356f);
    tine_vf rest =
        tine_vf_plus(tine_vf_select(is_nearer_two, tine_vf_times(significand, 0.5f), significand), -1);
    tine_vf ratio = tine_vf_div(rest, tine_vf_plus(rest, 2)), square = tine_vf_mul(ratio, ratio);
    tine_vf tail =
        tine_vf_mul(tine_vf_mul(tine_vf_add(ratio, ratio), square), TINE_VF_POLYNOMIAL(square, terms));
    return (tine_log_parts){tine_vf_add(n, tine_vf_one_if(is_nearer_two)), rest, ratio, tail};
}

TINE_KERNEL tine_vf tine_vf_log(tine_vf x) {
    tine_log_parts parts = tine_split_log(x);
    /* 2 ratio is rest - rest * ratio, whose larger term is exact. */
    tine_vf small = tine_vf_sub(tine_vf_add_times(parts.tail, parts.n, TINE_LN2_LOW),
                                tine_vf_mul(parts.rest, parts.ratio));
    tine_vf y = tine_vf_add_times(tine_vf_add(parts.rest, small), parts.n, TINE_LN2_HIGH);
    y = tine_vf_select(tine_vf_is_below(x, TINE_INFINITY), y, x);
    y = tine_vf_select(tine_vf_is_below(x, 0), tine_vf_splat(TINE_NAN), y);
    return tine_vf_where(x, y, tine_vf_splat(-TINE_INFINITY));
}

/* What rounding 1 + x loses is put back, times the logarithm's slope. */
TINE_KERNEL tine_vf tine_vf_log1p(tine_vf x) {
    tine_vf sum = tine_vf_plus(x, 1), y = tine_vf_log(sum);
    tine_vf correction = tine_vf_div(tine_vf_sub(x, tine_vf_plus(sum, -1)), sum);
    return tine_vf_copysign(tine_vf_select(tine_vf_is_number(correction), tine_vf_add(y, correction), y), x);
}

/* exp(y log(x)) for a positive, finite x. The exponential magnifies errors up to 100 times, so the logarithm
 * and the product are each carried as an upper half and a remainder. */
TINE_INLINE tine_vf tine_vf_positive_pow(tine_vf x, tine_vf y) {
    tine_log_parts parts = tine_split_log(x);
    tine_vf ratio = tine_vf_upper_half(parts.ratio), rest = tine_vf_upper_half(parts.rest);
    tine_vf excess = tine_vf_fma(ratio, rest, tine_vf_sub(tine_vf_add(ratio, ratio), parts.rest));
    excess = tine_vf_fma(ratio, tine_vf_sub(parts.rest, rest), excess);
    tine_vf small = tine_vf_add_times(parts.tail, tine_vf_div(excess, tine_vf_plus(parts.rest, 2)), -2);
    small = tine_vf_add_times(small, parts.n, TINE_LN2_LOW);

    tine_vf large = tine_vf_times(parts.n, TINE_LN2_HIGH);
    tine_vf log_upper = tine_vf_upper_half(tine_vf_add(tine_vf_add_times(large, ratio, 2), small));
    tine_vf log_lower = tine_vf_add(tine_vf_add_times(tine_vf_sub(large, log_upper), ratio, 2), small);

    y = tine_vf_within(y, -0x1p40f, 0x1p40f); /* far enough to take any base but 1 out of range */
    tine_vf y_upper = tine_vf_upper_half(y);
    return tine_vf_exp_of_sum(tine_vf_mul(y_upper, log_upper),
                              tine_vf_fma(tine_vf_sub(y, y_upper), log_upper, tine_vf_mul(y, log_lower)));
}

/* Replaces `estimate` with plain products wherever x^y could be exact, so that 3^2 is 9. That takes a short x
 * and, powers of two aside, a whole y below 16. */
TINE_INLINE tine_vf tine_vf_exact_pow(tine_vf x, tine_vf y, tine_vf estimate) {
    tine_vf powers[4] = {x}, product = tine_vf_splat(1);
    for (int bit = 1; bit < 4; bit++) powers[bit] = tine_vf_mul(powers[bit - 1], powers[bit - 1]);
    for (int bit = 3; bit >= 0; bit--) {
        tine_mask is_clear = tine_vf_is_below(y, (float)(1 << bit));
        product = tine_vf_select(is_clear, product, tine_vf_mul(product, powers[bit]));
        y = tine_vf_select(is_clear, y, tine_vf_plus(y, (float)-(1 << bit)));
    }
    product = tine_vf_select(tine_vf_is_equal(x, tine_vf_upper_half(x)), product, estimate);
    return tine_vf_where(y, estimate, product);
}

TINE_INLINE tine_mask tine_vf_is_whole(tine_vf x) { return tine_vf_is_equal(x, tine_vf_round(x)); }

TINE_KERNEL tine_vf tine_vf_pow(tine_vf x, tine_vf y) {
    tine_vf one = tine_vf_splat(1), size = tine_vf_abs(x);
    tine_vf ordinary = tine_vf_exact_pow(size, y, tine_vf_positive_pow(size, y));
    tine_vf without_root = tine_vf_select(tine_vf_is_below(x, 0), tine_vf_splat(TINE_NAN), ordinary);
    ordinary = tine_vf_select(tine_vf_is_whole(y), ordinary, without_root);

    /* 0, infinity and NaN give themselves or their reciprocals. */
    tine_vf extreme = tine_vf_select(tine_vf_is_below(y, 0), tine_vf_div(one, size), size);
    extreme = tine_vf_select(tine_vf_is_number(y), extreme, y);
    tine_vf power =
        tine_vf_select(tine_vf_is_below(size, TINE_INFINITY), tine_vf_where(x, ordinary, extreme), extreme);

    tine_vf sign = tine_vf_select(tine_vf_is_whole(y), x, one);
    sign = tine_vf_select(tine_vf_is_whole(tine_vf_times(y, 0.5f)), one, sign);
    return tine_vf_select(tine_vf_is(x, 1), one, tine_vf_where(y, tine_vf_times_sign_of(power, sign), one));
}

#endif
