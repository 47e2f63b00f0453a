/* Conversions between float32 and either integer width. HVX has no floating point, so the one multiplication
 * is done in integers, with IEEE 754's rounding. */
#ifndef TINE_SOFT_FLOAT_H
#define TINE_SOFT_FLOAT_H

#include "halves.h"

enum { TINE_HVX_FLOATS = 32, TINE_HVX_INFINITY = 0x7f800000, TINE_HVX_FRACTION_BITS = 23 };

/* The number digits * 2^exponent. The digits are 0, or have their leading 1 in bit 30. */
typedef struct {
    tine_vw digits, exponent;
} tine_hvx_number;

TINE_INLINE tine_hvx_number tine_hvx_normalise(tine_vw digits, tine_vw exponent) {
    const tine_vw shift = Q6_Vw_vnormamt_Vw(digits);
    return (tine_hvx_number){Q6_Vw_vasl_VwVw(digits, shift), Q6_Vw_vsub_VwVw(exponent, shift)};
}

/* From the bits of a float that is not negative. The exponent field counts from 2^-149, the least float. */
TINE_INLINE tine_hvx_number tine_hvx_unpack(tine_vw bits) {
    const tine_vw field =
        Q6_Vuw_vsub_VuwVuw_sat(Q6_Vw_vasr_VwR(bits, TINE_HVX_FRACTION_BITS), tine_vw_splat(1));
    return tine_hvx_normalise(Q6_Vw_vsub_VwVw(bits, Q6_Vw_vasl_VwR(field, TINE_HVX_FRACTION_BITS)),
                              tine_vw_add(field, tine_vw_splat(-149)));
}

/* A low bit stands for all the digits that were lost, which is enough to round correctly. */
TINE_INLINE tine_hvx_number tine_hvx_multiply(tine_hvx_number a, float factor) {
    int32_t bits;
    tine_memcpy(&bits, &factor, sizeof bits);
    const tine_hvx_number b = tine_hvx_unpack(tine_vw_splat(bits));
    const HVX_VectorPair product =
        Q6_W_vmpyoacc_WVwVh(Q6_W_vmpye_VwVuh(a.digits, b.digits), a.digits, b.digits);
    const tine_vw lost = Q6_V_vand_QnV(Q6_Q_vcmp_eq_VwVw(Q6_V_lo_W(product), Q6_V_vzero()), tine_vw_splat(1));
    return tine_hvx_normalise(Q6_V_vor_VV(Q6_V_hi_W(product), lost),
                              tine_vw_add(a.exponent, tine_vw_add(b.exponent, tine_vw_splat(32))));
}

/* x / 2^shift, with ties to even, for shifts from 1 to 31. */
TINE_INLINE tine_vw tine_hvx_round_even(tine_vw x, tine_vw shift) {
    const tine_vw one = tine_vw_splat(1), odd = Q6_V_vand_VV(Q6_Vw_vlsr_VwVw(x, shift), one);
    const tine_vw below_half = Q6_Vw_vlsr_VwVw(Q6_Vw_vsub_VwVw(Q6_Vw_vasl_VwVw(one, shift), one), one);
    return Q6_Vw_vlsr_VwVw(tine_vw_add(tine_vw_add(x, below_half), odd), shift);
}

/* Rounds twice, as the portable kernel does: to a float's 24 digits, and then to a whole number. */
TINE_INLINE tine_vw tine_quantize_words(float inverse_scale, tine_vw bits) {
    const tine_vw magnitude = Q6_V_vand_VV(bits, tine_vw_splat(INT32_MAX)),
                  infinity = tine_vw_splat(TINE_HVX_INFINITY);
    const tine_hvx_number product = tine_hvx_multiply(tine_hvx_unpack(magnitude), inverse_scale);
    const tine_vw shift = Q6_Vw_vsub_VwVw(tine_vw_splat(-7), product.exponent);
    const tine_vw finite =
        tine_hvx_round_even(tine_hvx_round_even(product.digits, tine_vw_splat(7)),
                            Q6_Vw_vmin_VwVw(Q6_Vw_vmax_VwVw(shift, tine_vw_splat(1)), tine_vw_splat(31)));
    const tine_vw steps = Q6_V_vmux_QVV(Q6_Q_vcmp_gt_VwVw(infinity, magnitude), finite, infinity);
    const HVX_VectorPred is_negative_or_nan = Q6_Q_vcmp_gt_VuwVuw(bits, infinity);
    return Q6_V_vmux_QVV(is_negative_or_nan, Q6_Vw_vsub_VwVw(Q6_V_vzero(), steps), steps);
}

