/* Elementwise kernels walk their tensors by strides, so that views and broadcasts need no copy. */
#ifndef TINE_STRIDED_H
#define TINE_STRIDED_H

#include "base.h"

/* Three axes of rows, then the axis along a row. The kernel's range of rows is on the first. */
typedef struct {
    int32_t sizes[4];
    int32_t a[4], b[4], out[4]; /* strides */
} tine_strided;

/* One row: where it starts in each tensor. */
typedef struct {
    int32_t a, b, out;
    int32_t index[3], end;
} tine_row;

/* for (tine_row row = tine_before_rows(rows); tine_next_row(shape, &row);) */
TINE_INLINE tine_row tine_before_rows(tine_rows rows) {
    return (tine_row){0, 0, 0, {rows.begin, 0, -1}, rows.end};
}

TINE_INLINE int32_t tine_row_start(const int32_t *strides, const int32_t *index) {
    return index[0] * strides[0] + index[1] * strides[1] + index[2] * strides[2];
}

TINE_INLINE int tine_next_row(const tine_strided *shape, tine_row *row) {
    int32_t *index = row->index;
    if (++index[2] == shape->sizes[2]) index[2] = 0, index[1]++;
    if (index[1] == shape->sizes[1]) index[1] = 0, index[0]++;
    if (index[0] >= row->end) return 0;
    row->a = tine_row_start(shape->a, index);
    row->b = tine_row_start(shape->b, index);
    row->out = tine_row_start(shape->out, index);
    return 1;
}

#endif
