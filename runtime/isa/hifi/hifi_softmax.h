/* The library's softmax along rows. In int8 it is TFLite's. */
#ifndef TINE_HIFI_SOFTMAX_H
#define TINE_HIFI_SOFTMAX_H

#include "hifi_library.h"

typedef struct {
    int32_t columns, in_stride, out_stride;
    int32_t scratch_bytes, reach; /* the greatest distance below the peak that counts */
    tine_scale scale;             /* from that distance to Q26 */
} tine_hifi_softmax_s8_layer, tine_hifi_softmax_f32_layer;

TINE_INLINE int tine_hifi_softmax_s8_fits(const tine_hifi_softmax_s8_layer *layer) {
    return tine_hifi_holds(layer->scratch_bytes,
                           get_softmax_scratch_size(TINE_HIFI_ASYM8S, TINE_HIFI_ASYM8S, layer->columns));
}

TINE_KERNEL int32_t tine_hifi_softmax_s8(const tine_hifi_softmax_s8_layer *layer, tine_rows rows,
                                         const int8_t *input, int8_t *output, void *scratch) {
    int32_t status = 0;
    for (int32_t row = rows.begin; row < rows.end; row++)
        status |= xa_nn_vec_softmax_asym8s_asym8s(
            output + row * layer->out_stride, input + row * layer->in_stride, -layer->reach,
            layer->scale.shift, layer->scale.multiplier, layer->columns, scratch);
    return status;
}

TINE_KERNEL int32_t tine_hifi_softmax_f32(const tine_hifi_softmax_f32_layer *layer, tine_rows rows,
                                          const float *input, float *output) {
    int32_t status = 0;
    for (int32_t row = rows.begin; row < rows.end; row++)
        status |= xa_nn_vec_softmax_f32_f32(output + row * layer->out_stride, input + row * layer->in_stride,
                                            layer->columns);
    return status;
}

#endif
