/* TFLite's integer SVDF: a dense layer into a delay line, and a filter over time for each of its channels. */
#ifndef TINE_SVDF_INT_H
#define TINE_SVDF_INT_H

#include "row_products.h"

typedef struct {
    int32_t batch, memory, rank, units;
    tine_row_product features;
    tine_format state, output;
    tine_scale to_state, to_output;
} tine_svdf_int_layer;

/* One sequence's state is [memory][rank][units] from `first` on, as are the taps. Each lane moves up by one
 * step of time before it is written, so the two states may be one buffer. */
TINE_INLINE tine_vi tine_filter_memory(const tine_svdf_int_layer *layer, const int32_t *features,
                                       const void *old_state, void *new_state, int32_t first,
                                       const int16_t *taps, int32_t lanes) {
    const int32_t filters = layer->features.columns, newest = (layer->memory - 1) * filters;
    tine_vi sum = tine_vi_splat(0);
    for (int32_t filter = 0; filter < filters; filter += layer->units) {
        const tine_vi feature = tine_vi_rescale(tine_vi_load_s32(features + filter, lanes), layer->to_state);
        for (int32_t at = filter; at < newest + filters; at += filters) {
            tine_write_steps(
                layer->state, new_state, first + at,
                at < newest ? tine_read_steps(layer->state, old_state, first + at + filters, lanes) : feature,
                lanes);
            const tine_vi steps = tine_read_steps(layer->state, new_state, first + at, lanes);
            sum = tine_vi_add(sum, tine_vi_mul(steps, tine_vi_load_s16(taps + at, lanes)));
        }
    }
    return sum;
}

TINE_KERNEL void tine_svdf_int(const tine_svdf_int_layer *layer, const int8_t *input, const void *old_state,
                               const int8_t *weights, const int16_t *taps, const int32_t *bias,
                               int8_t *output, void *new_state, int16_t *patch, int32_t *features) {
    for (int32_t row = 0; row < layer->batch; row++) {
        const int32_t first = row * layer->memory * layer->features.columns;
        tine_multiply_row(&layer->features, input + row * layer->features.depth, weights, patch, features);
        for (int32_t i = 0; i < layer->units; i += TINE_WORDS) {
            const int32_t lanes = tine_min(TINE_WORDS, layer->units - i);
            const tine_vi sum = tine_vi_add(
                tine_filter_memory(layer, features + i, old_state, new_state, first + i, taps + i, lanes),
                tine_vi_load_s32(bias + i, lanes));
            tine_write_steps(layer->output, output, row * layer->units + i,
                             tine_vi_rescale(sum, layer->to_output), lanes);
        }
    }
}

#endif
