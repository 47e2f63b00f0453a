/* Products of int16 pairs on HVX; isa/portable/pairs.h has the contracts. */
#ifndef TINE_PAIRS_H
#define TINE_PAIRS_H

#include "vector_int.h"
#include "vector_memory.h"

typedef int32_t tine_hvx_pair __attribute__((may_alias));

TINE_INLINE tine_vi tine_load_pairs(const int32_t *from) { return tine_vb_load_aligned(from); }

TINE_INLINE tine_vi tine_multiply_pairs(tine_vi pairs, const int16_t *factors) {
    return Q6_Vw_vdmpy_VhRh_sat(pairs, *(const tine_hvx_pair *)factors);
}

TINE_INLINE tine_vi tine_add_pairs(tine_vi sums, tine_vi pairs, const int16_t *factors) {
    return Q6_Vw_vdmpyacc_VwVhRh_sat(sums, pairs, *(const tine_hvx_pair *)factors);
}

#endif
