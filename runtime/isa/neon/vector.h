/* A vector of four floats. kernels/single_float.h states the contracts. */
#ifndef TINE_VECTOR_H
#define TINE_VECTOR_H

#include "base.h"
#include "scalar_math.h"

enum { TINE_LANES = 4, TINE_F32_TILE_ROWS = 6, TINE_F32_TILE_VECTORS = 4 };

typedef float32x4_t tine_vf;
typedef uint32x4_t tine_mask;

TINE_INLINE tine_vf tine_vf_splat(float x) { return vdupq_n_f32(x); }
TINE_INLINE tine_vf tine_vf_load(const float *from) { return vld1q_f32(from); }
TINE_INLINE void tine_vf_store(float *to, tine_vf x) { vst1q_f32(to, x); }

TINE_INLINE tine_vf tine_vf_load_part(const float *from, int32_t lanes) {
    if (lanes == TINE_LANES) return tine_vf_load(from);
    tine_vf x = vsetq_lane_f32(from[0], vdupq_n_f32(0), 0);
    if (lanes > 1) x = vsetq_lane_f32(from[1], x, 1);
    if (lanes > 2) x = vsetq_lane_f32(from[2], x, 2);
    return x;
}

TINE_INLINE void tine_vf_store_part(float *to, tine_vf x, int32_t lanes) {
    if (lanes == TINE_LANES) {
        tine_vf_store(to, x);
        return;
    }
    to[0] = vgetq_lane_f32(x, 0);
    if (lanes > 1) to[1] = vgetq_lane_f32(x, 1);
    if (lanes > 2) to[2] = vgetq_lane_f32(x, 2);
}

TINE_INLINE tine_vf tine_vf_load_s8(const int8_t *from) {
    int32_t four;
    tine_memcpy(&four, from, sizeof four);
    return vcvtq_f32_s32(vmovl_s16(vget_low_s16(vmovl_s8(vreinterpret_s8_s32(vdup_n_s32(four))))));
}

TINE_INLINE tine_vf tine_vf_add(tine_vf a, tine_vf b) { return vaddq_f32(a, b); }
TINE_INLINE tine_vf tine_vf_sub(tine_vf a, tine_vf b) { return vsubq_f32(a, b); }
TINE_INLINE tine_vf tine_vf_mul(tine_vf a, tine_vf b) { return vmulq_f32(a, b); }
TINE_INLINE tine_vf tine_vf_div(tine_vf a, tine_vf b) { return vdivq_f32(a, b); }
TINE_INLINE tine_vf tine_vf_fma(tine_vf a, tine_vf b, tine_vf c) { return vfmaq_f32(c, a, b); }
TINE_INLINE tine_vf tine_vf_sqrt(tine_vf x) { return vsqrtq_f32(x); }
TINE_INLINE tine_vf tine_vf_round(tine_vf x) { return vrndnq_f32(x); }

TINE_INLINE tine_vf tine_vf_keep_bits(tine_vf x, uint32_t bits) {
    return vreinterpretq_f32_u32(vandq_u32(vreinterpretq_u32_f32(x), vdupq_n_u32(bits)));
}
TINE_INLINE tine_vf tine_vf_xor_bits(tine_vf a, tine_vf b) {
    return vreinterpretq_f32_u32(veorq_u32(vreinterpretq_u32_f32(a), vreinterpretq_u32_f32(b)));
}
TINE_INLINE tine_vf tine_vf_shift_to_exponent(tine_vf x) {
    return vreinterpretq_f32_u32(vshlq_n_u32(vreinterpretq_u32_f32(x), TINE_FRACTION_BITS));
}
TINE_INLINE tine_vf tine_vf_shift_from_exponent(tine_vf x) {
    return vreinterpretq_f32_u32(vshrq_n_u32(vreinterpretq_u32_f32(x), TINE_FRACTION_BITS));
}

TINE_INLINE tine_vf tine_vf_at_least(tine_vf x, tine_vf bound) { return vmaxq_f32(x, bound); }
TINE_INLINE tine_vf tine_vf_at_most(tine_vf x, tine_vf bound) { return vminq_f32(x, bound); }

TINE_INLINE tine_mask tine_vf_is_less(tine_vf a, tine_vf b) { return vcltq_f32(a, b); }
TINE_INLINE tine_mask tine_vf_is_less_equal(tine_vf a, tine_vf b) { return vcleq_f32(a, b); }
TINE_INLINE tine_mask tine_vf_is_equal(tine_vf a, tine_vf b) { return vceqq_f32(a, b); }
TINE_INLINE tine_vf tine_vf_select(tine_mask mask, tine_vf a, tine_vf b) { return vbslq_f32(mask, a, b); }
TINE_INLINE int tine_mask_any(tine_mask mask) { return vmaxvq_u32(mask) != 0; }

TINE_INLINE float tine_vf_first(tine_vf x) { return vgetq_lane_f32(x, 0); }
TINE_INLINE float tine_vf_sum_lanes(tine_vf x) { return vaddvq_f32(x); }
TINE_INLINE float tine_vf_max_lanes(tine_vf x) { return vmaxvq_f32(x); }

#endif
