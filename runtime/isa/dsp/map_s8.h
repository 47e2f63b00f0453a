/* Microkernels on rows of int8; the portable file of this name has the contracts. */
#ifndef TINE_MAP_S8_H
#define TINE_MAP_S8_H

#include "clamp_s8.h"
#include "layers_s8.h"
#include "packed.h"

/* A scale without a positive shift, as TINE_FINISH_GENERAL in assembly.h takes it. */
typedef struct {
    int32_t multiplier, power;
} tine_down_scale;

TINE_INLINE tine_down_scale tine_down_scale_of(tine_scale scale) {
    return (tine_down_scale){scale.multiplier, INT32_MIN >> -scale.shift};
}

/* rescale(doubled / 2) + addend */
TINE_INLINE int32_t tine_scale_down(int32_t doubled, tine_down_scale scale, int32_t addend) {
    __asm__("smmulr %0, %0, %1\n add %0, %0, %0\n add %0, %0, %0, asr #31\n smmlsr %0, %0, %2, %3"
            : "+&r"(doubled)
            : "r"(scale.multiplier), "r"(scale.power), "r"(addend));
    return doubled;
}

/* base + x * 2^bits in one instruction, which compilers take apart. */
#define TINE_ADD_RAISED(x, base, bits) __asm__("add %0, %1, %0, lsl %2" : "+r"(x) : "r"(base), "n"(bits))

typedef struct {
    int32_t a_base, b_base, zero_point;
    tine_down_scale b, sum;
} tine_adder;

TINE_INLINE int8_t tine_add_one(const tine_adder *adder, int32_t a, int32_t b) {
    TINE_ADD_RAISED(a, adder->a_base, TINE_ADD_S8_HEADROOM - 1);
    TINE_ADD_RAISED(b, adder->b_base, TINE_ADD_S8_HEADROOM + 1);
    return (int8_t)__ssat(tine_scale_down(2 * tine_scale_down(b, adder->b, a), adder->sum, adder->zero_point),
                          8);
}

TINE_INLINE void tine_add_row(const tine_add_s8 *add, int32_t count, const int8_t *a, const int8_t *b,
                              int8_t *output) {
    const int32_t unit = (int32_t)2 << TINE_ADD_S8_HEADROOM;
    const tine_adder adder = {-add->a_zero_point * (unit / 4), -add->b_zero_point * unit,
                              add->output.zero_point, tine_down_scale_of(add->b_scale),
                              tine_down_scale_of(add->sum_scale)};
    const int8_t *const end = output + count;
    while (output != end) *output++ = tine_add_one(&adder, *a++, *b++);
}

/* The operand with the coarser step is just halved. */
TINE_KERNEL void tine_add_s8_row(const tine_add_s8 *parameters, int32_t count, const int8_t *a,
                                 const int8_t *b, int8_t *output) {
    tine_add_s8 add = *parameters;
    const int is_swapped = tine_is_one_half(add.b_scale);
    if (is_swapped) {
        add.a_zero_point = parameters->b_zero_point, add.b_zero_point = parameters->a_zero_point;
        add.a_scale = parameters->b_scale, add.b_scale = parameters->a_scale;
    }
    tine_add_row(&add, count, is_swapped ? b : a, is_swapped ? a : b, output);
    tine_clamp_rows(&parameters->output, 1, count, count, output);
}

TINE_KERNEL void tine_lookup_s8_row(const int8_t *table, int32_t count, const int8_t *input, int8_t *output) {
    const int8_t *const end = input + count;
    table += 128;
    TINE_NO_UNROLL
    for (; end - input >= 8; input += 8, output += 8) {
        TINE_UNROLL
        for (int i = 0; i < 8; i++) output[i] = table[input[i]];
    }
    TINE_NO_UNROLL
    while (input != end) *output++ = table[*input++];
}

#endif
