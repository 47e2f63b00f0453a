/* Between rows of float32 and of either width of integers, exactly as the portable kernels convert. */
#ifndef TINE_CONVERT_H
#define TINE_CONVERT_H

#include "vector.h"
#include "vector_int.h"

#if __ARM_FEATURE_MVE & 2

TINE_INLINE tine_vf tine_exact_product(tine_vf a, tine_vf b) { return tine_multiply_lanes(a, b); }
TINE_INLINE tine_vf tine_floats_of(tine_vi x) { return vcvtq_f32_s32(x); }

/* Ties go to even, and NaN to `low`. */
TINE_INLINE tine_vi tine_round_within(tine_vf x, float low, float high) {
    return vcvtnq_s32_f32(vminnmq_f32(vmaxnmq_f32(x, tine_vf_splat(low)), tine_vf_splat(high)));
}

#else

TINE_INLINE tine_vf tine_exact_product(tine_vf a, tine_vf b) { return a * b; }
TINE_INLINE tine_vf tine_floats_of(tine_vi x) { return TINE_EACH_LANE((float), x); }

TINE_INLINE tine_vi tine_round_within(tine_vf x, float low, float high) {
    x = tine_vf_select(tine_vf_is_less(tine_vf_splat(low), x), x, tine_vf_splat(low));
    return (tine_vi)(tine_vf_at_most(x, tine_vf_splat(high)) + 0x1.8p23F) - 0x4b400000;
}

#endif

/* Only such a factor lets a subnormal number, which MVE takes for zero, change the result. */
TINE_INLINE int tine_is_extreme(float factor) { return factor < 0x1p-126F || factor > 0x1p125F; }

TINE_INLINE tine_vf tine_times_factor(tine_vf x, float factor, const int is_extreme) {
    return is_extreme ? tine_exact_product(x, tine_vf_splat(factor)) : tine_vf_mul(x, tine_vf_splat(factor));
}

TINE_INLINE void tine_quantize_lanes(float factor, int32_t zero_point, int32_t count, const float *input,
                                     void *output, const int bytes, const int is_extreme) {
    const float low = (float)(bytes == 1 ? INT8_MIN - zero_point : INT16_MIN);
    const float high = (float)(bytes == 1 ? INT8_MAX - zero_point : INT16_MAX);
    TINE_NO_UNROLL
    for (int32_t i = 0; i < count; i += TINE_LANES) {
        const tine_vf x = tine_times_factor(tine_vf_load_part(input + i, count - i), factor, is_extreme);
        const tine_vi steps = tine_round_within(x, low, high);
        if (bytes == 1)
            tine_vi_store_s8((int8_t *)output + i, vaddq_n_s32(steps, zero_point), count - i);
        else
            tine_vi_store_s16((int16_t *)output + i, steps, count - i);
    }
}

TINE_INLINE void tine_dequantize_lanes(float factor, int32_t zero_point, int32_t count, const void *input,
                                       float *output, const int bytes, const int is_extreme) {
    TINE_NO_UNROLL
    for (int32_t i = 0; i < count; i += TINE_LANES) {
        const tine_vi steps =
            bytes == 1 ? vsubq_n_s32(tine_vi_load_s8((const int8_t *)input + i, count - i), zero_point)
                       : tine_vi_load_s16((const int16_t *)input + i, count - i);
        tine_vf_store_part(output + i, tine_times_factor(tine_floats_of(steps), factor, is_extreme),
                           count - i);
    }
}

#endif
