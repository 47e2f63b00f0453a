/* A vector of one float, on the FPU if there is one. */
#ifndef TINE_VECTOR_H
#define TINE_VECTOR_H

#include "single_float.h"

/* Not the builtin, which may become a call to the C library. */
TINE_INLINE tine_vf tine_vf_fma(tine_vf a, tine_vf b, tine_vf c) {
#ifdef __ARM_FP
    __asm__("vfma.f32 %0, %1, %2" : "+t"(c) : "t"(a), "t"(b));
    return c;
#else
    return a * b + c;
#endif
}

#endif
