/* A vector of sixteen int32. kernels/single_int.h states the contracts. */
#ifndef TINE_VECTOR_INT_H
#define TINE_VECTOR_INT_H

#include "vector_lanes_s8.h"

enum { TINE_WORDS = 16 };

typedef __m512i tine_vi;
typedef __mmask16 tine_vi_mask;

TINE_INLINE tine_vi tine_vi_splat(int32_t x) { return _mm512_set1_epi32(x); }

TINE_INLINE tine_vi_mask tine_vi_is_less(tine_vi a, tine_vi b) { return _mm512_cmplt_epi32_mask(a, b); }
TINE_INLINE tine_vi tine_vi_select(tine_vi_mask mask, tine_vi a, tine_vi b) {
    return _mm512_mask_blend_epi32(mask, b, a);
}

TINE_INLINE tine_vi tine_vi_fill_rest(tine_vi x, int32_t lanes, int32_t filler) {
    return tine_vi_select(tine_first_of_16(lanes), x, tine_vi_splat(filler));
}

TINE_INLINE tine_vi tine_vi_load_s8(const int8_t *from, int32_t lanes) {
    return _mm512_cvtepi8_epi32(_mm_maskz_loadu_epi8(tine_first_of_16(lanes), from));
}
TINE_INLINE tine_vi tine_vi_load_s16(const int16_t *from, int32_t lanes) {
    return _mm512_cvtepi16_epi32(_mm256_maskz_loadu_epi16(tine_first_of_16(lanes), from));
}
TINE_INLINE tine_vi tine_vi_load_s32(const int32_t *from, int32_t lanes) {
    return _mm512_maskz_loadu_epi32(tine_first_of_16(lanes), from);
}

TINE_INLINE void tine_vi_store_s8(int8_t *to, tine_vi x, int32_t lanes) {
    _mm_mask_storeu_epi8(to, tine_first_of_16(lanes), _mm512_cvtsepi32_epi8(x));
}
TINE_INLINE void tine_vi_store_s16(int16_t *to, tine_vi x, int32_t lanes) {
    _mm256_mask_storeu_epi16(to, tine_first_of_16(lanes), _mm512_cvtsepi32_epi16(x));
}
TINE_INLINE void tine_vi_store_s32(int32_t *to, tine_vi x, int32_t lanes) {
    _mm512_mask_storeu_epi32(to, tine_first_of_16(lanes), x);
}

TINE_INLINE tine_vi tine_vi_add(tine_vi a, tine_vi b) { return _mm512_add_epi32(a, b); }
TINE_INLINE tine_vi tine_vi_sub(tine_vi a, tine_vi b) { return _mm512_sub_epi32(a, b); }
TINE_INLINE tine_vi tine_vi_mul(tine_vi a, tine_vi b) { return _mm512_mullo_epi32(a, b); }
TINE_INLINE tine_vi tine_vi_and(tine_vi a, tine_vi b) { return _mm512_and_si512(a, b); }
TINE_INLINE tine_vi tine_vi_min(tine_vi a, tine_vi b) { return _mm512_min_epi32(a, b); }
TINE_INLINE tine_vi tine_vi_max(tine_vi a, tine_vi b) { return _mm512_max_epi32(a, b); }
TINE_INLINE tine_vi tine_vi_shift_left(tine_vi x, tine_vi count) { return _mm512_sllv_epi32(x, count); }
TINE_INLINE tine_vi tine_vi_shift_right(tine_vi x, tine_vi count) { return _mm512_srav_epi32(x, count); }
TINE_INLINE tine_vi tine_vi_multiply_high(tine_vi a, tine_vi b) { return tine_vw_multiply_high(a, b); }

/* The exponent of the number as a float. Clearing the bit after the highest keeps it from rounding up. */
TINE_INLINE tine_vi tine_vi_bit_length(tine_vi x) {
    const __m512 real = _mm512_cvtepi32_ps(_mm512_andnot_si512(_mm512_srli_epi32(x, 1), x));
    return tine_vi_max(tine_vi_sub(_mm512_srli_epi32(_mm512_castps_si512(real), 23), tine_vi_splat(126)),
                       tine_vi_splat(0));
}

TINE_INLINE int64_t tine_vi_sum_lanes(tine_vi x) {
    return _mm512_reduce_add_epi64(
        _mm512_add_epi64(_mm512_srai_epi64(x, 32), _mm512_srai_epi64(_mm512_slli_epi64(x, 32), 32)));
}

TINE_INLINE int32_t tine_vi_max_lanes(tine_vi x) { return _mm512_reduce_max_epi32(x); }

#endif
