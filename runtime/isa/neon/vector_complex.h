/* Four complex floats, with their real and imaginary parts in a register each. kernels/single_complex.h has
 * the contracts. */
#ifndef TINE_VECTOR_COMPLEX_H
#define TINE_VECTOR_COMPLEX_H

#include "base.h"

enum { TINE_PAIRS = 4 };

typedef float32x4x2_t tine_vc;

TINE_INLINE tine_vc tine_vc_of(float32x4_t re, float32x4_t im) { return (tine_vc){{re, im}}; }

TINE_INLINE float32x4_t tine_reverse_floats(float32x4_t x) {
    x = vrev64q_f32(x);
    return vextq_f32(x, x, 2);
}
TINE_INLINE tine_vc tine_reverse_pairs(tine_vc x) {
    return tine_vc_of(tine_reverse_floats(x.val[0]), tine_reverse_floats(x.val[1]));
}

TINE_INLINE tine_vc tine_vc_load(const float *from) { return vld2q_f32(from); }
TINE_INLINE void tine_vc_store(float *to, tine_vc x) { vst2q_f32(to, x); }
TINE_INLINE tine_vc tine_vc_splat(const float *from) { return vld2q_dup_f32(from); }
TINE_INLINE void tine_vc_scatter(float *to, int32_t distance, tine_vc x) {
    vst2q_lane_f32(to, x, 0);
    vst2q_lane_f32(to + distance, x, 1);
    vst2q_lane_f32(to + 2 * distance, x, 2);
    vst2q_lane_f32(to + 3 * distance, x, 3);
}
TINE_INLINE tine_vc tine_vc_load_reversed(const float *from) {
    return tine_reverse_pairs(tine_vc_load(from));
}
TINE_INLINE void tine_vc_store_reversed(float *to, tine_vc x) { tine_vc_store(to, tine_reverse_pairs(x)); }

TINE_INLINE tine_vc tine_vc_add(tine_vc a, tine_vc b) {
    return tine_vc_of(vaddq_f32(a.val[0], b.val[0]), vaddq_f32(a.val[1], b.val[1]));
}
TINE_INLINE tine_vc tine_vc_sub(tine_vc a, tine_vc b) {
    return tine_vc_of(vsubq_f32(a.val[0], b.val[0]), vsubq_f32(a.val[1], b.val[1]));
}
TINE_INLINE tine_vc tine_vc_add_turned(tine_vc a, tine_vc b) {
    return tine_vc_of(vsubq_f32(a.val[0], b.val[1]), vaddq_f32(a.val[1], b.val[0]));
}
TINE_INLINE tine_vc tine_vc_sub_turned(tine_vc a, tine_vc b) {
    return tine_vc_of(vaddq_f32(a.val[0], b.val[1]), vsubq_f32(a.val[1], b.val[0]));
}
TINE_INLINE tine_vc tine_vc_conjugate(tine_vc a) { return tine_vc_of(a.val[0], vnegq_f32(a.val[1])); }

TINE_INLINE tine_vc tine_vc_times(tine_vc a, float factor) {
    return tine_vc_of(vmulq_n_f32(a.val[0], factor), vmulq_n_f32(a.val[1], factor));
}
TINE_INLINE tine_vc tine_vc_add_times(tine_vc a, tine_vc b, float factor) {
    return tine_vc_of(vfmaq_n_f32(a.val[0], b.val[0], factor), vfmaq_n_f32(a.val[1], b.val[1], factor));
}
TINE_INLINE tine_vc tine_vc_mul(tine_vc a, tine_vc b) {
    return tine_vc_of(vfmsq_f32(vmulq_f32(a.val[0], b.val[0]), a.val[1], b.val[1]),
                      vfmaq_f32(vmulq_f32(a.val[1], b.val[0]), a.val[0], b.val[1]));
}

#endif
