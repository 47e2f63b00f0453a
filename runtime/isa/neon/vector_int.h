/* A vector of four int32. kernels/single_int.h states the contracts. */
#ifndef TINE_VECTOR_INT_H
#define TINE_VECTOR_INT_H

#include "vector_lanes_s8.h"

enum { TINE_WORDS = 4 };

typedef int32x4_t tine_vi;
typedef uint32x4_t tine_vi_mask;

TINE_INLINE tine_vi tine_vi_splat(int32_t x) { return vdupq_n_s32(x); }

TINE_INLINE tine_vi_mask tine_vi_is_less(tine_vi a, tine_vi b) { return vcltq_s32(a, b); }
TINE_INLINE tine_vi tine_vi_select(tine_vi_mask mask, tine_vi a, tine_vi b) { return vbslq_s32(mask, a, b); }

TINE_INLINE tine_vi tine_vi_fill_rest(tine_vi x, int32_t lanes, int32_t filler) {
    static const int32_t positions[TINE_WORDS] = {0, 1, 2, 3};
    return tine_vi_select(tine_vi_is_less(vld1q_s32(positions), tine_vi_splat(lanes)), x,
                          tine_vi_splat(filler));
}

TINE_INLINE tine_vi tine_vi_load_s8(const int8_t *from, int32_t lanes) {
    return vmovl_s16(vget_low_s16(vmovl_s8(vget_low_s8(tine_vb_load_part(from, lanes)))));
}

TINE_INLINE tine_vi tine_vi_load_s16(const int16_t *from, int32_t lanes) {
    if (lanes == TINE_WORDS) return vmovl_s16(vld1_s16(from));
    return vmovl_s16(vget_low_s16(vreinterpretq_s16_s8(tine_vb_load_part((const int8_t *)from, 2 * lanes))));
}

TINE_INLINE tine_vi tine_vi_load_s32(const int32_t *from, int32_t lanes) {
    return vreinterpretq_s32_s8(tine_vb_load_lanes((const int8_t *)from, 4 * lanes));
}

TINE_INLINE void tine_vi_store_s8(int8_t *to, tine_vi x, int32_t lanes) {
    const int8x8_t bytes = vmovn_s16(vcombine_s16(vmovn_s32(x), vdup_n_s16(0)));
    tine_vb_store_part(to, vcombine_s8(bytes, bytes), lanes);
}

TINE_INLINE void tine_vi_store_s16(int16_t *to, tine_vi x, int32_t lanes) {
    if (lanes == TINE_WORDS)
        vst1_s16(to, vmovn_s32(x));
    else
        tine_vb_store_part((int8_t *)to, vreinterpretq_s8_s16(vcombine_s16(vmovn_s32(x), vdup_n_s16(0))),
                           2 * lanes);
}

TINE_INLINE void tine_vi_store_s32(int32_t *to, tine_vi x, int32_t lanes) {
    tine_vb_store_lanes((int8_t *)to, vreinterpretq_s8_s32(x), 4 * lanes);
}

/* Unsigned, because the lanes past a row's end may overflow, and compilers treat these as C's operators. */
#define TINE_WRAPPING(intrinsic, a, b) \
    vreinterpretq_s32_u32(intrinsic(vreinterpretq_u32_s32(a), vreinterpretq_u32_s32(b)))

TINE_INLINE tine_vi tine_vi_add(tine_vi a, tine_vi b) { return TINE_WRAPPING(vaddq_u32, a, b); }
TINE_INLINE tine_vi tine_vi_sub(tine_vi a, tine_vi b) { return TINE_WRAPPING(vsubq_u32, a, b); }
TINE_INLINE tine_vi tine_vi_mul(tine_vi a, tine_vi b) { return TINE_WRAPPING(vmulq_u32, a, b); }
TINE_INLINE tine_vi tine_vi_and(tine_vi a, tine_vi b) { return vandq_s32(a, b); }
TINE_INLINE tine_vi tine_vi_min(tine_vi a, tine_vi b) { return vminq_s32(a, b); }
TINE_INLINE tine_vi tine_vi_max(tine_vi a, tine_vi b) { return vmaxq_s32(a, b); }
TINE_INLINE tine_vi tine_vi_shift_left(tine_vi x, tine_vi count) { return vshlq_s32(x, count); }
TINE_INLINE tine_vi tine_vi_shift_right(tine_vi x, tine_vi count) { return vshlq_s32(x, vqnegq_s32(count)); }
TINE_INLINE tine_vi tine_vi_multiply_high(tine_vi a, tine_vi b) { return vqrdmulhq_s32(a, b); }
TINE_INLINE tine_vi tine_vi_bit_length(tine_vi x) { return tine_vi_sub(tine_vi_splat(32), vclzq_s32(x)); }

TINE_INLINE int64_t tine_vi_sum_lanes(tine_vi x) { return vaddlvq_s32(x); }
TINE_INLINE int32_t tine_vi_max_lanes(tine_vi x) { return vmaxvq_s32(x); }

#endif
