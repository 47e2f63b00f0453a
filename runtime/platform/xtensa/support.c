/* The routines that gcc calls on Xtensa, and that Debian's libgcc leaves to the ROM of the ESP8266. */
#include <stddef.h>
#include <stdint.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the names are the compiler's */

void *memcpy(void *to, const void *from, size_t size) {
    for (size_t i = 0; i < size; i++) ((volatile char *)to)[i] = ((const char *)from)[i];
    return to;
}

void *memset(void *to, int byte, size_t size) {
    for (size_t i = 0; i < size; i++) ((volatile char *)to)[i] = (char)byte;
    return to;
}

uint64_t __umulsidi3(uint32_t a, uint32_t b) {
    const uint32_t a_low = a & 0xffff, a_high = a >> 16, b_low = b & 0xffff, b_high = b >> 16;
    const uint64_t middle = (uint64_t)(a_low * b_high) + (uint64_t)(a_high * b_low);
    return ((uint64_t)(a_high * b_high) << 32) + (middle << 16) + (uint64_t)(a_low * b_low);
}

uint64_t __muldi3(uint64_t a, uint64_t b) {
    const uint32_t cross = (uint32_t)(a >> 32) * (uint32_t)b + (uint32_t)a * (uint32_t)(b >> 32);
    return __umulsidi3((uint32_t)a, (uint32_t)b) + ((uint64_t)cross << 32);
}

uint32_t __udivsi3(uint32_t a, uint32_t b) {
    uint32_t quotient = 0, bit = 1;
    for (; b && b <= a >> 1; b <<= 1) bit <<= 1;
    for (; bit; bit >>= 1, b >>= 1)
        if (a >= b) a -= b, quotient |= bit;
    return quotient;
}

uint32_t __umodsi3(uint32_t a, uint32_t b) { return a - __udivsi3(a, b) * b; }

int32_t __divsi3(int32_t a, int32_t b) {
    const uint32_t quotient =
        __udivsi3(a < 0 ? -(uint32_t)a : (uint32_t)a, b < 0 ? -(uint32_t)b : (uint32_t)b);
    return (int32_t)((a < 0) != (b < 0) ? -quotient : quotient);
}

/* These are in that libgcc. */
int64_t __divmoddi4(int64_t a, int64_t b, int64_t *rest);
uint64_t __udivmoddi4(uint64_t a, uint64_t b, uint64_t *rest);
float __floatdisf(int64_t x);
uint64_t __fixunssfdi(float x);

int64_t __divdi3(int64_t a, int64_t b) { return __divmoddi4(a, b, &(int64_t){0}); }
uint64_t __udivdi3(uint64_t a, uint64_t b) { return __udivmoddi4(a, b, NULL); }
uint64_t __umoddi3(uint64_t a, uint64_t b) { return a - __udivdi3(a, b) * b; }
float __floatsisf(int32_t x) { return __floatdisf(x); }
float __floatunsisf(uint32_t x) { return __floatdisf(x); }
uint32_t __fixunssfsi(float x) { return (uint32_t)__fixunssfdi(x); }

/* Floats come and go in the registers of integers, so these take their bits. */

#define SIGN 0x80000000U
#define INFINITE 0x7f800000U
#define QUIET_NAN 0x7fc00000U

/* A finite float is its digits times 2^(its exponent - 150). */
static int exponent_of(uint32_t x) { return x & INFINITE ? (int)((x & INFINITE) >> 23) : 1; }
static uint32_t digits_of(uint32_t x) { return (x & 0x7fffff) | (x & INFINITE ? 0x800000 : 0); }

/* With ties to even. The digits are not 0, and have fewer than 63 bits. */
static uint32_t nearest_float(uint32_t sign, uint64_t digits, int exponent) {
    int excess = 40 - __builtin_clzll(digits);
    if (exponent + excess < 1) excess = 1 - exponent;
    if (exponent + excess > 254) return sign | INFINITE;
    if (excess > 63) return sign;
    if (excess > 0)
        digits = (digits + ((uint64_t)1 << (excess - 1)) - 1 + (digits >> excess & 1)) >> excess;
    else
        digits <<= -excess;
    return sign | (((uint32_t)(exponent + excess - 1) << 23) + (uint32_t)digits);
}

uint32_t __addsf3(uint32_t a, uint32_t b) {
    enum { REACH = 30 }; /* a float that is further below another does not move it */
    if ((a & ~SIGN) < (b & ~SIGN)) return __addsf3(b, a);
    if ((a & ~SIGN) >= INFINITE) return (a ^ b) == SIGN ? QUIET_NAN : a;
    const int gap = exponent_of(a) - exponent_of(b);
    if (gap > REACH) return a;
    const uint64_t greater = (uint64_t)digits_of(a) << gap;
    const uint64_t sum = (a ^ b) & SIGN ? greater - digits_of(b) : greater + digits_of(b);
    return sum ? nearest_float(a & SIGN, sum, exponent_of(b)) : a & b & SIGN;
}

uint32_t __subsf3(uint32_t a, uint32_t b) { return __addsf3(a, b ^ SIGN); }

uint32_t __mulsf3(uint32_t a, uint32_t b) {
    const uint32_t sign = (a ^ b) & SIGN;
    if ((a & ~SIGN) < (b & ~SIGN)) return __mulsf3(b, a);
    if ((a & ~SIGN) >= INFINITE) return b & ~SIGN ? sign | (a & ~SIGN) : QUIET_NAN;
    if ((b & ~SIGN) == 0) return sign;
    return nearest_float(sign, __umulsidi3(digits_of(a), digits_of(b)),
                         exponent_of(a) + exponent_of(b) - 150);
}

/* NOLINTEND(bugprone-reserved-identifier) */
