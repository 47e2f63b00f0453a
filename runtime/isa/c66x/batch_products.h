/* A whole batch is one instruction on a C66x; the portable file of this name has the contract. */
#ifndef TINE_BATCH_PRODUCTS_H
#define TINE_BATCH_PRODUCTS_H

#include "batch.h"

TINE_INLINE void tine_multiply_batch_high(tine_vi *x, const int parts, int32_t multiplier) {
    if (parts == TINE_BATCH_PARTS)
        tine_spill_quad(x, _qsmpy32r1(tine_quad_of(x[0], x[1], x[2], x[3]), tine_splat_quad(multiplier)));
    else
        x[0] = tine_vi_multiply_high(x[0], multiplier);
}

#endif
