/* The multiplication that rescales a batch, for a core that does several vectors' in one instruction. */
#ifndef TINE_BATCH_PRODUCTS_H
#define TINE_BATCH_PRODUCTS_H

#include "batch.h"

/* tine_multiply_high in each lane. */
TINE_INLINE void tine_multiply_batch_high(tine_vi *x, const int parts, int32_t multiplier) {
    TINE_UNROLL
    for (int i = 0; i < parts; i++) x[i] = tine_vi_multiply_high(x[i], tine_vi_splat(multiplier));
}

#endif
