/* Batches of products of computed matrices. */
#ifndef TINE_HIFI_MATMUL_H
#define TINE_HIFI_MATMUL_H

#include "hifi_sums.h"
#include "matmul_int.h"

typedef tine_matmul_int_layer tine_hifi_matmul_int_layer;

/* `left` holds a row, and `staged` and `sums` a block of columns. */
TINE_KERNEL int32_t tine_hifi_matmul_int(const tine_hifi_matmul_int_layer *layer, tine_rows rows,
                                         const void *a, const void *b, void *c, const int16_t *zeros,
                                         int16_t *left, int16_t *staged, void *sums) {
    const int32_t depth = layer->sizes.depth;
    int32_t status = 0;
    for (int32_t n = 0; n < layer->sizes.batch; n++) {
        for (int32_t column = 0; column < layer->sizes.columns; column += layer->block) {
            const int32_t columns = tine_min(layer->block, layer->sizes.columns - column);
            tine_hifi_stage_columns(layer->b, b, n * layer->steps.b + column * layer->b.column_stride, depth,
                                    columns, staged);
            for (int32_t row = rows.begin; row < rows.end; row++) {
                tine_stage_row(layer->a, a, n * layer->steps.a + row * layer->a.row_stride, depth, left);
                status |= tine_hifi_sum_products(left, staged, tine_hifi_pitch(depth), depth, columns,
                                                 layer->shift, zeros, sums);
                tine_write_sums((const int32_t *)sums, columns, layer->scale, layer->c.format, c,
                                n * layer->steps.c + row * layer->c.row_stride + column);
            }
        }
    }
    return status;
}

/* `a` is [batch][rows][depth], and `b` is [batch][columns][depth]. */
typedef struct {
    int32_t batch, rows, depth, columns, c_stride;
} tine_hifi_matmul_f32_layer;

TINE_KERNEL int32_t tine_hifi_matmul_f32(const tine_hifi_matmul_f32_layer *layer, tine_rows rows,
                                         const float *a, const float *b, float *c, const float *zeros) {
    int32_t status = 0;
    for (int32_t n = 0; n < layer->batch; n++) {
        const int32_t row = n * layer->rows + rows.begin;
        status |=
            xa_nn_matmul_f32xf32_f32(c + row * layer->c_stride, b + n * layer->columns * layer->depth,
                                     a + row * layer->depth, zeros, layer->columns, layer->depth,
                                     layer->depth, rows.end - rows.begin, layer->depth, layer->c_stride, 1);
    }
    return status;
}

#endif
