/* A vector of sixteen floats. kernels/single_float.h states the contracts. */
#ifndef TINE_VECTOR_H
#define TINE_VECTOR_H

#include "masks.h"
#include "scalar_math.h"

enum { TINE_LANES = 16, TINE_F32_TILE_ROWS = 6, TINE_F32_TILE_VECTORS = 4 };

typedef __m512 tine_vf;
typedef __mmask16 tine_mask;

TINE_INLINE tine_vf tine_vf_splat(float x) { return _mm512_set1_ps(x); }
TINE_INLINE tine_vf tine_vf_load(const float *from) { return _mm512_loadu_ps(from); }
TINE_INLINE void tine_vf_store(float *to, tine_vf x) { _mm512_storeu_ps(to, x); }

TINE_INLINE tine_vf tine_vf_load_part(const float *from, int32_t lanes) {
    return _mm512_maskz_loadu_ps(tine_first_of_16(lanes), from);
}
TINE_INLINE void tine_vf_store_part(float *to, tine_vf x, int32_t lanes) {
    _mm512_mask_storeu_ps(to, tine_first_of_16(lanes), x);
}

TINE_INLINE tine_vf tine_vf_load_s8(const int8_t *from) {
    return _mm512_cvtepi32_ps(_mm512_cvtepi8_epi32(_mm_loadu_si128((const __m128i *)from)));
}

TINE_INLINE tine_vf tine_vf_add(tine_vf a, tine_vf b) { return _mm512_add_ps(a, b); }
TINE_INLINE tine_vf tine_vf_sub(tine_vf a, tine_vf b) { return _mm512_sub_ps(a, b); }
TINE_INLINE tine_vf tine_vf_mul(tine_vf a, tine_vf b) { return _mm512_mul_ps(a, b); }
TINE_INLINE tine_vf tine_vf_div(tine_vf a, tine_vf b) { return _mm512_div_ps(a, b); }
TINE_INLINE tine_vf tine_vf_fma(tine_vf a, tine_vf b, tine_vf c) { return _mm512_fmadd_ps(a, b, c); }
TINE_INLINE tine_vf tine_vf_sqrt(tine_vf x) { return _mm512_sqrt_ps(x); }
TINE_INLINE tine_vf tine_vf_round(tine_vf x) {
    return _mm512_roundscale_ps(x, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
}

TINE_INLINE tine_vf tine_vf_keep_bits(tine_vf x, uint32_t bits) {
    return _mm512_and_ps(x, _mm512_castsi512_ps(_mm512_set1_epi32((int32_t)bits)));
}
TINE_INLINE tine_vf tine_vf_xor_bits(tine_vf a, tine_vf b) { return _mm512_xor_ps(a, b); }
TINE_INLINE tine_vf tine_vf_shift_to_exponent(tine_vf x) {
    return _mm512_castsi512_ps(_mm512_slli_epi32(_mm512_castps_si512(x), TINE_FRACTION_BITS));
}
TINE_INLINE tine_vf tine_vf_shift_from_exponent(tine_vf x) {
    return _mm512_castsi512_ps(_mm512_srli_epi32(_mm512_castps_si512(x), TINE_FRACTION_BITS));
}

/* These instructions give their second operand when either is NaN. */
TINE_INLINE tine_vf tine_vf_at_least(tine_vf x, tine_vf bound) { return _mm512_max_ps(bound, x); }
TINE_INLINE tine_vf tine_vf_at_most(tine_vf x, tine_vf bound) { return _mm512_min_ps(bound, x); }

TINE_INLINE tine_mask tine_vf_is_less(tine_vf a, tine_vf b) { return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ); }
TINE_INLINE tine_mask tine_vf_is_less_equal(tine_vf a, tine_vf b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
}
TINE_INLINE tine_mask tine_vf_is_equal(tine_vf a, tine_vf b) { return _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ); }
TINE_INLINE tine_vf tine_vf_select(tine_mask mask, tine_vf a, tine_vf b) {
    return _mm512_mask_blend_ps(mask, b, a);
}
TINE_INLINE int tine_mask_any(tine_mask mask) { return mask != 0; }

TINE_INLINE float tine_vf_first(tine_vf x) { return _mm512_cvtss_f32(x); }
TINE_INLINE float tine_vf_sum_lanes(tine_vf x) { return _mm512_reduce_add_ps(x); }
TINE_INLINE float tine_vf_max_lanes(tine_vf x) {
    return _mm512_cmp_ps_mask(x, x, _CMP_UNORD_Q) ? TINE_NAN : _mm512_reduce_max_ps(x);
}

#endif
