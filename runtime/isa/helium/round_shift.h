/* tine_round_shift in each lane. */
#ifndef TINE_ROUND_SHIFT_H
#define TINE_ROUND_SHIFT_H

#include "vector_int.h"

/* vrshl takes ties upwards, so a negative number that is shifted at all loses 1 first: vqdmlah by 1 adds
 * x >> 31. */
TINE_INLINE tine_vi tine_vi_round_shift(tine_vi x, int32_t count) {
    return vrshlq_n_s32(vqdmlahq_n_s32(x, x, count != 0), -count);
}

#endif
