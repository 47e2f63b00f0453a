/* Rounding a float to an integer without comparing floats, which takes these cores four instructions a time.
 */
#ifndef TINE_ROUND_FLOAT_H
#define TINE_ROUND_FLOAT_H

#include "scalar_math.h"

/* The float32 product with ties to even, plus `offset`, if it is within 2^22. Beyond that, the result is at
 * least as far out on the same side; for NaN, on the negative one. */
TINE_INLINE int32_t tine_round_product(float a, float b, int32_t offset) {
    float product = a * b;
#ifdef __ARM_FP
    __asm__("" : "+t"(product)); /* or it might be fused with the sum */
#endif
    /* The sum's low bits are the integer. The top bit of the fraction carries a quiet NaN out of the positive
     * numbers. */
    const uint32_t bits = tine_bits_of(product + 0x1.8p23F) + 0x400000;
    return __qsub((int32_t)bits, 0x4b800000 - offset);
}

#endif
