/* What CMSIS-DSP's transforms need of CMSIS-Core, which its source package lacks. Each is one instruction. */
#ifndef CMSIS_COMPILER_H
#define CMSIS_COMPILER_H

#include <arm_acle.h>
#include <stdint.h>

#define __ASM __asm__
#define __STATIC_INLINE static inline
#define __STATIC_FORCEINLINE static inline __attribute__((always_inline))
#define __ALIGNED(bytes) __attribute__((aligned(bytes)))
#define __WEAK __attribute__((weak))

#define __CLZ(x) ((uint8_t)((x) ? __builtin_clz(x) : 32))
#define __SSAT __ssat
#define __USAT __usat
#define __QADD __qadd
#define __QSUB __qsub
#define __QADD16 __qadd16
#define __QSUB16 __qsub16
#define __QASX __qasx
#define __QSAX __qsax
#define __SHADD16 __shadd16
#define __SHSUB16 __shsub16
#define __SHASX __shasx
#define __SHSAX __shsax
#define __SMUAD __smuad
#define __SMUADX __smuadx
#define __SMUSD __smusd
#define __SMUSDX __smusdx
#define __SMLAD __smlad
#define __SMLADX __smladx
#define __SMLSDX __smlsdx
#define __SMLALD __smlald

#define PACKED_BY(instruction, shift, a, b, bits)                                                    \
    __extension__({                                                                                  \
        uint32_t packed;                                                                             \
        __asm__(instruction " %0, %1, %2, " shift " %3" : "=r"(packed) : "r"(a), "r"(b), "I"(bits)); \
        packed;                                                                                      \
    })
#define __PKHBT(a, b, bits) PACKED_BY("pkhbt", "lsl", a, b, bits)
#define __PKHTB(a, b, bits) ((bits) ? PACKED_BY("pkhtb", "asr", a, b, (bits) ? (bits) : 1) : __PKHBT(b, a, 0))

#endif
