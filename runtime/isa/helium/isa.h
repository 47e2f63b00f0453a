/* Cortex-M with Helium (MVE): M55 and M85. */
#ifndef TINE_ISA_H
#define TINE_ISA_H

#ifndef __ARM_FEATURE_MVE
#error "These kernels need Helium: -mcpu=cortex-m55, and -mfloat-abi=hard or softfp"
#endif

#include <arm_mve.h>

#define TINE_ISA_ATTRIBUTES

#endif
