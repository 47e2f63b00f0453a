/* Microkernels on rows of int8. The output may be exactly an input. */
#ifndef TINE_MAP_S8_H
#define TINE_MAP_S8_H

#include "base.h"
#include "layers_s8.h"

TINE_INLINE int32_t tine_addend_s8(int32_t x, int32_t zero_point, tine_scale scale) {
    return tine_rescale((x - zero_point) * ((int32_t)1 << TINE_ADD_S8_HEADROOM), scale.multiplier,
                        scale.shift);
}

/* None of the three scales has a positive shift, and one operand's is exactly 1/2. */
TINE_KERNEL void tine_add_s8_row(const tine_add_s8 *parameters, int32_t count, const int8_t *a,
                                 const int8_t *b, int8_t *output) {
    const tine_add_s8 add = *parameters;
    for (int32_t i = 0; i < count; i++) {
        const int32_t sum = tine_addend_s8(a[i], add.a_zero_point, add.a_scale) +
                            tine_addend_s8(b[i], add.b_zero_point, add.b_scale);
        output[i] =
            tine_narrow_s8(tine_rescale(sum, add.sum_scale.multiplier, add.sum_scale.shift), add.output);
    }
}

/* The table has 256 entries, from that of -128 up, and is aligned for the instruction set. */
TINE_KERNEL void tine_lookup_s8_row(const int8_t *table, int32_t count, const int8_t *input, int8_t *output) {
    for (int32_t i = 0; i < count; i++) output[i] = table[input[i] + 128];
}

#endif
