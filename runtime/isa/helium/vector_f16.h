/* A vector of eight halves, whose parts are the even and the odd lanes. The portable file of this name states
 * the contracts. */
#ifndef TINE_VECTOR_F16_H
#define TINE_VECTOR_F16_H

#if !(__ARM_FEATURE_MVE & 2)
#error \
    "FP16 layers need Helium with floats; for a core without them, compile the model with --target cortex-m33"
#endif

#include "convert_f16.h"
#include "lanes.h"

enum { TINE_F16_LANES = 8, TINE_F16_PARTS = 2, TINE_F16_PANEL = 16 };

typedef float16x8_t tine_vf16;
typedef tine_f16 tine_patch_f16;

TINE_INLINE int tine_is_all_halves(int32_t lanes) {
    return __builtin_constant_p(lanes) && lanes == TINE_F16_LANES;
}

TINE_INLINE tine_vf16 tine_vf16_splat(float x) { return vdupq_n_f16((float16_t)x); }
TINE_INLINE tine_vf16 tine_vf16_load(const tine_f16 *from, int32_t lanes) {
    return (tine_vf16)(tine_is_all_halves(lanes) ? vldrhq_u16(from)
                                                 : vldrhq_z_u16(from, vctp16q((uint32_t)lanes)));
}
TINE_INLINE tine_vf16 tine_vf16_repeat(const tine_f16 *from) { return (tine_vf16)vdupq_n_u16(*from); }
TINE_INLINE void tine_vf16_store(tine_f16 *to, tine_vf16 x, int32_t lanes) {
    if (tine_is_all_halves(lanes))
        vstrhq_u16(to, (uint16x8_t)x);
    else
        vstrhq_p_u16(to, (uint16x8_t)x, vctp16q((uint32_t)lanes));
}
TINE_INLINE void tine_vf16_store_patch(tine_patch_f16 *to, tine_vf16 x, int32_t lanes) {
    tine_vf16_store(to, x, lanes);
}

TINE_INLINE tine_vf tine_vf16_part(tine_vf16 x, const int part) {
    return tine_widen_lanes((uint16x8_t)x, part);
}
TINE_INLINE tine_vf16 tine_vf16_join(const tine_vf *parts) {
    return (tine_vf16)tine_narrow_to_odd(tine_narrow_to_even(parts[0]), parts[1]);
}

TINE_INLINE tine_vf16 tine_vf16_add(tine_vf16 a, tine_vf16 b) { return vaddq_f16(a, b); }
TINE_INLINE tine_vf16 tine_vf16_sub(tine_vf16 a, tine_vf16 b) { return vsubq_f16(a, b); }
TINE_INLINE tine_vf16 tine_vf16_mul(tine_vf16 a, tine_vf16 b) { return vmulq_f16(a, b); }
TINE_INLINE tine_vf16 tine_vf16_fma(tine_vf16 a, tine_vf16 b, tine_vf16 c) { return vfmaq_f16(c, a, b); }

/* As in vector.h, the comparisons are disguised, and a NaN stays. */
TINE_INLINE tine_vf16 tine_disguised_halves(tine_vf16 x) { return (tine_vf16)tine_disguised((tine_vf)x); }

TINE_INLINE tine_vf16 tine_vf16_at_least(tine_vf16 x, tine_vf16 bound) {
    bound = tine_disguised_halves(bound);
    return vpselq_f16(bound, x, vcmpgtq_f16(bound, x));
}
TINE_INLINE tine_vf16 tine_vf16_at_most(tine_vf16 x, tine_vf16 bound) {
    x = tine_disguised_halves(x);
    return vpselq_f16(bound, x, vcmpgtq_f16(x, bound));
}

TINE_INLINE tine_vf16 tine_unless_nan(tine_vf16 x, tine_vf16 suspect) {
    return vpselq_f16(x, suspect, vcmpeqq_f16(tine_disguised_halves(suspect), suspect));
}
TINE_INLINE tine_vf16 tine_vf16_maximum(tine_vf16 a, tine_vf16 b) {
    return tine_unless_nan(tine_vf16_at_least(a, b), b);
}
TINE_INLINE tine_vf16 tine_vf16_minimum(tine_vf16 a, tine_vf16 b) {
    return tine_unless_nan(tine_vf16_at_most(a, b), b);
}

/* For SiLU; isa/neon82/vector_f16.h has the contracts. */
TINE_INLINE tine_vf16 tine_vf16_bounded_size(tine_vf16 x, float bound) {
    return vminnmaq_f16(tine_vf16_splat(bound), x);
}
TINE_INLINE tine_vf16 tine_vf16_shift_to_exponent(tine_vf16 x) {
    return (tine_vf16)vshlq_n_u16((uint16x8_t)x, 10);
}
TINE_INLINE tine_vf16 tine_vf16_by_sign(tine_vf16 x, tine_vf16 if_negative, tine_vf16 otherwise) {
    return vpselq_f16(if_negative, otherwise, vcmpltq_n_s16((int16x8_t)x, 0));
}

/* Helium cannot divide. The first guess at the reciprocal is within 6%, and two of Newton's steps follow. */
TINE_INLINE tine_vf16 tine_vf16_share(tine_vf16 part, tine_vf16 whole) {
    tine_vf16 inverse = (tine_vf16)vsubq_u16(vdupq_n_u16(0x7799), (uint16x8_t)whole);
    inverse = vfmaq_f16(inverse, inverse, vfmsq_f16(tine_vf16_splat(1), inverse, whole));
    const tine_vf16 share = vmulq_f16(part, inverse);
    return vfmaq_f16(share, inverse, vfmsq_f16(part, share, whole));
}

#include "native_silu_f16.h"

#endif
