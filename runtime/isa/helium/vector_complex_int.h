/* Two complex int32. kernels/single_complex_int.h has the contracts. */
#ifndef TINE_VECTOR_COMPLEX_INT_H
#define TINE_VECTOR_COMPLEX_INT_H

#include "interleaved_complex_int.h"

/* In gcc the intrinsics are macros, so vector literals need their parentheses. */
TINE_INLINE tine_vz tine_vz_load_reversed(const int32_t *from) {
    return vldrwq_gather_shifted_offset_s32(from, ((uint32x4_t){2, 3, 0, 1}));
}
TINE_INLINE void tine_vz_scatter(int32_t *to, int32_t distance, tine_vz x) {
    vstrwq_scatter_shifted_offset_s32(to, ((uint32x4_t){0, 1, (uint32_t)distance, (uint32_t)distance + 1}),
                                      x);
}
TINE_INLINE void tine_vz_store_reversed(int32_t *to, tine_vz x) {
    vstrwq_scatter_shifted_offset_s32(to, ((uint32x4_t){2, 3, 0, 1}), x);
}

TINE_INLINE tine_vz tine_vz_add_turned(tine_vz a, tine_vz b) { return vcaddq_rot90_s32(a, b); }
TINE_INLINE tine_vz tine_vz_sub_turned(tine_vz a, tine_vz b) { return vcaddq_rot270_s32(a, b); }
TINE_INLINE tine_vz tine_vz_conjugate(tine_vz a) { return vmulq_s32(a, ((tine_vz){1, -1, 1, -1})); }

TINE_INLINE tine_vz_turn tine_vz_load_turns(const int32_t *from) {
    return (tine_vz_turn){vldrwq_gather_shifted_offset_s32(from, ((uint32x4_t){0, 0, 2, 2})),
                          vldrwq_gather_shifted_offset_s32(from, ((uint32x4_t){1, 1, 3, 3}))};
}
TINE_INLINE tine_vz_turn tine_vz_splat_turn(const int32_t *from) {
    return (tine_vz_turn){tine_vi_splat(from[0]), tine_vi_splat(from[1])};
}
TINE_INLINE tine_vz tine_vz_turned(tine_vz a, tine_vz_turn turn) {
    return tine_vz_add_turned(vrmulhq_s32(a, turn.re), vrmulhq_s32(a, turn.im));
}

#endif
