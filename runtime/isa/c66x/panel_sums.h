/* int16 patches times one panel of int8 weights. The patches' rows and the panel are aligned. */
#ifndef TINE_PANEL_SUMS_H
#define TINE_PANEL_SUMS_H

#include "dot_tiles.h"

enum { TINE_S8_PANEL = 4, TINE_S8_GRANULE = 4, TINE_S8_DEPTH_GROUP = 4, TINE_S8_WEIGHT_OFFSET = 128 };

TINE_INLINE tine_dot_operand tine_load_weights(const int8_t *panel, int32_t group) {
    const int8_t *from = panel + group * TINE_S8_PANEL * TINE_S8_DEPTH_GROUP;
    const long long left = _amem8_const(from), right = _amem8_const(from + 8);
    return (tine_dot_operand){
        tine_widen_raised_bytes(_loll(left), 0), tine_widen_raised_bytes(_hill(left), 0),
        tine_widen_raised_bytes(_loll(right), 0), tine_widen_raised_bytes(_hill(right), 0)};
}

TINE_INLINE void tine_sum_four_rows(int32_t depth, const int16_t *a, int32_t a_stride, const int8_t *panel,
                                    tine_quad *sums) {
    tine_dot_tile tile = tine_empty_tile();
    TINE_FOR (group, depth / TINE_S8_DEPTH_GROUP, 1) {
        const int16_t *from = a + group * TINE_S8_DEPTH_GROUP;
        const tine_dot_operand rows = {_amem8_const(from), _amem8_const(from + a_stride),
                                       _amem8_const(from + 2 * a_stride), _amem8_const(from + 3 * a_stride)};
        tile = tine_add_four_rows(tile, rows, tine_load_weights(panel, group));
    }
    tine_untangle_tile(tile, sums);
}

TINE_INLINE tine_quad tine_sum_one_row(int32_t depth, const int16_t *a, const int8_t *panel) {
    tine_quad sums = tine_splat_quad(0);
    TINE_FOR (group, depth / TINE_S8_DEPTH_GROUP, 1) {
        sums = tine_add_one_row(sums, _amem8_const(a + group * TINE_S8_DEPTH_GROUP),
                                tine_load_weights(panel, group));
    }
    return sums;
}

#endif
