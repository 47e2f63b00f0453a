/* The exact sums that a norm needs of a row. */
#ifndef TINE_MOMENTS_H
#define TINE_MOMENTS_H

#include "row_sum.h"
#include "words.h"

typedef struct {
    tine_format format;
    const void *tensor;
    int32_t first;
} tine_step_row;

TINE_INLINE tine_vi tine_step_term(const void *steps, int32_t at, int32_t lanes) {
    const tine_step_row *row = steps;
    return tine_read_steps(row->format, row->tensor, row->first + at, lanes);
}

TINE_INLINE tine_vi tine_square_term(const void *steps, int32_t at, int32_t lanes) {
    const tine_vi x = tine_step_term(steps, at, lanes);
    return tine_vi_mul(x, x);
}

/* Returns the sum of the steps' squares, and gives that of the steps unless `sum` is NULL. */
TINE_INLINE int64_t tine_sum_squares(tine_format format, const void *tensor, int32_t first, int32_t count,
                                     int64_t *sum) {
    const tine_step_row row = {format, tensor, first};
    if (sum) *sum = tine_row_sum(tine_step_term, &row, count);
    return tine_row_sum(tine_square_term, &row, count);
}

#endif
