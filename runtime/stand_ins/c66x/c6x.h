/* Tine's emulation of the C66x intrinsics that its kernels use, for gcc or clang on a little-endian machine.
 * It takes the place of TI's header of this name. Where the core would silently go wrong, it stops. */
#ifndef TINE_C6X_H
#define TINE_C6X_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the names are TI's */

#define TINE_EMULATED static inline __attribute__((always_inline, unused))

static __attribute__((cold, noinline, noreturn, unused)) void tine_c6x_fault(const char *what,
                                                                             const char *where) {
    fprintf(stderr, "C66x emulation: %s in %s\n", what, where);
    abort();
}

#define _nassert(claim) ((claim) ? (void)0 : tine_c6x_fault("the claim " #claim " is false", __func__))

/* Registers. Arguments run from the most significant part to the least, and lane 0 is the least. Both types
 * are structures, so that C's own arithmetic on them does not compile. */

typedef struct {
    float low, high;
} __float2_t;

typedef struct {
    long long low, high;
} __x128_t;

TINE_EMULATED long long _itoll(unsigned high, unsigned low) {
    return (long long)((uint64_t)high << 32 | low);
}
TINE_EMULATED unsigned _hill(long long x) { return (unsigned)((uint64_t)x >> 32); }
TINE_EMULATED unsigned _loll(long long x) { return (unsigned)x; }

TINE_EMULATED __float2_t _ftof2(float high, float low) { return (__float2_t){low, high}; }
TINE_EMULATED float _hif2(__float2_t x) { return x.high; }
TINE_EMULATED float _lof2(__float2_t x) { return x.low; }

typedef union {
    __float2_t floats;
    long long bits;
    int16_t halves[4];
} tine_c6x_pair;

TINE_EMULATED __float2_t _lltof2(long long x) { return (tine_c6x_pair){.bits = x}.floats; }
TINE_EMULATED long long _f2toll(__float2_t x) { return (tine_c6x_pair){.floats = x}.bits; }

TINE_EMULATED __x128_t _llto128(long long high, long long low) { return (__x128_t){low, high}; }
TINE_EMULATED __x128_t _ito128(unsigned third, unsigned second, unsigned first, unsigned low) {
    return _llto128(_itoll(third, second), _itoll(first, low));
}
TINE_EMULATED __x128_t _dup32_128(unsigned x) { return _ito128(x, x, x, x); }
TINE_EMULATED long long _hi128(__x128_t x) { return x.high; }
TINE_EMULATED long long _lo128(__x128_t x) { return x.low; }

TINE_EMULATED int tine_c6x_word(__x128_t x, int lane) {
    const long long pair = lane < 2 ? x.low : x.high;
    return (int)(lane % 2 ? _hill(pair) : _loll(pair));
}

/* As for cl6x, the lane must be a constant from 0 to 3. */
#define _get32_128(x, lane) \
    ((void)sizeof(struct { int is_a_lane : (lane) >= 0 && (lane) < 4; }), (unsigned)tine_c6x_word(x, lane))

/* Memory, of any type. An aligned access ignores the low bits of its address on the core. */

typedef unsigned __attribute__((may_alias, aligned(1))) tine_c6x_4_bytes;
typedef long long __attribute__((may_alias, aligned(1))) tine_c6x_8_bytes;

TINE_EMULATED void tine_c6x_require_alignment(const void *address, const char *where) {
    if ((uintptr_t)address % 8) tine_c6x_fault("a misaligned access of 8 bytes", where);
}
TINE_EMULATED void *tine_c6x_aligned(void *address, const char *where) {
    return tine_c6x_require_alignment(address, where), address;
}
TINE_EMULATED const void *tine_c6x_aligned_const(const void *address, const char *where) {
    return tine_c6x_require_alignment(address, where), address;
}

#define _mem4(address) (*(tine_c6x_4_bytes *)(void *)(address))
#define _mem8(address) (*(tine_c6x_8_bytes *)(void *)(address))
#define _mem4_const(address) (*(const tine_c6x_4_bytes *)(const void *)(address))
#define _mem8_const(address) (*(const tine_c6x_8_bytes *)(const void *)(address))
#define _amem8(address) _mem8(tine_c6x_aligned(address, __func__))
#define _amem8_const(address) _mem8_const(tine_c6x_aligned_const(address, __func__))

/* NOLINTEND(bugprone-reserved-identifier) */

#include "c6x_arithmetic.h"

#endif
