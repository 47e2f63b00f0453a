/* Halves in memory as the lanes of a float vector. */
#ifndef TINE_CONVERT_F16_H
#define TINE_CONVERT_F16_H

#include "f16.h"
#include "vector.h"

/* The first 1 to TINE_LANES lanes; the others load as 0. Stores round as tine_f16_from_float does. */
TINE_INLINE tine_vf tine_vf_load_f16(const tine_f16 *from, int32_t lanes) {
    return (void)lanes, tine_f16_to_float(*from);
}
TINE_INLINE void tine_vf_store_f16(tine_f16 *to, tine_vf x, int32_t lanes) {
    (void)lanes, *to = tine_f16_from_float(x);
}

#endif
