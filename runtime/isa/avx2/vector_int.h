/* A vector of eight int32. kernels/single_int.h states the contracts. */
#ifndef TINE_VECTOR_INT_H
#define TINE_VECTOR_INT_H

#include "vector_lanes_s8.h"

enum { TINE_WORDS = 8 };

typedef __m256i tine_vi, tine_vi_mask;

TINE_INLINE tine_vi tine_vi_splat(int32_t x) { return _mm256_set1_epi32(x); }

TINE_INLINE tine_vi_mask tine_vi_is_less(tine_vi a, tine_vi b) { return _mm256_cmpgt_epi32(b, a); }
TINE_INLINE tine_vi tine_vi_select(tine_vi_mask mask, tine_vi a, tine_vi b) {
    return _mm256_blendv_epi8(b, a, mask);
}

TINE_INLINE tine_vi_mask tine_first_words(int32_t lanes) {
    return tine_vi_is_less(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), tine_vi_splat(lanes));
}

TINE_INLINE tine_vi tine_vi_fill_rest(tine_vi x, int32_t lanes, int32_t filler) {
    return lanes == TINE_WORDS ? x : tine_vi_select(tine_first_words(lanes), x, tine_vi_splat(filler));
}

TINE_INLINE tine_vi tine_vi_load_s8(const int8_t *from, int32_t lanes) {
    return _mm256_cvtepi8_epi32(lanes == TINE_WORDS ? _mm_loadl_epi64((const __m128i *)(const void *)from)
                                                    : tine_vb_load_part(from, lanes));
}

TINE_INLINE tine_vi tine_vi_load_s16(const int16_t *from, int32_t lanes) {
    return _mm256_cvtepi16_epi32(tine_vb_load_lanes((const int8_t *)from, 2 * lanes));
}

TINE_INLINE tine_vi tine_vi_load_s32(const int32_t *from, int32_t lanes) {
    return lanes == TINE_WORDS ? _mm256_loadu_si256((const __m256i *)(const void *)from)
                               : _mm256_maskload_epi32(from, tine_first_words(lanes));
}

TINE_INLINE __m128i tine_halfwords_of(tine_vi x) {
    return _mm_packs_epi32(_mm256_castsi256_si128(x), _mm256_extracti128_si256(x, 1));
}

TINE_INLINE void tine_vi_store_s8(int8_t *to, tine_vi x, int32_t lanes) {
    const __m128i halfwords = tine_halfwords_of(x), bytes = _mm_packs_epi16(halfwords, halfwords);
    if (lanes == TINE_WORDS)
        _mm_storel_epi64((__m128i *)(void *)to, bytes);
    else
        tine_vb_store_part(to, bytes, lanes);
}

TINE_INLINE void tine_vi_store_s16(int16_t *to, tine_vi x, int32_t lanes) {
    tine_vb_store_lanes((int8_t *)to, tine_halfwords_of(x), 2 * lanes);
}

TINE_INLINE void tine_vi_store_s32(int32_t *to, tine_vi x, int32_t lanes) {
    if (lanes == TINE_WORDS)
        _mm256_storeu_si256((__m256i *)(void *)to, x);
    else
        _mm256_maskstore_epi32(to, tine_first_words(lanes), x);
}

TINE_INLINE tine_vi tine_vi_add(tine_vi a, tine_vi b) { return _mm256_add_epi32(a, b); }
TINE_INLINE tine_vi tine_vi_sub(tine_vi a, tine_vi b) { return _mm256_sub_epi32(a, b); }
TINE_INLINE tine_vi tine_vi_mul(tine_vi a, tine_vi b) { return _mm256_mullo_epi32(a, b); }
TINE_INLINE tine_vi tine_vi_and(tine_vi a, tine_vi b) { return _mm256_and_si256(a, b); }
TINE_INLINE tine_vi tine_vi_min(tine_vi a, tine_vi b) { return _mm256_min_epi32(a, b); }
TINE_INLINE tine_vi tine_vi_max(tine_vi a, tine_vi b) { return _mm256_max_epi32(a, b); }
TINE_INLINE tine_vi tine_vi_shift_left(tine_vi x, tine_vi count) { return _mm256_sllv_epi32(x, count); }
TINE_INLINE tine_vi tine_vi_shift_right(tine_vi x, tine_vi count) { return _mm256_srav_epi32(x, count); }
TINE_INLINE tine_vi tine_vi_multiply_high(tine_vi a, tine_vi b) { return tine_vw_multiply_high(a, b); }

/* The exponent of the number as a float. Clearing the bit after the highest keeps it from rounding up. */
TINE_INLINE tine_vi tine_vi_bit_length(tine_vi x) {
    const __m256 real = _mm256_cvtepi32_ps(_mm256_andnot_si256(_mm256_srli_epi32(x, 1), x));
    return tine_vi_max(tine_vi_sub(_mm256_srli_epi32(_mm256_castps_si256(real), 23), tine_vi_splat(126)),
                       tine_vi_splat(0));
}

TINE_INLINE int64_t tine_vi_sum_lanes(tine_vi x) {
    const __m256i four = _mm256_add_epi64(_mm256_cvtepi32_epi64(_mm256_castsi256_si128(x)),
                                          _mm256_cvtepi32_epi64(_mm256_extracti128_si256(x, 1)));
    const __m128i two = _mm_add_epi64(_mm256_castsi256_si128(four), _mm256_extracti128_si256(four, 1));
    return _mm_cvtsi128_si64(two) + _mm_extract_epi64(two, 1);
}

TINE_INLINE int32_t tine_vi_max_lanes(tine_vi x) {
    const __m128i four = _mm_max_epi32(_mm256_castsi256_si128(x), _mm256_extracti128_si256(x, 1));
    const __m128i two = _mm_max_epi32(four, _mm_unpackhi_epi64(four, four));
    return tine_max(_mm_cvtsi128_si32(two), _mm_extract_epi32(two, 1));
}

#endif
