/* The operands of product_int.h. */
#ifndef TINE_MATRICES_INT_H
#define TINE_MATRICES_INT_H

#include "words.h"

typedef struct {
    tine_format format;
    int32_t row_stride, column_stride;
} tine_matrix;

TINE_INLINE int32_t tine_strip_stride(int32_t depth) { return (depth + 1) / 2 * TINE_WORDS; }

enum { TINE_PRODUCT_ROWS = 4 };

/* A result is the exact sum / 2^shift, rounded down. The compiler has proved that it is within 2^30, and that
 * depth * 2^shift is at most 2^32. */
typedef struct {
    int32_t depth, columns, shift;
    int32_t left_stride, strip_stride, sum_stride;
} tine_product;

#endif
