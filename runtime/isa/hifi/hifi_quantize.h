/* From float32 to int8 or int16. The library's function would multiply by a reciprocal and take ties away
 * from zero, which is neither PyTorch's rule nor TFLite's. So it gets steps, and a scale of 1. */
#ifndef TINE_HIFI_QUANTIZE_H
#define TINE_HIFI_QUANTIZE_H

#include "hifi_library.h"

typedef struct {
    int32_t columns, a_stride, out_stride;
    int32_t run;        /* the scratch holds two of them */
    int32_t is_divided; /* by the factor, with ties away from zero; else multiplied, with ties to even */
    float factor;
    tine_format output;
} tine_hifi_quantize_layer;

TINE_KERNEL int32_t tine_hifi_quantize(const tine_hifi_quantize_layer *layer, tine_rows rows,
                                       const float *input, void *output, float *scratch) {
    float *const factors = scratch, *const steps = scratch + layer->run;
    int32_t status = xa_nn_memset_f32_f32(factors, layer->factor, layer->run);
    for (int32_t row = rows.begin; row < rows.end; row++) {
        for (int32_t first = 0; first < layer->columns; first += layer->run) {
            const int32_t count = tine_min(layer->run, layer->columns - first),
                          at = row * layer->out_stride + first;
            const float *x = input + row * layer->a_stride + first;
            if (layer->is_divided) {
                status |= xa_nn_elm_div_f32xf32_f32(steps, x, factors, count);
            } else {
                status |= xa_nn_elm_mul_f32xf32_f32(steps, x, factors, count);
                status |= xa_nn_elm_round_f32_f32(steps, steps, count);
            }
            status |= layer->output.bytes == 1
                          ? xa_nn_elm_quantize_f32_asym8s((WORD8 *)output + at, steps, 1,
                                                          layer->output.zero_point, count)
                          : xa_nn_elm_quantize_f32_asym16s((WORD16 *)output + at, steps, 1, 0, count);
        }
    }
    return status;
}

#endif
