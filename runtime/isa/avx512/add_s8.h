/* The int8 sum on AVX-512, 64 lanes at a time. An operand has only 9 bits, so dot products of int16 scale it.
 */
#ifndef TINE_ADD_S8_H
#define TINE_ADD_S8_H

#include "rescale_s8.h"

/* The high multiply of x * 2^20 is x * upper + (x * lower + 2^10) / 2^11, for the multiplier's two parts. */
enum { TINE_LOWER_BITS = 31 - TINE_ADD_S8_HEADROOM, TINE_RAISE_BITS = 7 };

typedef struct {
    __m512i zero_point;   /* in int16, plus 128 */
    __m512i lower, upper; /* factors for pairs of x and x * 2^TINE_RAISE_BITS */
    __m512i half, right, to_sign;
} tine_addend;

typedef struct {
    tine_addend first, second;
    tine_channel_scales scales;
    tine_output_s8 output;
    int swaps;    /* the operands, so that the first is the one to halve */
    int is_usual; /* the first is only halved, as the one with the greater scale is */
    int is_short;
} tine_adder;

TINE_INLINE tine_addend tine_addend_of(int32_t zero_point, tine_scale scale) {
    const int32_t upper = scale.multiplier >> TINE_LOWER_BITS;
    return (tine_addend){_mm512_set1_epi16((short)(zero_point + 128)),
                         tine_vw_splat(scale.multiplier % (1 << TINE_LOWER_BITS)),
                         tine_vw_splat(upper >> TINE_RAISE_BITS << 16 | upper % (1 << TINE_RAISE_BITS)),
                         tine_vw_splat((1 << -scale.shift) / 2),
                         tine_vw_splat(-scale.shift),
                         tine_vw_splat(scale.shift ? 31 : 32)};
}

TINE_INLINE void tine_prepare_adder(tine_adder *adder, const tine_add_s8 *add) {
    const int swaps = adder->swaps = tine_is_one_half(add->b_scale);
    adder->first =
        tine_addend_of(swaps ? add->b_zero_point : add->a_zero_point, swaps ? add->b_scale : add->a_scale);
    adder->second =
        tine_addend_of(swaps ? add->a_zero_point : add->b_zero_point, swaps ? add->a_scale : add->b_scale);
    adder->output = add->output;
    adder->is_usual = swaps || tine_is_one_half(add->a_scale);
    adder->is_short = tine_prepare_scales(&adder->scales, tine_vscale_splat(add->sum_scale)) &&
                      tine_is_rectified(add->output);
}

/* A quarter of the lanes, in the order in which tine_narrow_four takes them. */
TINE_INLINE tine_vw tine_scale_addend(const tine_addend *addend, __m512i bytes, const int quarter,
                                      const int halves) {
    const __m512i zero = _mm512_setzero_si512(), raised = tine_unsigned_bytes(bytes);
    const __m512i x = _mm512_sub_epi16(quarter < 2 ? _mm512_unpacklo_epi8(raised, zero)
                                                   : _mm512_unpackhi_epi8(raised, zero),
                                       addend->zero_point);
    const __m512i low = halves ? zero : x,
                  high = _mm512_slli_epi16(x, halves ? TINE_ADD_S8_HEADROOM - 17 : TINE_RAISE_BITS);
    const tine_vw pairs = quarter % 2 ? _mm512_unpackhi_epi16(low, high) : _mm512_unpacklo_epi16(low, high);
    if (halves) return pairs;
    const tine_vw carry = _mm512_srai_epi32(
        tine_add_dots_of_pairs(tine_vw_splat(1 << (TINE_LOWER_BITS - 1)), pairs, addend->lower),
        TINE_LOWER_BITS);
    const tine_vw nudge = _mm512_sub_epi32(addend->half, _mm512_srlv_epi32(pairs, addend->to_sign));
    return _mm512_srav_epi32(tine_add_dots_of_pairs(tine_vw_add(carry, nudge), pairs, addend->upper),
                             addend->right);
}

TINE_INLINE void tine_add_vectors(const tine_adder *adder, int32_t count, const int8_t *a, const int8_t *b,
                                  int8_t *output, const int is_usual, const int is_short) {
    for (int32_t i = 0; i < count; i += 64) {
        const __mmask64 lanes = tine_first_of_64(tine_min(count - i, 64));
        const __m512i x = _mm512_maskz_loadu_epi8(lanes, a + i), y = _mm512_maskz_loadu_epi8(lanes, b + i);
        tine_vw sums[4];
        TINE_UNROLL
        for (int q = 0; q < 4; q++)
            sums[q] = tine_scale_sums(tine_vw_add(tine_scale_addend(&adder->first, x, q, is_usual),
                                                  tine_scale_addend(&adder->second, y, q, 0)),
                                      &adder->scales, is_short);
        _mm512_mask_storeu_epi8(output + i, lanes,
                                tine_narrow_four(sums[0], sums[1], sums[2], sums[3], adder->output));
    }
}

TINE_INLINE void tine_add_row_by(const tine_adder *adder, int32_t count, const int8_t *a, const int8_t *b,
                                 int8_t *output) {
    const int8_t *first = adder->swaps ? b : a, *second = adder->swaps ? a : b;
    if (!adder->is_usual)
        tine_add_vectors(adder, count, first, second, output, 0, 0);
    else if (adder->is_short)
        tine_add_vectors(adder, count, first, second, output, 1, 1);
    else
        tine_add_vectors(adder, count, first, second, output, 1, 0);
}

#endif
