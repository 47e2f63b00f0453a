/* The tile of every integer product: four rows, or one, by four columns of int16, four steps of the depth at
 * a time. _ddotp4h pairs two rows with two columns. Doing so once straight and once crossed gives all four of
 * their sums, and no operand has to be repeated across registers. */
#ifndef TINE_DOT_TILES_H
#define TINE_DOT_TILES_H

#include "quads.h"

typedef struct {
    long long straight, crossed; /* lane i is of row i */
} tine_dot_block;

typedef struct {
    tine_dot_block left, right;
} tine_dot_rows;

typedef struct {
    tine_dot_rows upper, lower;
} tine_dot_tile;

typedef struct {
    tine_halves first, second, third, fourth;
} tine_dot_operand;

TINE_INLINE tine_dot_tile tine_empty_tile(void) {
    return (tine_dot_tile){{{0, 0}, {0, 0}}, {{0, 0}, {0, 0}}};
}

TINE_INLINE long long tine_add_dots(long long sums, __x128_t rows, tine_halves first, tine_halves second) {
    return _dadd(sums, _ddotp4h(rows, _llto128(second, first)));
}

TINE_INLINE tine_dot_rows tine_add_two_rows(tine_dot_rows sums, __x128_t rows, tine_dot_operand columns) {
    sums.left.straight = tine_add_dots(sums.left.straight, rows, columns.first, columns.second);
    sums.left.crossed = tine_add_dots(sums.left.crossed, rows, columns.second, columns.first);
    sums.right.straight = tine_add_dots(sums.right.straight, rows, columns.third, columns.fourth);
    sums.right.crossed = tine_add_dots(sums.right.crossed, rows, columns.fourth, columns.third);
    return sums;
}

TINE_INLINE tine_dot_tile tine_add_four_rows(tine_dot_tile tile, tine_dot_operand rows,
                                             tine_dot_operand columns) {
    tile.upper = tine_add_two_rows(tile.upper, _llto128(rows.second, rows.first), columns);
    tile.lower = tine_add_two_rows(tile.lower, _llto128(rows.fourth, rows.third), columns);
    return tile;
}

TINE_INLINE tine_quad tine_add_one_row(tine_quad sums, tine_halves row, tine_dot_operand columns) {
    const __x128_t twice = _llto128(row, row);
    return _llto128(tine_add_dots(_hi128(sums), twice, columns.third, columns.fourth),
                    tine_add_dots(_lo128(sums), twice, columns.first, columns.second));
}

TINE_INLINE void tine_untangle_rows(tine_dot_rows sums, tine_quad *rows) {
    const tine_dot_block left = sums.left, right = sums.right;
    rows[0] = _ito128(_loll(right.crossed), _loll(right.straight), _loll(left.crossed), _loll(left.straight));
    rows[1] = _ito128(_hill(right.straight), _hill(right.crossed), _hill(left.straight), _hill(left.crossed));
}

/* To four rows of four sums. */
TINE_INLINE void tine_untangle_tile(tine_dot_tile tile, tine_quad *rows) {
    tine_untangle_rows(tile.upper, rows);
    tine_untangle_rows(tile.lower, rows + 2);
}

#endif
