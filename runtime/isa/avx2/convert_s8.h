/* Between rows of float32 and of int8 on AVX2; isa/portable/convert_s8.h has the contracts. */
#ifndef TINE_CONVERT_S8_H
#define TINE_CONVERT_S8_H

#include "vector_lanes_s8.h"

/* Selects the first `lanes` of 8, however many or few that is. */
TINE_INLINE __m256i tine_avx2_first_words(int32_t lanes) {
    return _mm256_cmpgt_epi32(tine_vw_splat(lanes), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
}

/* Narrowing saturates, so only the conversion needs a bound. It takes NaN and all below its range to
 * INT32_MIN. */
TINE_INLINE tine_vw tine_quantize_s8_words(float inverse_scale, int32_t lanes, const float *input) {
    const __m256 x =
        lanes >= 8 ? _mm256_loadu_ps(input) : _mm256_maskload_ps(input, tine_avx2_first_words(lanes));
    return _mm256_cvtps_epi32(
        _mm256_min_ps(_mm256_set1_ps(256), _mm256_mul_ps(x, _mm256_set1_ps(inverse_scale))));
}

TINE_INLINE void tine_quantize_s8_lanes(float inverse_scale, int32_t zero_point, int32_t lanes,
                                        const float *input, int8_t *output) {
    const tine_vw low = tine_quantize_s8_words(inverse_scale, lanes, input);
    const tine_vw high = lanes > 8 ? tine_quantize_s8_words(inverse_scale, lanes - 8, input + 8) : low;
    tine_vb_store_lanes(
        output, tine_avx2_narrow_in_order(low, high, (tine_output_s8){zero_point, INT8_MIN, INT8_MAX}),
        lanes);
}

TINE_KERNEL void tine_quantize_s8_row(float inverse_scale, int32_t zero_point, int32_t count,
                                      const float *input, int8_t *restrict output) {
    int32_t i = 0;
    for (; count - i >= TINE_S8_LANES; i += TINE_S8_LANES)
        tine_quantize_s8_lanes(inverse_scale, zero_point, TINE_S8_LANES, input + i, output + i);
    if (i < count)
        tine_quantize_s8_lanes(inverse_scale, zero_point, count % TINE_S8_LANES, input + i, output + i);
}

TINE_KERNEL void tine_dequantize_s8_row(float scale, int32_t zero_point, int32_t count, const int8_t *input,
                                        float *restrict output) {
    int32_t i = 0;
    for (; count - i >= 8; i += 8) {
        const tine_vw x = _mm256_cvtepi8_epi32(_mm_loadl_epi64((const __m128i *)(input + i)));
        const __m256 steps = _mm256_cvtepi32_ps(_mm256_sub_epi32(x, tine_vw_splat(zero_point)));
        _mm256_storeu_ps(output + i, _mm256_mul_ps(steps, _mm256_set1_ps(scale)));
    }
    for (; i < count; i++) output[i] = (float)(input[i] - zero_point) * scale;
}

#endif
