/* A vector of eight halves. The portable file of this name states the contracts. */
#ifndef TINE_VECTOR_F16_H
#define TINE_VECTOR_F16_H

#include "convert_f16.h"
#include "lanes.h"
#include "vector_lanes_s8.h"

enum { TINE_F16_LANES = 8, TINE_F16_PARTS = 2, TINE_F16_PANEL = 16 };

typedef float16x8_t tine_vf16;
typedef tine_f16 tine_patch_f16;

TINE_INLINE tine_vf16 tine_vf16_splat(float x) { return vdupq_n_f16((float16_t)x); }
TINE_INLINE tine_vf16 tine_vf16_load(const tine_f16 *from, int32_t lanes) {
    return vreinterpretq_f16_s8(tine_vb_load_lanes((const int8_t *)from, 2 * lanes));
}
TINE_INLINE tine_vf16 tine_vf16_repeat(const tine_f16 *from) {
    return vreinterpretq_f16_u16(vdupq_n_u16(*from));
}
TINE_INLINE void tine_vf16_store(tine_f16 *to, tine_vf16 x, int32_t lanes) {
    tine_vb_store_lanes((int8_t *)to, vreinterpretq_s8_f16(x), 2 * lanes);
}
TINE_INLINE void tine_vf16_store_patch(tine_patch_f16 *to, tine_vf16 x, int32_t lanes) {
    tine_vf16_store(to, x, lanes);
}

TINE_INLINE tine_vf tine_vf16_part(tine_vf16 x, const int part) {
    return part ? vcvt_high_f32_f16(x) : vcvt_f32_f16(vget_low_f16(x));
}
TINE_INLINE tine_vf16 tine_vf16_join(const tine_vf *parts) {
    return vcvt_high_f16_f32(vcvt_f16_f32(parts[0]), parts[1]);
}

TINE_INLINE tine_vf16 tine_vf16_add(tine_vf16 a, tine_vf16 b) { return vaddq_f16(a, b); }
TINE_INLINE tine_vf16 tine_vf16_sub(tine_vf16 a, tine_vf16 b) { return vsubq_f16(a, b); }
TINE_INLINE tine_vf16 tine_vf16_mul(tine_vf16 a, tine_vf16 b) { return vmulq_f16(a, b); }
TINE_INLINE tine_vf16 tine_vf16_fma(tine_vf16 a, tine_vf16 b, tine_vf16 c) { return vfmaq_f16(c, a, b); }
TINE_INLINE tine_vf16 tine_vf16_at_least(tine_vf16 x, tine_vf16 bound) { return vmaxq_f16(x, bound); }
TINE_INLINE tine_vf16 tine_vf16_at_most(tine_vf16 x, tine_vf16 bound) { return vminq_f16(x, bound); }
TINE_INLINE tine_vf16 tine_vf16_maximum(tine_vf16 a, tine_vf16 b) { return vmaxq_f16(a, b); }
TINE_INLINE tine_vf16 tine_vf16_minimum(tine_vf16 a, tine_vf16 b) { return vminq_f16(a, b); }

/* For SiLU. A NaN in x comes back through its last product. */
TINE_INLINE tine_vf16 tine_vf16_bounded_size(tine_vf16 x, float bound) {
    return vminq_f16(vabsq_f16(x), tine_vf16_splat(bound));
}
TINE_INLINE tine_vf16 tine_vf16_shift_to_exponent(tine_vf16 x) {
    return vreinterpretq_f16_u16(vshlq_n_u16(vreinterpretq_u16_f16(x), 10));
}
TINE_INLINE tine_vf16 tine_vf16_by_sign(tine_vf16 x, tine_vf16 if_negative, tine_vf16 otherwise) {
    return vbslq_f16(vcltzq_f16(x), if_negative, otherwise);
}
/* The whole is 1024 to 2048. */
TINE_INLINE tine_vf16 tine_vf16_share(tine_vf16 part, tine_vf16 whole) { return vdivq_f16(part, whole); }

#include "native_silu_f16.h"

#endif
