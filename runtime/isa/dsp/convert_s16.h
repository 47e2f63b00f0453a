/* Between rows of float32 and of int16; the portable file of this name has the contracts. */
#ifndef TINE_CONVERT_S16_H
#define TINE_CONVERT_S16_H

#include "round_float.h"

TINE_KERNEL void tine_quantize_s16_row(float inverse_scale, int32_t count, const float *input,
                                       int16_t *restrict output) {
    for (const float *end = input + count; input != end;)
        *output++ = (int16_t)__ssat(tine_round_product(*input++, inverse_scale, 0), 16);
}

TINE_KERNEL void tine_dequantize_s16_row(float scale, int32_t count, const int16_t *input,
                                         float *restrict output) {
    for (const int16_t *end = input + count; input != end;) *output++ = (float)*input++ * scale;
}

#endif
