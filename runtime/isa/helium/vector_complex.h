/* Two complex floats, as they lie in memory. kernels/single_complex.h has the contracts. */
#ifndef TINE_VECTOR_COMPLEX_H
#define TINE_VECTOR_COMPLEX_H

#include "base.h"

#if __ARM_FEATURE_MVE & 2

enum { TINE_PAIRS = 2 };

typedef float32x4_t tine_vc;

TINE_INLINE uint32x4_t tine_pair_offsets(uint32_t first, uint32_t second) {
    return (uint32x4_t){first, first + 1, second, second + 1};
}

TINE_INLINE tine_vc tine_vc_load(const float *from) { return vldrwq_f32(from); }
TINE_INLINE void tine_vc_store(float *to, tine_vc x) { vstrwq_f32(to, x); }
TINE_INLINE tine_vc tine_vc_splat(const float *from) {
    return vldrwq_gather_shifted_offset_f32(from, tine_pair_offsets(0, 0));
}
TINE_INLINE void tine_vc_scatter(float *to, int32_t distance, tine_vc x) {
    vstrwq_scatter_shifted_offset_f32(to, tine_pair_offsets(0, (uint32_t)distance), x);
}
TINE_INLINE tine_vc tine_vc_load_reversed(const float *from) {
    return vldrwq_gather_shifted_offset_f32(from, tine_pair_offsets(2, 0));
}
TINE_INLINE void tine_vc_store_reversed(float *to, tine_vc x) {
    vstrwq_scatter_shifted_offset_f32(to, tine_pair_offsets(2, 0), x);
}

TINE_INLINE tine_vc tine_vc_add(tine_vc a, tine_vc b) { return vaddq_f32(a, b); }
TINE_INLINE tine_vc tine_vc_sub(tine_vc a, tine_vc b) { return vsubq_f32(a, b); }
TINE_INLINE tine_vc tine_vc_add_turned(tine_vc a, tine_vc b) { return vcaddq_rot90_f32(a, b); }
TINE_INLINE tine_vc tine_vc_sub_turned(tine_vc a, tine_vc b) { return vcaddq_rot270_f32(a, b); }
TINE_INLINE tine_vc tine_vc_conjugate(tine_vc a) { return vmulq_f32(a, ((tine_vc){1, -1, 1, -1})); }

TINE_INLINE tine_vc tine_vc_times(tine_vc a, float factor) { return vmulq_n_f32(a, factor); }
TINE_INLINE tine_vc tine_vc_add_times(tine_vc a, tine_vc b, float factor) {
    return vfmaq_n_f32(a, b, factor);
}
TINE_INLINE tine_vc tine_vc_mul(tine_vc a, tine_vc b) { return vcmlaq_rot90_f32(vcmulq_f32(a, b), a, b); }

#else /* MVE for integers only */
#include "single_complex.h"
#endif

#endif
