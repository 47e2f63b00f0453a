/* Microkernels on rows of int8 for HVX; isa/portable/map_s8.h has the contracts. */
#ifndef TINE_MAP_S8_H
#define TINE_MAP_S8_H

#include "vector_add_s8.h"

/* Each vlut32 serves the lanes whose index lies in one eighth of the table, which it wants shuffled. */
TINE_INLINE tine_vb tine_lookup_s8_lanes(tine_vb negative, tine_vb positive, tine_vb x) {
    tine_vb result = Q6_Vb_vlut32_VbVbR(x, positive, 0);
    TINE_UNROLL
    for (int eighth = 1; eighth < 8; eighth++)
        result = Q6_Vb_vlut32or_VbVbVbR(result, x, eighth < 4 ? positive : negative, eighth);
    return result;
}

TINE_KERNEL void tine_lookup_s8_row(const int8_t *table, int32_t count, const int8_t *input, int8_t *output) {
    const tine_vb negative = Q6_Vb_vshuff_Vb(tine_vb_load_aligned(table));
    const tine_vb positive = Q6_Vb_vshuff_Vb(tine_vb_load_aligned(table + TINE_S8_LANES));
    for (; count >= TINE_S8_LANES; count -= TINE_S8_LANES, input += TINE_S8_LANES, output += TINE_S8_LANES)
        tine_vb_store(output, tine_lookup_s8_lanes(negative, positive, tine_vb_load(input)));
    if (count > 0)
        tine_vb_store_part(output, tine_lookup_s8_lanes(negative, positive, tine_vb_load_part(input, count)),
                           count);
}

#endif
