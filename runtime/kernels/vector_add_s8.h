/* The addition of isa/portable/map_s8.h, written once for the instruction sets that have a vector_s8.h. */
#ifndef TINE_VECTOR_ADD_S8_H
#define TINE_VECTOR_ADD_S8_H

#include "layers_s8.h"
#include "vector_lanes_s8.h"

TINE_INLINE tine_vsums tine_addends_s8(tine_vb x, int32_t zero_point, tine_scale scale) {
    tine_vsums addends =
        tine_vsums_scale_up(tine_vh_difference(x, tine_vb_splat(zero_point)), scale.multiplier);
    TINE_UNROLL
    for (int j = 0; j < TINE_S8_PARTS; j++)
        addends.part[j] = tine_vw_round_shift(addends.part[j], tine_vscale_splat(scale));
    return addends;
}

TINE_INLINE void tine_add_s8_lanes(const tine_add_s8 *add, int32_t lanes, const int8_t *a, const int8_t *b,
                                   int8_t *output) {
    const tine_vscale scale = tine_vscale_splat(add->sum_scale);
    const tine_vsums first = tine_addends_s8(tine_vb_load_lanes(a, lanes), add->a_zero_point, add->a_scale);
    tine_vsums sums = tine_addends_s8(tine_vb_load_lanes(b, lanes), add->b_zero_point, add->b_scale);
    TINE_UNROLL
    for (int j = 0; j < TINE_S8_PARTS; j++) {
        const tine_vw sum = tine_vw_add(first.part[j], sums.part[j]);
        sums.part[j] = tine_vw_round_shift(tine_vw_multiply_high(sum, scale.multiplier), scale);
    }
    tine_vb_store_lanes(output, tine_vsums_narrow(sums, add->output), lanes);
}

TINE_KERNEL void tine_add_s8_row(const tine_add_s8 *parameters, int32_t count, const int8_t *a,
                                 const int8_t *b, int8_t *output) {
    const tine_add_s8 add = *parameters;
    int32_t i = 0;
    for (; count - i >= TINE_S8_LANES; i += TINE_S8_LANES)
        tine_add_s8_lanes(&add, TINE_S8_LANES, a + i, b + i, output + i);
    if (i < count) tine_add_s8_lanes(&add, count % TINE_S8_LANES, a + i, b + i, output + i);
}

#endif
