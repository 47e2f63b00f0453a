/* The library's sums, means and maxima of [rows][size][inner], over the middle axis. */
#ifndef TINE_HIFI_REDUCE_H
#define TINE_HIFI_REDUCE_H

#include "hifi_library.h"

enum { TINE_HIFI_MAX = 0, TINE_HIFI_MEAN = 1 };

typedef struct {
    int32_t size, inner, scratch_bytes;
    int32_t input_zero_point, output_zero_point;
    tine_scale scale; /* of the sum: the library does not divide */
} tine_hifi_reduce_layer;

/* Defines tine_hifi_NAME, which passes the function its last arguments after the shapes, and the check of its
 * scratch. A row at a time needs the least. */
#define TINE_HIFI_REDUCE(name, Element, precision, kind, function, ...)                                 \
    typedef tine_hifi_reduce_layer tine_hifi_##name##_layer;                                            \
    TINE_INLINE int tine_hifi_##name##_fits(const tine_hifi_reduce_layer *layer) {                      \
        const WORD32 shape[] = {layer->size, layer->inner}, axis = 0;                                   \
        return tine_hifi_holds(layer->scratch_bytes,                                                    \
                               xa_nn_reduce_getsize_nhwc(precision, shape, 2, &axis, 1, kind));         \
    }                                                                                                   \
    TINE_KERNEL int32_t tine_hifi_##name(const tine_hifi_reduce_layer *layer, tine_rows rows,           \
                                         const Element *input, void *output, void *scratch) {           \
        const WORD32 shape[] = {layer->size, layer->inner}, out_shape[] = {1, layer->inner}, axis = 0;  \
        int32_t status = 0;                                                                             \
        for (int32_t row = rows.begin; row < rows.end; row++)                                           \
            status |=                                                                                   \
                function((Element *)output + row * layer->inner, out_shape,                             \
                         input + row * layer->size * layer->inner, shape, &axis, 2, 2, 1, __VA_ARGS__); \
        return status;                                                                                  \
    }

#define TINE_HIFI_TOTAL(name, Element, precision, function)                                       \
    TINE_HIFI_REDUCE(name, Element, precision, TINE_HIFI_MEAN, function, layer->input_zero_point, \
                     layer->scale.multiplier, layer->scale.shift, layer->output_zero_point, scratch)

TINE_HIFI_TOTAL(total_s8, int8_t, TINE_HIFI_ASYM8S, xa_nn_reduce_mean_4D_asym8s_asym8s)
TINE_HIFI_TOTAL(total_s16, int16_t, TINE_HIFI_ASYM16S, xa_nn_reduce_mean_4D_asym16s_asym16s)
TINE_HIFI_REDUCE(greatest_s8, int8_t, TINE_HIFI_ASYM8S, TINE_HIFI_MAX, xa_nn_reduce_max_4D_asym8s_asym8s,
                 scratch)
TINE_HIFI_REDUCE(greatest_s16, int16_t, TINE_HIFI_ASYM16S, TINE_HIFI_MAX, xa_nn_reduce_max_4D_asym16s_asym16s,
                 scratch)

#endif
