/* Two complex int32. kernels/single_complex_int.h has the contracts. */
#ifndef TINE_VECTOR_COMPLEX_INT_H
#define TINE_VECTOR_COMPLEX_INT_H

#include "interleaved_complex_int.h"

TINE_INLINE tine_vz tine_vz_swap_parts(tine_vz x) { return vrev64q_s32(x); }
TINE_INLINE tine_vz tine_vz_reverse(tine_vz x) { return vextq_s32(x, x, 2); }
TINE_INLINE tine_vz tine_vz_reals(tine_vz x) { return vtrn1q_s32(x, x); }
TINE_INLINE tine_vz tine_vz_imaginaries(tine_vz x) { return vtrn2q_s32(x, x); }
TINE_INLINE tine_vz tine_vz_negate_reals(tine_vz x) { return tine_vi_mul(x, (tine_vz){-1, 1, -1, 1}); }

#include "shuffled_complex_int.h"

#endif
