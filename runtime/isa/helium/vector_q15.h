/* A vector of eight int16. The portable file of this name states the contracts. */
#ifndef TINE_VECTOR_Q15_H
#define TINE_VECTOR_Q15_H

#include "eights.h"

enum { TINE_Q15_LANES = 8 };

typedef int16x8_t tine_vq;

TINE_INLINE tine_vq tine_vq_splat(int32_t x) { return vdupq_n_s16((int16_t)x); }
TINE_INLINE tine_vq tine_vq_load(const int16_t *from, int32_t lanes) {
    return tine_load_eight(2, from, 0, lanes);
}
TINE_INLINE void tine_vq_store(int16_t *to, tine_vq x, int32_t lanes) {
    tine_store_eight(2, to, 0, x, lanes);
}

TINE_INLINE tine_vq tine_vq_add(tine_vq a, tine_vq b) { return vqaddq_s16(a, b); }
TINE_INLINE tine_vq tine_vq_sub(tine_vq a, tine_vq b) { return vqsubq_s16(a, b); }
TINE_INLINE tine_vq tine_vq_doubled(tine_vq x, int32_t times) { return vqshlq_r_s16(x, times); }
TINE_INLINE tine_vq tine_vq_below_one(tine_vq x) { return x; }
TINE_INLINE tine_vq tine_vq_min(tine_vq a, tine_vq b) { return vminq_s16(a, b); }

TINE_INLINE tine_vq tine_vq_times(tine_vq a, tine_vq b) { return vqrdmulhq_s16(a, b); }
TINE_INLINE tine_vq tine_vq_mean_with_one(tine_vq x) { return vrhaddq_s16(x, tine_vq_splat(INT16_MAX)); }

/* As in round_shift.h. */
TINE_INLINE tine_vq tine_vq_round_shift(tine_vq x, int32_t count) {
    return vrshlq_n_s16(vqdmlahq_n_s16(x, x, 1), -count);
}
TINE_INLINE tine_vq tine_vq_and(tine_vq a, tine_vq b) { return vandq_s16(a, b); }

TINE_INLINE tine_vq tine_vq_if_less(tine_vq a, tine_vq b, tine_vq x, tine_vq y) {
    return vpselq_s16(x, y, vcmpltq_s16(a, b));
}

#endif
