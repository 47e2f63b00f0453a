/* Between rows of float32 and of int8 on Helium; isa/portable/convert_s8.h has the contracts. */
#ifndef TINE_CONVERT_S8_H
#define TINE_CONVERT_S8_H

#include "convert.h"

TINE_KERNEL void tine_quantize_s8_row(float inverse_scale, int32_t zero_point, int32_t count,
                                      const float *input, int8_t *restrict output) {
    if (tine_is_extreme(inverse_scale))
        tine_quantize_lanes(inverse_scale, zero_point, count, input, output, 1, 1);
    else
        tine_quantize_lanes(inverse_scale, zero_point, count, input, output, 1, 0);
}

TINE_KERNEL void tine_dequantize_s8_row(float scale, int32_t zero_point, int32_t count, const int8_t *input,
                                        float *restrict output) {
    if (tine_is_extreme(scale))
        tine_dequantize_lanes(scale, zero_point, count, input, output, 1, 1);
    else
        tine_dequantize_lanes(scale, zero_point, count, input, output, 1, 0);
}

#endif
