/* A Q31 number's share of a sum of such, rounded step for step as TFLite's int8 softmax does. */
#ifndef TINE_SHARES_H
#define TINE_SHARES_H

#include "fixed_point.h"

/* Sums are in Q19, so they have fewer than 4096 terms. */
enum { TINE_SHARE_HEADROOM = 12 };

static inline int32_t tine_share_term(int32_t x) { return ((x >> (TINE_SHARE_HEADROOM - 1)) + 1) >> 1; }

/* Three of Newton's steps in Q29 from 48/17 - 32/17 d, where d is the sum brought into [1/2, 1). The shift
 * takes a product with the multiplier to 256ths. */
static inline tine_scale tine_share_inverse(int32_t total) {
    const int32_t length = tine_bit_length((uint32_t)total), d = (int32_t)((uint32_t)total << (31 - length));
    int32_t x = 1515870810 + tine_multiply_high(d, -1010580540);
    for (int32_t i = 0; i < 3; i++)
        x += 4 * tine_multiply_high(x, ((int32_t)1 << 29) - tine_multiply_high(d, x));
    return (tine_scale){x < (int32_t)1 << 30 ? 2 * x : INT32_MAX, 32 - TINE_SHARE_HEADROOM - length - 23};
}

static inline int8_t tine_share(int32_t x, tine_scale inverse) {
    const int32_t halves =
        inverse.shift < -31 ? 0 : tine_multiply_high(x, inverse.multiplier) >> (-inverse.shift - 1);
    return (int8_t)(halves >= 511 ? INT8_MAX : ((halves + 1) >> 1) + INT8_MIN);
}

#endif
