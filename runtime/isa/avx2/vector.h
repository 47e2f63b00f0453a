/* A vector of eight floats. kernels/single_float.h states the contracts. */
#ifndef TINE_VECTOR_H
#define TINE_VECTOR_H

#include "base.h"
#include "scalar_math.h"

enum { TINE_LANES = 8, TINE_F32_TILE_ROWS = 6, TINE_F32_TILE_VECTORS = 2 };

typedef __m256 tine_vf;
typedef __m256 tine_mask;

TINE_INLINE __m256i tine_first_lanes(int32_t lanes) {
    return _mm256_cmpgt_epi32(_mm256_set1_epi32(lanes), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
}

TINE_INLINE tine_vf tine_vf_splat(float x) { return _mm256_set1_ps(x); }
TINE_INLINE tine_vf tine_vf_load(const float *from) { return _mm256_loadu_ps(from); }
TINE_INLINE void tine_vf_store(float *to, tine_vf x) { _mm256_storeu_ps(to, x); }

TINE_INLINE tine_vf tine_vf_load_part(const float *from, int32_t lanes) {
    return lanes == TINE_LANES ? tine_vf_load(from) : _mm256_maskload_ps(from, tine_first_lanes(lanes));
}

TINE_INLINE void tine_vf_store_part(float *to, tine_vf x, int32_t lanes) {
    if (lanes == TINE_LANES)
        tine_vf_store(to, x);
    else
        _mm256_maskstore_ps(to, tine_first_lanes(lanes), x);
}

TINE_INLINE tine_vf tine_vf_load_s8(const int8_t *from) {
    return _mm256_cvtepi32_ps(_mm256_cvtepi8_epi32(_mm_loadl_epi64((const __m128i *)from)));
}

TINE_INLINE tine_vf tine_vf_add(tine_vf a, tine_vf b) { return _mm256_add_ps(a, b); }
TINE_INLINE tine_vf tine_vf_sub(tine_vf a, tine_vf b) { return _mm256_sub_ps(a, b); }
TINE_INLINE tine_vf tine_vf_mul(tine_vf a, tine_vf b) { return _mm256_mul_ps(a, b); }
TINE_INLINE tine_vf tine_vf_div(tine_vf a, tine_vf b) { return _mm256_div_ps(a, b); }
TINE_INLINE tine_vf tine_vf_fma(tine_vf a, tine_vf b, tine_vf c) { return _mm256_fmadd_ps(a, b, c); }
TINE_INLINE tine_vf tine_vf_sqrt(tine_vf x) { return _mm256_sqrt_ps(x); }
TINE_INLINE tine_vf tine_vf_round(tine_vf x) {
    return _mm256_round_ps(x, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
}

TINE_INLINE tine_vf tine_vf_keep_bits(tine_vf x, uint32_t bits) {
    return _mm256_and_ps(x, _mm256_castsi256_ps(_mm256_set1_epi32((int32_t)bits)));
}
TINE_INLINE tine_vf tine_vf_xor_bits(tine_vf a, tine_vf b) { return _mm256_xor_ps(a, b); }
TINE_INLINE tine_vf tine_vf_shift_to_exponent(tine_vf x) {
    return _mm256_castsi256_ps(_mm256_slli_epi32(_mm256_castps_si256(x), TINE_FRACTION_BITS));
}
TINE_INLINE tine_vf tine_vf_shift_from_exponent(tine_vf x) {
    return _mm256_castsi256_ps(_mm256_srli_epi32(_mm256_castps_si256(x), TINE_FRACTION_BITS));
}

/* These instructions give their second operand when either is NaN. */
TINE_INLINE tine_vf tine_vf_at_least(tine_vf x, tine_vf bound) { return _mm256_max_ps(bound, x); }
TINE_INLINE tine_vf tine_vf_at_most(tine_vf x, tine_vf bound) { return _mm256_min_ps(bound, x); }

/* Operators, because GCC folds them on constants, and does not fold the intrinsic. */
TINE_INLINE tine_mask tine_vf_is_less(tine_vf a, tine_vf b) { return (tine_mask)(a < b); }
TINE_INLINE tine_mask tine_vf_is_less_equal(tine_vf a, tine_vf b) { return (tine_mask)(a <= b); }
TINE_INLINE tine_mask tine_vf_is_equal(tine_vf a, tine_vf b) { return (tine_mask)(a == b); }
TINE_INLINE tine_vf tine_vf_select(tine_mask mask, tine_vf a, tine_vf b) {
    return _mm256_blendv_ps(b, a, mask);
}
TINE_INLINE int tine_mask_any(tine_mask mask) { return _mm256_movemask_ps(mask) != 0; }

TINE_INLINE float tine_vf_first(tine_vf x) { return _mm256_cvtss_f32(x); }

TINE_INLINE float tine_vf_sum_lanes(tine_vf x) {
    __m128 four = _mm_add_ps(_mm256_castps256_ps128(x), _mm256_extractf128_ps(x, 1));
    __m128 two = _mm_add_ps(four, _mm_movehl_ps(four, four));
    return _mm_cvtss_f32(_mm_add_ss(two, _mm_movehdup_ps(two)));
}

TINE_INLINE float tine_vf_max_lanes(tine_vf x) {
    if (tine_mask_any(_mm256_cmp_ps(x, x, _CMP_UNORD_Q))) return TINE_NAN;
    __m128 four = _mm_max_ps(_mm256_castps256_ps128(x), _mm256_extractf128_ps(x, 1));
    __m128 two = _mm_max_ps(four, _mm_movehl_ps(four, four));
    return _mm_cvtss_f32(_mm_max_ss(two, _mm_movehdup_ps(two)));
}

#endif
