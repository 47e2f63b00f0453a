/* Softmax of int8 rows in TFLite's arithmetic, to steps of 1/256 from -128. The output may be the input. */
#ifndef TINE_TABLE_SOFTMAX_S8_H
#define TINE_TABLE_SOFTMAX_S8_H

#include "share_row.h"

typedef struct {
    int32_t columns, in_stride, out_stride;
    int32_t last_entry;
} tine_table_softmax_s8_layer;

/* The table has the exponential of each distance below the peak. Its last entry serves all greater ones. */
TINE_KERNEL void tine_table_softmax_s8(const tine_table_softmax_s8_layer *layer, tine_rows rows,
                                       const int8_t *input, const int32_t *table, int8_t *output) {
    for (int32_t row = rows.begin; row < rows.end; row++)
        tine_share_row(table, layer->last_entry, layer->columns, input + row * layer->in_stride,
                       output + row * layer->out_stride);
}

#endif
