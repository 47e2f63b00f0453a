/* Between rows of float32 and of int8 on NEON; isa/portable/convert_s8.h has the contracts. */
#ifndef TINE_CONVERT_S8_H
#define TINE_CONVERT_S8_H

#include "vector_lanes_s8.h"

/* The conversion and the narrowing saturate. The bound is there for NaN, which would give 0. */
TINE_INLINE tine_vb tine_quantize_s8_lanes(float inverse_scale, int32_t zero_point, const float *input) {
    tine_vsums steps;
    TINE_UNROLL
    for (int j = 0; j < TINE_S8_PARTS; j++)
        steps.part[j] = vcvtnq_s32_f32(
            vmaxnmq_f32(vmulq_n_f32(vld1q_f32(input + 4 * j), inverse_scale), vdupq_n_f32(-256)));
    return tine_vsums_narrow(steps, (tine_output_s8){zero_point, INT8_MIN, INT8_MAX});
}

TINE_KERNEL void tine_quantize_s8_row(float inverse_scale, int32_t zero_point, int32_t count,
                                      const float *input, int8_t *restrict output) {
    for (; count >= TINE_S8_LANES; count -= TINE_S8_LANES, input += TINE_S8_LANES, output += TINE_S8_LANES)
        tine_vb_store(output, tine_quantize_s8_lanes(inverse_scale, zero_point, input));
    if (count == 0) return;
    float rest[TINE_S8_LANES] = {0};
    for (int32_t i = 0; i < count; i++) rest[i] = input[i];
    tine_vb_store_part(output, tine_quantize_s8_lanes(inverse_scale, zero_point, rest), count);
}

TINE_KERNEL void tine_dequantize_s8_row(float scale, int32_t zero_point, int32_t count, const int8_t *input,
                                        float *restrict output) {
    int32_t i = 0;
    for (; count - i >= TINE_S8_LANES; i += TINE_S8_LANES) {
        const tine_vsums steps =
            tine_neon_words(tine_vh_difference(tine_vb_load(input + i), tine_vb_splat(zero_point)));
        TINE_UNROLL
        for (int j = 0; j < TINE_S8_PARTS; j++)
            vst1q_f32(output + i + 4 * j, vmulq_n_f32(vcvtq_f32_s32(steps.part[j]), scale));
    }
    for (; i < count; i++) output[i] = (float)(input[i] - zero_point) * scale;
}

#endif
