/* Stages the right matrix of product_int.h, and multiplies by it. No other file looks inside a strip. */
#ifndef TINE_STRIP_PRODUCTS_H
#define TINE_STRIP_PRODUCTS_H

#include "pairs.h"
#include "transpose.h"

TINE_KERNEL void tine_stage_strips(tine_matrix matrix, const void *from, int32_t at, int32_t depth,
                                   int32_t columns, int32_t *strips) {
    for (int32_t column = 0; column < columns; column += TINE_WORDS, strips += tine_strip_stride(depth)) {
        const int32_t lanes = tine_min(TINE_WORDS, columns - column),
                      start = at + column * matrix.column_stride;
        if (matrix.column_stride == 1)
            tine_stage_by_rows(matrix, from, start, depth, lanes, strips);
        else if (matrix.row_stride == 1)
            tine_stage_by_columns(matrix, from, start, depth, lanes, strips);
        else
            tine_stage_singly(matrix, from, start, depth, lanes, strips);
    }
}

/* One or two strips, where the sums need no shift. */
TINE_INLINE void tine_whole_tile(tine_product product, const int vectors, const int16_t *const *left,
                                 const int32_t *strips, int32_t *sums) {
    tine_vi tile[TINE_PRODUCT_ROWS][2];
    TINE_UNROLL
    for (int i = 0; i < TINE_PRODUCT_ROWS; i++) tile[i][0] = tile[i][1] = tine_vi_splat(0);
    for (ptrdiff_t k = 0; k < product.depth; k += 2, strips += TINE_WORDS) {
        TINE_UNROLL
        for (int j = 0; j < vectors; j++) {
            const tine_vi pairs = tine_load_pairs(strips + j * product.strip_stride);
            TINE_UNROLL
            for (int i = 0; i < TINE_PRODUCT_ROWS; i++)
                tile[i][j] = tine_add_pairs(tile[i][j], pairs, left[i] + k);
        }
    }
    TINE_UNROLL
    for (int i = 0; i < TINE_PRODUCT_ROWS; i++) {
        TINE_UNROLL
        for (int j = 0; j < vectors; j++)
            tine_vi_store_s32(sums + i * product.sum_stride + j * TINE_WORDS, tile[i][j], TINE_WORDS);
    }
}

/* One strip. The bits above and below the shift are summed apart, so 32 bits do for each. */
TINE_INLINE void tine_wide_product_tile(tine_product product, const int16_t *const *left,
                                        const int32_t *strip, int32_t *sums) {
    const tine_vi shift = tine_vi_splat(product.shift),
                  below = tine_vi_splat(((int32_t)1 << product.shift) - 1);
    tine_vi high[TINE_PRODUCT_ROWS], low[TINE_PRODUCT_ROWS];
    TINE_UNROLL
    for (int i = 0; i < TINE_PRODUCT_ROWS; i++) high[i] = low[i] = tine_vi_splat(0);
    for (ptrdiff_t k = 0; k < product.depth; k += 2, strip += TINE_WORDS) {
        const tine_vi pairs = tine_load_pairs(strip);
        TINE_UNROLL
        for (int i = 0; i < TINE_PRODUCT_ROWS; i++) {
            const tine_vi term = tine_multiply_pairs(pairs, left[i] + k);
            high[i] = tine_vi_add(high[i], tine_vi_shift_right(term, shift));
            low[i] = tine_vi_add(low[i], tine_vi_and(term, below));
        }
    }
    TINE_UNROLL
    for (int i = 0; i < TINE_PRODUCT_ROWS; i++)
        tine_vi_store_s32(sums + i * product.sum_stride,
                          tine_vi_add(high[i], tine_vi_shift_right(low[i], shift)), TINE_WORDS);
}

/* Of 1 to TINE_PRODUCT_ROWS rows. It always writes that many rows of whole vectors. */
TINE_KERNEL void tine_multiply_int(const tine_product *product, int32_t rows, const int16_t *left,
                                   const int32_t *strips, int32_t *sums) {
    const tine_product copy = *product; /* which the stores cannot alias */
    const int16_t *starts[TINE_PRODUCT_ROWS];
    TINE_UNROLL
    for (int i = 0; i < TINE_PRODUCT_ROWS; i++) starts[i] = left + tine_min(i, rows - 1) * copy.left_stride;
    int32_t column = 0;
    if (copy.shift > 0) {
        for (; column < copy.columns; column += TINE_WORDS, strips += copy.strip_stride)
            tine_wide_product_tile(copy, starts, strips, sums + column);
        return;
    }
    for (; column + TINE_WORDS < copy.columns; column += 2 * TINE_WORDS, strips += 2 * copy.strip_stride)
        tine_whole_tile(copy, 2, starts, strips, sums + column);
    if (column < copy.columns) tine_whole_tile(copy, 1, starts, strips, sums + column);
}

#endif
