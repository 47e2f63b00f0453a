/* Fetches the weights that come next while a product works on these. Each tile of rows reads the same
 * weights, and fetches its own share of the next ones, so that memory is busy throughout. */
#ifndef TINE_LOOKAHEAD_H
#define TINE_LOOKAHEAD_H

#include "base.h"

/* The address is no pointer, since it passes the end of the weights. A prefetch there is harmless. */
typedef struct {
    uintptr_t address, step;
} tine_lookahead;

/* For `tiles` passes over `bytes` of weights. A single pass only has to stay a little ahead of itself. */
TINE_INLINE tine_lookahead tine_look_past(const void *weights, int32_t bytes, int32_t tiles) {
    return (tine_lookahead){(uintptr_t)weights + (uint32_t)(tiles == 1 ? 8192 : bytes),
                            64U / (uint32_t)tiles};
}

/* After each step of a tile, which has loaded so many cache lines. A single row streams its weights, which
 * the processor foresees by itself. */
TINE_INLINE void tine_prefetch_step(tine_lookahead *ahead, const int rows, const int lines) {
    if (rows == 1) return;
    TINE_UNROLL
    for (int i = 0; i < lines; i++, ahead->address += ahead->step)
        __builtin_prefetch((const void *)ahead->address); /* NOLINT(*-int-to-ptr) */
}

#endif
