/* The evaluator's matrix product: quick enough to calibrate with, and the same to the bit on every machine.
 */
#ifndef TINE_OPS_DOT_PRODUCTS_H
#define TINE_OPS_DOT_PRODUCTS_H

#include <stdint.h>

/* Element k of row i is data[i * stride + k * step]. Floats hold every int16 exactly. */
typedef struct {
    const float *data;
    int64_t count, stride, step;
} FloatRows;

static inline FloatRows dense_rows(const float *data, int64_t count, int64_t depth) {
    return (FloatRows){data, count, depth, 1};
}

/* It is no quicker on more rows of `a` than this at a time. */
enum { DOT_BLOCK_ROWS = 64 };

/* sums[i * b.count + j] = a[i][0] * b[j][0] + a[i][1] * b[j][1] + ..., added in that order in doubles. */
void dot_products(FloatRows a, FloatRows b, int64_t depth, double *sums);

#endif
