/* vcvtb and vcvtt, between a vector of floats and the even or odd lanes of a vector of halves. GNU as 2.40
 * doubles their register numbers without a word, so they are given to it as bits, and the intrinsics cannot
 * be used. */
#ifndef TINE_HALF_CONVERSIONS_H
#define TINE_HALF_CONVERSIONS_H

#include "base.h"

/* clang-format off */
#ifdef __clang__
#define TINE_CONVERT(mnemonic, bits, to, from) mnemonic " " to ", " from "\n"
#else
#define TINE_CONVERT(mnemonic, bits, to, from) \
    ".irp d, 0, 1, 2, 3, 4, 5, 6, 7\n .irp m, 0, 1, 2, 3, 4, 5, 6, 7\n .ifc " to "_" from ",q\\d\\()_q\\m\n" \
    ".inst.w " bits " + (\\d << 13) + (\\m << 1)\n .endif\n .endr\n .endr\n"
#endif
/* clang-format on */

#define TINE_WIDEN_EVEN(to, from) TINE_CONVERT("vcvtb.f32.f16", "0xfe3f0e01", to, from)
#define TINE_WIDEN_ODD(to, from) TINE_CONVERT("vcvtt.f32.f16", "0xfe3f1e01", to, from)
#define TINE_NARROW_TO_EVEN(to, from) TINE_CONVERT("vcvtb.f16.f32", "0xee3f0e01", to, from)
#define TINE_NARROW_TO_ODD(to, from) TINE_CONVERT("vcvtt.f16.f32", "0xee3f1e01", to, from)

#if __ARM_FEATURE_MVE & 2

TINE_INLINE float32x4_t tine_widen_lanes(uint16x8_t halves, const int odd) {
    float32x4_t floats;
    if (odd)
        __asm__(TINE_WIDEN_ODD("%q0", "%q1") : "=w"(floats) : "w"(halves));
    else
        __asm__(TINE_WIDEN_EVEN("%q0", "%q1") : "=w"(floats) : "w"(halves));
    return floats;
}

/* The odd lanes are anything. */
TINE_INLINE uint16x8_t tine_narrow_to_even(float32x4_t floats) {
    uint16x8_t halves;
    __asm__(TINE_NARROW_TO_EVEN("%q0", "%q1") : "=w"(halves) : "w"(floats));
    return halves;
}

TINE_INLINE uint16x8_t tine_narrow_to_odd(uint16x8_t halves, float32x4_t floats) {
    __asm__(TINE_NARROW_TO_ODD("%q0", "%q1") : "+w"(halves) : "w"(floats));
    return halves;
}

#endif

#endif
