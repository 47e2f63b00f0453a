/* 64 int16 steps, and their products. The portable file of this name states the contracts. */
#ifndef TINE_HALVES_H
#define TINE_HALVES_H

#include "words.h"

enum { TINE_HALF_PARTS = 2, TINE_HALVES = TINE_HALF_PARTS * TINE_WORDS };

typedef HVX_Vector tine_halves;
typedef HVX_VectorPair tine_half_products; /* the even lanes, and the odd */

TINE_INLINE tine_halves tine_load_halves_s8(const int8_t *from, int32_t lanes) {
    return Q6_V_lo_W(Q6_Wh_vunpack_Vb(tine_vb_load_part(from, lanes)));
}

TINE_INLINE tine_halves tine_read_halves(tine_format format, const void *tensor, int32_t at, int32_t lanes) {
    if (format.bytes == 1)
        return Q6_Vh_vsub_VhVh(tine_load_halves_s8((const int8_t *)tensor + at, lanes),
                               Q6_Vh_vsplat_R(format.zero_point));
    const int16_t *from = (const int16_t *)tensor + at;
    return lanes == TINE_HALVES ? tine_vb_load(from) : tine_vb_load_part(from, 2 * lanes);
}

TINE_INLINE tine_half_products tine_no_products(void) { return Q6_W_vcombine_VV(Q6_V_vzero(), Q6_V_vzero()); }

TINE_INLINE tine_half_products tine_add_products(tine_half_products sums, tine_halves a, tine_halves b) {
    return Q6_Ww_vmpyacc_WwVhVh(sums, a, b);
}

TINE_INLINE void tine_order_products(tine_half_products sums, tine_vi *parts) {
    const HVX_VectorPair ordered = Q6_W_vshuff_VVR(Q6_V_hi_W(sums), Q6_V_lo_W(sums), -4);
    parts[0] = Q6_V_lo_W(ordered);
    parts[1] = Q6_V_hi_W(ordered);
}

/* The stored numbers of two vectors of steps. */
TINE_INLINE tine_halves tine_hvx_narrow_halves(tine_format format, tine_vi first, tine_vi second) {
    const tine_halves x =
        Q6_Vh_vadd_VhVh_sat(Q6_Vh_vpack_VwVw_sat(second, first), Q6_Vh_vsplat_R(format.zero_point));
    return Q6_Vh_vmin_VhVh(Q6_Vh_vmax_VhVh(x, Q6_Vh_vsplat_R(format.min)), Q6_Vh_vsplat_R(format.max));
}

TINE_INLINE void tine_hvx_store_halves(tine_format format, void *tensor, int32_t at, tine_halves x,
                                       int32_t lanes) {
    if (format.bytes == 1)
        tine_vb_store_part((int8_t *)tensor + at, Q6_Vb_vpacke_VhVh(x, x), lanes);
    else if (lanes == TINE_HALVES)
        tine_vb_store((int16_t *)tensor + at, x);
    else
        tine_vb_store_part((int16_t *)tensor + at, x, 2 * lanes);
}

TINE_INLINE void tine_write_parts(tine_format format, void *tensor, int32_t at, const tine_vi *parts,
                                  int32_t lanes) {
    tine_hvx_store_halves(format, tensor, at, tine_hvx_narrow_halves(format, parts[0], parts[1]), lanes);
}

#endif
