/* Half-precision numbers, which C99 lacks. */
#ifndef TINE_F16_H
#define TINE_F16_H

#include <stdint.h>

/* The bits of an IEEE binary16, as _Float16, __fp16 and NumPy's float16 store them. */
typedef uint16_t tine_f16;

typedef union {
    float real;
    uint32_t bits;
} tine_f32_bits;

/* Exact. */
static inline float tine_f16_to_float(tine_f16 x) {
    const uint32_t magnitude = x & 0x7fffU;
    tine_f32_bits result;
    if (magnitude < 0x400)
        result.real = (float)magnitude * (1.0F / (1 << 24));
    else
        result.bits = (magnitude << 13) + (magnitude < 0x7c00 ? 0x38000000U : 0x70000000U);
    result.bits |= (uint32_t)(x & 0x8000U) << 16;
    return result.real;
}

/* To the nearest, and ties to even. From 65520 on, that is infinity. */
static inline tine_f16 tine_f16_from_float(float x) {
    tine_f32_bits number;
    number.real = x;
    const uint32_t sign = number.bits >> 16 & 0x8000U, magnitude = number.bits & 0x7fffffffU;
    if (magnitude >= 0x47800000U) return (tine_f16)(sign | (magnitude > 0x7f800000U ? 0x7e00U : 0x7c00U));
    if (magnitude >= 0x38800000U)
        return (tine_f16)(sign | (magnitude - 0x38000000U + 0xfffU + (magnitude >> 13 & 1)) >> 13);
    number.bits = magnitude;
    number.real += 0.5F; /* whose steps are those of the subnormal halves */
    return (tine_f16)(sign | (number.bits - 0x3f000000U));
}

#endif
