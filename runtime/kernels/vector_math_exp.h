/* The exponential, and the activations that rest on it. None of them branches. */
#ifndef TINE_VECTOR_MATH_EXP_H
#define TINE_VECTOR_MATH_EXP_H

#include "vector_math_basic.h"

/* log(2) in two parts. The first is short, so that its product with any exponent is exact. */
#define TINE_LN2_HIGH 0.693359375f
#define TINE_LN2_LOW (-2.12194440e-4f)

/* Adding TINE_ROUNDER to a number rounds it, and leaves it as an integer in the sum's lowest bits. With the
 * bias added too, a shift makes 2 to its power: 0 for -127, and infinity for 128. */
#define TINE_ROUNDER 0x1.8p23f
#define TINE_BIASED_ROUNDER (TINE_ROUNDER + TINE_EXPONENT_BIAS)

/* exp(x) = 2^n (1 + rest * slope) */
typedef struct {
    tine_vf biased; /* n + TINE_BIASED_ROUNDER */
    tine_vf rest, slope;
} tine_exp_parts;

TINE_INLINE tine_exp_parts tine_split_exp(tine_vf x) {
    static const float terms[] = {0.0013940673f, 0.008366401f, 0.041666403f, 0.16666545f, 0.5f, 1.0f};
    tine_vf biased = tine_vf_add_times(tine_vf_splat(TINE_BIASED_ROUNDER), x, 1.44269504f);
    tine_vf n = tine_vf_plus(biased, -TINE_BIASED_ROUNDER);
    tine_vf rest = tine_vf_add_times(tine_vf_add_times(x, n, -TINE_LN2_HIGH), n, -TINE_LN2_LOW);
    return (tine_exp_parts){biased, rest, TINE_VF_POLYNOMIAL(rest, terms)};
}

/* x * 2^n. Two factors reach both the denormals and the largest floats. */
TINE_INLINE tine_vf tine_vf_scale_by(tine_vf x, tine_exp_parts parts) {
    tine_vf n = tine_vf_plus(parts.biased, -TINE_BIASED_ROUNDER);
    tine_vf half = tine_vf_add_times(tine_vf_splat(TINE_BIASED_ROUNDER), n, 0.5f);
    tine_vf other_half = tine_vf_plus(tine_vf_sub(parts.biased, half), TINE_BIASED_ROUNDER);
    return tine_vf_mul(tine_vf_mul(x, tine_vf_shift_to_exponent(half)),
                       tine_vf_shift_to_exponent(other_half));
}

/* At the lower bound both factors are 0, so a softmax's masked scores cause no underflow, which is slow. */
TINE_INLINE tine_exp_parts tine_split_any_exp(tine_vf x) {
    return tine_split_exp(tine_vf_within(x, -176, 89));
}

TINE_INLINE tine_vf tine_vf_exp_of_rest(tine_exp_parts parts) {
    return tine_vf_fma(parts.rest, parts.slope, tine_vf_splat(1));
}

TINE_INLINE tine_vf tine_vf_exp(tine_vf x) {
    tine_exp_parts parts = tine_split_any_exp(x);
    return tine_vf_scale_by(tine_vf_exp_of_rest(parts), parts);
}

/* exp(a + b), without the error of rounding the sum. |b| is small next to |a|. */
TINE_INLINE tine_vf tine_vf_exp_of_sum(tine_vf a, tine_vf b) {
    tine_vf sum = tine_vf_add(a, b);
    tine_vf lost = tine_vf_within(tine_vf_add(tine_vf_sub(a, sum), b), -0x1p-16f, 0x1p-16f);
    tine_exp_parts parts = tine_split_any_exp(sum);
    tine_vf correction = tine_vf_mul(lost, tine_vf_exp_of_rest(parts));
    return tine_vf_scale_by(tine_vf_plus(tine_vf_fma(parts.rest, parts.slope, correction), 1), parts);
}

/* Cheaper, for x from -88 to 89: results below 1e-38 may be 0, and those above 2e38 infinite. */
TINE_INLINE tine_vf tine_vf_bounded_exp(tine_vf x) {
    tine_exp_parts parts = tine_split_exp(x);
    return tine_vf_mul(tine_vf_exp_of_rest(parts), tine_vf_shift_to_exponent(parts.biased));
}

/* For x up to 88. */
TINE_INLINE tine_vf tine_vf_bounded_expm1(tine_vf x) {
    tine_exp_parts parts = tine_split_exp(tine_vf_at_least(x, tine_vf_splat(-20)));
    tine_vf scale = tine_vf_shift_to_exponent(parts.biased);
    return tine_vf_fma(tine_vf_mul(parts.rest, scale), parts.slope, tine_vf_plus(scale, -1));
}

TINE_KERNEL tine_vf tine_vf_expm1(tine_vf x) {
    return tine_vf_select(tine_vf_is_above(x, 20), tine_vf_exp(x),
                          tine_vf_copysign(tine_vf_bounded_expm1(x), x));
}

