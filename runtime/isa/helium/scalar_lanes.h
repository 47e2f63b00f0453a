/* What MVE cannot do, or not with subnormal numbers, on the scalar FPU. Its registers are the lanes of the
 * vector ones, so nothing moves. An operand cannot name a lane, and so the registers are fixed. */
#ifndef TINE_SCALAR_LANES_H
#define TINE_SCALAR_LANES_H

#include "base.h"

#if __ARM_FEATURE_MVE & 2

#define TINE_ON_EACH_LANE(name, instruction)                                        \
    TINE_INLINE float32x4_t name(float32x4_t a, float32x4_t b) {                    \
        register float32x4_t x __asm__("q0") = a, y __asm__("q1") = b;              \
        __asm__(instruction " s0, s0, s4\n" instruction " s1, s1, s5\n" instruction \
                            " s2, s2, s6\n" instruction " s3, s3, s7"               \
                : "+w"(x)                                                           \
                : "w"(y));                                                          \
        return x;                                                                   \
    }

TINE_ON_EACH_LANE(tine_divide_lanes, "vdiv.f32")
TINE_ON_EACH_LANE(tine_multiply_lanes, "vmul.f32")

#endif

#endif
