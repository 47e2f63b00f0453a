/* Between float32 and int16 on a C66x; the portable file of this name has the contracts. */
#ifndef TINE_CONVERT_S16_H
#define TINE_CONVERT_S16_H

#include "convert_quads.h"

TINE_KERNEL void tine_quantize_s16_row(float inverse_scale, int32_t count, const float *input,
                                       int16_t *restrict output) {
    tine_quantize_row((tine_format){2, 0, INT16_MIN, INT16_MAX}, inverse_scale, count, input, output);
}

TINE_KERNEL void tine_dequantize_s16_row(float scale, int32_t count, const int16_t *input,
                                         float *restrict output) {
    tine_dequantize_row((tine_format){2, 0, INT16_MIN, INT16_MAX}, scale, count, input, output);
}

#endif
