/* One row of table_softmax_s8.h. */
#ifndef TINE_SHARE_ROW_H
#define TINE_SHARE_ROW_H

#include "base.h"
#include "shares.h"

TINE_INLINE void tine_share_row(const int32_t *table, int32_t last, int32_t count, const int8_t *x,
                                int8_t *y) {
    int32_t peak = INT8_MIN, total = 0;
    for (int32_t i = 0; i < count; i++) peak = tine_max(peak, x[i]);
    for (int32_t i = 0; i < count; i++) total += tine_share_term(table[tine_min(peak - x[i], last)]);
    const tine_scale inverse = tine_share_inverse(total);
    for (int32_t i = 0; i < count; i++) y[i] = tine_share(table[tine_min(peak - x[i], last)], inverse);
}

#endif
