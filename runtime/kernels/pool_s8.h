/* int8 pooling and means. */
#ifndef TINE_POOL_S8_H
#define TINE_POOL_S8_H

#include "reduce_s8.h"

typedef struct {
    tine_window window;
    int32_t channels;
} tine_max_pool_s8_layer, tine_average_pool_s8_layer;

TINE_KERNEL void tine_max_pool_s8(const tine_max_pool_s8_layer *layer, tine_rows rows, const int8_t *input,
                                  int8_t *output) {
    for (tine_walk walk = tine_walk_rows(&layer->window, rows); tine_next_span(&walk);)
        tine_max_s8_span(layer->channels, &walk.span, input, output);
}

TINE_KERNEL void tine_average_pool_s8(const tine_average_pool_s8_layer *layer, tine_rows rows,
                                      const int8_t *input, int8_t *output) {
    for (tine_walk walk = tine_walk_rows(&layer->window, rows); tine_next_span(&walk);)
        tine_average_s8_span(layer->channels, &walk.span, input, output);
}

/* [batch, count, channels] to [batch, channels] */
typedef struct {
    int32_t batch;
    tine_mean_s8 mean;
} tine_reduce_mean_s8_layer;

TINE_KERNEL void tine_reduce_mean_s8(const tine_reduce_mean_s8_layer *layer, const int8_t *input,
                                     int8_t *output) {
    const tine_mean_s8 *mean = &layer->mean;
    for (int32_t image = 0; image < layer->batch; image++)
        tine_mean_s8_rows(mean, input + image * mean->count * mean->stride, output + image * mean->channels);
}

#endif
