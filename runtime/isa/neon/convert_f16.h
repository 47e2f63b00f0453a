/* Halves by fcvtl and fcvtn. The portable file of this name states the contracts. */
#ifndef TINE_CONVERT_F16_H
#define TINE_CONVERT_F16_H

#include "f16.h"
#include "short_bytes.h"
#include "vector.h"

TINE_INLINE tine_vf tine_vf_load_f16(const tine_f16 *from, int32_t lanes) {
    const uint16x4_t bits = lanes == TINE_LANES
                                ? vld1_u16(from)
                                : vcreate_u16(tine_load_short_bytes((const int8_t *)from, 2 * lanes).low);
    return vcvt_f32_f16(vreinterpret_f16_u16(bits));
}

TINE_INLINE void tine_vf_store_f16(tine_f16 *to, tine_vf x, int32_t lanes) {
    const uint16x4_t bits = vreinterpret_u16_f16(vcvt_f16_f32(x));
    if (lanes == TINE_LANES)
        vst1_u16(to, bits);
    else
        tine_store_short_bytes(
            (int8_t *)to, (tine_short_bytes){vget_lane_u64(vreinterpret_u64_u16(bits), 0), 0}, 2 * lanes);
}

#endif
