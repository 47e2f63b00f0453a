/* The library's pooling. It refuses a window that is larger than the band. */
#ifndef TINE_HIFI_POOL_H
#define TINE_HIFI_POOL_H

#include "hifi_bands.h"

#define TINE_HIFI_POOL_BYTES(name, function)                                                           \
    TINE_KERNEL WORD32 tine_hifi_##name##_bytes(const tine_window *window, const tine_hifi_band *band, \
                                                WORD32 precision) {                                    \
        return function(window->in_stride, precision, precision, band->in_height, window->x.input,     \
                        TINE_HIFI_TAPS(window), TINE_HIFI_STEPS(window, band), TINE_HIFI_HWC,          \
                        TINE_HIFI_HWC);                                                                \
    }

TINE_HIFI_POOL_BYTES(max_pool, xa_nn_maxpool_getsize)
TINE_HIFI_POOL_BYTES(average_pool, xa_nn_avgpool_getsize)

#define TINE_HIFI_POOL(name, suffix, function, Element, precision)                                        \
    TINE_HIFI_WINDOW_LAYER(name##_##suffix, tine_hifi_##name##_bytes, precision)                          \
    TINE_KERNEL int32_t tine_hifi_##name##_##suffix##_band(                                               \
        const tine_hifi_window_layer *layer, const tine_hifi_band *band, const void *input,               \
        const tine_hifi_operands *operands, void *scratch) {                                              \
        const tine_window *window = &layer->window;                                                       \
        return function((Element *)operands->output + band->output, (const Element *)input + band->input, \
                        TINE_HIFI_IMAGE(window, band), TINE_HIFI_TAPS(window),                            \
                        TINE_HIFI_STEPS(window, band), TINE_HIFI_HWC, TINE_HIFI_HWC, scratch);            \
    }                                                                                                     \
    TINE_KERNEL int32_t tine_hifi_##name##_##suffix(const tine_hifi_window_layer *layer, tine_rows rows,  \
                                                    const void *input, void *output, void *scratch) {     \
        const tine_hifi_operands operands = {NULL, NULL, NULL, NULL, output};                             \
        return tine_hifi_run_bands(layer, rows, input, &operands, scratch,                                \
                                   tine_hifi_##name##_##suffix##_band);                                   \
    }

TINE_HIFI_POOL(max_pool, s8, xa_nn_maxpool_8, WORD8, TINE_HIFI_8)
TINE_HIFI_POOL(max_pool, s16, xa_nn_maxpool_16, WORD16, TINE_HIFI_16)
TINE_HIFI_POOL(max_pool, f32, xa_nn_maxpool_f32, float, TINE_HIFI_F32)
TINE_HIFI_POOL(average_pool, s8, xa_nn_avgpool_8, WORD8, TINE_HIFI_8)
TINE_HIFI_POOL(average_pool, s16, xa_nn_avgpool_16, WORD16, TINE_HIFI_16)
TINE_HIFI_POOL(average_pool, f32, xa_nn_avgpool_f32, float, TINE_HIFI_F32)

#endif
