/* Between float32 and int8. */
#ifndef TINE_QUANTIZE_H
#define TINE_QUANTIZE_H

#include "convert_s8.h"

typedef struct {
    int32_t columns, a_stride, out_stride;
    float factor; /* the scale, or its reciprocal */
    int32_t zero_point;
} tine_quantize_s8_layer, tine_dequantize_s8_layer;

TINE_KERNEL void tine_quantize_s8(const tine_quantize_s8_layer *layer, tine_rows rows, const float *input,
                                  int8_t *output) {
    for (int32_t row = rows.begin; row < rows.end; row++)
        tine_quantize_s8_row(layer->factor, layer->zero_point, layer->columns, input + row * layer->a_stride,
                             output + row * layer->out_stride);
}

TINE_KERNEL void tine_dequantize_s8(const tine_dequantize_s8_layer *layer, tine_rows rows,
                                    const int8_t *input, float *output) {
    for (int32_t row = rows.begin; row < rows.end; row++)
        tine_dequantize_s8_row(layer->factor, layer->zero_point, layer->columns,
                               input + row * layer->a_stride, output + row * layer->out_stride);
}

#endif
