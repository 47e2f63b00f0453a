/* Microkernels on rows of int8 for NEON; isa/portable/map_s8.h has the contracts. */
#ifndef TINE_MAP_S8_H
#define TINE_MAP_S8_H

#include "vector_add_s8.h"

/* Each tbx serves the lanes whose index lies in one quarter of the table, and leaves the others alone. */
TINE_INLINE tine_vb tine_lookup_s8_lanes(const int8x16x4_t *quarters, tine_vb x) {
    tine_vb result = x;
    TINE_UNROLL
    for (int i = 0; i < 4; i++)
        result = vqtbx4q_s8(result, quarters[i],
                            vreinterpretq_u8_s8(vsubq_s8(x, tine_vb_splat(INT8_MIN + 64 * i))));
    return result;
}

TINE_KERNEL void tine_lookup_s8_row(const int8_t *table, int32_t count, const int8_t *input, int8_t *output) {
    const int8x16x4_t quarters[4] = {vld1q_s8_x4(table), vld1q_s8_x4(table + 64), vld1q_s8_x4(table + 128),
                                     vld1q_s8_x4(table + 192)};
    int32_t i = 0;
    for (; count - i >= TINE_S8_LANES; i += TINE_S8_LANES)
        tine_vb_store(output + i, tine_lookup_s8_lanes(quarters, tine_vb_load(input + i)));
    for (; i < count; i++) output[i] = table[input[i] + 128];
}

#endif
