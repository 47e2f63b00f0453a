/* What generated loops use where they compute in FP16. */
#ifndef TINE_LOOP_F16_H
#define TINE_LOOP_F16_H

#include "vector_f16.h"

TINE_INLINE int32_t tine_halves_at(int32_t position, int32_t count) {
    return count % TINE_F16_LANES == 0 ? TINE_F16_LANES : tine_min(TINE_F16_LANES, count - position);
}

TINE_INLINE tine_vf16 tine_vf16_clamp(tine_vf16 x, tine_vf16 low, tine_vf16 high) {
    return tine_vf16_minimum(tine_vf16_maximum(x, low), high);
}

#endif
