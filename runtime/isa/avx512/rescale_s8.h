/* tine_rescale for the sums of a layer, which costs as much as the dot products of a shallow one. Half of the
 * second rounding's divisor joins the first rounding's addend, in 64 bits. */
#ifndef TINE_RESCALE_S8_H
#define TINE_RESCALE_S8_H

#include "vector_lanes_s8.h"

/* For sixteen channels. The even and the odd ones are multiplied apart. */
typedef struct {
    __m512i even_multiplier, odd_multiplier, even_addend, odd_addend;
    __m512i left, right, right_less_one;
    __m512i to_sign; /* shifts a sum to its sign bit, or to 0 where there is no second rounding */
} tine_channel_scales;

/* Returns whether every channel whose multiplier is not 0 has a second rounding. */
TINE_INLINE int tine_prepare_scales(tine_channel_scales *scales, tine_vscale scale) {
    const __m512i first_half = _mm512_set1_epi64((int64_t)1 << 30), one = tine_vw_splat(1);
    const __mmask16 rounds_twice = _mm512_test_epi32_mask(scale.right, scale.right);
    *scales = (tine_channel_scales){
        scale.multiplier,
        _mm512_srli_epi64(scale.multiplier, 32),
        _mm512_or_si512(_mm512_srli_epi64(_mm512_slli_epi64(scale.half, 32), 1), first_half),
        _mm512_or_si512(_mm512_slli_epi64(_mm512_srli_epi64(scale.half, 32), 31), first_half),
        scale.left,
        scale.right,
        _mm512_sub_epi32(scale.right, one),
        _mm512_mask_blend_epi32(rounds_twice, tine_vw_splat(32), tine_vw_splat(31))};
    return _mm512_mask_test_epi32_mask((__mmask16)~rounds_twice, scale.multiplier, scale.multiplier) == 0;
}

TINE_INLINE int tine_load_scales(tine_channel_scales *scales, const int32_t *multipliers,
                                 const int32_t *shifts) {
    return tine_prepare_scales(scales, tine_vscale_of(tine_vw_load(multipliers), tine_vw_load(shifts)));
}

/* Whether no result lies below the zero point, as after a ReLU. */
TINE_INLINE int tine_is_rectified(tine_output_s8 output) { return output.min >= output.zero_point; }

/* The short way needs a second rounding, and is exact only for results that are not negative. The others stay
 * at or below zero. */
TINE_INLINE tine_vw tine_scale_sums(tine_vw sums, const tine_channel_scales *scales, const int is_short) {
    const __m512i x = is_short ? sums : _mm512_sllv_epi32(sums, scales->left);
    const __m512i even = _mm512_add_epi64(_mm512_mul_epi32(x, scales->even_multiplier), scales->even_addend);
    const __m512i odd = _mm512_add_epi64(_mm512_mul_epi32(_mm512_srli_epi64(x, 32), scales->odd_multiplier),
                                         scales->odd_addend);
    if (is_short)
        return _mm512_srav_epi32(_mm512_mask_shuffle_epi32(odd, 0x5555, even, _MM_PERM_CDAB),
                                 scales->right_less_one);
    return _mm512_srav_epi32(
        _mm512_sub_epi32(tine_join_products(even, odd), _mm512_srlv_epi32(x, scales->to_sign)),
        scales->right);
}

#endif
