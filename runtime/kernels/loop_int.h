/* The functions of generated integer loops. They wrap on overflow, and dividing by zero gives zero. */
#ifndef TINE_LOOP_INT_H
#define TINE_LOOP_INT_H

#include "base.h"

TINE_INLINE int64_t tine_int_cast(int64_t x) { return x; }
TINE_INLINE int64_t tine_int_add(int64_t a, int64_t b) { return (int64_t)((uint64_t)a + (uint64_t)b); }
TINE_INLINE int64_t tine_int_sub(int64_t a, int64_t b) { return (int64_t)((uint64_t)a - (uint64_t)b); }
TINE_INLINE int64_t tine_int_mul(int64_t a, int64_t b) { return (int64_t)((uint64_t)a * (uint64_t)b); }
TINE_INLINE int64_t tine_int_neg(int64_t x) { return tine_int_sub(0, x); }
TINE_INLINE int64_t tine_int_abs(int64_t x) { return x < 0 ? tine_int_neg(x) : x; }
TINE_INLINE int64_t tine_int_sign(int64_t x) { return x < 0 ? -1 : x > 0; }

TINE_INLINE int64_t tine_int_div(int64_t a, int64_t b) {
    return b == 0 ? 0 : b == -1 ? tine_int_neg(a) : a / b;
}
TINE_INLINE int64_t tine_int_fmod(int64_t a, int64_t b) { return b == 0 || b == -1 ? 0 : a % b; }

TINE_INLINE int64_t tine_int_remainder(int64_t a, int64_t b) {
    const int64_t rest = tine_int_fmod(a, b);
    return rest != 0 && (rest ^ b) < 0 ? rest + b : rest;
}

TINE_INLINE int64_t tine_int_floor_div(int64_t a, int64_t b) {
    return tine_int_div(a, b) - (tine_int_remainder(a, b) != tine_int_fmod(a, b));
}

TINE_INLINE int64_t tine_int_pow(int64_t base, int64_t exponent) {
    if (exponent < 0 && base != 1 && base != -1) return 0;
    int64_t power = 1;
    for (uint64_t bits = (uint64_t)exponent; bits; bits >>= 1, base = tine_int_mul(base, base))
        if (bits & 1) power = tine_int_mul(power, base);
    return power;
}

TINE_INLINE int64_t tine_int_minimum(int64_t a, int64_t b) { return a < b ? a : b; }
TINE_INLINE int64_t tine_int_maximum(int64_t a, int64_t b) { return a > b ? a : b; }

TINE_INLINE int64_t tine_int_clamp(int64_t x, int64_t low, int64_t high) {
    return tine_int_minimum(tine_int_maximum(x, low), high);
}

TINE_INLINE int64_t tine_int_where(int64_t condition, int64_t a, int64_t b) { return condition ? a : b; }
TINE_INLINE int64_t tine_int_equal(int64_t a, int64_t b) { return a == b; }
TINE_INLINE int64_t tine_int_not_equal(int64_t a, int64_t b) { return a != b; }
TINE_INLINE int64_t tine_int_less(int64_t a, int64_t b) { return a < b; }
TINE_INLINE int64_t tine_int_less_equal(int64_t a, int64_t b) { return a <= b; }

TINE_INLINE int64_t tine_int_and(int64_t a, int64_t b) { return a & b; }
TINE_INLINE int64_t tine_int_or(int64_t a, int64_t b) { return a | b; }
TINE_INLINE int64_t tine_int_xor(int64_t a, int64_t b) { return a ^ b; }
TINE_INLINE int64_t tine_int_shift_left(int64_t a, int64_t b) {
    return b < 0 || b > 63 ? 0 : (int64_t)((uint64_t)a << b);
}
TINE_INLINE int64_t tine_int_shift_right(int64_t a, int64_t b) { return a >> (b < 0 || b > 63 ? 63 : b); }

#endif
