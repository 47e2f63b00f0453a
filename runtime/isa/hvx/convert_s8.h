/* Between rows of float32 and of int8 on HVX; isa/portable/convert_s8.h has the contracts. */
#ifndef TINE_CONVERT_S8_H
#define TINE_CONVERT_S8_H

#include "soft_float.h"

TINE_KERNEL void tine_quantize_s8_row(float inverse_scale, int32_t zero_point, int32_t count,
                                      const float *input, int8_t *restrict output) {
    tine_hvx_quantize(inverse_scale, (tine_format){1, zero_point, INT8_MIN, INT8_MAX}, count, input, output);
}

TINE_KERNEL void tine_dequantize_s8_row(float scale, int32_t zero_point, int32_t count, const int8_t *input,
                                        float *restrict output) {
    tine_hvx_dequantize(scale, (tine_format){1, zero_point, INT8_MIN, INT8_MAX}, count, input, output);
}

#endif
