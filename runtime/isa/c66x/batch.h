/* Four steps that follow each other on a C66x; the portable file of this name has the contracts. */
#ifndef TINE_BATCH_H
#define TINE_BATCH_H

#include "halves.h"

enum { TINE_BATCH_PARTS = 4, TINE_BATCH = TINE_BATCH_PARTS * TINE_WORDS };

TINE_INLINE void tine_read_batch(tine_format format, const void *tensor, int32_t at, int32_t stride,
                                 int32_t lanes, const int parts, tine_vi *steps) {
    (void)lanes;
    if (parts == TINE_BATCH_PARTS && stride == 1) {
        tine_spill_quad(steps, tine_widen_halves(tine_read_halves(format, tensor, at, TINE_QUAD)));
        return;
    }
    TINE_UNROLL
    for (int i = 0; i < parts; i++) steps[i] = tine_read_step(format, tensor, at + i * stride);
}

TINE_INLINE void tine_write_batch(tine_format format, void *tensor, int32_t at, int32_t stride, int32_t lanes,
                                  const int parts, const tine_vi *steps) {
    (void)stride, (void)lanes;
    if (parts == TINE_BATCH_PARTS)
        tine_write_parts(format, tensor, at, steps, TINE_QUAD);
    else
        tine_write_step(format, tensor, at, steps[0]);
}

#endif
