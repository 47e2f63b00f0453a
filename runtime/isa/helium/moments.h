/* The exact sums that a norm needs of a row. The portable file of this name states the contract. */
#ifndef TINE_MOMENTS_H
#define TINE_MOMENTS_H

#include "eights.h"
#include "fixed_point.h"

TINE_INLINE int64_t tine_sum_squares(tine_format format, const void *tensor, int32_t first, int32_t count,
                                     int64_t *sum) {
    const int16x8_t ones = vdupq_n_s16(1);
    int64_t total = 0, squares = 0; /* of the stored numbers */
    TINE_NO_UNROLL
    for (int32_t i = 0; i < count; i += 8) {
        const int16x8_t x = tine_load_eight(format.bytes, tensor, first + i, count - i);
        total = vmlaldavaq_s16(total, x, ones);
        squares = vmlaldavaq_s16(squares, x, x);
    }
    const int64_t steps = total - (int64_t)count * format.zero_point;
    if (sum) *sum = steps;
    return squares - format.zero_point * (total + steps);
}

#endif
