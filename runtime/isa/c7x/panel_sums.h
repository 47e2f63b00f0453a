/* Patches of int8 or int16 times one panel of int8 weights, of which a step of the depth is one vector. */
#ifndef TINE_PANEL_SUMS_H
#define TINE_PANEL_SUMS_H

#include "counted_loops.h"

enum { TINE_S8_PANEL = 32, TINE_S8_GRANULE = 8, TINE_S8_DEPTH_GROUP = 1, TINE_S8_WEIGHT_OFFSET = 0 };

typedef struct {
    const void *a;
    int32_t bytes; /* of an element of `a`; constant */
    int32_t a_stride, depth;
} tine_patch_rows;

TINE_INLINE int32_t tine_patch_element(tine_patch_rows patches, int32_t at) {
    return patches.bytes == 1 ? ((const int8_t *)patches.a)[at] : ((const int16_t *)patches.a)[at];
}

/* One or two rows by some columns, with the sums in registers. */
TINE_INLINE void tine_sum_tile(tine_patch_rows patches, int32_t row, const int rows, const int columns,
                               const int8_t *restrict weights, int32_t width, int32_t *restrict sums) {
    int32_t upper[TINE_S8_PANEL], lower[TINE_S8_PANEL];
    TINE_FOR (j, columns, 8) upper[j] = lower[j] = 0;
    TINE_FOR (k, patches.depth, 1) {
        const int32_t first = tine_patch_element(patches, row * patches.a_stride + k),
                      second = tine_patch_element(patches, (row + rows - 1) * patches.a_stride + k);
        TINE_FOR (j, columns, 8) {
            upper[j] += first * weights[k * width + j];
            if (rows > 1) lower[j] += second * weights[k * width + j];
        }
    }
    TINE_FOR (j, columns, 8) {
        sums[j] = upper[j];
        if (rows > 1) sums[width + j] = lower[j];
    }
}

/* sums[i][j], for one or two rows from `row` on and the panel's whole width. */
TINE_INLINE void tine_sum_rows(tine_patch_rows patches, int32_t row, const int rows, const int8_t *weights,
                               int32_t width, int32_t *sums) {
    if (width == TINE_S8_PANEL) {
        tine_sum_tile(patches, row, rows, TINE_S8_PANEL, weights, TINE_S8_PANEL, sums);
        return;
    }
    for (int32_t j = 0; j < width; j += TINE_S8_GRANULE)
        tine_sum_tile(patches, row, rows, TINE_S8_GRANULE, weights + j, width, sums + j);
}

#endif