/* Two vectors of floats at a time keep the packets full. */
TINE_INLINE void tine_hvx_quantize(float inverse_scale, tine_format format, int32_t count, const float *input,
                                   void *output) {
    TINE_NO_UNROLL
    for (int32_t i = 0; i < count; i += 2 * TINE_HVX_FLOATS) {
        const int32_t lanes = tine_min(count - i, 2 * TINE_HVX_FLOATS),
                      first = tine_min(lanes, TINE_HVX_FLOATS);
        const int32_t next = lanes > TINE_HVX_FLOATS ? TINE_HVX_FLOATS : 0;
        const tine_vw low = tine_quantize_words(inverse_scale, tine_vb_load_part(input + i, 4 * first));
        const tine_vw high =
            tine_quantize_words(inverse_scale, tine_vb_load_part(input + i + next, 4 * (lanes - next)));
        tine_write_parts(format, output, i, (const tine_vw[]){low, high}, lanes);
    }
}

/* The bits of steps * scale. The leading digit, and any carry of the rounding, add to the exponent field. */
TINE_INLINE tine_vw tine_dequantize_words(float scale, tine_vw steps) {
    const tine_vw zero = Q6_V_vzero();
    const tine_hvx_number product = tine_hvx_multiply(tine_hvx_normalise(Q6_Vw_vabs_Vw(steps), zero), scale);
    const tine_vw position = tine_vw_add(product.exponent, tine_vw_splat(149 + 7)),
                  field = Q6_Vw_vmax_VwVw(position, zero);
    const tine_vw digits =
        tine_hvx_round_even(product.digits, tine_vw_add(Q6_Vw_vsub_VwVw(field, position), tine_vw_splat(7)));
    const tine_vw bits = Q6_Vw_vadd_VwVw_sat(
        Q6_Vw_vasl_VwR(Q6_Vw_vmin_VwVw(field, tine_vw_splat(254)), TINE_HVX_FRACTION_BITS), digits);
    const tine_vw sign = Q6_V_vand_VV(steps, tine_vw_splat(INT32_MIN));
    return Q6_V_vand_QnV(Q6_Q_vcmp_eq_VwVw(steps, zero),
                         Q6_V_vor_VV(Q6_Vw_vmin_VwVw(bits, tine_vw_splat(TINE_HVX_INFINITY)), sign));
}

TINE_INLINE void tine_hvx_dequantize(float scale, tine_format format, int32_t count, const void *input,
                                     float *output) {
    TINE_NO_UNROLL
    for (int32_t i = 0; i < count; i += 2 * TINE_HVX_FLOATS) {
        const int32_t lanes = tine_min(count - i, 2 * TINE_HVX_FLOATS),
                      first = tine_min(lanes, TINE_HVX_FLOATS);
        const HVX_VectorPair steps = Q6_Ww_vunpack_Vh(tine_read_halves(format, input, i, lanes));
        const tine_vw low = tine_dequantize_words(scale, Q6_V_lo_W(steps)),
                      high = tine_dequantize_words(scale, Q6_V_hi_W(steps));
        const int32_t next = lanes > first ? first : 0; /* a lone first vector overwrites the second */
        tine_vb_store_part(output + i + next, high, 4 * (lanes - next));
        tine_vb_store_part(output + i, low, 4 * first);
    }
}

#endif
