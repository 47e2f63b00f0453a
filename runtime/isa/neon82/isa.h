/* Armv8.2-A with FP16 arithmetic and the int8 dot product: Cortex-A55, A75 and later. What this folder lacks
 * comes from isa/neon. */
#ifndef TINE_ISA_H
#define TINE_ISA_H

#if !defined(__aarch64__) || !defined(__ARM_FEATURE_DOTPROD) || !defined(__ARM_FEATURE_FP16_VECTOR_ARITHMETIC)
#error "These kernels need -march=armv8.2-a+dotprod+fp16, or the -mcpu of a 64-bit core that has those"
#endif

#include <arm_neon.h>

#define TINE_ISA_ATTRIBUTES

#endif
