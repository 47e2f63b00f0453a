/* Integer vectors on AVX2; vector_lanes_s8.h describes them. A tine_vsums holds the even lanes, then the odd.
 */
#ifndef TINE_VECTOR_S8_H
#define TINE_VECTOR_S8_H

#include "layers_s8.h"
#include "short_bytes.h"

enum { TINE_S8_LANES = 16, TINE_S8_PARTS = 2, TINE_S8_INTERLEAVE = 2 };

typedef __m128i tine_vb;
typedef __m256i tine_vh, tine_vw;
typedef struct {
    tine_vw part[TINE_S8_PARTS];
} tine_vsums;

TINE_INLINE tine_vb tine_vb_splat(int32_t x) { return _mm_set1_epi8((char)x); }
TINE_INLINE tine_vb tine_vb_max(tine_vb a, tine_vb b) { return _mm_max_epi8(a, b); }
TINE_INLINE tine_vb tine_vb_load_aligned(const void *from) { return _mm_load_si128((const __m128i *)from); }
TINE_INLINE tine_vb tine_vb_load(const void *from) { return _mm_loadu_si128((const __m128i *)from); }
TINE_INLINE void tine_vb_store(void *to, tine_vb x) { _mm_storeu_si128((__m128i *)to, x); }

TINE_INLINE tine_vb tine_vb_load_part(const int8_t *from, int32_t lanes) {
    const tine_short_bytes bytes = tine_load_short_bytes(from, lanes);
    return _mm_set_epi64x((int64_t)bytes.high, (int64_t)bytes.low);
}

TINE_INLINE void tine_vb_store_part(int8_t *to, tine_vb x, int32_t lanes) {
    const tine_short_bytes bytes = {(uint64_t)_mm_cvtsi128_si64(x), (uint64_t)_mm_extract_epi64(x, 1)};
    tine_store_short_bytes(to, bytes, lanes);
}

TINE_INLINE tine_vh tine_vh_widen(tine_vb x) { return _mm256_cvtepi8_epi16(x); }
TINE_INLINE tine_vh tine_vh_difference(tine_vb a, tine_vb b) {
    return _mm256_sub_epi16(tine_vh_widen(a), tine_vh_widen(b));
}

TINE_INLINE tine_vw tine_vw_splat(int32_t x) { return _mm256_set1_epi32(x); }
TINE_INLINE tine_vw tine_vw_add(tine_vw a, tine_vw b) { return _mm256_add_epi32(a, b); }
TINE_INLINE tine_vw tine_vw_load(const int32_t *from) { return _mm256_load_si256((const __m256i *)from); }

typedef struct {
    tine_vw multiplier, left, right;
    tine_vw half; /* of the divisor; 0 if that is 1 */
} tine_vscale;

TINE_INLINE tine_vscale tine_vscale_of(tine_vw multiplier, tine_vw shift) {
    const tine_vw left = _mm256_max_epi32(shift, _mm256_setzero_si256()),
                  right = _mm256_sub_epi32(left, shift);
    return (tine_vscale){multiplier, left, right,
                         _mm256_srli_epi32(_mm256_sllv_epi32(tine_vw_splat(1), right), 1)};
}

/* The two roundings of tine_rescale. */
TINE_INLINE tine_vw tine_vw_multiply_high(tine_vw x, tine_vw multiplier) {
    const __m256i half = _mm256_set1_epi64x((int64_t)1 << 30);
    const __m256i even = _mm256_add_epi64(_mm256_mul_epi32(x, multiplier), half);
    const __m256i odd =
        _mm256_add_epi64(_mm256_mul_epi32(_mm256_srli_epi64(x, 32), _mm256_srli_epi64(multiplier, 32)), half);
    return _mm256_blend_epi32(_mm256_srli_epi64(even, 31), _mm256_add_epi64(odd, odd), 0xaa);
}

/* Rounding the magnitude takes ties away from zero. */
TINE_INLINE tine_vw tine_vw_round_shift(tine_vw x, tine_vscale scale) {
    return _mm256_sign_epi32(_mm256_srlv_epi32(tine_vw_add(_mm256_abs_epi32(x), scale.half), scale.right), x);
}

TINE_INLINE tine_vw tine_vw_rescale(tine_vw x, tine_vscale scale) {
    return tine_vw_round_shift(tine_vw_multiply_high(_mm256_sllv_epi32(x, scale.left), scale.multiplier),
                               scale);
}

TINE_INLINE tine_vsums tine_vsums_multiply_add(tine_vsums sums, tine_vh a, tine_vh b) {
    const __m256i even = tine_vw_splat(0xffff);
    return (tine_vsums){{tine_vw_add(sums.part[0], _mm256_madd_epi16(a, _mm256_and_si256(even, b))),
                         tine_vw_add(sums.part[1], _mm256_madd_epi16(a, _mm256_andnot_si256(even, b)))}};
}

/* The high multiply of x * 2^TINE_ADD_S8_HEADROOM. */
TINE_INLINE tine_vsums tine_vsums_scale_up(tine_vh x, int32_t multiplier) {
    const tine_vw even = _mm256_slli_epi32(x, TINE_ADD_S8_HEADROOM);
    const tine_vw odd = _mm256_slli_epi32(_mm256_srli_epi32(x, 16), TINE_ADD_S8_HEADROOM);
    return (tine_vsums){{tine_vw_multiply_high(even, tine_vw_splat(multiplier)),
                         tine_vw_multiply_high(odd, tine_vw_splat(multiplier))}};
}

/* Narrows two vectors. The bytes come in fours, from `first` and `second` in turn. */
TINE_INLINE tine_vb tine_avx2_narrow(tine_vw first, tine_vw second, tine_output_s8 output) {
    const __m256i halfwords =
        _mm256_adds_epi16(_mm256_packs_epi32(first, second), _mm256_set1_epi16((short)output.zero_point));
    const tine_vb bytes =
        _mm_packs_epi16(_mm256_castsi256_si128(halfwords), _mm256_extracti128_si256(halfwords, 1));
    return _mm_min_epi8(tine_vb_max(bytes, tine_vb_splat(output.min)), tine_vb_splat(output.max));
}

TINE_INLINE tine_vb tine_vsums_narrow(tine_vsums sums, tine_output_s8 output) {
    const __m128i order = _mm_setr_epi8(0, 4, 1, 5, 2, 6, 3, 7, 8, 12, 9, 13, 10, 14, 11, 15);
    return _mm_shuffle_epi8(tine_avx2_narrow(sums.part[0], sums.part[1], output), order);
}

/* Narrows two vectors whose lanes simply follow each other. */
TINE_INLINE tine_vb tine_avx2_narrow_in_order(tine_vw low, tine_vw high, tine_output_s8 output) {
    return _mm_shuffle_epi32(tine_avx2_narrow(low, high, output), _MM_SHUFFLE(3, 1, 2, 0));
}

#endif
