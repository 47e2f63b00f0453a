/* What the vector layer needs of single floats, without a C library. */
#ifndef TINE_SCALAR_MATH_H
#define TINE_SCALAR_MATH_H

#include "base.h"

#ifdef __FAST_MATH__
#error "These kernels rely on IEEE rounding, infinities and NaN: build them with -fno-fast-math."
#endif

#if defined(__TI_COMPILER_VERSION__) /* only for constants that it is sure to take in an initialiser */
#include <math.h>
#define TINE_INFINITY ((float)INFINITY)
#define TINE_NAN ((float)NAN)
#elif defined(__GNUC__)
#define TINE_INFINITY __builtin_inff()
#define TINE_NAN __builtin_nanf("")
#else
#define TINE_INFINITY (1.0f / 0.0f)
#define TINE_NAN (0.0f / 0.0f)
#endif

#define TINE_SIGN_BIT 0x80000000u
#define TINE_FRACTION_MASK 0x007fffffu
enum { TINE_FRACTION_BITS = 23, TINE_EXPONENT_BIAS = 127 };

typedef union {
    float number;
    uint32_t bits;
} tine_float_bits;

TINE_INLINE uint32_t tine_bits_of(float x) { return (tine_float_bits){.number = x}.bits; }
TINE_INLINE float tine_float_of(uint32_t bits) { return (tine_float_bits){.bits = bits}.number; }

/* A positive normal float is its significand times 2 to the power of (its exponent - TINE_FRACTION_BITS). */
TINE_INLINE uint32_t tine_significand_of(float x) {
    return (tine_bits_of(x) & TINE_FRACTION_MASK) | 1u << TINE_FRACTION_BITS;
}
TINE_INLINE int32_t tine_exponent_of(float x) {
    return (int32_t)(tine_bits_of(x) >> TINE_FRACTION_BITS) - TINE_EXPONENT_BIAS;
}

TINE_INLINE float tine_round(float x) {
    uint32_t sign = tine_bits_of(x) & TINE_SIGN_BIT;
    float size = tine_float_of(tine_bits_of(x) ^ sign);
    float shifted = size + 0x1p23f; /* leaves no room for a fraction */
    return size < 0x1p23f ? tine_float_of(tine_bits_of(shifted - 0x1p23f) | sign) : x;
}

/* Newton's method comes within a few steps of the root, and integers settle the last bit. */
TINE_KERNEL float tine_sqrt_in_software(float x) {
    if (x < 0) return TINE_NAN;
    if (!(x > 0 && x < TINE_INFINITY)) return x;
    int is_denormal = x < 0x1p-126f;
    if (is_denormal) x *= 0x1p24f;
    int32_t exponent = tine_exponent_of(x) - (is_denormal ? 24 : 0), odd = exponent % 2 != 0;
    uint32_t significand = tine_significand_of(x) << odd;

    float reduced = (float)significand * 0x1p-23f; /* 1 to 4 */
    float inverse = (0.0512f * reduced - 0.411f) * reduced + 1.335f;
    for (int step = 0; step < 3; step++) inverse *= 1.5f - 0.5f * reduced * inverse * inverse;

    uint64_t square = (uint64_t)significand << TINE_FRACTION_BITS;
    uint32_t root = (uint32_t)((float)significand * inverse);
    while ((uint64_t)root * (root + 1) < square) root++;
    while ((uint64_t)root * (root - 1) >= square) root--;
    int32_t scale = (exponent - odd) / 2 - TINE_FRACTION_BITS;
    return (float)root * tine_float_of((uint32_t)(scale + TINE_EXPONENT_BIAS) << TINE_FRACTION_BITS);
}

/* The compilers' own sqrtf calls the C library to set errno, so the instruction is spelled out. */
TINE_INLINE float tine_sqrt(float x) {
#if defined(__GNUC__) && defined(__SSE__)
    __asm__("sqrtss %0, %0" : "+x"(x));
#elif defined(__GNUC__) && defined(__aarch64__)
    __asm__("fsqrt %s0, %s0" : "+w"(x));
#elif defined(__GNUC__) && defined(__ARM_FP)
    __asm__("vsqrt.f32 %0, %0" : "+t"(x));
#else
    x = tine_sqrt_in_software(x);
#endif
    return x;
}

#endif
