/* A vector of four floats. kernels/single_float.h states the contracts, except that subnormal numbers
 * count as zero. */
#ifndef TINE_VECTOR_H
#define TINE_VECTOR_H

#include "predicates.h"
#include "scalar_lanes.h"
#include "scalar_math.h"

/* Six sums and two vectors of weights fill the registers. */
enum { TINE_LANES = 4, TINE_F32_TILE_ROWS = 3, TINE_F32_TILE_VECTORS = 2 };

typedef mve_pred16_t tine_mask;

#define TINE_EACH_LANE(f, x) ((tine_vf){f((x)[0]), f((x)[1]), f((x)[2]), f((x)[3])})

#if __ARM_FEATURE_MVE & 2

typedef float32x4_t tine_vf;

TINE_INLINE tine_vf tine_vf_splat(float x) { return vdupq_n_f32(x); }
TINE_INLINE tine_vf tine_vf_load(const float *from) { return vldrwq_f32(from); }
TINE_INLINE void tine_vf_store(float *to, tine_vf x) { vstrwq_f32(to, x); }
TINE_INLINE tine_vf tine_vf_load_part(const float *from, int32_t lanes) {
    return vldrwq_z_f32(from, tine_first_lanes(lanes));
}
TINE_INLINE void tine_vf_store_part(float *to, tine_vf x, int32_t lanes) {
    vstrwq_p_f32(to, x, tine_first_lanes(lanes));
}
TINE_INLINE tine_vf tine_vf_load_s8(const int8_t *from) { return vcvtq_f32_s32(vldrbq_s32(from)); }

#ifdef __clang__
TINE_INLINE tine_vf tine_vf_div(tine_vf a, tine_vf b) { return a / b; }
#else /* gcc would take each lane through a core register and the stack */
TINE_INLINE tine_vf tine_vf_div(tine_vf a, tine_vf b) { return tine_divide_lanes(a, b); }
#endif
TINE_INLINE tine_vf tine_vf_fma(tine_vf a, tine_vf b, tine_vf c) { return vfmaq_f32(c, a, b); }
TINE_INLINE tine_vf tine_vf_round(tine_vf x) { return vrndnq_f32(x); }

/* MVE's conditions "less" and "less or equal" hold for NaN. clang 19 still turns a comparison round into one
 * of those if it sees that the first operand is a splat, and it tests x == x in that way too. */
TINE_INLINE tine_vf tine_disguised(tine_vf x) {
    __asm__("" : "+w"(x));
    return x;
}

TINE_INLINE tine_mask tine_vf_is_less(tine_vf a, tine_vf b) { return vcmpgtq_f32(tine_disguised(b), a); }
TINE_INLINE tine_mask tine_vf_is_less_equal(tine_vf a, tine_vf b) {
    return vcmpgeq_f32(tine_disguised(b), a);
}
TINE_INLINE tine_mask tine_vf_is_equal(tine_vf a, tine_vf b) { return vcmpeqq_f32(tine_disguised(a), b); }
TINE_INLINE tine_vf tine_vf_select(tine_mask mask, tine_vf a, tine_vf b) { return vpselq_f32(a, b, mask); }

/* Not vmaxnm and vminnm, which drop a NaN. Both uses share one disguise, which saves a copy. */
TINE_INLINE tine_vf tine_vf_at_least(tine_vf x, tine_vf bound) {
    bound = tine_disguised(bound);
    return vpselq_f32(bound, x, vcmpgtq_f32(bound, x));
}
TINE_INLINE tine_vf tine_vf_at_most(tine_vf x, tine_vf bound) {
    x = tine_disguised(x);
    return vpselq_f32(bound, x, vcmpgtq_f32(x, bound));
}

#else /* MVE for integers only: the same vectors, computed a lane at a time */

typedef float tine_vf __attribute__((vector_size(16)));

