/* Products of two computed matrices on a C66x; the portable file of this name has the contracts. Rows and
 * columns are aligned only to a pair of steps. */
#ifndef TINE_STRIP_PRODUCTS_H
#define TINE_STRIP_PRODUCTS_H

#include "column_strips.h"
#include "dot_tiles.h"

/* Four steps, or the last two and zeros. */
TINE_INLINE tine_halves tine_load_depth(const int16_t *from, const int is_last_pair) {
    return is_last_pair ? _itoll(0, _mem4_const(from)) : _mem8_const(from);
}

TINE_INLINE tine_dot_operand tine_load_operand(tine_four_rows from, int32_t k, const int is_last_pair) {
    return (tine_dot_operand){
        tine_load_depth(from.first + k, is_last_pair), tine_load_depth(from.second + k, is_last_pair),
        tine_load_depth(from.third + k, is_last_pair), tine_load_depth(from.fourth + k, is_last_pair)};
}

/* Four columns, where the sums need no shift. */
TINE_INLINE void tine_whole_tile(int32_t depth, tine_four_rows rows, tine_four_rows columns,
                                 tine_quad *sums) {
    tine_dot_tile tile = tine_empty_tile();
    int32_t k = 0;
    for (; k + TINE_QUAD <= depth; k += TINE_QUAD)
        tile = tine_add_four_rows(tile, tine_load_operand(rows, k, 0), tine_load_operand(columns, k, 0));
    if (k < depth)
        tile = tine_add_four_rows(tile, tine_load_operand(rows, k, 1), tine_load_operand(columns, k, 1));
    tine_untangle_tile(tile, sums);
}

TINE_INLINE void tine_add_long_dots(long long *sums, tine_dot_operand rows, tine_halves column) {
    sums[0] += _dotp4hll(rows.first, column);
    sums[1] += _dotp4hll(rows.second, column);
    sums[2] += _dotp4hll(rows.third, column);
    sums[3] += _dotp4hll(rows.fourth, column);
}

/* One column, in 64 bits. */
TINE_INLINE void tine_long_tile(int32_t depth, tine_four_rows rows, const int16_t *column, long long *sums) {
    int32_t k = 0;
    for (; k + TINE_QUAD <= depth; k += TINE_QUAD)
        tine_add_long_dots(sums, tine_load_operand(rows, k, 0), tine_load_depth(column + k, 0));
    if (k < depth) tine_add_long_dots(sums, tine_load_operand(rows, k, 1), tine_load_depth(column + k, 1));
}

TINE_KERNEL void tine_multiply_int(const tine_product *product, int32_t rows, const int16_t *left,
                                   const int32_t *strips, int32_t *restrict sums) {
    const int32_t depth = tine_round_up(product->depth, 2), stride = product->sum_stride;
    const tine_four_rows starts = tine_left_rows(product, left, rows);
    if (product->shift > 0) {
        for (int32_t column = 0; column < product->columns; column++) {
            long long tile[TINE_PRODUCT_ROWS] = {0, 0, 0, 0};
            tine_long_tile(depth, starts, tine_strip_of(product, strips, column), tile);
            TINE_FOR (i, TINE_PRODUCT_ROWS, 4)
                sums[i * stride + column] = (int32_t)(tile[i] >> product->shift);
        }
        return;
    }
    for (int32_t column = 0; column < product->columns; column += TINE_QUAD) {
        const tine_four_rows columns = {
            tine_strip_of(product, strips, column), tine_strip_of(product, strips, column + 1),
            tine_strip_of(product, strips, column + 2), tine_strip_of(product, strips, column + 3)};
        const int32_t lanes = product->columns - column;
        tine_quad tile[TINE_PRODUCT_ROWS];
        tine_whole_tile(depth, starts, columns, tile);
        TINE_FOR (i, TINE_PRODUCT_ROWS, 4) {
            int32_t *to = sums + i * stride + column;
            to[0] = TINE_LANE(tile[i], 0);
            if (lanes > 1) to[1] = TINE_LANE(tile[i], 1);
            if (lanes > 2) to[2] = TINE_LANE(tile[i], 2);
            if (lanes > 3) to[3] = TINE_LANE(tile[i], 3);
        }
    }
}

#endif
