/* Between rows of float32 and of int8 on AVX-512; isa/portable/convert_s8.h has the contracts. */
#ifndef TINE_CONVERT_S8_H
#define TINE_CONVERT_S8_H

#include "vector_int.h"

/* Storing saturates, so the bounds only keep the sum in range. The lower one takes the place of NaN. */
TINE_KERNEL void tine_quantize_s8_row(float inverse_scale, int32_t zero_point, int32_t count,
                                      const float *input, int8_t *restrict output) {
    for (int32_t i = 0; i < count; i += TINE_WORDS) {
        const int32_t lanes = tine_min(count - i, TINE_WORDS);
        const __m512 steps = _mm512_mul_ps(_mm512_maskz_loadu_ps(tine_first_of_16(lanes), input + i),
                                           _mm512_set1_ps(inverse_scale));
        const __m512 bounded = _mm512_min_ps(_mm512_max_ps(steps, _mm512_set1_ps(-256)), _mm512_set1_ps(256));
        tine_vi_store_s8(output + i, tine_vi_add(_mm512_cvtps_epi32(bounded), tine_vi_splat(zero_point)),
                         lanes);
    }
}

TINE_KERNEL void tine_dequantize_s8_row(float scale, int32_t zero_point, int32_t count, const int8_t *input,
                                        float *restrict output) {
    for (int32_t i = 0; i < count; i += TINE_WORDS) {
        const int32_t lanes = tine_min(count - i, TINE_WORDS);
        const tine_vi steps = tine_vi_sub(tine_vi_load_s8(input + i, lanes), tine_vi_splat(zero_point));
        _mm512_mask_storeu_ps(output + i, tine_first_of_16(lanes),
                              _mm512_mul_ps(_mm512_cvtepi32_ps(steps), _mm512_set1_ps(scale)));
    }
}

#endif
