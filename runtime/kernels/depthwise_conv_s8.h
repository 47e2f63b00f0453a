/* int8 depthwise convolution. */
#ifndef TINE_DEPTHWISE_CONV_S8_H
#define TINE_DEPTHWISE_CONV_S8_H

#include "depthwise_s8.h"
#include "window_blocks.h"

typedef struct {
    tine_window window;
    tine_depthwise_s8 depthwise;
} tine_depthwise_conv_s8_layer;

TINE_KERNEL void tine_depthwise_conv_s8(const tine_depthwise_conv_s8_layer *layer, tine_rows rows,
                                        const int8_t *input, const int8_t *weights, const int32_t *parameters,
                                        int8_t *output) {
    for (tine_block_walk walk = tine_walk_blocks(&layer->window, rows); tine_next_block_span(&walk);)
        tine_depthwise_s8_span(&layer->depthwise, &walk.span, input, weights, parameters, output);
}

#endif
