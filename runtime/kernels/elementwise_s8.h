/* int8 additions and tables, over rows that may be parts of wider tensors. The output may be an input. */
#ifndef TINE_ELEMENTWISE_S8_H
#define TINE_ELEMENTWISE_S8_H

#include "map_s8.h"

typedef struct {
    int32_t columns, a_stride, b_stride, out_stride;
    tine_add_s8 add;
} tine_sum_s8_layer;

TINE_KERNEL void tine_sum_s8(const tine_sum_s8_layer *layer, tine_rows rows, const int8_t *a, const int8_t *b,
                             int8_t *output) {
    for (int32_t row = rows.begin; row < rows.end; row++)
        tine_add_s8_row(&layer->add, layer->columns, a + row * layer->a_stride, b + row * layer->b_stride,
                        output + row * layer->out_stride);
}

typedef struct {
    int32_t columns, a_stride, out_stride;
} tine_lookup_s8_layer;

TINE_KERNEL void tine_lookup_s8(const tine_lookup_s8_layer *layer, tine_rows rows, const int8_t *input,
                                const int8_t *table, int8_t *output) {
    for (int32_t row = rows.begin; row < rows.end; row++)
        tine_lookup_s8_row(table, layer->columns, input + row * layer->a_stride,
                           output + row * layer->out_stride);
}

#endif
