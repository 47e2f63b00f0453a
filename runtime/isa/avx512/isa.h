/* x86-64 with AVX-512, VNNI and VBMI: Intel's since Ice Lake, and AMD's since Zen 4. */
#ifndef TINE_ISA_H
#define TINE_ISA_H

#if !defined(__x86_64__)
#error "These kernels are for x86-64: compile the model with the --target of your core"
#endif

#include <immintrin.h>

#define TINE_ISA_ATTRIBUTES \
    __attribute__((target("fma,f16c,bmi2,avx512f,avx512bw,avx512dq,avx512vl,avx512vnni,avx512vbmi")))

#endif
