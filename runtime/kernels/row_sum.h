/* An exact 64-bit sum over a row, in lanes of 32 bits. */
#ifndef TINE_ROW_SUM_H
#define TINE_ROW_SUM_H

#include "vector_int.h"

/* Any int32 for each of the elements from `at` on. */
typedef tine_vi tine_row_term(const void *row, int32_t at, int32_t lanes);

/* The terms' halves are summed apart, in blocks short enough for neither sum to overflow. */
TINE_INLINE int64_t tine_row_sum(tine_row_term *term, const void *row, int32_t count) {
    enum { BLOCK = 1 << 15 };
    int64_t total = 0;
    for (int32_t first = 0, end; first < count; first = end) {
        tine_vi high = tine_vi_splat(0), low = high;
        end = first + tine_min(BLOCK, count - first);
        for (int32_t i = first; i < end; i += TINE_WORDS) {
            const int32_t lanes = tine_min(TINE_WORDS, end - i);
            const tine_vi x = tine_vi_fill_rest(term(row, i, lanes), lanes, 0);
            high = tine_vi_add(high, tine_vi_shift_right(x, tine_vi_splat(16)));
            low = tine_vi_add(low, tine_vi_and(x, tine_vi_splat(0xffff)));
        }
        total += tine_vi_sum_lanes(high) * 0x10000 + tine_vi_sum_lanes(low);
    }
    return total;
}

#endif
