/* Between rows of float32 and of int8; the portable file of this name has the contracts. */
#ifndef TINE_CONVERT_S8_H
#define TINE_CONVERT_S8_H

#include "round_float.h"

TINE_KERNEL void tine_quantize_s8_row(float inverse_scale, int32_t zero_point, int32_t count,
                                      const float *input, int8_t *restrict output) {
    for (const float *end = input + count; input != end;)
        *output++ = (int8_t)__ssat(tine_round_product(*input++, inverse_scale, zero_point), 8);
}

TINE_KERNEL void tine_dequantize_s8_row(float scale, int32_t zero_point, int32_t count, const int8_t *input,
                                        float *restrict output) {
    for (const int8_t *end = input + count; input != end;) *output++ = (float)(*input++ - zero_point) * scale;
}

#endif
