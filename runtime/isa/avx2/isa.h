/* x86-64 with AVX2 and FMA. Every such CPU has F16C too. */
#ifndef TINE_ISA_H
#define TINE_ISA_H

#if !defined(__x86_64__)
#error "These kernels are for x86-64: compile the model with the --target of your core"
#endif

#include <immintrin.h>

#define TINE_ISA_ATTRIBUTES __attribute__((target("avx2,fma,f16c")))

#endif
