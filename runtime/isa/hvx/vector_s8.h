/* Integer vectors on HVX; vector_lanes_s8.h describes them. Widening parts even lanes from odd ones, so lane
 * 4 * i + j of a tine_vsums is word i of part j. */
#ifndef TINE_VECTOR_S8_H
#define TINE_VECTOR_S8_H

#include "layers_s8.h"
#include "vector_memory.h"

enum { TINE_S8_LANES = TINE_HVX_BYTES, TINE_S8_PARTS = 4, TINE_S8_INTERLEAVE = 4 };

typedef HVX_VectorPair tine_vh;
typedef HVX_Vector tine_vw;
typedef struct {
    tine_vw part[TINE_S8_PARTS];
} tine_vsums;

TINE_INLINE tine_vb tine_vb_splat(int32_t x) { return Q6_Vb_vsplat_R(x); }
TINE_INLINE tine_vb tine_vb_max(tine_vb a, tine_vb b) { return Q6_Vb_vmax_VbVb(a, b); }

TINE_INLINE tine_vh tine_vh_widen(tine_vb x) { return Q6_Wh_vsxt_Vb(x); }
TINE_INLINE tine_vh tine_vh_difference(tine_vb a, tine_vb b) {
    return Q6_Wh_vsub_WhWh(tine_vh_widen(a), tine_vh_widen(b));
}

TINE_INLINE tine_vw tine_vw_splat(int32_t x) { return Q6_V_vsplat_R(x); }
TINE_INLINE tine_vw tine_vw_load(const int32_t *from) { return tine_vb_load_aligned(from); }
TINE_INLINE tine_vw tine_vw_add(tine_vw a, tine_vw b) { return Q6_Vw_vadd_VwVw(a, b); }

typedef struct {
    tine_vw multiplier, left, right;
    tine_vw below_half; /* of the divisor */
    tine_vw threshold;  /* above which a tie goes up */
} tine_vscale;

TINE_INLINE tine_vscale tine_vscale_of(tine_vw multiplier, tine_vw shift) {
    const tine_vw zero = Q6_V_vzero(), left = Q6_Vw_vmax_VwVw(shift, zero),
                  right = Q6_Vw_vsub_VwVw(left, shift);
    const tine_vw below_half = Q6_Vw_vavg_VwVw(Q6_Vw_vasl_VwVw(tine_vw_splat(1), right), tine_vw_splat(-1));
    const tine_vw threshold =
        Q6_V_vmux_QVV(Q6_Q_vcmp_gt_VwVw(zero, shift), tine_vw_splat(-1), tine_vw_splat(INT32_MAX));
    return (tine_vscale){multiplier, left, right, below_half, threshold};
}

/* The two roundings of tine_rescale. */
TINE_INLINE tine_vw tine_vw_multiply_high(tine_vw x, tine_vw multiplier) {
    return Q6_Vw_vmpyoacc_VwVwVh_s1_rnd_sat_shift(Q6_Vw_vmpye_VwVuh(x, multiplier), x, multiplier);
}

TINE_INLINE tine_vw tine_vw_round_shift(tine_vw x, tine_vscale scale) {
    const HVX_VectorPred carry = Q6_Q_vcmp_gt_VwVw(x, scale.threshold);
    return Q6_Vw_vasr_VwVw(Q6_Vw_vadd_VwVwQ_carry_sat(x, scale.below_half, carry), scale.right);
}

TINE_INLINE tine_vw tine_vw_rescale(tine_vw x, tine_vscale scale) {
    return tine_vw_round_shift(tine_vw_multiply_high(Q6_Vw_vasl_VwVw(x, scale.left), scale.multiplier),
                               scale);
}

TINE_INLINE tine_vsums tine_vsums_of(HVX_VectorPair even, HVX_VectorPair odd) {
    return (tine_vsums){{Q6_V_lo_W(even), Q6_V_lo_W(odd), Q6_V_hi_W(even), Q6_V_hi_W(odd)}};
}

TINE_INLINE tine_vsums tine_vsums_multiply_add(tine_vsums sums, tine_vh a, tine_vh b) {
    const HVX_VectorPair even = Q6_W_vcombine_VV(sums.part[2], sums.part[0]);
    const HVX_VectorPair odd = Q6_W_vcombine_VV(sums.part[3], sums.part[1]);
    return tine_vsums_of(Q6_Ww_vmpyacc_WwVhVh(even, Q6_V_lo_W(a), Q6_V_lo_W(b)),
                         Q6_Ww_vmpyacc_WwVhVh(odd, Q6_V_hi_W(a), Q6_V_hi_W(b)));
}

/* The high multiply of x * 2^TINE_ADD_S8_HEADROOM. vmpyo takes the upper half of each word. */
TINE_INLINE tine_vsums tine_vsums_scale_up(tine_vh x, int32_t multiplier) {
    tine_vsums sums;
    TINE_UNROLL
    for (int j = 0; j < TINE_S8_PARTS; j++) {
        const HVX_Vector raised =
            Q6_Vh_vasl_VhR(j % 2 ? Q6_V_hi_W(x) : Q6_V_lo_W(x), TINE_ADD_S8_HEADROOM - 16);
        sums.part[j] = Q6_Vw_vmpyo_VwVh_s1_rnd_sat(tine_vw_splat(multiplier),
                                                   j < 2 ? Q6_Vh_vshuffe_VhVh(raised, raised) : raised);
    }
    return sums;
}

TINE_INLINE HVX_Vector tine_hvx_add_zero_point(HVX_Vector halfwords, tine_output_s8 output) {
    return Q6_Vh_vadd_VhVh_sat(halfwords, Q6_Vh_vsplat_R(output.zero_point));
}

TINE_INLINE tine_vb tine_hvx_clamp(tine_vb x, tine_output_s8 output) {
    return Q6_Vb_vmin_VbVb(tine_vb_max(x, tine_vb_splat(output.min)), tine_vb_splat(output.max));
}

TINE_INLINE tine_vb tine_vsums_narrow(tine_vsums sums, tine_output_s8 output) {
    const HVX_Vector even = tine_hvx_add_zero_point(Q6_Vh_vsat_VwVw(sums.part[2], sums.part[0]), output);
    const HVX_Vector odd = tine_hvx_add_zero_point(Q6_Vh_vsat_VwVw(sums.part[3], sums.part[1]), output);
    return tine_hvx_clamp(Q6_Vb_vasr_VhVhR_sat(odd, even, 0), output);
}

/* Narrows four vectors whose lanes simply follow each other. */
TINE_INLINE tine_vb tine_hvx_narrow_in_order(const tine_vw *words, tine_output_s8 output) {
    const HVX_Vector low = tine_hvx_add_zero_point(Q6_Vh_vpack_VwVw_sat(words[1], words[0]), output);
    const HVX_Vector high = tine_hvx_add_zero_point(Q6_Vh_vpack_VwVw_sat(words[3], words[2]), output);
    return tine_hvx_clamp(Q6_Vb_vpack_VhVh_sat(high, low), output);
}

#endif
