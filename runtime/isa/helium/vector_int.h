/* A vector of four int32. kernels/single_int.h states the contracts. */
#ifndef TINE_VECTOR_INT_H
#define TINE_VECTOR_INT_H

#include "fixed_point.h"
#include "predicates.h"

enum { TINE_WORDS = 4 };

typedef int32x4_t tine_vi;
typedef mve_pred16_t tine_vi_mask;

TINE_INLINE tine_vi tine_vi_splat(int32_t x) { return vdupq_n_s32(x); }

TINE_INLINE tine_vi tine_vi_load_s8(const int8_t *from, int32_t lanes) {
    return tine_is_whole(lanes) ? vldrbq_s32(from) : vldrbq_z_s32(from, tine_first_lanes(lanes));
}
TINE_INLINE tine_vi tine_vi_load_s16(const int16_t *from, int32_t lanes) {
    return tine_is_whole(lanes) ? vldrhq_s32(from) : vldrhq_z_s32(from, tine_first_lanes(lanes));
}
TINE_INLINE tine_vi tine_vi_load_s32(const int32_t *from, int32_t lanes) {
    return tine_is_whole(lanes) ? vldrwq_s32(from) : vldrwq_z_s32(from, tine_first_lanes(lanes));
}

TINE_INLINE void tine_vi_store_s8(int8_t *to, tine_vi x, int32_t lanes) {
    tine_is_whole(lanes) ? vstrbq_s32(to, x) : vstrbq_p_s32(to, x, tine_first_lanes(lanes));
}
TINE_INLINE void tine_vi_store_s16(int16_t *to, tine_vi x, int32_t lanes) {
    tine_is_whole(lanes) ? vstrhq_s32(to, x) : vstrhq_p_s32(to, x, tine_first_lanes(lanes));
}
TINE_INLINE void tine_vi_store_s32(int32_t *to, tine_vi x, int32_t lanes) {
    tine_is_whole(lanes) ? vstrwq_s32(to, x) : vstrwq_p_s32(to, x, tine_first_lanes(lanes));
}

TINE_INLINE tine_vi tine_vi_fill_rest(tine_vi x, int32_t lanes, int32_t filler) {
    return tine_is_whole(lanes) ? x : vpselq_s32(x, tine_vi_splat(filler), tine_first_lanes(lanes));
}

TINE_INLINE tine_vi tine_vi_add(tine_vi a, tine_vi b) { return vaddq_s32(a, b); }
TINE_INLINE tine_vi tine_vi_sub(tine_vi a, tine_vi b) { return vsubq_s32(a, b); }
TINE_INLINE tine_vi tine_vi_mul(tine_vi a, tine_vi b) { return vmulq_s32(a, b); }
TINE_INLINE tine_vi tine_vi_and(tine_vi a, tine_vi b) { return vandq_s32(a, b); }
TINE_INLINE tine_vi tine_vi_min(tine_vi a, tine_vi b) { return vminq_s32(a, b); }
TINE_INLINE tine_vi tine_vi_max(tine_vi a, tine_vi b) { return vmaxq_s32(a, b); }
/* As operators, because compilers then make a constant count an immediate. */
TINE_INLINE tine_vi tine_vi_shift_left(tine_vi x, tine_vi count) {
    return (tine_vi)((uint32x4_t)x << (uint32x4_t)count);
}
TINE_INLINE tine_vi tine_vi_shift_right(tine_vi x, tine_vi count) { return x >> count; }
TINE_INLINE tine_vi tine_vi_multiply_high(tine_vi a, tine_vi b) { return vqrdmulhq_s32(a, b); }
TINE_INLINE tine_vi tine_vi_bit_length(tine_vi x) { return tine_vi_sub(tine_vi_splat(32), vclzq_s32(x)); }

TINE_INLINE tine_vi_mask tine_vi_is_less(tine_vi a, tine_vi b) { return vcmpltq_s32(a, b); }
TINE_INLINE tine_vi tine_vi_select(tine_vi_mask mask, tine_vi a, tine_vi b) { return vpselq_s32(a, b, mask); }

TINE_INLINE int64_t tine_vi_sum_lanes(tine_vi x) { return vaddlvq_s32(x); }
TINE_INLINE int32_t tine_vi_max_lanes(tine_vi x) { return vmaxvq_s32(INT32_MIN, x); }

#endif
