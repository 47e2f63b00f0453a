/* Rescaling without a branch, which would keep a loop from being vectorised. */
#ifndef TINE_RESCALE_ROWS_H
#define TINE_RESCALE_ROWS_H

#include "counted_loops.h"
#include "fixed_point.h"

/* Equals tine_rescale. */
TINE_INLINE int32_t tine_rescale_evenly(int32_t x, int32_t multiplier, int32_t shift) {
    const int32_t down = tine_max(-shift, 0), half = ((int32_t)1 << down) >> 1;
    const int32_t product = tine_multiply_high(x * ((int32_t)1 << tine_max(shift, 0)), multiplier);
    return (product + half - ((product < 0) & (down > 0))) >> down;
}

/* The parameters are `width` biases, then as many multipliers, then as many shifts. */
TINE_INLINE void tine_finish_channels(tine_output_s8 output, int32_t count, const int32_t *restrict sums,
                                      const int32_t *restrict parameters, int32_t width,
                                      int8_t *restrict to) {
    TINE_FOR (j, count, 1) {
        to[j] = tine_narrow_s8(
            tine_rescale_evenly(sums[j] + parameters[j], parameters[width + j], parameters[2 * width + j]),
            output);
    }
}

#endif
