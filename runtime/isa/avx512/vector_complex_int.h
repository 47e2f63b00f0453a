/* Four complex int32, in half a vector: the second pass has no more side by side.
 * kernels/single_complex_int.h has the contracts. */
#ifndef TINE_VECTOR_COMPLEX_INT_H
#define TINE_VECTOR_COMPLEX_INT_H

#define TINE_VZ_WORDS 8
#include "interleaved_complex_int.h"

TINE_INLINE tine_vz tine_vz_swap_parts(tine_vz x) { return _mm512_shuffle_epi32(x, _MM_PERM_CDAB); }
TINE_INLINE tine_vz tine_vz_reverse(tine_vz x) {
    return _mm512_permutexvar_epi64(_mm512_setr_epi64(3, 2, 1, 0, 4, 5, 6, 7), x);
}
TINE_INLINE tine_vz tine_vz_reals(tine_vz x) { return _mm512_shuffle_epi32(x, _MM_PERM_CCAA); }
TINE_INLINE tine_vz tine_vz_imaginaries(tine_vz x) { return _mm512_shuffle_epi32(x, _MM_PERM_DDBB); }
TINE_INLINE tine_vz tine_vz_negate_reals(tine_vz x) {
    return _mm512_mask_sub_epi32(x, 0x5555, tine_vi_splat(0), x);
}

#include "shuffled_complex_int.h"

#endif