/* These two square exp(|x| / 2), since exp(|x|) overflows before they do. */
TINE_KERNEL tine_vf tine_vf_sinh(tine_vf x) {
    tine_vf less_one = tine_vf_expm1(tine_vf_times(tine_vf_abs(x), 0.5f)), root = tine_vf_plus(less_one, 1);
    tine_vf both_ways = tine_vf_plus(tine_vf_div(tine_vf_splat(0.5f), tine_vf_mul(root, root)), 0.5f);
    return tine_vf_copysign(tine_vf_mul(tine_vf_mul(less_one, both_ways), tine_vf_plus(less_one, 2)), x);
}

TINE_KERNEL tine_vf tine_vf_cosh(tine_vf x) {
    tine_vf root = tine_vf_exp(tine_vf_times(tine_vf_abs(x), 0.5f));
    tine_vf rising = tine_vf_mul(tine_vf_times(root, 0.5f), root);
    return tine_vf_add(rising, tine_vf_div(tine_vf_splat(0.25f), rising));
}

TINE_INLINE tine_vf tine_vf_tanh(tine_vf x) {
    tine_vf decay = tine_vf_bounded_expm1(tine_vf_times(tine_vf_abs(x), -2));
    return tine_vf_copysign(tine_vf_div(decay, tine_vf_plus(decay, 2)), x);
}

/* x / (1 + exp(exponent)) */
TINE_INLINE tine_vf tine_vf_gate(tine_vf x, tine_vf exponent) {
    return tine_vf_div(x, tine_vf_plus(tine_vf_bounded_exp(tine_vf_within(exponent, -88, 89)), 1));
}

TINE_INLINE tine_vf tine_vf_sigmoid(tine_vf x) { return tine_vf_gate(tine_vf_splat(1), tine_vf_neg(x)); }
TINE_INLINE tine_vf tine_vf_silu(tine_vf x) { return tine_vf_gate(x, tine_vf_neg(x)); }

/* (1 + tanh(u)) / 2 is sigmoid(2 u), and u is sqrt(2 / pi) (x + 0.044715 x^3). */
TINE_INLINE tine_vf tine_vf_gelu_tanh(tine_vf x) {
    tine_vf factor = tine_vf_add_times(tine_vf_splat(-1.59576912f), tine_vf_mul(x, x), -0.0713548163f);
    return tine_vf_gate(x, tine_vf_mul(x, factor));
}

/* The polynomial is the logarithm of the normal distribution's tail. It keeps falling beyond its fit. */
TINE_INLINE tine_vf tine_vf_gelu(tine_vf x) {
    static const float terms[] = {-1.1309993e-06f, 1.7739045e-05f, -8.593264e-05f,
                                  -0.0001929214f,  0.005015093f,   -0.036463317f,
                                  -0.31827602f,    -0.7978879f,    -0.6931471f};
    tine_vf exponent = TINE_VF_POLYNOMIAL(tine_vf_abs(x), terms);
    tine_vf tail = tine_vf_bounded_exp(tine_vf_at_least(exponent, tine_vf_splat(-88)));
    return tine_vf_mul(x, tine_vf_select(tine_vf_is_below(x, 0), tail, tine_vf_sub(tine_vf_splat(1), tail)));
}

/* The polynomial is log(erfc(x)) / x. It keeps falling beyond its fit. */
TINE_INLINE tine_vf tine_vf_erf(tine_vf x) {
    static const float terms[] = {-3.687778e-05f, 0.00035664518f, -0.0011929907f, -0.00027346137f,
                                  0.019360326f,   -0.10282453f,   -0.6366155f,    -1.1283792f};
    tine_vf size = tine_vf_abs(x);
    return tine_vf_copysign(tine_vf_bounded_expm1(tine_vf_mul(size, TINE_VF_POLYNOMIAL(size, terms))), x);
}

/* exp(-x^2) p(x / (x + 2)) / (x + 2), with the square carried in two parts. Near 0, erf does better. */
TINE_KERNEL tine_vf tine_vf_erfc(tine_vf x) {
    static const float terms[] = {-0.025287878f, -0.02201388f, 0.22315396f, -0.1665812f, -0.112708166f,
                                  -0.21801865f,  0.4263416f,   0.9727554f,  -2.5135114f, 2.0f};
    tine_vf size = tine_vf_within(x, 0, 11), upper = tine_vf_upper_half(size);
    tine_vf bell = tine_vf_exp_of_sum(tine_vf_neg(tine_vf_mul(upper, upper)),
                                      tine_vf_mul(tine_vf_sub(upper, size), tine_vf_add(upper, size)));
    tine_vf divisor = tine_vf_plus(size, 2);
    tine_vf ratio = tine_vf_div(TINE_VF_POLYNOMIAL(tine_vf_div(size, divisor), terms), divisor);
    return tine_vf_select(tine_vf_is_below(x, 0.5f), tine_vf_sub(tine_vf_splat(1), tine_vf_erf(x)),
                          tine_vf_mul(bell, ratio));
}

#endif
