/* Products of two computed matrices for cl7x, as dot products along the depth; the portable file of this name
 * has the contracts. */
#ifndef TINE_STRIP_PRODUCTS_H
#define TINE_STRIP_PRODUCTS_H

#include "column_strips.h"
#include "counted_loops.h"

TINE_INLINE int32_t tine_dot(const int16_t *restrict a, const int16_t *restrict b, int32_t depth) {
    int32_t sum = 0;
    TINE_FOR (k, depth, 1) sum += (int32_t)a[k] * b[k];
    return sum;
}

TINE_INLINE int64_t tine_long_dot(const int16_t *restrict a, const int16_t *restrict b, int32_t depth) {
    int64_t sum = 0;
    TINE_FOR (k, depth, 1) sum += (int32_t)a[k] * b[k];
    return sum;
}

TINE_KERNEL void tine_multiply_int(const tine_product *product, int32_t rows, const int16_t *left,
                                   const int32_t *strips, int32_t *restrict sums) {
    const tine_product p = *product;
    for (int32_t i = 0; i < TINE_PRODUCT_ROWS; i++, sums += p.sum_stride) {
        const int16_t *row = left + tine_min(i, rows - 1) * p.left_stride;
        if (p.shift > 0)
            for (int32_t j = 0; j < p.columns; j++)
                sums[j] = (int32_t)(tine_long_dot(row, tine_strip_of(&p, strips, j), p.depth) >> p.shift);
        else
            for (int32_t j = 0; j < p.columns; j++)
                sums[j] = tine_dot(row, tine_strip_of(&p, strips, j), p.depth);
    }
}

#endif
