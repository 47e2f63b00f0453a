/* The routines that gcc and clang call on Cortex-M, which firmware gets from its toolchain's libraries. */
#include <stddef.h>
#include <stdint.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the names are the compiler's */

/* These cores load and store single words at any address. */
typedef uint32_t __attribute__((may_alias, aligned(1))) word;

/* Sixteen bytes a turn, as newlib does, so that counts are not inflated by a poor library. It goes upwards,
 * which `memmove` relies on. */
void *memcpy(void *to, const void *from, size_t size) {
    word *out = to;
    const word *in = from;
    for (; size >= 4 * sizeof(word); size -= 4 * sizeof(word), in += 4, out += 4)
        out[0] = in[0], out[1] = in[1], out[2] = in[2], out[3] = in[3];
    for (; size >= sizeof(word); size -= sizeof(word)) *out++ = *in++;
    if (size > 0) ((char *)out)[0] = ((const char *)in)[0];
    if (size > 1) ((char *)out)[1] = ((const char *)in)[1];
    if (size > 2) ((char *)out)[2] = ((const char *)in)[2];
    return to;
}

void *memmove(void *to, const void *from, size_t size) {
    if ((uintptr_t)to - (uintptr_t)from >= size) return memcpy(to, from, size);
    while (size--) ((char *)to)[size] = ((const char *)from)[size];
    return to;
}

void *memset(void *to, int byte, size_t size) {
    const uint32_t bytes = (uint8_t)byte * 0x01010101U;
    word *out = to;
    for (; size >= 4 * sizeof(word); size -= 4 * sizeof(word), out += 4)
        out[0] = out[1] = out[2] = out[3] = bytes;
    for (; size >= sizeof(word); size -= sizeof(word)) *out++ = bytes;
    if (size > 0) ((char *)out)[0] = (char)byte;
    if (size > 1) ((char *)out)[1] = (char)byte;
    if (size > 2) ((char *)out)[2] = (char)byte;
    return to;
}

/* Each has variants for pointers that are aligned to 4 and 8 bytes. */
#define FOR_ANY_ALIGNMENT(name, call, ...)        \
    void __aeabi_##name(__VA_ARGS__) { call; }    \
    void __aeabi_##name##4(__VA_ARGS__) { call; } \
    void __aeabi_##name##8(__VA_ARGS__) { call; }

FOR_ANY_ALIGNMENT(memcpy, memcpy(to, from, size), void *to, const void *from, size_t size)
FOR_ANY_ALIGNMENT(memmove, memmove(to, from, size), void *to, const void *from, size_t size)
FOR_ANY_ALIGNMENT(memset, memset(to, byte, size), void *to, size_t size, int byte)
FOR_ANY_ALIGNMENT(memclr, memset(to, 0, size), void *to, size_t size)

__attribute__((used)) static uint64_t divide_unsigned(uint64_t rest, uint64_t divisor, uint64_t *remainder) {
    uint64_t quotient = 0;
    if (divisor && (rest | divisor) >> 32 == 0) {
        quotient = (uint32_t)rest / (uint32_t)divisor;
        rest = (uint32_t)rest % (uint32_t)divisor;
    } else if (divisor && divisor <= rest) {
        for (int bit = __builtin_clzll(divisor) - __builtin_clzll(rest); bit >= 0; bit--) {
            quotient <<= 1;
            if (rest >= divisor << bit) rest -= divisor << bit, quotient++;
        }
    }
    *remainder = rest;
    return quotient;
}

static uint64_t magnitude(int64_t x) { return x < 0 ? -(uint64_t)x : (uint64_t)x; }

__attribute__((used)) static uint64_t divide_signed(int64_t a, int64_t b, uint64_t *remainder) {
    const uint64_t quotient = divide_unsigned(magnitude(a), magnitude(b), remainder);
    if (a < 0) *remainder = -*remainder;
    return (a < 0) != (b < 0) ? -quotient : quotient;
}

/* The quotient returns in r0 and r1 and the remainder in r2 and r3, which C cannot say. */
#define DIVISION(name, function)             \
    __attribute__((naked)) void name(void) { \
        __asm__("push {r4, lr}\n"            \
                "sub sp, #16\n"              \
                "add r4, sp, #8\n"           \
                "str r4, [sp]\n"             \
                "bl " #function "\n"         \
                "ldrd r2, r3, [sp, #8]\n"    \
                "add sp, #16\n"              \
                "pop {r4, pc}");             \
    }

DIVISION(__aeabi_uldivmod, divide_unsigned)
DIVISION(__aeabi_ldivmod, divide_signed)

/* These pass floats in integer registers, whatever the float ABI. */
#define CONVERSION __attribute__((pcs("aapcs")))

/* The bits that are shifted out leave a trace in the lowest, so that the one rounding is right. */
CONVERSION float __aeabi_ul2f(uint64_t x) {
    float scale = 1;
    while (x >> 32) x = x >> 4 | ((x & 15) != 0), scale *= 16;
    return (float)(uint32_t)x * scale;
}

CONVERSION float __aeabi_l2f(int64_t x) {
    return x < 0 ? -__aeabi_ul2f(magnitude(x)) : __aeabi_ul2f((uint64_t)x);
}

CONVERSION uint64_t __aeabi_f2ulz(float x) {
    const uint32_t high = (uint32_t)(x * 0x1p-32F);
    return (uint64_t)high << 32 | (uint32_t)(x - (float)high * 0x1p32F);
}

CONVERSION int64_t __aeabi_f2lz(float x) { return (int64_t)(x < 0 ? -__aeabi_f2ulz(-x) : __aeabi_f2ulz(x)); }

/* NOLINTEND(bugprone-reserved-identifier) */
