/* A vector of int16 for q15_math.h, here simply held in one of vector_int.h's. */
#ifndef TINE_VECTOR_Q15_H
#define TINE_VECTOR_Q15_H

#include "round_shift.h"

enum { TINE_Q15_LANES = TINE_WORDS };

typedef tine_vi tine_vq;

/* `lanes` is 1 to TINE_Q15_LANES; the others load as any int16. */
TINE_INLINE tine_vq tine_vq_splat(int32_t x) { return tine_vi_splat(x); }
TINE_INLINE tine_vq tine_vq_load(const int16_t *from, int32_t lanes) { return tine_vi_load_s16(from, lanes); }
TINE_INLINE void tine_vq_store(int16_t *to, tine_vq x, int32_t lanes) { tine_vi_store_s16(to, x, lanes); }

/* Where these three pass INT16_MAX they may or may not saturate, so only a minimum may follow. */
TINE_INLINE tine_vq tine_vq_add(tine_vq a, tine_vq b) { return tine_vi_add(a, b); }
TINE_INLINE tine_vq tine_vq_sub(tine_vq a, tine_vq b) { return tine_vi_sub(a, b); }
TINE_INLINE tine_vq tine_vq_doubled(tine_vq x, int32_t times) {
    return tine_vi_shift_left(x, tine_vi_splat(times));
}
TINE_INLINE tine_vq tine_vq_below_one(tine_vq x) { return tine_vi_min(x, tine_vi_splat(INT16_MAX)); }
TINE_INLINE tine_vq tine_vq_min(tine_vq a, tine_vq b) { return tine_vi_min(a, b); }

/* a * b / 2^15, with ties upwards. They are not both -2^15. */
TINE_INLINE tine_vq tine_vq_times(tine_vq a, tine_vq b) {
    return tine_vi_shift_right(tine_vi_add(tine_vi_mul(a, b), tine_vi_splat(1 << 14)), tine_vi_splat(15));
}

/* (x + 2^15) / 2, rounded down. */
TINE_INLINE tine_vq tine_vq_mean_with_one(tine_vq x) {
    return tine_vi_shift_right(tine_vi_add(x, tine_vi_splat(1 << 15)), tine_vi_splat(1));
}

/* The count is positive. */
TINE_INLINE tine_vq tine_vq_round_shift(tine_vq x, int32_t count) { return tine_vi_round_shift(x, count); }
TINE_INLINE tine_vq tine_vq_and(tine_vq a, tine_vq b) { return tine_vi_and(a, b); }

/* a < b ? x : y */
TINE_INLINE tine_vq tine_vq_if_less(tine_vq a, tine_vq b, tine_vq x, tine_vq y) {
    return tine_vi_select(tine_vi_is_less(a, b), x, y);
}

#endif
