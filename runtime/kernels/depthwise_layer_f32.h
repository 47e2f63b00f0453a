/* The parameters and operands of depthwise_conv_f32.h. */
#ifndef TINE_DEPTHWISE_LAYER_F32_H
#define TINE_DEPTHWISE_LAYER_F32_H

#include "lanes.h"
#include "window.h"

typedef struct {
    tine_window window;
    int32_t channels, residual_stride;
    float low, high;
} tine_depthwise_conv_f32_layer, tine_depthwise_conv_w8_layer;

/* The operands at a tile's first pixel and first channel. The bias and the residual may be NULL. */
typedef struct {
    const float *input;
    const void *weights;
    const float *scales, *bias, *residual;
    float *output;
} tine_depthwise_operands;

#endif
