/* Four int8 or two int16 numbers in a register. Words in memory need no alignment. */
#ifndef TINE_PACKED_H
#define TINE_PACKED_H

#include "base.h"
#include "fixed_point.h"

typedef struct __attribute__((packed, may_alias)) {
    int32_t value;
} tine_loose_word;

TINE_INLINE int32_t tine_load_packed(const void *from) { return ((const tine_loose_word *)from)->value; }
TINE_INLINE void tine_store_packed(void *to, int32_t word) { ((tine_loose_word *)to)->value = word; }

TINE_INLINE int32_t tine_four_of(int32_t byte) { return (int32_t)((uint8_t)byte * 0x01010101U); }

/* Bytes 1 and 3 as int16, as __sxtb16 gives bytes 0 and 2. */
TINE_INLINE int32_t tine_odd_bytes(int32_t word) {
    __asm__("sxtb16 %0, %1, ror #8" : "=r"(word) : "r"(word));
    return word;
}

/* Adds bytes 1 and 3 to the two int16, as __sxtab16 does bytes 0 and 2. */
TINE_INLINE int32_t tine_add_odd_bytes(int32_t halves, int32_t word) {
    __asm__("sxtab16 %0, %0, %1, ror #8" : "+r"(halves) : "r"(word));
    return halves;
}

/* a * b / 2^32, with ties upwards. */
TINE_INLINE int32_t tine_rounded_top(int32_t a, int32_t b) {
    __asm__("smmulr %0, %1, %2" : "=r"(a) : "r"(a), "r"(b));
    return a;
}

/* One statement each, because the flags that join the two instructions are not the compiler's to track. */
TINE_INLINE int32_t tine_max_bytes(int32_t a, int32_t b) {
    int32_t result;
    __asm__("ssub8 %0, %1, %2\n sel %0, %1, %2" : "=&r"(result) : "r"(a), "r"(b) : "cc");
    return result;
}
TINE_INLINE int32_t tine_min_bytes(int32_t a, int32_t b) {
    int32_t result;
    __asm__("ssub8 %0, %1, %2\n sel %0, %2, %1" : "=&r"(result) : "r"(a), "r"(b) : "cc");
    return result;
}

#endif
