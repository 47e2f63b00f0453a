/* The product of two computed matrices of either width. Both are first copied as int16 steps: the left a few
 * rows at a time, and the right as strips. */
#ifndef TINE_PRODUCT_INT_H
#define TINE_PRODUCT_INT_H

#include "batch.h"
#include "strip_products.h"

/* One row of the left matrix, padded to a pair. -32768 counts as -32767, so that no pair's sum overflows. */
TINE_INLINE void tine_stage_row(tine_matrix matrix, const void *from, int32_t at, int32_t depth,
                                int16_t *row) {
    for (int32_t k = 0; k < depth; k += TINE_WORDS) {
        const int32_t lanes = tine_min(TINE_WORDS, depth - k);
        tine_vi steps;
        tine_read_batch(matrix.format, from, at + k * matrix.column_stride, matrix.column_stride, lanes, 1,
                        &steps);
        tine_vi_store_s16(row + k, tine_vi_max(steps, tine_vi_splat(-INT16_MAX)), lanes);
    }
    if (depth % 2) row[depth] = 0;
}

TINE_INLINE void tine_write_sums(const int32_t *sums, int32_t columns, tine_scale scale, tine_format format,
                                 void *to, int32_t at) {
    for (int32_t j = 0; j < columns; j += TINE_WORDS)
        tine_write_steps(format, to, at + j, tine_vi_rescale(tine_vi_load_s32(sums + j, TINE_WORDS), scale),
                         tine_min(TINE_WORDS, columns - j));
}

#endif
