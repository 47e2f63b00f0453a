/* The inner loop of the float32 product, for an instruction set whose compilers make a poor one. */
#ifndef TINE_TILE_STEPS_F32_H
#define TINE_TILE_STEPS_F32_H

#include "lanes.h"

/* Adds the first steps of the depth to a tile of `rows` whole rows, and returns how many it took. The weights
 * are a whole packed panel. With four tile rows, `rows` is 1, 2 or 4; the other rows of `sums` start at zero,
 * and the caller adds row i into row i % rows. */
TINE_INLINE int32_t tine_tuned_steps(tine_vf (*sums)[TINE_F32_TILE_VECTORS], const int rows, int32_t depth,
                                     const float *a, int32_t a_stride, const void *b, const int is_w8) {
    (void)sums, (void)rows, (void)depth, (void)a, (void)a_stride, (void)b, (void)is_w8;
    return 0;
}

#endif
