/* tine_round_shift in each lane. */
#ifndef TINE_ROUND_SHIFT_H
#define TINE_ROUND_SHIFT_H

#include "vector_int.h"

/* Without a branch for a count of 0, which would keep the work on either side from sharing packets. */
TINE_INLINE tine_vi tine_vi_round_shift(tine_vi x, int32_t count) {
    return tine_vw_round_shift(x, (tine_vscale){.right = tine_vi_splat(count),
                                                .below_half = tine_vi_splat((((int32_t)1 << count) - 1) >> 1),
                                                .threshold = tine_vi_splat(count ? -1 : INT32_MAX)});
}

#endif
