/* Integer vectors on AVX-512; vector_lanes_s8.h describes them. A tine_vsums holds the even lanes, then the
 * odd. */
#ifndef TINE_VECTOR_S8_H
#define TINE_VECTOR_S8_H

#include "layers_s8.h"
#include "masks.h"

enum { TINE_S8_LANES = 32, TINE_S8_PARTS = 2, TINE_S8_INTERLEAVE = 2 };

typedef __m256i tine_vb;
typedef __m512i tine_vh, tine_vw;
typedef struct {
    tine_vw part[TINE_S8_PARTS];
} tine_vsums;

TINE_INLINE tine_vb tine_vb_splat(int32_t x) { return _mm256_set1_epi8((char)x); }
TINE_INLINE tine_vb tine_vb_max(tine_vb a, tine_vb b) { return _mm256_max_epi8(a, b); }
TINE_INLINE tine_vb tine_vb_load_aligned(const void *from) {
    return _mm256_load_si256((const __m256i *)from);
}
TINE_INLINE tine_vb tine_vb_load(const void *from) { return _mm256_loadu_si256((const __m256i *)from); }
TINE_INLINE void tine_vb_store(void *to, tine_vb x) { _mm256_storeu_si256((__m256i *)to, x); }

TINE_INLINE tine_vb tine_vb_load_part(const int8_t *from, int32_t lanes) {
    return _mm256_maskz_loadu_epi8(tine_first_of_32(lanes), from);
}
TINE_INLINE void tine_vb_store_part(int8_t *to, tine_vb x, int32_t lanes) {
    _mm256_mask_storeu_epi8(to, tine_first_of_32(lanes), x);
}

TINE_INLINE tine_vh tine_vh_widen(tine_vb x) { return _mm512_cvtepi8_epi16(x); }
TINE_INLINE tine_vh tine_vh_difference(tine_vb a, tine_vb b) {
    return _mm512_sub_epi16(tine_vh_widen(a), tine_vh_widen(b));
}

TINE_INLINE tine_vw tine_vw_splat(int32_t x) { return _mm512_set1_epi32(x); }
TINE_INLINE tine_vw tine_vw_add(tine_vw a, tine_vw b) { return _mm512_add_epi32(a, b); }
TINE_INLINE tine_vw tine_vw_load(const int32_t *from) { return _mm512_load_si512(from); }

/* The dot products, in assembly: gcc copies the sums round each use of their intrinsics. Neither saturates.
 */
TINE_INLINE tine_vw tine_add_dots_of_pairs(tine_vw sums, __m512i a, __m512i b) {
    __asm__("vpdpwssd %2, %1, %0" : "+v"(sums) : "v"(a), "v"(b));
    return sums;
}
TINE_INLINE tine_vw tine_add_dots_of_fours(tine_vw sums, __m512i unsigned_bytes, __m512i signed_bytes) {
    __asm__("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(unsigned_bytes), "v"(signed_bytes));
    return sums;
}

/* Each plus 128. */
TINE_INLINE __m512i tine_unsigned_bytes(__m512i x) { return _mm512_xor_si512(x, _mm512_set1_epi8(INT8_MIN)); }

typedef struct {
    tine_vw multiplier, left, right;
    tine_vw half; /* of the divisor; 0 if that is 1 */
} tine_vscale;

TINE_INLINE tine_vscale tine_vscale_of(tine_vw multiplier, tine_vw shift) {
    const tine_vw left = _mm512_max_epi32(shift, tine_vw_splat(0)), right = _mm512_sub_epi32(left, shift);
    return (tine_vscale){multiplier, left, right,
                         _mm512_srli_epi32(_mm512_sllv_epi32(tine_vw_splat(1), right), 1)};
}

/* Bits 31 to 62 of the products of the even lanes and of the odd ones. */
TINE_INLINE tine_vw tine_join_products(__m512i even, __m512i odd) {
    const __m512i bit_of_byte = tine_vw_splat(0x372f271f);
    return _mm512_mask_multishift_epi64_epi8(_mm512_add_epi64(odd, odd), 0x0f0f0f0f0f0f0f0f, bit_of_byte,
                                             even);
}

/* The two roundings of tine_rescale. */
TINE_INLINE tine_vw tine_vw_multiply_high(tine_vw x, tine_vw multiplier) {
    const __m512i half = _mm512_set1_epi64((int64_t)1 << 30);
    const __m512i odd = _mm512_mul_epi32(_mm512_srli_epi64(x, 32), _mm512_srli_epi64(multiplier, 32));
    return tine_join_products(_mm512_add_epi64(_mm512_mul_epi32(x, multiplier), half),
                              _mm512_add_epi64(odd, half));
}

/* Rounding the magnitude takes ties away from zero. */
TINE_INLINE tine_vw tine_vw_round_shift(tine_vw x, tine_vscale scale) {
    const tine_vw size = _mm512_srlv_epi32(tine_vw_add(_mm512_abs_epi32(x), scale.half), scale.right);
    return _mm512_mask_sub_epi32(size, _mm512_movepi32_mask(x), tine_vw_splat(0), size);
}

TINE_INLINE tine_vw tine_vw_rescale(tine_vw x, tine_vscale scale) {
    return tine_vw_round_shift(tine_vw_multiply_high(_mm512_sllv_epi32(x, scale.left), scale.multiplier),
                               scale);
}

TINE_INLINE tine_vsums tine_vsums_multiply_add(tine_vsums sums, tine_vh a, tine_vh b) {
    const __m512i even = tine_vw_splat(0xffff);
    return (tine_vsums){{tine_add_dots_of_pairs(sums.part[0], a, _mm512_and_si512(even, b)),
                         tine_add_dots_of_pairs(sums.part[1], a, _mm512_andnot_si512(even, b))}};
}

/* Narrows four vectors. The bytes come in fours, from each in turn. */
TINE_INLINE __m512i tine_narrow_four(tine_vw a, tine_vw b, tine_vw c, tine_vw d, tine_output_s8 output) {
    const __m512i zero_point = _mm512_set1_epi16((short)output.zero_point);
    const __m512i bytes = _mm512_packs_epi16(_mm512_adds_epi16(_mm512_packs_epi32(a, b), zero_point),
                                             _mm512_adds_epi16(_mm512_packs_epi32(c, d), zero_point));
    return _mm512_min_epi8(_mm512_max_epi8(bytes, _mm512_set1_epi8((char)output.min)),
                           _mm512_set1_epi8((char)output.max));
}

/* Narrows four vectors whose lanes simply follow each other. */
TINE_INLINE __m512i tine_narrow_in_order(tine_vw a, tine_vw b, tine_vw c, tine_vw d, tine_output_s8 output) {
    const __m512i order = _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    return _mm512_permutexvar_epi32(order, tine_narrow_four(a, b, c, d, output));
}

TINE_INLINE tine_vb tine_vsums_narrow(tine_vsums sums, tine_output_s8 output) {
    const __m512i order = _mm512_setr_epi64(0x0703060205010400, 0x1713161215111410, 0x2723262225212420,
                                            0x3733363235313430, 0, 0, 0, 0);
    const tine_vw even = sums.part[0], odd = sums.part[1];
    return _mm512_castsi512_si256(
        _mm512_permutexvar_epi8(order, tine_narrow_four(even, odd, even, odd, output)));
}

#endif
