/* AArch64, where every core has NEON. */
#ifndef TINE_ISA_H
#define TINE_ISA_H

#ifndef __aarch64__
#error "These kernels are for 64-bit Arm: compile the model with the --target of your core"
#endif

#include <arm_neon.h>

#define TINE_ISA_ATTRIBUTES

#endif
