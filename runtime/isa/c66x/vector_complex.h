/* One complex float in a pair of registers, the real part in the lower. kernels/single_complex.h has the
 * contracts. */
#ifndef TINE_VECTOR_COMPLEX_H
#define TINE_VECTOR_COMPLEX_H

#include "vector.h"

enum { TINE_PAIRS = 1 };

typedef tine_vf tine_vc;

TINE_INLINE tine_vc tine_times_i(tine_vc a) { return _ftof2(_lof2(a), -_hif2(a)); }

TINE_INLINE tine_vc tine_vc_load(const float *from) { return tine_vf_load(from); }
TINE_INLINE void tine_vc_store(float *to, tine_vc x) { tine_vf_store(to, x); }
TINE_INLINE tine_vc tine_vc_splat(const float *from) { return tine_vc_load(from); }
TINE_INLINE void tine_vc_scatter(float *to, int32_t distance, tine_vc x) {
    (void)distance, tine_vc_store(to, x);
}
TINE_INLINE tine_vc tine_vc_load_reversed(const float *from) { return tine_vc_load(from); }
TINE_INLINE void tine_vc_store_reversed(float *to, tine_vc x) { tine_vc_store(to, x); }

TINE_INLINE tine_vc tine_vc_add(tine_vc a, tine_vc b) { return tine_vf_add(a, b); }
TINE_INLINE tine_vc tine_vc_sub(tine_vc a, tine_vc b) { return tine_vf_sub(a, b); }
TINE_INLINE tine_vc tine_vc_add_turned(tine_vc a, tine_vc b) { return tine_vf_add(a, tine_times_i(b)); }
TINE_INLINE tine_vc tine_vc_sub_turned(tine_vc a, tine_vc b) { return tine_vf_sub(a, tine_times_i(b)); }
TINE_INLINE tine_vc tine_vc_conjugate(tine_vc a) { return _ftof2(-_hif2(a), _lof2(a)); }

TINE_INLINE tine_vc tine_vc_times(tine_vc a, float factor) { return tine_vf_mul(a, tine_vf_splat(factor)); }
TINE_INLINE tine_vc tine_vc_add_times(tine_vc a, tine_vc b, float factor) {
    return tine_vf_fma(b, tine_vf_splat(factor), a);
}
TINE_INLINE tine_vc tine_vc_mul(tine_vc a, tine_vc b) {
    return tine_vc_add_times(tine_vc_times(tine_times_i(b), _hif2(a)), b, _lof2(a));
}

#endif
