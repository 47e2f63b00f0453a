/* Halves by F16C. The portable file of this name states the contracts. */
#ifndef TINE_CONVERT_F16_H
#define TINE_CONVERT_F16_H

#include "f16.h"
#include "vector.h"
#include "vector_lanes_s8.h"

TINE_INLINE tine_vf tine_vf_load_f16(const tine_f16 *from, int32_t lanes) {
    return _mm256_cvtph_ps(tine_vb_load_lanes((const int8_t *)from, 2 * lanes));
}
TINE_INLINE void tine_vf_store_f16(tine_f16 *to, tine_vf x, int32_t lanes) {
    tine_vb_store_lanes((int8_t *)to, _mm256_cvtps_ph(x, _MM_FROUND_TO_NEAREST_INT), 2 * lanes);
}

#endif
