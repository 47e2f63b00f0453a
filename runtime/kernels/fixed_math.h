/* Elementary functions on fixed-point numbers. The evaluator uses them too, and vector_fixed_math.h gives the
 * same results lane by lane. A number in Qn is an integer that counts units of 2^-n. Errors are below 2^-21:
 * absolute, or relative where the result is a scale. */
#ifndef TINE_FIXED_MATH_H
#define TINE_FIXED_MATH_H

#include "fixed_point.h"

enum {
    TINE_ONE_Q24 = 1 << 24,
    TINE_ONE_Q30 = 1 << 30,
    TINE_LOG2_E_Q30 = 1549082005,
    TINE_SQRT_HALF_Q31 = 1518500250,
};

/* Minimax polynomials for 0 <= t < 1 that are exact at 0. In Q30, from the highest power down. */
static const int32_t tine_exp2_terms[] = {-1014582, 9884649, -59375085, 257891464, -744257403, TINE_ONE_Q30};
static const int32_t tine_log2_terms[] = {-9995597,  55897772,   -147662191, 259700145, -372911624,
                                          513982691, -774345886, 1549076464, 0};
static const int32_t tine_reciprocal_terms[] = {172268981, -592139095, 944908718, -1061719118, TINE_ONE_Q30};
static const int32_t tine_rsqrt_terms[] = {8937342,    -49353376, 126978580,  -212229514,  278632733,
                                           -333036145, 402443520, -536864799, TINE_ONE_Q30};

#define TINE_TERMS(terms) (terms), (int32_t)(sizeof(terms) / sizeof *(terms))

static inline int32_t tine_fixed_polynomial(int32_t t, const int32_t *terms, int32_t count) {
    int32_t sum = terms[0];
    for (int32_t i = 1; i < count; i++) sum = tine_multiply_high(sum, t) + terms[i];
    return sum;
}

/* 1 / (1 + t) in Q30, for t in Q31: a rough polynomial, and one step of Newton's method. */
static inline int32_t tine_reciprocal_1p(int32_t t) {
    const int32_t rough = tine_fixed_polynomial(t, TINE_TERMS(tine_reciprocal_terms));
    const int32_t error = TINE_ONE_Q30 - rough - tine_multiply_high(rough, t);
    return rough + tine_multiply_high(rough, 2 * error);
}

/* 1 / sqrt(1 + t) likewise. */
static inline int32_t tine_rsqrt_1p(int32_t t) {
    return tine_fixed_polynomial(t, TINE_TERMS(tine_rsqrt_terms));
}

/* A positive number as (1 + fraction) * 2^exponent. The fraction is in Q31, and cut off after 30 bits. */
typedef struct {
    int32_t fraction, exponent;
} tine_binary;

static inline tine_binary tine_split_binary(int64_t x) {
    const uint32_t high = (uint32_t)(x >> 32);
    const int32_t exponent = (high ? 32 + tine_bit_length(high) : tine_bit_length((uint32_t)x)) - 1;
    const int32_t top = (int32_t)(exponent > 30 ? x >> (exponent - 30) : x << (30 - exponent));
    const tine_binary parts = {2 * (top - TINE_ONE_Q30), exponent};
    return parts;
}

/* mantissa * 2^exponent, for a mantissa from 1/2 to 1 in Q30. Beyond a scale's range: 0, or the largest. */
static inline tine_scale tine_join_scale(int32_t mantissa, int32_t exponent) {
    const tine_scale zero = {0, 0}, largest = {INT32_MAX, 30};
    const int32_t least = TINE_ONE_Q30 / 2;
    const tine_scale scale = {
        mantissa >= TINE_ONE_Q30 ? INT32_MAX : 2 * (mantissa < least ? least : mantissa), exponent};
    return exponent < -30 ? zero : exponent > 30 ? largest : scale;
}

static inline tine_scale tine_scale_product(tine_scale a, tine_scale b) {
    const tine_scale zero = {0, 0};
    const int32_t product = tine_multiply_high(a.multiplier, b.multiplier), carry = product >= TINE_ONE_Q30;
    return product ? tine_join_scale(product >> carry, a.shift + b.shift - 1 + carry) : zero;
}

/* 2^power / x, for x > 0. */
static inline tine_scale tine_fixed_reciprocal(int64_t x, int32_t power) {
    const tine_binary parts = tine_split_binary(x);
    return tine_join_scale(tine_reciprocal_1p(parts.fraction), power - parts.exponent);
}

/* 2^power / sqrt(x), for x > 0. */
static inline tine_scale tine_fixed_rsqrt(int64_t x, int32_t power) {
    const tine_binary parts = tine_split_binary(x);
    const int32_t root = tine_rsqrt_1p(parts.fraction);
    return tine_join_scale(parts.exponent % 2 ? tine_multiply_high(root, TINE_SQRT_HALF_Q31) : root,
                           power - parts.exponent / 2);
}

/* The square root in Q15, for x >= 0. */
static inline int32_t tine_fixed_root(int32_t x) {
    if (x == 0) return 0;
    const tine_binary parts = tine_split_binary(x);
    const int32_t inverse = tine_rsqrt_1p(parts.fraction),
                  root = inverse + tine_multiply_high(inverse, parts.fraction);
    return (parts.exponent % 2 ? tine_multiply_high(root, TINE_SQRT_HALF_Q31) : root) >>
           (30 - parts.exponent) / 2;
}

/* In Q24, for x > 0. */
static inline int32_t tine_fixed_log2(int64_t x) {
    const tine_binary parts = tine_split_binary(x);
    return parts.exponent * TINE_ONE_Q24 +
           (tine_fixed_polynomial(parts.fraction, TINE_TERMS(tine_log2_terms)) >> 6);
}

/* 2^-x in Q30, for x >= 0 in Q24. It is 1 at 0, and 0 beyond 30. */
static inline int32_t tine_fixed_exp2_negative(int32_t x) {
    const int32_t whole = x >> 24, fraction = (x & (TINE_ONE_Q24 - 1)) << 7;
    return tine_fixed_polynomial(fraction, TINE_TERMS(tine_exp2_terms)) >> (whole < 31 ? whole : 31);
}

/* e^(-|x| * 2^doublings), just below 1 at most. */
static inline int32_t tine_fixed_decay(int32_t x, int32_t doublings) {
    const int32_t size = x < 0 ? -x : x, limit = 24 * TINE_ONE_Q24 >> doublings;
    const int32_t scaled = (size < limit ? size : limit) << (doublings + 1);
    const int32_t decay = tine_fixed_exp2_negative(tine_multiply_high(scaled, TINE_LOG2_E_Q30));
    return decay < TINE_ONE_Q30 ? decay : TINE_ONE_Q30 - 1;
}

/* From Q24, and anything but -2^31, to Q30 between 0 and 1. */
static inline int32_t tine_fixed_sigmoid(int32_t x) {
    const int32_t upper = tine_reciprocal_1p(2 * tine_fixed_decay(x, 0));
    return x < 0 ? TINE_ONE_Q30 - upper : upper;
}

/* Likewise, between -1 and 1. It is odd. */
static inline int32_t tine_fixed_tanh(int32_t x) {
    const int32_t decay = tine_fixed_decay(x, 1);
    const int32_t size = tine_multiply_high(2 * (TINE_ONE_Q30 - 1 - decay), tine_reciprocal_1p(2 * decay));
    return x < 0 ? -size : size;
}

#endif
