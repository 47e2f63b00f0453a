/* The routines that clang calls on Hexagon, which a product gets from its toolchain's libraries. */
#include <stddef.h>
#include <stdint.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the names are the compiler's */

typedef uint64_t __attribute__((may_alias)) word;

/* Whole words where it can, so that counts with portable kernels are not inflated by a poor library. */
void *memcpy(void *restrict to, const void *restrict from, size_t size) {
    size_t done = 0;
    if (((uintptr_t)to | (uintptr_t)from) % sizeof(word) == 0)
        for (; done + sizeof(word) <= size; done += sizeof(word))
            *(word *)((char *)to + done) = *(const word *)((const char *)from + done);
    for (; done < size; done++) ((char *)to)[done] = ((const char *)from)[done];
    return to;
}

void *memset(void *to, int byte, size_t size) {
    for (size_t i = 0; i < size; i++) ((char *)to)[i] = (char)byte;
    return to;
}

void *__hexagon_memcpy_likely_aligned_min32bytes_mult8bytes(void *to, const void *from, size_t size) {
    return memcpy(to, from, size);
}

uint64_t __hexagon_udivdi3(uint64_t dividend, uint64_t divisor) {
    if (divisor == 0 || divisor > dividend) return 0;
    uint64_t quotient = 0;
    for (int bit = __builtin_clzll(divisor) - __builtin_clzll(dividend); bit >= 0; bit--) {
        if (dividend < divisor << bit) continue;
        dividend -= divisor << bit;
        quotient |= (uint64_t)1 << bit;
    }
    return quotient;
}

static uint64_t magnitude(int64_t x) { return x < 0 ? -(uint64_t)x : (uint64_t)x; }

int64_t __hexagon_divdi3(int64_t a, int64_t b) {
    uint64_t quotient = __hexagon_udivdi3(magnitude(a), magnitude(b));
    return (int64_t)((a < 0) != (b < 0) ? -quotient : quotient);
}

uint64_t __hexagon_umoddi3(uint64_t a, uint64_t b) { return a - __hexagon_udivdi3(a, b) * b; }
int64_t __hexagon_moddi3(int64_t a, int64_t b) { return a - __hexagon_divdi3(a, b) * b; }
uint32_t __hexagon_udivsi3(uint32_t a, uint32_t b) { return (uint32_t)__hexagon_udivdi3(a, b); }
uint32_t __hexagon_umodsi3(uint32_t a, uint32_t b) { return (uint32_t)__hexagon_umoddi3(a, b); }
int32_t __hexagon_divsi3(int32_t a, int32_t b) { return (int32_t)__hexagon_divdi3(a, b); }
int32_t __hexagon_modsi3(int32_t a, int32_t b) { return (int32_t)__hexagon_moddi3(a, b); }

/* Called by code that is optimised for size. Without `optnone`, this would be such code too. */
__attribute__((optnone)) float __hexagon_divsf3(float a, float b) { return a / b; }

/* NOLINTEND(bugprone-reserved-identifier) */
