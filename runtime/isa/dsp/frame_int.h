/* Between int16 and int32, two numbers at a time; the portable file of this name has the contracts. */
#ifndef TINE_FRAME_INT_H
#define TINE_FRAME_INT_H

#include "packed.h"

TINE_INLINE void tine_window_frame(const int16_t *x, const int16_t *window, int32_t count, int32_t drop,
                                   int32_t *restrict to) {
    TINE_NO_UNROLL
    for (; count > 0; count -= 8, x += 8, window += 8, to += 8) {
        TINE_UNROLL
        for (int i = 0; i < 8; i += 2) {
            const int32_t samples = tine_load_packed(x + i), weights = tine_load_packed(window + i);
            to[i] = (int16_t)samples * (int16_t)weights >> drop;
            to[i + 1] = (samples >> 16) * (weights >> 16) >> drop;
        }
    }
}

TINE_INLINE void tine_narrow_frame(const int32_t *x, int32_t count, int32_t drop, int16_t *restrict to) {
    const int32_t half = (int32_t)1 << drop >> 1;
    for (int32_t i = 0; i < count; i++) to[i] = (int16_t)__ssat((x[i] + half) >> drop, 16);
}

#endif
