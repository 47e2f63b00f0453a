/* Between float32 and int8 on a C66x; the portable file of this name has the contracts. */
#ifndef TINE_CONVERT_S8_H
#define TINE_CONVERT_S8_H

#include "convert_quads.h"

TINE_KERNEL void tine_quantize_s8_row(float inverse_scale, int32_t zero_point, int32_t count,
                                      const float *input, int8_t *restrict output) {
    tine_quantize_row((tine_format){1, zero_point, INT8_MIN, INT8_MAX}, inverse_scale, count, input, output);
}

TINE_KERNEL void tine_dequantize_s8_row(float scale, int32_t zero_point, int32_t count, const int8_t *input,
                                        float *restrict output) {
    tine_dequantize_row((tine_format){1, zero_point, INT8_MIN, INT8_MAX}, scale, count, input, output);
}

#endif
