/* The parameters of depthwise_conv_wide.h. */
#ifndef TINE_DEPTHWISE_WIDE_LAYER_H
#define TINE_DEPTHWISE_WIDE_LAYER_H

#include "fixed_point.h"
#include "window.h"

typedef struct {
    tine_window window;
    int32_t channels;
    tine_format input, output;
} tine_depthwise_conv_wide_layer;

#endif
