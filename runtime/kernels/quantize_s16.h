/* Between float32 and symmetric int16. */
#ifndef TINE_QUANTIZE_S16_H
#define TINE_QUANTIZE_S16_H

#include "convert_s16.h"

typedef struct {
    int32_t columns, a_stride, out_stride;
    float factor; /* the scale, or its reciprocal */
} tine_quantize_s16_layer, tine_dequantize_s16_layer;

TINE_KERNEL void tine_quantize_s16(const tine_quantize_s16_layer *layer, tine_rows rows, const float *input,
                                   int16_t *output) {
    for (int32_t row = rows.begin; row < rows.end; row++)
        tine_quantize_s16_row(layer->factor, layer->columns, input + row * layer->a_stride,
                              output + row * layer->out_stride);
}

TINE_KERNEL void tine_dequantize_s16(const tine_dequantize_s16_layer *layer, tine_rows rows,
                                     const int16_t *input, float *output) {
    for (int32_t row = rows.begin; row < rows.end; row++)
        tine_dequantize_s16_row(layer->factor, layer->columns, input + row * layer->a_stride,
                                output + row * layer->out_stride);
}

#endif
