/* Sine, cosine and the angle of a point. */
#ifndef TINE_VECTOR_MATH_TRIG_H
#define TINE_VECTOR_MATH_TRIG_H

#include "vector_math_basic.h"

#define TINE_HALF_PI 1.57079633f

/* Below this, an angle has fewer than 2^12 quarter turns. */
#define TINE_LARGE_ANGLE 6400.0f

/* An angle is (4 k + quarters) pi / 2 + rest, for some whole k, and |rest| is at most about pi / 4. */
typedef struct {
    tine_vf quarters, rest;
} tine_angle;

/* A large, finite angle in turns, of which only the fraction is kept, in 64 bits. The angle's exponent picks
 * the 96 bits of 2 / pi that bear on that fraction. */
TINE_INLINE uint64_t tine_fraction_of_turn(float angle) {
    static const uint32_t two_over_pi[] = {0,          0xa2f9836e, 0x4e441529, 0xfc2757d1,
                                           0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab};
    uint32_t first_bit = (uint32_t)(tine_exponent_of(angle) - TINE_FRACTION_BITS + 30);
    const uint32_t *words = two_over_pi + first_bit / 32;
    uint64_t products[3];
    for (int i = 0; i < 3; i++) {
        uint64_t window = ((uint64_t)words[i] << 32 | words[i + 1]) << first_bit % 32 >> 32;
        products[i] = window * tine_significand_of(angle);
    }
    return (products[0] << 32) + products[1] + (products[2] >> 32);
}

/* Redoes the lanes in which x is large. */
TINE_KERNEL void tine_reduce_large_angles(tine_vf x, tine_angle *angle) {
    float sizes[TINE_LANES], quarters[TINE_LANES], rests[TINE_LANES];
    tine_vf_store(sizes, x);
    tine_vf_store(quarters, angle->quarters);
    tine_vf_store(rests, angle->rest);
    for (int lane = 0; lane < TINE_LANES; lane++) {
        if (!(sizes[lane] > TINE_LARGE_ANGLE && sizes[lane] < TINE_INFINITY)) continue;
        uint64_t turn = tine_fraction_of_turn(sizes[lane]), eighth = (uint64_t)1 << 61;
        quarters[lane] = (float)(uint32_t)((turn + eighth) >> 62);
        rests[lane] = (float)(int64_t)(turn << 2) * (TINE_HALF_PI * 0x1p-64f);
    }
    *angle = (tine_angle){tine_vf_load(quarters), tine_vf_load(rests)};
}

/* For an x that is not negative. The parts of pi / 2, bar the last, have 12 bits, so their multiples are
 * exact. */
TINE_INLINE tine_angle tine_reduce_angle(tine_vf x) {
    static const float half_pi[] = {0x1.922p0f, -0x1.2aep-18f, -0x1.deap-31f, 0x1.184698p-44f};
    tine_angle angle = {tine_vf_round(tine_vf_times(x, 1 / TINE_HALF_PI)), x};
    TINE_UNROLL
    for (int i = 0; i < 4; i++) angle.rest = tine_vf_add_times(angle.rest, angle.quarters, -half_pi[i]);
    if (tine_mask_any(tine_vf_is_above(x, TINE_LARGE_ANGLE))) tine_reduce_large_angles(x, &angle);
    return angle;
}

/* sin(|x| + extra_quarters pi / 2) */
TINE_KERNEL tine_vf tine_vf_shifted_sin(tine_vf x, float extra_quarters) {
    static const float sin_terms[] = {-0.00019518008f, 0.008332188f, -0.16666655f};
    static const float cos_terms[] = {2.4430661e-05f, -0.0013887301f, 0.041666646f, -0.5f, 1.0f};
    tine_angle angle = tine_reduce_angle(tine_vf_abs(x));
    tine_vf square = tine_vf_mul(angle.rest, angle.rest);
    tine_vf sine =
        tine_vf_fma(tine_vf_mul(angle.rest, square), TINE_VF_POLYNOMIAL(square, sin_terms), angle.rest);
    tine_vf cosine = TINE_VF_POLYNOMIAL(square, cos_terms);

    tine_vf turns = tine_vf_times(tine_vf_plus(angle.quarters, extra_quarters), 0.25f);
    tine_vf turn = tine_vf_sub(turns, tine_vf_round(turns)); /* 0, or a quarter or a half either way */
    tine_vf across = tine_vf_select(tine_vf_is(tine_vf_abs(turn), 0.5f), tine_vf_neg(sine),
                                    tine_vf_times_sign_of(cosine, turn));
    return tine_vf_where(turn, across, sine);
}

TINE_INLINE tine_vf tine_vf_sin(tine_vf x) { return tine_vf_times_sign_of(tine_vf_shifted_sin(x, 0), x); }
TINE_INLINE tine_vf tine_vf_cos(tine_vf x) { return tine_vf_shifted_sin(x, 1); }

/* The angle within the first octant, mirrored to its place. */
TINE_KERNEL tine_vf tine_vf_atan2(tine_vf y, tine_vf x) {
    static const float terms[] = {0.0029778366f, -0.016593108f, 0.043571174f, -0.07581921f,
                                  0.10679498f,   -0.14214332f,  0.1999415f,   -0.33333167f};
    tine_vf rise = tine_vf_abs(y), run = tine_vf_abs(x);
    tine_vf slope = tine_vf_div(tine_vf_minimum(rise, run), tine_vf_maximum(rise, run));
    slope =
        tine_vf_select(tine_vf_is_equal(rise, run), tine_vf_sign(rise), slope); /* two zeros or infinities */
    tine_vf square = tine_vf_mul(slope, slope);
    tine_vf angle = tine_vf_fma(tine_vf_mul(slope, square), TINE_VF_POLYNOMIAL(square, terms), slope);
    angle =
        tine_vf_select(tine_vf_is_less(run, rise), tine_vf_sub(tine_vf_splat(TINE_HALF_PI), angle), angle);
    angle =
        tine_vf_select(tine_vf_has_sign_bit(x), tine_vf_sub(tine_vf_splat(2 * TINE_HALF_PI), angle), angle);
    return tine_vf_copysign(angle, y);
}

#endif
