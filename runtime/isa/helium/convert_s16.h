/* Between rows of float32 and of int16 on Helium; isa/portable/convert_s16.h has the contracts. */
#ifndef TINE_CONVERT_S16_H
#define TINE_CONVERT_S16_H

#include "convert.h"

TINE_KERNEL void tine_quantize_s16_row(float inverse_scale, int32_t count, const float *input,
                                       int16_t *restrict output) {
    if (tine_is_extreme(inverse_scale))
        tine_quantize_lanes(inverse_scale, 0, count, input, output, 2, 1);
    else
        tine_quantize_lanes(inverse_scale, 0, count, input, output, 2, 0);
}

TINE_KERNEL void tine_dequantize_s16_row(float scale, int32_t count, const int16_t *input,
                                         float *restrict output) {
    if (tine_is_extreme(scale))
        tine_dequantize_lanes(scale, 0, count, input, output, 2, 1);
    else
        tine_dequantize_lanes(scale, 0, count, input, output, 2, 0);
}

#endif
