/* Halves by the FPU's conversions, if there is one. The portable file of this name states the contracts. */
#ifndef TINE_CONVERT_F16_H
#define TINE_CONVERT_F16_H

#include "f16.h"
#include "vector.h"

TINE_INLINE tine_vf tine_vf_load_f16(const tine_f16 *from, int32_t lanes) {
    (void)lanes;
#ifdef __ARM_FP
    float x = tine_float_of(*from);
    __asm__("vcvtb.f32.f16 %0, %0" : "+t"(x));
    return x;
#else
    return tine_f16_to_float(*from);
#endif
}

TINE_INLINE void tine_vf_store_f16(tine_f16 *to, tine_vf x, int32_t lanes) {
    (void)lanes;
#ifdef __ARM_FP
    __asm__("vcvtb.f16.f32 %0, %0" : "+t"(x));
    *to = (tine_f16)tine_bits_of(x);
#else
    *to = tine_f16_from_float(x);
#endif
}

#endif
