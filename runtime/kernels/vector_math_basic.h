/* Signs, comparisons, rounding and division, and the tools that the other functions are built with. */
#ifndef TINE_VECTOR_MATH_BASIC_H
#define TINE_VECTOR_MATH_BASIC_H

#include "vector.h"

TINE_INLINE tine_vf tine_vf_plus(tine_vf x, float k) { return tine_vf_add(x, tine_vf_splat(k)); }
TINE_INLINE tine_vf tine_vf_times(tine_vf x, float k) { return tine_vf_mul(x, tine_vf_splat(k)); }
TINE_INLINE tine_vf tine_vf_add_times(tine_vf sum, tine_vf x, float k) {
    return tine_vf_fma(x, tine_vf_splat(k), sum);
}
TINE_INLINE tine_vf tine_vf_within(tine_vf x, float low, float high) {
    return tine_vf_at_most(tine_vf_at_least(x, tine_vf_splat(low)), tine_vf_splat(high));
}

TINE_INLINE tine_mask tine_vf_is(tine_vf x, float k) { return tine_vf_is_equal(x, tine_vf_splat(k)); }
TINE_INLINE tine_mask tine_vf_is_below(tine_vf x, float k) { return tine_vf_is_less(x, tine_vf_splat(k)); }
TINE_INLINE tine_mask tine_vf_is_above(tine_vf x, float k) { return tine_vf_is_less(tine_vf_splat(k), x); }
TINE_INLINE tine_mask tine_vf_is_number(tine_vf x) { return tine_vf_is_equal(x, x); }
TINE_INLINE tine_vf tine_vf_one_if(tine_mask mask) {
    return tine_vf_select(mask, tine_vf_splat(1), tine_vf_splat(0));
}

/* Half of the significand, so that the product of two such numbers is exact. */
TINE_INLINE tine_vf tine_vf_upper_half(tine_vf x) { return tine_vf_keep_bits(x, 0xfffff000u); }

/* `terms` is an array of coefficients, highest power first. */
#define TINE_VF_POLYNOMIAL(x, terms) tine_vf_polynomial(x, terms, sizeof(terms) / sizeof(float))

TINE_INLINE tine_vf tine_vf_polynomial(tine_vf x, const float *terms, size_t count) {
    tine_vf sum = tine_vf_splat(terms[0]);
    TINE_UNROLL
    for (size_t i = 1; i < count; i++) sum = tine_vf_fma(sum, x, tine_vf_splat(terms[i]));
    return sum;
}

TINE_INLINE tine_vf tine_vf_neg(tine_vf x) { return tine_vf_xor_bits(x, tine_vf_splat(-0.0f)); }
TINE_INLINE tine_vf tine_vf_abs(tine_vf x) { return tine_vf_keep_bits(x, ~TINE_SIGN_BIT); }
TINE_INLINE tine_vf tine_vf_times_sign_of(tine_vf x, tine_vf sign) {
    return tine_vf_xor_bits(x, tine_vf_keep_bits(sign, TINE_SIGN_BIT));
}
TINE_INLINE tine_vf tine_vf_copysign(tine_vf x, tine_vf sign) {
    return tine_vf_times_sign_of(tine_vf_abs(x), sign);
}

/* Unlike a comparison with zero, this is true of -0. */
TINE_INLINE tine_mask tine_vf_has_sign_bit(tine_vf x) {
    return tine_vf_is_below(tine_vf_times_sign_of(tine_vf_splat(1), x), 0);
}

TINE_INLINE tine_vf tine_vf_sign(tine_vf x) {
    return tine_vf_sub(tine_vf_one_if(tine_vf_is_above(x, 0)), tine_vf_one_if(tine_vf_is_below(x, 0)));
}

TINE_INLINE tine_vf tine_vf_equal(tine_vf a, tine_vf b) { return tine_vf_one_if(tine_vf_is_equal(a, b)); }
TINE_INLINE tine_vf tine_vf_not_equal(tine_vf a, tine_vf b) {
    return tine_vf_select(tine_vf_is_equal(a, b), tine_vf_splat(0), tine_vf_splat(1));
}
TINE_INLINE tine_vf tine_vf_less(tine_vf a, tine_vf b) { return tine_vf_one_if(tine_vf_is_less(a, b)); }
TINE_INLINE tine_vf tine_vf_less_equal(tine_vf a, tine_vf b) {
    return tine_vf_one_if(tine_vf_is_less_equal(a, b));
}
TINE_INLINE tine_vf tine_vf_where(tine_vf condition, tine_vf a, tine_vf b) {
    return tine_vf_select(tine_vf_is(condition, 0), b, a);
}

/* With a constant b, the test for NaN folds away. */
TINE_INLINE tine_vf tine_vf_minimum(tine_vf a, tine_vf b) {
    return tine_vf_select(tine_vf_is_number(b), tine_vf_at_most(a, b), b);
}
TINE_INLINE tine_vf tine_vf_maximum(tine_vf a, tine_vf b) {
    return tine_vf_select(tine_vf_is_number(b), tine_vf_at_least(a, b), b);
}
TINE_INLINE tine_vf tine_vf_clamp(tine_vf x, tine_vf low, tine_vf high) {
    return tine_vf_minimum(tine_vf_maximum(x, low), high);
}

