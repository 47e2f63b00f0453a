/* Clamping a layer's int8 output in place. */
#ifndef TINE_CLAMP_S8_H
#define TINE_CLAMP_S8_H

#include "packed.h"

TINE_KERNEL void tine_clamp_row(const tine_output_s8 *bounds, int32_t count, int8_t *row) {
    const int32_t low = tine_four_of(bounds->min), high = tine_four_of(bounds->max);
    for (; count >= 4; count -= 4, row += 4)
        tine_store_packed(row, tine_min_bytes(tine_max_bytes(tine_load_packed(row), low), high));
    TINE_NO_UNROLL
    for (; count > 0; count--, row++) *row = (int8_t)tine_min_bytes(tine_max_bytes(*row, low), high);
}

/* The inner loops only saturate. Narrower bounds are rare, and get this second pass. */
TINE_INLINE void tine_clamp_rows(const tine_output_s8 *bounds, int32_t rows, int32_t columns, int32_t stride,
                                 int8_t *output) {
    if (bounds->min == INT8_MIN && bounds->max == INT8_MAX) return;
    if (stride == columns) columns *= rows, rows = 1;
    TINE_NO_UNROLL
    for (int32_t row = 0; row < rows; row++) tine_clamp_row(bounds, columns, output + row * stride);
}

#endif
