/* Conversions and tables for quantized tensors of any widths. The output may be the input, if they are as
 * wide. */
#ifndef TINE_UNARY_INT_H
#define TINE_UNARY_INT_H

#include "batches.h"
#include "lookup.h"
#include "strided.h"

/* Bits that a number gains before it is rescaled, so that only the last rounding shows. */
enum { TINE_REQUANTIZE_HEADROOM = 8 };

typedef struct {
    tine_strided shape;
    tine_format input, output;
    tine_scale scale;
} tine_requantize_int_layer, tine_lookup_int_layer;

typedef struct {
    const tine_requantize_int_layer *layer;
    const tine_row *row;
    const void *input;
    void *output;
} tine_requantize_job;

TINE_INLINE void tine_requantize_batch(const void *work, int32_t at, int32_t lanes, const int parts) {
    const tine_requantize_job *job = work;
    const tine_requantize_int_layer *layer = job->layer;
    const int32_t in_stride = layer->shape.a[3], stride = layer->shape.out[3];
    tine_vi x[TINE_BATCH_PARTS];
    tine_read_batch(layer->input, job->input, job->row->a + at * in_stride, in_stride, lanes, parts, x);
    tine_shift_left_batch(x, parts, TINE_REQUANTIZE_HEADROOM);
    tine_rescale_batch(x, parts, layer->scale);
    tine_write_batch(layer->output, job->output, job->row->out + at * stride, stride, lanes, parts, x);
}

TINE_KERNEL void tine_requantize_int(const tine_requantize_int_layer *parameters, tine_rows rows,
                                     const void *input, void *output) {
    const tine_requantize_int_layer layer = *parameters; /* a copy, which stores cannot alias */
    const int allows_batches = tine_suits_batches(layer.shape.a[3]) && layer.shape.out[3] == 1;
    for (tine_row row = tine_before_rows(rows); tine_next_row(&parameters->shape, &row);)
        tine_walk_batches(tine_requantize_batch, &(tine_requantize_job){&layer, &row, input, output},
                          layer.shape.sizes[3], allows_batches);
}

TINE_KERNEL void tine_lookup_int(const tine_lookup_int_layer *layer, tine_rows rows, const void *input,
                                 const void *entries, void *output) {
    const tine_table table = {layer->input, layer->output, layer->shape.a[3], layer->shape.out[3], entries};
    for (tine_row row = tine_before_rows(rows); tine_next_row(&layer->shape, &row);)
        tine_look_up_row(table, layer->shape.sizes[3], (const char *)input + row.a * table.input.bytes,
                         (char *)output + row.out * table.output.bytes);
}

#endif
