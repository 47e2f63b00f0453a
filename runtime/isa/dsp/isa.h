/* Cortex-M with the DSP extension: M4, M7, M33 and their successors. */
#ifndef TINE_ISA_H
#define TINE_ISA_H

#if !defined(__ARM_FEATURE_DSP) || !defined(__thumb2__) || __ARM_ARCH_PROFILE != 'M'
#error "These kernels need a Cortex-M with the DSP extension: check -mcpu, or compile the model for your core"
#endif

#include <arm_acle.h>

#define TINE_ISA_ATTRIBUTES

/* Its int8 layers are those of conv_dsp.h and depthwise_dsp.h. */
#define TINE_HAS_DSP_LAYERS

#endif
