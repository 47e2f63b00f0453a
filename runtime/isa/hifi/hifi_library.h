/* Cadence's HiFi NN library. The kernels that call it return 0, or -1 if it refused any call. They go on
 * after a refusal, so that DMA transfers end as they always do. */
#ifndef TINE_HIFI_LIBRARY_H
#define TINE_HIFI_LIBRARY_H

#include "base.h"
#include "fixed_point.h"
#include "scalar_math.h"

#include <xa_nnlib_api.h>

/* Its elementwise functions are called in place, although their prototypes say restrict: each result depends
 * on its own operands alone. TFLite Micro's HiFi kernels clamp in the same way. */
#if defined(__GNUC__) && __GNUC__ >= 8
#pragma GCC diagnostic ignored "-Wrestrict"
#endif

/* The library's codes for element types, and for channels last. */
enum {
    TINE_HIFI_8 = 8,
    TINE_HIFI_16 = 16,
    TINE_HIFI_F32 = -1,
    TINE_HIFI_ASYM8S = -4,
    TINE_HIFI_SYM8S = -5,
    TINE_HIFI_ASYM16S = -7,
    TINE_HIFI_SYM16S = -8,
    TINE_HIFI_HWC = 0
};

/* Its WORD32 is an int, while int32_t may be a long, and its prototypes often leave const out. */
TINE_INLINE void *tine_hifi_unqualified(const void *pointer) {
    return (void *)(uintptr_t)pointer; /* NOLINT(performance-no-int-to-ptr): a plain cast warns */
}
#define TINE_HIFI_POINTER(type, pointer) ((type *)tine_hifi_unqualified(pointer))

/* 1 times 0.6 times 0.5 is 1 if both products are rounded, and 0 if only the last is. */
TINE_KERNEL int tine_hifi_rounds_twice(void) {
    const WORD8 one = 1;
    WORD8 result = 0;
    return xa_nn_elm_requantize_asym8s_asym8s(&result, &one, 0, 0, -1, 0x4ccccccd, 1) == 0 && result == 1;
}

/* Its size functions give -1 for a layer that it would refuse. */
TINE_INLINE int tine_hifi_holds(int32_t scratch_bytes, WORD32 needed) {
    return needed >= 0 && needed <= scratch_bytes;
}

#endif
