/* Stored numbers of either width as eight int16. `lanes` may be above eight; the others load as 0. */
#ifndef TINE_EIGHTS_H
#define TINE_EIGHTS_H

#include "base.h"

TINE_INLINE int16x8_t tine_load_eight(int32_t bytes, const void *tensor, int32_t at, int32_t lanes) {
    const mve_pred16_t first = vctp16q((uint32_t)lanes);
    return bytes == 1 ? vldrbq_z_s16((const int8_t *)tensor + at, first)
                      : vldrhq_z_s16((const int16_t *)tensor + at, first);
}

TINE_INLINE void tine_store_eight(int32_t bytes, void *tensor, int32_t at, int16x8_t x, int32_t lanes) {
    if (bytes == 1)
        vstrbq_p_s16((int8_t *)tensor + at, x, vctp16q((uint32_t)lanes));
    else
        vstrhq_p_s16((int16_t *)tensor + at, x, vctp16q((uint32_t)lanes));
}

/* Widening takes the even lanes or the odd, and this puts them back, saturated. */
TINE_INLINE int16x8_t tine_merge_eight(int32x4_t even, int32x4_t odd) {
    return vqmovntq_s32(vqmovnbq_s32((int16x8_t)even, even), odd);
}

#endif
