/* Between rows of float32 and of int16 on HVX; isa/portable/convert_s16.h has the contracts. */
#ifndef TINE_CONVERT_S16_H
#define TINE_CONVERT_S16_H

#include "soft_float.h"

TINE_KERNEL void tine_quantize_s16_row(float inverse_scale, int32_t count, const float *input,
                                       int16_t *restrict output) {
    tine_hvx_quantize(inverse_scale, (tine_format){2, 0, INT16_MIN, INT16_MAX}, count, input, output);
}

TINE_KERNEL void tine_dequantize_s16_row(float scale, int32_t count, const int16_t *input,
                                         float *restrict output) {
    tine_hvx_dequantize(scale, (tine_format){2, 0, INT16_MIN, INT16_MAX}, count, input, output);
}

#endif
