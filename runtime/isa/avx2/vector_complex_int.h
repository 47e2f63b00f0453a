/* Four complex int32. kernels/single_complex_int.h has the contracts. */
#ifndef TINE_VECTOR_COMPLEX_INT_H
#define TINE_VECTOR_COMPLEX_INT_H

#include "interleaved_complex_int.h"

TINE_INLINE tine_vz tine_vz_swap_parts(tine_vz x) { return _mm256_shuffle_epi32(x, 0xb1); }
TINE_INLINE tine_vz tine_vz_reverse(tine_vz x) { return _mm256_permute4x64_epi64(x, 0x1b); }
TINE_INLINE tine_vz tine_vz_reals(tine_vz x) { return _mm256_shuffle_epi32(x, 0xa0); }
TINE_INLINE tine_vz tine_vz_imaginaries(tine_vz x) { return _mm256_shuffle_epi32(x, 0xf5); }
TINE_INLINE tine_vz tine_vz_negate_reals(tine_vz x) {
    return _mm256_sign_epi32(x, _mm256_setr_epi32(-1, 1, -1, 1, -1, 1, -1, 1));
}

#include "shuffled_complex_int.h"

#endif
