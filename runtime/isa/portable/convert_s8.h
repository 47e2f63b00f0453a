/* Microkernels between rows of float32 and of int8. The scale, or its inverse, is positive and finite. */
#ifndef TINE_CONVERT_S8_H
#define TINE_CONVERT_S8_H

#include "base.h"

/* The float32 product, rounded with ties to even, plus the zero point, saturated. NaN gives -128. */
TINE_KERNEL void tine_quantize_s8_row(float inverse_scale, int32_t zero_point, int32_t count,
                                      const float *input, int8_t *restrict output) {
    const float low = (float)(INT8_MIN - zero_point), high = (float)(INT8_MAX - zero_point);
    for (int32_t i = 0; i < count; i++) {
        float x = input[i] * inverse_scale;
        x = x > low ? x : low;
        x = x < high ? x : high;
        x += 0x1.8p23F; /* rounds, and leaves the integer in the low bits */
        uint32_t bits;
        tine_memcpy(&bits, &x, sizeof bits);
        output[i] = (int8_t)((int32_t)bits - 0x4b400000 + zero_point);
    }
}

TINE_KERNEL void tine_dequantize_s8_row(float scale, int32_t zero_point, int32_t count, const int8_t *input,
                                        float *restrict output) {
    for (int32_t i = 0; i < count; i++) output[i] = (float)(input[i] - zero_point) * scale;
}

#endif
