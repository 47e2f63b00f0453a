/* Microkernels on rows of int8 for Helium; isa/portable/map_s8.h has the contracts. The loops are assembly
 * because gcc cannot make a tail-predicated one. */
#ifndef TINE_MAP_S8_H
#define TINE_MAP_S8_H

#include "base.h"
#include "layers_s8.h"

/* A high multiply by this shifts a number below 2^30 right, with ties upwards. */
TINE_INLINE int32_t tine_shifting_multiplier(int32_t shift) {
    return shift ? (int32_t)1 << (31 + shift) : INT32_MAX;
}

/* The halved operand needs no rounding. The other, and the sum, lose 1 if negative (see round_shift.h), and
 * are shifted by a multiply, which makes the next addition too. */
TINE_KERNEL void tine_add_s8_row(const tine_add_s8 *add, int32_t count, const int8_t *a, const int8_t *b,
                                 int8_t *output) {
    enum { GAIN = 1 << TINE_ADD_S8_HEADROOM };
    const int is_a_halved = tine_is_one_half(add->a_scale);
    const int8_t *halved = is_a_halved ? a : b, *other = is_a_halved ? b : a;
    const int32_t halved_zero = is_a_halved ? add->a_zero_point : add->b_zero_point;
    const int32_t other_zero = add->a_zero_point + add->b_zero_point - halved_zero;
    const tine_scale scale = is_a_halved ? add->b_scale : add->a_scale, sum_scale = add->sum_scale;
    int8_t *to = output;
    int32x4_t x, sum;
    __asm__ volatile(
        "wlstp.32 lr, %[count], 2f\n"
        "1: vldrb.s32 %q[x], [%[other]], #4\n"
        "vmlas.s32 %q[x], %q[gain], %[offset]\n"
        "vldrb.s32 %q[sum], [%[halved]], #4\n"
        "vqrdmulh.s32 %q[x], %q[x], %[multiplier]\n"
        "vqdmlah.s32 %q[x], %q[x], %[rounds]\n"
        "vmlas.s32 %q[sum], %q[half_gain], %[half_offset]\n"
        "vqrdmlah.s32 %q[sum], %q[x], %[shift]\n"
        "vqrdmulh.s32 %q[sum], %q[sum], %q[sum_multiplier]\n"
        "vqdmlah.s32 %q[sum], %q[sum], %[sum_rounds]\n"
        "vqrdmlash.s32 %q[sum], %q[sum_shift], %[zero_point]\n"
        "vmax.s32 %q[sum], %q[sum], %q[min]\n"
        "vmin.s32 %q[sum], %q[sum], %q[max]\n"
        "vstrb.32 %q[sum], [%[output]], #4\n"
        "letp lr, 1b\n"
        "2:"
        : [other] "+&l"(other), [halved] "+&l"(halved), [output] "+&l"(to), [x] "=&w"(x), [sum] "=&w"(sum)
        : [count] "r"(count), [gain] "w"(vdupq_n_s32(GAIN)), [offset] "r"(-other_zero * GAIN),
          [half_gain] "w"(vdupq_n_s32(GAIN / 2)), [half_offset] "r"(-halved_zero * (GAIN / 2)),
          [multiplier] "r"(scale.multiplier), [rounds] "r"(scale.shift < 0),
          [shift] "r"(tine_shifting_multiplier(scale.shift)),
          [sum_multiplier] "w"(vdupq_n_s32(sum_scale.multiplier)), [sum_rounds] "r"(sum_scale.shift < 0),
          [sum_shift] "w"(vdupq_n_s32(tine_shifting_multiplier(sum_scale.shift))),
          [zero_point] "r"(add->output.zero_point), [min] "w"(vdupq_n_s32(add->output.min)),
          [max] "w"(vdupq_n_s32(add->output.max))
        : "lr", "memory");
}

/* A gather makes the same loads as a scalar loop, and saves all its other work. */
TINE_KERNEL void tine_lookup_s8_row(const int8_t *table, int32_t count, const int8_t *input, int8_t *output) {
    int8_t *to = output;
    int8x16_t index, entry;
    __asm__ volatile("wlstp.8 lr, %[count], 2f\n"
                     "1: vldrb.u8 %q[index], [%[input]], #16\n"
                     "vadd.i8 %q[index], %q[index], %[middle]\n"
                     "vldrb.u8 %q[entry], [%[table], %q[index]]\n"
                     "vstrb.8 %q[entry], [%[output]], #16\n"
                     "letp lr, 1b\n"
                     "2:"
                     : [input] "+&r"(input), [output] "+&r"(to), [index] "=&w"(index), [entry] "=&w"(entry)
                     : [count] "r"(count), [table] "r"(table), [middle] "r"(128)
                     : "lr", "memory");
}

#endif
