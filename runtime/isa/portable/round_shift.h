/* tine_round_shift in each lane. */
#ifndef TINE_ROUND_SHIFT_H
#define TINE_ROUND_SHIFT_H

#include "vector_int.h"

TINE_INLINE tine_vi tine_vi_round_shift(tine_vi x, int32_t count) {
    if (count == 0) return x;
    const tine_vi nudge =
        tine_vi_add(tine_vi_splat((int32_t)1 << (count - 1)), tine_vi_shift_right(x, tine_vi_splat(31)));
    return tine_vi_shift_right(tine_vi_add(x, nudge), tine_vi_splat(count));
}

#endif
