/* Halves by widening loads and narrowing stores. The portable file of this name states the contracts. */
#ifndef TINE_CONVERT_F16_H
#define TINE_CONVERT_F16_H

#include "f16.h"
#include "half_conversions.h"
#include "vector.h"

#if __ARM_FEATURE_MVE & 2
TINE_INLINE tine_vf tine_floats_of_halves(uint32x4_t bits) { return tine_widen_lanes((uint16x8_t)bits, 0); }
TINE_INLINE uint32x4_t tine_halves_of_floats(tine_vf x) { return (uint32x4_t)tine_narrow_to_even(x); }
#else
TINE_INLINE tine_vf tine_floats_of_halves(uint32x4_t bits) { return TINE_EACH_LANE(tine_f16_to_float, bits); }
TINE_INLINE uint32x4_t tine_halves_of_floats(tine_vf x) {
    return (uint32x4_t){tine_f16_from_float(x[0]), tine_f16_from_float(x[1]), tine_f16_from_float(x[2]),
                        tine_f16_from_float(x[3])};
}
#endif

/* gcc 12 takes these loads and stores to touch less than they do, and moves them past those of neighbouring
 * elements, unless it knows nothing of the address. */
#ifdef __clang__
#define TINE_HIDE_ADDRESS(pointer) (void)0
#else
#define TINE_HIDE_ADDRESS(pointer) __asm__("" : "+r"(pointer))
#endif

TINE_INLINE tine_vf tine_vf_load_f16(const tine_f16 *from, int32_t lanes) {
    TINE_HIDE_ADDRESS(from);
    return tine_floats_of_halves(tine_is_whole(lanes) ? vldrhq_u32(from)
                                                      : vldrhq_z_u32(from, tine_first_lanes(lanes)));
}

TINE_INLINE void tine_vf_store_f16(tine_f16 *to, tine_vf x, int32_t lanes) {
    TINE_HIDE_ADDRESS(to);
    if (tine_is_whole(lanes))
        vstrhq_u32(to, tine_halves_of_floats(x));
    else
        vstrhq_p_u32(to, tine_halves_of_floats(x), tine_first_lanes(lanes));
}

#endif
