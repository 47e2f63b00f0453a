/* One row of table_softmax_s8.h on Helium. */
#ifndef TINE_SHARE_ROW_H
#define TINE_SHARE_ROW_H

#include "shares.h"
#include "vector_int.h"

/* The other lanes are 0. */
TINE_INLINE tine_vi tine_gather_exponentials(const int32_t *table, int32_t last, int32_t peak,
                                             const int8_t *x, int32_t lanes) {
    const tine_vi at =
        tine_vi_min(tine_vi_sub(tine_vi_splat(peak), tine_vi_load_s8(x, lanes)), tine_vi_splat(last));
    return vldrwq_gather_shifted_offset_z_s32(table, (uint32x4_t)at, tine_first_lanes(lanes));
}

TINE_INLINE void tine_share_row(const int32_t *table, int32_t last, int32_t count, const int8_t *x,
                                int8_t *y) {
    int8_t peak = INT8_MIN;
    TINE_NO_UNROLL
    for (int32_t i = 0; i < count; i += 16) {
        const mve_pred16_t lanes = vctp8q((uint32_t)(count - i));
        peak = vmaxvq_p_s8(peak, vldrbq_z_s8(x + i, lanes), lanes);
    }
    int32_t total = 0;
    TINE_NO_UNROLL
    for (int32_t i = 0; i < count; i += TINE_WORDS)
        total = vaddvaq_s32(total, vrshrq_n_s32(tine_gather_exponentials(table, last, peak, x + i, count - i),
                                                TINE_SHARE_HEADROOM));
    const tine_scale inverse = tine_share_inverse(total);
    TINE_NO_UNROLL
    for (int32_t i = 0; i < count; i += TINE_WORDS) {
        const tine_vi term = tine_gather_exponentials(table, last, peak, x + i, count - i);
        const tine_vi share = vrshlq_n_s32(vqrdmulhq_n_s32(term, inverse.multiplier), inverse.shift);
        tine_vi_store_s8(y + i, tine_vi_min(vaddq_n_s32(share, INT8_MIN), tine_vi_splat(INT8_MAX)),
                         count - i);
    }
}

#endif
