/* For a strip_products.h whose strips are single columns of int16 steps, padded with a zero to a pair. */
#ifndef TINE_COLUMN_STRIPS_H
#define TINE_COLUMN_STRIPS_H

#include "matrices_int.h"

TINE_KERNEL void tine_stage_strips(tine_matrix matrix, const void *from, int32_t at, int32_t depth,
                                   int32_t columns, int32_t *strips) {
    for (int32_t column = 0; column < columns; column++, at += matrix.column_stride) {
        int16_t *restrict steps = (int16_t *)(strips + column * tine_strip_stride(depth));
        for (int32_t k = 0; k < depth; k++)
            steps[k] = (int16_t)tine_read_step(matrix.format, from, at + k * matrix.row_stride);
        if (depth % 2) steps[depth] = 0;
    }
}

/* Beyond the last column or row, that one again, so that a tile needs no edge cases. */
TINE_INLINE const int16_t *tine_strip_of(const tine_product *product, const int32_t *strips, int32_t column) {
    return (const int16_t *)(strips + tine_min(column, product->columns - 1) * product->strip_stride);
}

typedef struct {
    const int16_t *first, *second, *third, *fourth;
} tine_four_rows;

TINE_INLINE tine_four_rows tine_left_rows(const tine_product *product, const int16_t *left, int32_t rows) {
    const int32_t stride = product->left_stride, last = (rows - 1) * stride;
    return (tine_four_rows){left, left + tine_min(stride, last), left + tine_min(2 * stride, last),
                            left + last};
}

#endif
