/* Four complex floats, as they lie in memory. kernels/single_complex.h has the contracts. */
#ifndef TINE_VECTOR_COMPLEX_H
#define TINE_VECTOR_COMPLEX_H

#include "base.h"

enum { TINE_PAIRS = 4 };

typedef __m256 tine_vc;

TINE_INLINE tine_vc tine_swap_parts(tine_vc x) { return _mm256_permute_ps(x, 0xb1); }
TINE_INLINE tine_vc tine_reverse_pairs(tine_vc x) {
    return _mm256_castpd_ps(_mm256_permute4x64_pd(_mm256_castps_pd(x), 0x1b));
}

TINE_INLINE tine_vc tine_vc_load(const float *from) { return _mm256_loadu_ps(from); }
TINE_INLINE void tine_vc_store(float *to, tine_vc x) { _mm256_storeu_ps(to, x); }
TINE_INLINE tine_vc tine_vc_splat(const float *from) {
    int64_t pair;
    tine_memcpy(&pair, from, sizeof pair);
    return _mm256_castsi256_ps(_mm256_set1_epi64x(pair));
}
TINE_INLINE void tine_vc_scatter(float *to, int32_t distance, tine_vc x) {
    float lanes[2 * TINE_PAIRS];
    tine_vc_store(lanes, x);
    TINE_UNROLL
    for (int i = 0; i < TINE_PAIRS; i++) tine_memcpy(to + i * distance, lanes + 2 * i, 2 * sizeof(float));
}
TINE_INLINE tine_vc tine_vc_load_reversed(const float *from) {
    return tine_reverse_pairs(tine_vc_load(from));
}
TINE_INLINE void tine_vc_store_reversed(float *to, tine_vc x) { tine_vc_store(to, tine_reverse_pairs(x)); }

TINE_INLINE tine_vc tine_vc_add(tine_vc a, tine_vc b) { return _mm256_add_ps(a, b); }
TINE_INLINE tine_vc tine_vc_sub(tine_vc a, tine_vc b) { return _mm256_sub_ps(a, b); }
TINE_INLINE tine_vc tine_vc_add_turned(tine_vc a, tine_vc b) {
    return _mm256_addsub_ps(a, tine_swap_parts(b));
}
TINE_INLINE tine_vc tine_vc_sub_turned(tine_vc a, tine_vc b) {
    return _mm256_fmsubadd_ps(a, _mm256_set1_ps(1), tine_swap_parts(b));
}
TINE_INLINE tine_vc tine_vc_conjugate(tine_vc a) {
    return _mm256_xor_ps(a, _mm256_castsi256_ps(_mm256_set1_epi64x(INT64_MIN)));
}

TINE_INLINE tine_vc tine_vc_times(tine_vc a, float factor) {
    return _mm256_mul_ps(a, _mm256_set1_ps(factor));
}
TINE_INLINE tine_vc tine_vc_add_times(tine_vc a, tine_vc b, float factor) {
    return _mm256_fmadd_ps(b, _mm256_set1_ps(factor), a);
}
TINE_INLINE tine_vc tine_vc_mul(tine_vc a, tine_vc b) {
    return _mm256_fmaddsub_ps(a, _mm256_moveldup_ps(b),
                              _mm256_mul_ps(tine_swap_parts(a), _mm256_movehdup_ps(b)));
}

#endif
