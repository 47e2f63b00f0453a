/* TFLite's 16-bit sigmoid and tanh, rounding for rounding. docs/arithmetic.md states them. */
#ifndef TINE_Q15_MATH_H
#define TINE_Q15_MATH_H

#include "vector_q15.h"

/* e^(x - 1/8), for x within 1/8. */
TINE_INLINE tine_vq tine_q15_exp_series(tine_vq x) {
    const tine_vq square = tine_vq_times(x, x), centre = tine_vq_splat(28918);
    const tine_vq high =
        tine_vq_add(tine_vq_round_shift(tine_vq_times(square, square), 2), tine_vq_times(square, x));
    const tine_vq curve =
        tine_vq_round_shift(tine_vq_add(tine_vq_times(high, tine_vq_splat(10923)), square), 1);
    return tine_vq_below_one(tine_vq_add(centre, tine_vq_times(centre, tine_vq_add(x, curve))));
}

/* e^-|x|, for an x other than 0 with 8 to 14 bits of fraction. */
TINE_INLINE tine_vq tine_q15_decay(tine_vq x, int32_t fraction_bits) {
    static const int16_t factors[] = {25520, 19875, 12055, 4435, 600, 11, 0, 0, 0}; /* e^-1/4, e^-1/2, ... */
    TINE_GIVEN(fraction_bits >= 8 && fraction_bits <= 14);
    const int32_t quarter_bit = fraction_bits - 2;
    const tine_vq zero = tine_vq_splat(0), negative = tine_vq_min(x, tine_vq_sub(zero, x));
    const tine_vq rest = tine_vq_and(negative, tine_vq_splat((1 << quarter_bit) - 1));
    const tine_vq quarters = tine_vq_sub(tine_vq_splat(-1), negative);
    tine_vq decay =
        tine_q15_exp_series(tine_vq_sub(tine_vq_doubled(rest, 15 - fraction_bits), tine_vq_splat(1 << 12)));
    TINE_UNROLL
    for (int32_t i = 0; i < 9; i++) {
        if (quarter_bit + i >= 15) continue;
        const tine_vq bit = tine_vq_and(quarters, tine_vq_splat(1 << (quarter_bit + i)));
        decay = tine_vq_if_less(zero, bit, tine_vq_times(decay, tine_vq_splat(factors[i])), decay);
    }
    return decay;
}

/* 2 / (1 + x) in Q13, by Newton's method. */
TINE_INLINE tine_vq tine_q15_inverse_mean(tine_vq x) {
    const tine_vq mean = tine_vq_mean_with_one(x);
    tine_vq inverse = tine_vq_add(tine_vq_splat(23130), tine_vq_times(mean, tine_vq_splat(-15420)));
    TINE_UNROLL
    for (int step = 0; step < 3; step++) {
        const tine_vq error = tine_vq_sub(tine_vq_splat(1 << 13), tine_vq_times(mean, inverse));
        inverse = tine_vq_add(inverse, tine_vq_doubled(tine_vq_times(inverse, error), 2));
    }
    return inverse;
}

TINE_INLINE tine_vq tine_q15_by_sign(tine_vq x, tine_vq if_negative, int32_t if_zero, tine_vq if_positive) {
    const tine_vq zero = tine_vq_splat(0);
    return tine_vq_if_less(zero, x, if_positive,
                           tine_vq_if_less(x, zero, if_negative, tine_vq_splat(if_zero)));
}

/* From Q12. */
TINE_INLINE tine_vq tine_q15_sigmoid(tine_vq x) {
    const tine_vq upper = tine_vq_below_one(tine_vq_doubled(tine_q15_inverse_mean(tine_q15_decay(x, 12)), 1));
    return tine_q15_by_sign(x, tine_vq_sub(tine_vq_splat(INT16_MAX), upper), 1 << 14, upper);
}

TINE_INLINE tine_vq tine_q15_tanh(tine_vq x, int32_t fraction_bits) {
    const tine_vq inverse = tine_q15_inverse_mean(tine_q15_decay(x, fraction_bits - 1));
    const tine_vq size = tine_vq_below_one(tine_vq_doubled(tine_vq_sub(inverse, tine_vq_splat(1 << 13)), 2));
    return tine_q15_by_sign(x, tine_vq_sub(tine_vq_splat(0), size), 0, size);
}

/* The two on rows, whose output may be the input. */
TINE_KERNEL void tine_q15_sigmoid_row(int32_t count, const int16_t *input, int16_t *output) {
    TINE_NO_UNROLL
    for (int32_t i = 0; i < count; i += TINE_Q15_LANES) {
        const int32_t lanes = tine_min(TINE_Q15_LANES, count - i);
        tine_vq_store(output + i, tine_q15_sigmoid(tine_vq_load(input + i, lanes)), lanes);
    }
}

TINE_KERNEL void tine_q15_tanh_row(int32_t fraction_bits, int32_t count, const int16_t *input,
                                   int16_t *output) {
    TINE_NO_UNROLL
    for (int32_t i = 0; i < count; i += TINE_Q15_LANES) {
        const int32_t lanes = tine_min(TINE_Q15_LANES, count - i);
        tine_vq_store(output + i, tine_q15_tanh(tine_vq_load(input + i, lanes), fraction_bits), lanes);
    }
}

#endif
