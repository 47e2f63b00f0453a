/* The part of c6x.h that computes. */
#ifndef TINE_C6X_ARITHMETIC_H
#define TINE_C6X_ARITHMETIC_H

/* NOLINTBEGIN(bugprone-reserved-identifier): the names are TI's */

/* GNU vectors keep four int16 lanes in one of this machine's registers. */
typedef int16_t tine_c6x_halves __attribute__((vector_size(8)));
typedef uint16_t tine_c6x_unsigned_halves __attribute__((vector_size(8)));

TINE_EMULATED int tine_c6x_half(long long x, int lane) { return (int16_t)((uint64_t)x >> 16 * lane); }

TINE_EMULATED long long tine_c6x_clamp(long long x, long long most) {
    return x > most ? most : x < -most - 1 ? -most - 1 : x;
}

/* Packing. */

TINE_EMULATED unsigned _pack2(unsigned high, unsigned low) { return high << 16 | (low & 0xffff); }

TINE_EMULATED int _spack2(int high, int low) {
    return (int)_pack2((unsigned)tine_c6x_clamp(high, INT16_MAX), (unsigned)tine_c6x_clamp(low, INT16_MAX));
}

/* The lower byte of each of the four halves. */
TINE_EMULATED unsigned _packl4(unsigned high, unsigned low) {
    return _pack2((high >> 8 & 0xff00) | (high & 0xff), (low >> 8 & 0xff00) | (low & 0xff));
}

TINE_EMULATED long long _unpkbu4(unsigned x) {
    const uint64_t pairs = (x | (uint64_t)x << 16) & 0x0000ffff0000ffff;
    return (long long)((pairs | pairs << 8) & 0x00ff00ff00ff00ff);
}

TINE_EMULATED long long _unpkh2(unsigned x) {
    return _itoll((unsigned)tine_c6x_half(x, 1), (unsigned)tine_c6x_half(x, 0));
}

/* Lane by lane. _dadd, _dadd2 and _dshl2 wrap round. */

TINE_EMULATED long long _dadd(long long a, long long b) {
    return _itoll(_hill(a) + _hill(b), _loll(a) + _loll(b));
}

TINE_EMULATED long long _dadd2(long long a, long long b) {
    return (long long)((tine_c6x_unsigned_halves)a + (tine_c6x_unsigned_halves)b);
}

TINE_EMULATED long long _dsadd2(long long a, long long b) {
    tine_c6x_pair sums;
    for (int i = 0; i < 4; i++)
        sums.halves[i] = (int16_t)tine_c6x_clamp(tine_c6x_half(a, i) + tine_c6x_half(b, i), INT16_MAX);
    return sums.bits;
}

TINE_EMULATED long long _dshl2(long long x, unsigned count) {
    if (count > 15) tine_c6x_fault("a count beyond 15", __func__);
    return (long long)((tine_c6x_unsigned_halves)x << (uint16_t)count);
}

TINE_EMULATED long long _dmax2(long long a, long long b) {
    const long long a_is_greater = (long long)((tine_c6x_halves)a > (tine_c6x_halves)b);
    return (a & a_is_greater) | (b & ~a_is_greater);
}

TINE_EMULATED long long _dmin2(long long a, long long b) { return a ^ b ^ _dmax2(a, b); }

/* Products. */

TINE_EMULATED int tine_c6x_product(long long a, long long b, int lane) {
    return tine_c6x_half(a, lane) * tine_c6x_half(b, lane);
}

TINE_EMULATED __x128_t _dmpy2(long long a, long long b) {
    return _ito128((unsigned)tine_c6x_product(a, b, 3), (unsigned)tine_c6x_product(a, b, 2),
                   (unsigned)tine_c6x_product(a, b, 1), (unsigned)tine_c6x_product(a, b, 0));
}

TINE_EMULATED long long _dotp4hll(long long a, long long b) {
    return (long long)tine_c6x_product(a, b, 0) + tine_c6x_product(a, b, 1) + tine_c6x_product(a, b, 2) +
           tine_c6x_product(a, b, 3);
}

/* TI's compiler guide does not say whether a sum beyond 32 bits wraps or saturates, so none may occur. */
TINE_EMULATED long long _ddotp4h(__x128_t a, __x128_t b) {
    const long long high = _dotp4hll(a.high, b.high), low = _dotp4hll(a.low, b.low);
    if (high != (int32_t)high || low != (int32_t)low) tine_c6x_fault("a sum beyond 32 bits", __func__);
    return _itoll((unsigned)high, (unsigned)low);
}

TINE_EMULATED long long _mpy32ll(int a, int b) { return (long long)a * b; }

TINE_EMULATED unsigned tine_c6x_fraction_product(__x128_t a, __x128_t b, int lane) {
    const long long product = _mpy32ll(tine_c6x_word(a, lane), tine_c6x_word(b, lane));
    return (unsigned)tine_c6x_clamp((product + (1 << 30)) >> 31, INT32_MAX);
}

TINE_EMULATED __x128_t _qsmpy32r1(__x128_t a, __x128_t b) {
    return _ito128(tine_c6x_fraction_product(a, b, 3), tine_c6x_fraction_product(a, b, 2),
                   tine_c6x_fraction_product(a, b, 1), tine_c6x_fraction_product(a, b, 0));
}

/* Floats, rounded to the nearest as after a reset. Unlike the core's, they may be subnormal. */

TINE_EMULATED __float2_t _daddsp(__float2_t a, __float2_t b) {
    return _ftof2(a.high + b.high, a.low + b.low);
}
TINE_EMULATED __float2_t _dsubsp(__float2_t a, __float2_t b) {
    return _ftof2(a.high - b.high, a.low - b.low);
}
TINE_EMULATED __float2_t _dmpysp(__float2_t a, __float2_t b) {
    return _ftof2(a.high * b.high, a.low * b.low);
}

TINE_EMULATED __float2_t _dinthsp(unsigned x) {
    return _ftof2((float)tine_c6x_half(x, 1), (float)tine_c6x_half(x, 0));
}

/* Nor does the guide say what becomes of a NaN, or of a number beyond 32 bits. */
TINE_EMULATED unsigned tine_c6x_nearest(float x) {
    if (!(x >= -0x1p31F && x < 0x1p31F)) tine_c6x_fault("a float beyond 32 bits", "_dspint");
    const int whole = (int)x, is_odd = whole & 1;
    const float rest = x - (float)whole;
    return (unsigned)(whole + (rest > 0.5F || (rest == 0.5F && is_odd)) -
                      (rest < -0.5F || (rest == -0.5F && is_odd)));
}

TINE_EMULATED long long _dspint(__float2_t x) {
    return _itoll(tine_c6x_nearest(x.high), tine_c6x_nearest(x.low));
}

/* NOLINTEND(bugprone-reserved-identifier) */

#endif
