/* One quantized row times int8 weights, as bare 32-bit sums, for layers that finish them in their own way. */
#ifndef TINE_ROW_PRODUCTS_H
#define TINE_ROW_PRODUCTS_H

#include "gemm_s16.h"
#include "words.h"

/* A gemm_s16.h defines more, if it takes several panels of one row in a call. */
#ifndef TINE_ROW_COLUMNS
#define TINE_ROW_COLUMNS TINE_S8_PANEL
#endif

typedef struct {
    int32_t depth, columns;
    tine_format input;
} tine_row_product;

/* The weights are packed as for tine_conv_s8. `patch` has room for the depth in whole vectors, and `sums` for
 * the columns in whole granules. */
TINE_KERNEL void tine_multiply_row(const tine_row_product *product, const int8_t *row, const int8_t *weights,
                                   int16_t *patch, int32_t *sums) {
    const int32_t depth = tine_round_up(product->depth, TINE_S8_DEPTH_GROUP);
    const int32_t columns = tine_round_up(product->columns, TINE_S8_GRANULE);
    for (int32_t k = 0; k < product->depth; k += TINE_WORDS) {
        const int32_t lanes = tine_min(TINE_WORDS, product->depth - k);
        tine_vi_store_s16(patch + k, tine_read_steps(product->input, row, k, lanes), lanes);
    }
    for (int32_t k = product->depth; k < depth; k++) patch[k] = 0;
    tine_prepare_patches_s16(patch, depth);
    for (int32_t column = 0; column < columns; column += TINE_ROW_COLUMNS)
        tine_products_s16(1, tine_min(TINE_ROW_COLUMNS, columns - column), depth, patch, depth,
                          weights + column * depth, sums + column);
}

#endif
