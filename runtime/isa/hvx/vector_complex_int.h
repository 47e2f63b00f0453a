/* 16 complex int32. kernels/single_complex_int.h has the contracts. */
#ifndef TINE_VECTOR_COMPLEX_INT_H
#define TINE_VECTOR_COMPLEX_INT_H

#include "interleaved_complex_int.h"

/* Byte i moves to i ^ bits. */
TINE_INLINE tine_vz tine_vz_exchange(tine_vz x, int32_t bits) {
    return Q6_V_vdelta_VV(x, tine_vb_splat(bits));
}

TINE_INLINE tine_vi_mask tine_vz_is_imaginary(void) { return Q6_Q_vand_VR(tine_vb_positions(), 0x04040404); }

TINE_INLINE tine_vz tine_vz_swap_parts(tine_vz x) { return tine_vz_exchange(x, 4); }
TINE_INLINE tine_vz tine_vz_reverse(tine_vz x) { return tine_vz_exchange(x, TINE_HVX_BYTES - 8); }
TINE_INLINE tine_vz tine_vz_reals(tine_vz x) {
    return tine_vi_select(tine_vz_is_imaginary(), tine_vz_swap_parts(x), x);
}
TINE_INLINE tine_vz tine_vz_imaginaries(tine_vz x) {
    return tine_vi_select(tine_vz_is_imaginary(), x, tine_vz_swap_parts(x));
}
TINE_INLINE tine_vz tine_vz_negate_reals(tine_vz x) {
    return tine_vi_select(tine_vz_is_imaginary(), x, tine_vi_sub(tine_vi_splat(0), x));
}

#include "shuffled_complex_int.h"

#endif