TINE_INLINE tine_vf tine_vf_floor(tine_vf x) {
    tine_vf nearest = tine_vf_round(x);
    return tine_vf_sub(nearest, tine_vf_less(x, nearest));
}

TINE_INLINE tine_vf tine_vf_trunc(tine_vf x) {
    return tine_vf_times_sign_of(tine_vf_floor(tine_vf_abs(x)), x);
}
TINE_INLINE tine_vf tine_vf_ceil(tine_vf x) { return tine_vf_neg(tine_vf_floor(tine_vf_neg(x))); }
TINE_INLINE tine_vf tine_vf_rsqrt(tine_vf x) { return tine_vf_div(tine_vf_splat(1), tine_vf_sqrt(x)); }

/* The legs are scaled by a power of two so that their squares fit. An infinite leg outweighs a NaN. */
TINE_KERNEL tine_vf tine_vf_extreme_hypot(tine_vf a, tine_vf b) {
    tine_vf size = tine_vf_add(tine_vf_abs(a), tine_vf_abs(b)), infinity = tine_vf_splat(TINE_INFINITY);
    tine_vf scale =
        tine_vf_select(tine_vf_is_above(size, 0x1p60f), tine_vf_splat(0x1p-70f), tine_vf_splat(1));
    scale = tine_vf_select(tine_vf_is_below(size, 0x1p-45f), tine_vf_splat(0x1p100f), scale);
    tine_vf x = tine_vf_mul(a, scale), y = tine_vf_mul(b, scale);
    tine_vf length = tine_vf_div(tine_vf_sqrt(tine_vf_fma(x, x, tine_vf_mul(y, y))), scale);
    length = tine_vf_select(tine_vf_is_equal(tine_vf_abs(a), infinity), infinity, length);
    return tine_vf_select(tine_vf_is_equal(tine_vf_abs(b), infinity), infinity, length);
}

TINE_INLINE tine_vf tine_vf_hypot(tine_vf a, tine_vf b) {
    tine_vf power = tine_vf_fma(a, a, tine_vf_mul(b, b));
    tine_vf is_ordinary = tine_vf_equal(power, tine_vf_within(power, 0x1p-100f, 0x1p127f));
    return tine_mask_any(tine_vf_is(is_ordinary, 0)) ? tine_vf_extreme_hypot(a, b) : tine_vf_sqrt(power);
}

/* Long division in binary, in which every step is exact. Lanes that hold NaN take no steps. */
TINE_KERNEL tine_vf tine_vf_fmod(tine_vf a, tine_vf b) {
    tine_vf nan = tine_vf_splat(TINE_NAN), divisor = tine_vf_abs(b), rest = tine_vf_abs(a);
    rest = tine_vf_select(tine_vf_is_below(rest, TINE_INFINITY), rest, nan);
    rest = tine_vf_select(tine_vf_is_above(divisor, 0), rest, nan);

    tine_vf multiple = divisor;
    for (;;) {
        tine_vf twice = tine_vf_add(multiple, multiple);
        tine_mask fits = tine_vf_is_less_equal(twice, rest);
        if (!tine_mask_any(fits)) break;
        multiple = tine_vf_select(fits, twice, multiple);
    }
    while (tine_mask_any(tine_vf_is_less_equal(divisor, rest))) {
        rest = tine_vf_select(tine_vf_is_less_equal(multiple, rest), tine_vf_sub(rest, multiple), rest);
        multiple = tine_vf_at_least(tine_vf_times(multiple, 0.5f), divisor);
    }
    return tine_vf_times_sign_of(rest, a);
}

/* Whether the truncating division that left `rest` rounded up. */
TINE_INLINE tine_mask tine_vf_is_rounded_up(tine_vf rest, tine_vf divisor) {
    return tine_vf_is_below(tine_vf_times_sign_of(rest, divisor), 0);
}

TINE_INLINE tine_vf tine_vf_remainder(tine_vf a, tine_vf b) {
    tine_vf rest = tine_vf_fmod(a, b);
    return tine_vf_select(tine_vf_is_rounded_up(rest, b), tine_vf_add(rest, b), rest);
}

/* Python's way, which agrees with `remainder` where floor(a / b) would not. */
TINE_KERNEL tine_vf tine_vf_floor_div(tine_vf a, tine_vf b) {
    tine_vf rest = tine_vf_fmod(a, b), quotient = tine_vf_div(a, b);
    tine_vf nearly =
        tine_vf_sub(tine_vf_div(tine_vf_sub(a, rest), b), tine_vf_one_if(tine_vf_is_rounded_up(rest, b)));
    tine_vf whole = tine_vf_floor(nearly);
    whole = tine_vf_add(whole, tine_vf_one_if(tine_vf_is_above(tine_vf_sub(nearly, whole), 0.5f)));
    return tine_vf_where(b, tine_vf_copysign(whole, quotient), quotient);
}

#endif
