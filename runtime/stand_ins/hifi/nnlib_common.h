/* What the stand-in's functions share. It uses none of Tine's kernels, and no C library. */
#ifndef TINE_STAND_IN_NNLIB_COMMON_H
#define TINE_STAND_IN_NNLIB_COMMON_H

#include "nnlib_prototypes.h"

#include <stddef.h>
#include <stdint.h>

#define NN_DEMAND(condition)         \
    do {                             \
        if (!(condition)) return -1; \
    } while (0)

/* An element's bytes tell its type: int8, int16 or float. */
enum { NN_S8 = 1, NN_S16 = 2, NN_F32 = 4, NN_ALIGNMENT = STAND_IN_HIFI == 5 ? 16 : 8 };

static inline int nn_min(int a, int b) { return a < b ? a : b; }
static inline int nn_max(int a, int b) { return a > b ? a : b; }
static inline int nn_within(int x, int low, int high) { return x >= low && x <= high; }
static inline int nn_top(int type) { return type == NN_S8 ? INT8_MAX : INT16_MAX; }
static inline int nn_is_number(int x, int type) { return nn_within(x, -nn_top(type) - 1, nn_top(type)); }
static inline int nn_is_pointer(const void *p, size_t alignment) {
    return p && (uintptr_t)p % alignment == 0;
}

/* The library's pointers are restricted, which it does not check. */
static inline int nn_are_apart(const void *a, size_t a_bytes, const void *b, size_t b_bytes) {
    return (uintptr_t)a + a_bytes <= (uintptr_t)b || (uintptr_t)b + b_bytes <= (uintptr_t)a;
}

/* For an elementwise function, which may work exactly in place. */
static inline int nn_is_map(const void *out, int out_type, const void *in, int type, int count) {
    return count > 0 && nn_is_pointer(out, (size_t)out_type) && nn_is_pointer(in, (size_t)type) &&
           ((out == in && out_type == type) ||
            nn_are_apart(out, (size_t)count * out_type, in, (size_t)count * type));
}

static inline int nn_get(const void *tensor, int type, int at) {
    return type == NN_S8 ? ((const WORD8 *)tensor)[at] : ((const WORD16 *)tensor)[at];
}

static inline WORD64 nn_clamp(WORD64 x, WORD64 low, WORD64 high) {
    return x < low ? low : x > high ? high : x;
}

/* It saturates. */
static inline void nn_set(void *tensor, int type, int at, WORD64 x) {
    x = nn_clamp(x, -nn_top(type) - 1, nn_top(type));
    if (type == NN_S8)
        ((WORD8 *)tensor)[at] = (WORD8)x;
    else
        ((WORD16 *)tensor)[at] = (WORD16)x;
}

/* x / 2^count, with ties upwards or away from zero. */
static inline WORD64 nn_round_up(WORD64 x, int count) {
    return count ? (x + (1LL << (count - 1))) >> count : x;
}
static inline WORD64 nn_round_away(WORD64 x, int count) {
    return x < 0 ? -nn_round_up(-x, count) : nn_round_up(x, count);
}

/* A left shift wraps, as it does in some of the library's paths. */
static inline WORD64 nn_rescale(WORD64 x, int multiplier, int shift) {
#if defined TFLITE_SINGLE_ROUNDING && TFLITE_SINGLE_ROUNDING
    return nn_round_up(x * multiplier, 31 - shift);
#else
    const WORD64 shifted = (int32_t)((uint32_t)x << nn_max(shift, 0));
    return nn_round_away(nn_round_up(shifted * multiplier, 31), nn_max(-shift, 0));
#endif
}

/* Overwrites all that the library may, so that a buffer that lies in it is found out. */
static inline void nn_dirty(void *scratch, int bytes) {
    for (int i = 0; i < bytes; i++) ((volatile unsigned char *)scratch)[i] = 0xa5;
}

static inline int nn_count(const int *shape) { return shape[0] * shape[1] * shape[2] * shape[3]; }

/* Of two operands and their result, which have four axes each. */
static inline int nn_check_broadcast(const void *out, const int *out_shape, const void *a, const int *a_shape,
                                     const void *b, const int *b_shape, int type) {
    NN_DEMAND(out_shape && a_shape && b_shape);
    for (int i = 0; i < 4; i++) {
        NN_DEMAND(a_shape[i] > 0 && b_shape[i] > 0 && out_shape[i] == nn_max(a_shape[i], b_shape[i]));
        NN_DEMAND(a_shape[i] == b_shape[i] || nn_min(a_shape[i], b_shape[i]) == 1);
    }
    NN_DEMAND(nn_is_map(out, type, a, type, nn_count(a_shape)) &&
              nn_is_map(out, type, b, type, nn_count(b_shape)));
    NN_DEMAND((out != a || nn_count(a_shape) == nn_count(out_shape)) &&
              (out != b || nn_count(b_shape) == nn_count(out_shape)));
    return 0;
}

/* Where an operand holds the element for a position in the result. */
static inline int nn_source(const int *shape, const int *out_shape, int at) {
    int source = 0;
    for (int i = 3, stride = 1; i >= 0; at /= out_shape[i], stride *= shape[i], i--)
        if (shape[i] > 1) source += at % out_shape[i] * stride;
    return source;
}

#endif
