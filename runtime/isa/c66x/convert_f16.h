/* Halves as the lanes of a C66x's float vector; the portable file of this name has the contracts. */
#ifndef TINE_CONVERT_F16_H
#define TINE_CONVERT_F16_H

#include "f16.h"
#include "vector.h"

TINE_INLINE tine_vf tine_vf_load_f16(const tine_f16 *from, int32_t lanes) {
    return _ftof2(lanes > 1 ? tine_f16_to_float(from[1]) : 0, tine_f16_to_float(from[0]));
}

TINE_INLINE void tine_vf_store_f16(tine_f16 *to, tine_vf x, int32_t lanes) {
    to[0] = tine_f16_from_float(_lof2(x));
    if (lanes > 1) to[1] = tine_f16_from_float(_hif2(x));
}

#endif
