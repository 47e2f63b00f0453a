/* Microkernels between rows of float32 and of int16. The scale, or its inverse, is positive and finite. */
#ifndef TINE_CONVERT_S16_H
#define TINE_CONVERT_S16_H

#include "base.h"

/* The float32 product, rounded with ties to even and saturated. NaN gives -32768. */
TINE_KERNEL void tine_quantize_s16_row(float inverse_scale, int32_t count, const float *input,
                                       int16_t *restrict output) {
    for (int32_t i = 0; i < count; i++) {
        float x = input[i] * inverse_scale;
        x = x > INT16_MIN ? x : INT16_MIN;
        x = x < INT16_MAX ? x : INT16_MAX;
        x += 0x1.8p23F; /* rounds, and leaves the integer in the low bits */
        int32_t bits;
        tine_memcpy(&bits, &x, sizeof bits);
        output[i] = (int16_t)(bits - 0x4b400000);
    }
}

TINE_KERNEL void tine_dequantize_s16_row(float scale, int32_t count, const int16_t *input,
                                         float *restrict output) {
    for (int32_t i = 0; i < count; i++) output[i] = (float)input[i] * scale;
}

#endif
