/* A batch of products of quantized matrices. */
#ifndef TINE_MATMUL_INT_H
#define TINE_MATMUL_INT_H

#include "product_int.h"

typedef struct {
    struct {
        int32_t batch, depth, columns;
    } sizes;
    struct {
        int32_t a, b, c;
    } steps; /* from matrix to matrix */
    tine_matrix a, b, c;
    int32_t block; /* columns that are staged at a time: whole vectors */
    int32_t shift;
    tine_scale scale;
} tine_matmul_int_layer;

/* The rows of c are dense. `left` and `sums` hold TINE_PRODUCT_ROWS rows, and `strips` a block. */
TINE_KERNEL void tine_matmul_int(const tine_matmul_int_layer *layer, tine_rows rows, const void *a,
                                 const void *b, void *c, int16_t *left, int32_t *strips, int32_t *sums) {
    const int32_t depth = layer->sizes.depth;
    tine_product product = {depth,       0, layer->shift, tine_round_up(depth, 2), tine_strip_stride(depth),
                            layer->block};
    for (int32_t n = 0; n < layer->sizes.batch; n++) {
        for (int32_t column = 0; column < layer->sizes.columns; column += layer->block) {
            product.columns = tine_min(layer->block, layer->sizes.columns - column);
            tine_stage_strips(layer->b, b, n * layer->steps.b + column * layer->b.column_stride, depth,
                              product.columns, strips);
            for (int32_t row = rows.begin; row < rows.end; row += TINE_PRODUCT_ROWS) {
                const int32_t count = tine_min(TINE_PRODUCT_ROWS, rows.end - row);
                for (int32_t i = 0; i < count; i++)
                    tine_stage_row(layer->a, a, n * layer->steps.a + (row + i) * layer->a.row_stride, depth,
                                   left + i * product.left_stride);
                tine_multiply_int(&product, count, left, strips, sums);
                for (int32_t i = 0; i < count; i++)
                    tine_write_sums(sums + i * layer->block, product.columns, layer->scale, layer->c.format,
                                    c, n * layer->steps.c + (row + i) * layer->c.row_stride + column);
            }
        }
    }
}

#endif
