/* Moving HVX vectors at any address. A part is the first 1 to 128 bytes of a vector. Loads touch only the
 * aligned vectors that hold wanted bytes, and stores write exactly their bytes. */
#ifndef TINE_VECTOR_MEMORY_H
#define TINE_VECTOR_MEMORY_H

#include "base.h"

enum { TINE_HVX_BYTES = 128 };

typedef HVX_Vector tine_vb;
typedef int32_t tine_hvx_aligned __attribute__((vector_size(TINE_HVX_BYTES), may_alias));
typedef int32_t tine_hvx_unaligned __attribute__((vector_size(TINE_HVX_BYTES), may_alias, aligned(1)));

TINE_INLINE int32_t tine_hvx_address(const void *pointer) { return (int32_t)(uintptr_t)pointer; }

TINE_INLINE tine_vb tine_vb_load_aligned(const void *from) {
    return (tine_vb)(*(const tine_hvx_aligned *)from);
}
TINE_INLINE tine_vb tine_vb_load(const void *from) { return (tine_vb)(*(const tine_hvx_unaligned *)from); }
TINE_INLINE void tine_vb_store(void *to, tine_vb x) { *(tine_hvx_unaligned *)to = (tine_hvx_unaligned)x; }

/* The aligned vector that holds this byte. */
TINE_INLINE tine_vb tine_vb_load_around(const void *byte) {
    return tine_vb_load_aligned(__builtin_align_down(byte, TINE_HVX_BYTES));
}

TINE_INLINE tine_vb tine_vb_load_part(const void *from, int32_t count) {
    return Q6_V_valign_VVR(tine_vb_load_around((const char *)from + count - 1), tine_vb_load_around(from),
                           tine_hvx_address(from));
}

/* Each byte holds its own position. */
TINE_INLINE tine_vb tine_vb_positions(void) {
    return Q6_Vb_vsub_VbVb(Q6_Vb_prefixsum_Q(Q6_Q_vsetq2_R(TINE_HVX_BYTES)), Q6_Vb_vsplat_R(1));
}

/* Stores `count` bytes of x, from byte `first` on, with a masked store to each end's aligned vector. */
TINE_INLINE void tine_vb_store_range(void *to, tine_vb x, int32_t first, int32_t count) {
    const int32_t address = tine_hvx_address(to);
    const tine_vb placed = Q6_V_vlalign_VVR(x, x, address - first);
    /* How far each byte is from `to`: as unsigned in the first vector, and less 128 in the next. */
    const tine_vb positions = tine_vb_positions();
    const tine_vb distance =
        Q6_V_vlalign_VVR(positions, Q6_V_vxor_VV(positions, Q6_Vb_vsplat_R(TINE_HVX_BYTES)), address);
    Q6_vmem_QRIV(Q6_Q_vcmp_gt_VubVub(Q6_Vb_vsplat_R(count), distance), to, placed);
    Q6_vmem_QRIV(Q6_Q_vcmp_gt_VbVb(Q6_Vb_vsplat_R(count - TINE_HVX_BYTES), distance), (char *)to + count - 1,
                 placed);
}

TINE_INLINE void tine_vb_store_part(void *to, tine_vb x, int32_t count) {
    tine_vb_store_range(to, x, 0, count);
}

#endif
