/* For an instruction set that does a span better than the tiles of depthwise_conv_f32.h. */
#ifndef TINE_TUNED_DEPTHWISE_F32_H
#define TINE_TUNED_DEPTHWISE_F32_H

#include "depthwise_layer_f32.h"

/* Returns whether it has computed the span. The weights are at its first tap. */
TINE_INLINE int tine_tuned_depthwise(const tine_depthwise_conv_f32_layer *layer, const tine_span *span,
                                     tine_depthwise_operands at, const int is_w8) {
    (void)layer, (void)span, (void)at, (void)is_w8;
    return 0;
}

#endif