TINE_INLINE tine_vf tine_vf_splat(float x) { return (tine_vf){x, x, x, x}; }
TINE_INLINE tine_vf tine_vf_load_part(const float *from, int32_t lanes) {
    return (tine_vf){from[0], lanes > 1 ? from[1] : 0, lanes > 2 ? from[2] : 0, lanes > 3 ? from[3] : 0};
}
TINE_INLINE void tine_vf_store_part(float *to, tine_vf x, int32_t lanes) {
    for (int32_t i = 0; i < tine_min(lanes, TINE_LANES); i++) to[i] = x[i];
}
TINE_INLINE tine_vf tine_vf_load(const float *from) { return tine_vf_load_part(from, TINE_LANES); }
TINE_INLINE void tine_vf_store(float *to, tine_vf x) { tine_vf_store_part(to, x, TINE_LANES); }
TINE_INLINE tine_vf tine_vf_load_s8(const int8_t *from) { return TINE_EACH_LANE((float), from); }

TINE_INLINE tine_vf tine_vf_div(tine_vf a, tine_vf b) { return a / b; }
TINE_INLINE tine_vf tine_vf_fma(tine_vf a, tine_vf b, tine_vf c) { return a * b + c; }
TINE_INLINE tine_vf tine_vf_round(tine_vf x) { return TINE_EACH_LANE(tine_round, x); }

TINE_INLINE tine_mask tine_vf_is_less(tine_vf a, tine_vf b) { return vcmpneq_n_s32((int32x4_t)(a < b), 0); }
TINE_INLINE tine_mask tine_vf_is_less_equal(tine_vf a, tine_vf b) {
    return vcmpneq_n_s32((int32x4_t)(a <= b), 0);
}
TINE_INLINE tine_mask tine_vf_is_equal(tine_vf a, tine_vf b) { return vcmpneq_n_s32((int32x4_t)(a == b), 0); }
TINE_INLINE tine_vf tine_vf_select(tine_mask mask, tine_vf a, tine_vf b) {
    return (tine_vf)vpselq_u32((uint32x4_t)a, (uint32x4_t)b, mask);
}
TINE_INLINE tine_vf tine_vf_at_least(tine_vf x, tine_vf bound) {
    return tine_vf_select(tine_vf_is_less(x, bound), bound, x);
}
TINE_INLINE tine_vf tine_vf_at_most(tine_vf x, tine_vf bound) {
    return tine_vf_select(tine_vf_is_less(bound, x), bound, x);
}

#endif

TINE_INLINE tine_vf tine_vf_add(tine_vf a, tine_vf b) { return a + b; }
TINE_INLINE tine_vf tine_vf_sub(tine_vf a, tine_vf b) { return a - b; }
TINE_INLINE tine_vf tine_vf_mul(tine_vf a, tine_vf b) { return a * b; }
TINE_INLINE tine_vf tine_vf_sqrt(tine_vf x) { return TINE_EACH_LANE(tine_sqrt, x); }

TINE_INLINE tine_vf tine_vf_keep_bits(tine_vf x, uint32_t bits) { return (tine_vf)((uint32x4_t)x & bits); }
TINE_INLINE tine_vf tine_vf_xor_bits(tine_vf a, tine_vf b) {
    return (tine_vf)((uint32x4_t)a ^ (uint32x4_t)b);
}
TINE_INLINE tine_vf tine_vf_shift_to_exponent(tine_vf x) {
    return (tine_vf)vshlq_n_u32((uint32x4_t)x, TINE_FRACTION_BITS);
}
TINE_INLINE tine_vf tine_vf_shift_from_exponent(tine_vf x) {
    return (tine_vf)vshrq_n_u32((uint32x4_t)x, TINE_FRACTION_BITS);
}

TINE_INLINE int tine_mask_any(tine_mask mask) { return mask != 0; }

TINE_INLINE float tine_vf_first(tine_vf x) { return x[0]; }
TINE_INLINE float tine_vf_sum_lanes(tine_vf x) { return (x[0] + x[1]) + (x[2] + x[3]); }

TINE_INLINE float tine_greater_or_nan(float a, float b) { return a > b || a != a ? a : b; }
TINE_INLINE float tine_vf_max_lanes(tine_vf x) {
    return tine_greater_or_nan(tine_greater_or_nan(x[0], x[1]), tine_greater_or_nan(x[2], x[3]));
}

#endif
