/* Small integer helpers. The checked ones are for numbers that come from a file. */
#ifndef TINE_BASE_ARITHMETIC_H
#define TINE_BASE_ARITHMETIC_H

#include "base/context.h"

static inline int64_t min_of(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t max_of(int64_t a, int64_t b) { return a > b ? a : b; }
static inline int64_t clamp_to(int64_t x, int64_t low, int64_t high) { return min_of(max_of(x, low), high); }
static inline int64_t divide_up(int64_t a, int64_t b) { return (a + b - 1) / b; }
/* Towards minus infinity, by a positive b. */
static inline int64_t divide_down(int64_t a, int64_t b) { return a / b - (a % b < 0); }
static inline int64_t round_up(int64_t a, int64_t multiple) { return divide_up(a, multiple) * multiple; }

static inline int64_t checked_add(Context *cx, int64_t a, int64_t b) {
    int64_t sum;
    if (__builtin_add_overflow(a, b, &sum)) fail(cx, "a size overflows 64 bits; the file is damaged");
    return sum;
}

static inline int64_t checked_multiply(Context *cx, int64_t a, int64_t b) {
    int64_t product;
    if (__builtin_mul_overflow(a, b, &product)) fail(cx, "a size overflows 64 bits; the file is damaged");
    return product;
}

#endif
