/* Four vectors of steps, which are one of int8. The portable file of this name states the contracts. */
#ifndef TINE_BATCH_H
#define TINE_BATCH_H

#include "halves.h"

enum { TINE_BATCH_PARTS = 4, TINE_BATCH = TINE_BATCH_PARTS * TINE_WORDS };

/* Interleaved pairs, as in complex numbers and rotary embeddings, are common enough to have their own way. */
TINE_INLINE tine_vi tine_read_alternate(tine_format format, const void *tensor, int32_t at, int32_t lanes) {
    return Q6_V_lo_W(Q6_Ww_vsxt_Vh(tine_read_halves(format, tensor, at, 2 * lanes - 1)));
}

/* The last load starts one number early, so that it ends with the batch. */
TINE_INLINE void tine_load_alternate(const int32_t bytes, const void *tensor, int32_t at,
                                     tine_halves *halves) {
    if (bytes == 1) {
        const int8_t *from = (const int8_t *)tensor + at;
        halves[0] = Q6_V_lo_W(Q6_Wh_vsxt_Vb(tine_vb_load(from)));
        halves[1] = Q6_V_hi_W(Q6_Wh_vsxt_Vb(tine_vb_load(from + TINE_BATCH - 1)));
        return;
    }
    const int16_t *from = (const int16_t *)tensor + at;
    const tine_halves last = Q6_Vuw_vlsr_VuwR(tine_vb_load(from + 3 * TINE_HALVES - 1), 16);
    halves[0] = Q6_Vh_vpacke_VwVw(tine_vb_load(from + TINE_HALVES), tine_vb_load(from));
    halves[1] = Q6_Vh_vpacke_VwVw(last, tine_vb_load(from + 2 * TINE_HALVES));
}

TINE_INLINE void tine_load_batch(int32_t bytes, const void *tensor, int32_t at, int32_t stride,
                                 tine_halves *halves) {
    if (stride == 0) {
        halves[0] = halves[1] = Q6_Vh_vsplat_R(tine_read_step((tine_format){.bytes = bytes}, tensor, at));
    } else if (stride == 2) {
        tine_load_alternate(bytes, tensor, at, halves);
    } else if (bytes == 1) {
        const HVX_VectorPair wide = Q6_Wh_vunpack_Vb(tine_vb_load((const int8_t *)tensor + at));
        halves[0] = Q6_V_lo_W(wide);
        halves[1] = Q6_V_hi_W(wide);
    } else {
        halves[0] = tine_vb_load((const int16_t *)tensor + at);
        halves[1] = tine_vb_load((const int16_t *)tensor + at + TINE_HALVES);
    }
}

TINE_INLINE void tine_read_batch(tine_format format, const void *tensor, int32_t at, int32_t stride,
                                 int32_t lanes, const int parts, tine_vi *steps) {
    if (parts == 1) {
        steps[0] = stride == 2 ? tine_read_alternate(format, tensor, at, lanes)
                               : tine_read_strided(format, tensor, at, stride, lanes);
        return;
    }
    tine_halves halves[2];
    tine_load_batch(format.bytes, tensor, at, stride, halves);
    TINE_UNROLL
    for (int i = 0; i < 2; i++) {
        const HVX_VectorPair words =
            Q6_Ww_vunpack_Vh(Q6_Vh_vsub_VhVh(halves[i], Q6_Vh_vsplat_R(format.zero_point)));
        steps[2 * i] = Q6_V_lo_W(words);
        steps[2 * i + 1] = Q6_V_hi_W(words);
    }
}

TINE_INLINE void tine_write_batch(tine_format format, void *tensor, int32_t at, int32_t stride, int32_t lanes,
                                  const int parts, const tine_vi *steps) {
    if (parts == 1) {
        tine_write_strided(format, tensor, at, stride, steps[0], lanes);
        return;
    }
    const tine_halves first = tine_hvx_narrow_halves(format, steps[0], steps[1]),
                      second = tine_hvx_narrow_halves(format, steps[2], steps[3]);
    if (format.bytes == 1) {
        tine_vb_store((int8_t *)tensor + at, Q6_Vb_vpacke_VhVh(second, first));
    } else {
        tine_vb_store((int16_t *)tensor + at, first);
        tine_vb_store((int16_t *)tensor + at + TINE_HALVES, second);
    }
}

#endif
