/* The one rounding rule. Every integer kernel gives exactly these results, and so does the evaluator. */
#ifndef TINE_FIXED_POINT_H
#define TINE_FIXED_POINT_H

#include <stdint.h>

/* The real number multiplier * 2^(shift - 31). The multiplier is not negative, and -30 <= shift <= 30. */
typedef struct {
    int32_t multiplier, shift;
} tine_scale;

/* a * b / 2^31, with ties upwards. They are not both -2^31. */
static inline int32_t tine_multiply_high(int32_t a, int32_t b) {
    return (int32_t)(((int64_t)a * b + ((int32_t)1 << 30)) >> 31);
}

/* x / 2^count, with ties away from zero. */
static inline int32_t tine_round_shift(int32_t x, int32_t count) {
    return count ? (x + ((int32_t)1 << (count - 1)) - (x < 0)) >> count : x;
}

/* x times the scale, rounded twice. The compiler has proved that |x| * 2^max(shift, 0) is at most 2^30. */
static inline int32_t tine_rescale(int32_t x, int32_t multiplier, int32_t shift) {
    if (shift >= 0) return tine_multiply_high(x * ((int32_t)1 << shift), multiplier);
    return tine_round_shift(tine_multiply_high(x, multiplier), -shift);
}

/* The same for any |x| up to 2^30: what would overflow is far outside int16 anyway, and stays so. */
static inline int32_t tine_rescale_any(int32_t x, tine_scale scale) {
    const int32_t limit = (int32_t)1 << (30 - (scale.shift > 0 ? scale.shift : 0));
    return tine_rescale(x < -limit ? -limit : x > limit ? limit : x, scale.multiplier, scale.shift);
}

/* For 64-bit sums, below 2^47, and shifts up to 14: the multiplier is rounded to 15 bits, and the product
 * once, with ties upwards. The result saturates at 2^30. */
static inline int32_t tine_rescale_wide(int64_t x, int32_t multiplier, int32_t shift) {
    const int32_t limit = (int32_t)1 << 30,
                  reduced = multiplier < 0x7fff0000 ? (multiplier + 0x8000) >> 16 : 0x7fff;
    const int64_t scaled = (x * reduced + ((int64_t)1 << (14 - shift))) >> (15 - shift);
    return scaled < -limit ? -limit : scaled > limit ? limit : (int32_t)scaled;
}

/* The position of the highest set bit, from 1; 0 for 0. */
static inline int32_t tine_bit_length(uint32_t x) {
#if defined __GNUC__ && __SIZEOF_INT__ == 4 && !defined __TI_COMPILER_VERSION__
    return x ? 32 - __builtin_clz(x) : 0;
#else
    /* Without a loop, which would keep the one round it from being pipelined. */
    int32_t length = x >> 16 ? 16 : 0;
    length += x >> length >> 8 ? 8 : 0;
    length += x >> length >> 4 ? 4 : 0;
    length += x >> length >> 2 ? 2 : 0;
    length += x >> length >> 1 ? 1 : 0;
    return length + (int32_t)(x >> length);
#endif
}

/* How a quantized tensor is stored: as int8, or as int16 with a zero point of 0. Results are kept within min
 * and max. */
typedef struct {
    int32_t bytes, zero_point, min, max;
} tine_format;

static inline int32_t tine_narrow(int32_t steps, tine_format format) {
    const int32_t x = steps + format.zero_point;
    return x < format.min ? format.min : x > format.max ? format.max : x;
}

/* The same for the kernels that know only int8. */
typedef struct {
    int32_t zero_point, min, max;
} tine_output_s8;

static inline int8_t tine_narrow_s8(int32_t x, tine_output_s8 output) {
    x += output.zero_point;
    return (int8_t)(x < output.min ? output.min : x > output.max ? output.max : x);
}

#endif
