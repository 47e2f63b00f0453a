/* A vector of 32 int32. kernels/single_int.h states the contracts. */
#ifndef TINE_VECTOR_INT_H
#define TINE_VECTOR_INT_H

#include "vector_s8.h"

enum { TINE_WORDS = TINE_HVX_BYTES / 4 };

typedef HVX_Vector tine_vi;
typedef HVX_VectorPred tine_vi_mask;

TINE_INLINE tine_vi tine_vi_splat(int32_t x) { return Q6_V_vsplat_R(x); }

TINE_INLINE tine_vi_mask tine_vi_is_less(tine_vi a, tine_vi b) { return Q6_Q_vcmp_gt_VwVw(b, a); }
TINE_INLINE tine_vi tine_vi_select(tine_vi_mask mask, tine_vi a, tine_vi b) {
    return Q6_V_vmux_QVV(mask, a, b);
}

TINE_INLINE tine_vi tine_vi_fill_rest(tine_vi x, int32_t lanes, int32_t filler) {
    return Q6_V_vmux_QVV(Q6_Q_vsetq2_R(4 * lanes), x, tine_vi_splat(filler));
}

TINE_INLINE tine_vi tine_vi_load_s8(const int8_t *from, int32_t lanes) {
    return Q6_V_lo_W(Q6_Ww_vunpack_Vh(Q6_V_lo_W(Q6_Wh_vunpack_Vb(tine_vb_load_part(from, lanes)))));
}

TINE_INLINE tine_vi tine_vi_load_s16(const int16_t *from, int32_t lanes) {
    return Q6_V_lo_W(Q6_Ww_vunpack_Vh(tine_vb_load_part(from, 2 * lanes)));
}

TINE_INLINE tine_vi tine_vi_load_s32(const int32_t *from, int32_t lanes) {
    return lanes == TINE_WORDS ? tine_vb_load(from) : tine_vb_load_part(from, 4 * lanes);
}

TINE_INLINE void tine_vi_store_s8(int8_t *to, tine_vi x, int32_t lanes) {
    const HVX_Vector halfwords = Q6_Vh_vpacke_VwVw(x, x);
    tine_vb_store_part(to, Q6_Vb_vpacke_VhVh(halfwords, halfwords), lanes);
}

TINE_INLINE void tine_vi_store_s16(int16_t *to, tine_vi x, int32_t lanes) {
    tine_vb_store_part(to, Q6_Vh_vpacke_VwVw(x, x), 2 * lanes);
}

TINE_INLINE void tine_vi_store_s32(int32_t *to, tine_vi x, int32_t lanes) {
    if (lanes == TINE_WORDS)
        tine_vb_store(to, x);
    else
        tine_vb_store_part(to, x, 4 * lanes);
}

TINE_INLINE tine_vi tine_vi_add(tine_vi a, tine_vi b) { return Q6_Vw_vadd_VwVw(a, b); }
TINE_INLINE tine_vi tine_vi_sub(tine_vi a, tine_vi b) { return Q6_Vw_vsub_VwVw(a, b); }
TINE_INLINE tine_vi tine_vi_mul(tine_vi a, tine_vi b) {
    return Q6_Vw_vmpyieacc_VwVwVuh(Q6_Vw_vmpyieo_VhVh(a, b), a, b);
}
TINE_INLINE tine_vi tine_vi_and(tine_vi a, tine_vi b) { return Q6_V_vand_VV(a, b); }
TINE_INLINE tine_vi tine_vi_min(tine_vi a, tine_vi b) { return Q6_Vw_vmin_VwVw(a, b); }
TINE_INLINE tine_vi tine_vi_max(tine_vi a, tine_vi b) { return Q6_Vw_vmax_VwVw(a, b); }
TINE_INLINE tine_vi tine_vi_shift_left(tine_vi x, tine_vi count) { return Q6_Vw_vasl_VwVw(x, count); }
TINE_INLINE tine_vi tine_vi_shift_right(tine_vi x, tine_vi count) { return Q6_Vw_vasr_VwVw(x, count); }
TINE_INLINE tine_vi tine_vi_multiply_high(tine_vi a, tine_vi b) { return tine_vw_multiply_high(a, b); }
TINE_INLINE tine_vi tine_vi_bit_length(tine_vi x) {
    return tine_vi_sub(tine_vi_splat(32), Q6_Vuw_vcl0_Vuw(x));
}

TINE_INLINE int32_t tine_fold_words(tine_vi x, const int is_max) {
    TINE_UNROLL
    for (int bytes = TINE_HVX_BYTES / 2; bytes >= 4; bytes /= 2)
        x = is_max ? tine_vi_max(x, Q6_V_vror_VR(x, bytes)) : tine_vi_add(x, Q6_V_vror_VR(x, bytes));
    return Q6_R_vextract_VR(x, 0);
}

/* The halves are summed apart, so that neither overflows. */
TINE_INLINE int64_t tine_vi_sum_lanes(tine_vi x) {
    return (int64_t)tine_fold_words(Q6_Vw_vasr_VwR(x, 16), 0) * 65536 +
           tine_fold_words(tine_vi_and(x, tine_vi_splat(0xffff)), 0);
}

TINE_INLINE int32_t tine_vi_max_lanes(tine_vi x) { return tine_fold_words(x, 1); }

#endif
