/* Interleaved copies on HVX; isa/portable/interleave.h has the contract. Each byte of the destination looks
 * its own up in a vector of the source. */
#ifndef TINE_INTERLEAVE_H
#define TINE_INTERLEAVE_H

#include "vector_memory.h"

/* For each byte: where it comes from, and whether it is part of an element. */
typedef struct {
    tine_vb sources, is_wanted;
} tine_interleaving;

TINE_INLINE tine_interleaving tine_plan_interleaving(int32_t to_step, int32_t from_step, int32_t size) {
    const tine_vb positions = tine_vb_positions();
    tine_vb within = positions, start = Q6_V_vzero();
    TINE_UNROLL
    for (int bit = 6; bit >= 0; bit--) { /* a long division by the step */
        if (to_step << bit >= TINE_HVX_BYTES) continue;
        const HVX_VectorPred is_less = Q6_Q_vcmp_gt_VbVb(Q6_Vb_vsplat_R(to_step << bit), within);
        within = Q6_Vb_condnac_QnVbVb(is_less, within, Q6_Vb_vsplat_R(to_step << bit));
        start = Q6_Vb_condacc_QnVbVb(is_less, start, Q6_Vb_vsplat_R(from_step << bit));
    }
    return (tine_interleaving){Q6_Vb_vadd_VbVb(start, within),
                               Q6_V_vand_QR(Q6_Q_vcmp_gt_VbVb(Q6_Vb_vsplat_R(size), within), -1)};
}

/* The two ranges are `to_bytes` and `from_bytes` long, and at most a vector. */
TINE_INLINE void tine_interleave_vector(tine_interleaving plan, char *to, int32_t to_bytes, const char *from,
                                        int32_t from_bytes) {
    const tine_vb table = Q6_Vb_vshuff_Vb(tine_vb_load_part(from, from_bytes)), zero = Q6_V_vzero();
    tine_vb x = Q6_Vb_vlut32_VbVbR(plan.sources, table, 0);
    TINE_UNROLL
    for (int quarter = 1; quarter < 4; quarter++)
        if (32 * quarter < from_bytes) x = Q6_Vb_vlut32or_VbVbVbR(x, plan.sources, table, quarter);
    const int32_t address = tine_hvx_address(to);
    const tine_vb wanted = Q6_V_vand_QV(Q6_Q_vsetq2_R(to_bytes), plan.is_wanted),
                  placed = Q6_V_vlalign_VVR(x, x, address);
    Q6_vmem_QRIV(Q6_Q_vand_VR(Q6_V_vlalign_VVR(wanted, zero, address), -1), to, placed);
    Q6_vmem_QRIV(Q6_Q_vand_VR(Q6_V_vlalign_VVR(zero, wanted, address), -1), to + to_bytes - 1, placed);
}

TINE_INLINE void tine_copy_interleaved(void *to, const int32_t to_step, const void *from,
                                       const int32_t from_step, const int32_t size, int32_t count) {
    const tine_interleaving plan = tine_plan_interleaving(to_step, from_step, size);
    const int32_t most = TINE_HVX_BYTES / tine_max(to_step, from_step), rest = count % most;
    char *out = to;
    const char *in = from;
    TINE_NO_UNROLL
    for (int32_t i = 0; i < count / most; i++, out += most * to_step, in += most * from_step)
        tine_interleave_vector(plan, out, (most - 1) * to_step + size, in, (most - 1) * from_step + size);
    if (rest > 0)
        tine_interleave_vector(plan, out, (rest - 1) * to_step + size, in, (rest - 1) * from_step + size);
}

#endif
