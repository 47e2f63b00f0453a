/* The operands of the int8 matrix product. The portable file of this name states the contracts, and
 * multiply_s8.h does the work. */
#ifndef TINE_GEMM_S8_H
#define TINE_GEMM_S8_H

#include "layers_s8.h"
#include "patches.h"
#include "runs.h"

enum { TINE_S8_PANEL = 4, TINE_S8_GRANULE = 4, TINE_S8_DEPTH_GROUP = 16, TINE_S8_WEIGHT_OFFSET = 0 };

#define TINE_S8_TAKES_ANY_ROWS

typedef int8_t tine_patch_s8;

TINE_INLINE void tine_copy_patch_s8(void *patches, const void *input, tine_pieces pieces) {
    tine_copy_runs((int8_t *)patches + pieces.to, pieces.to_step, (const int8_t *)input + pieces.from,
                   pieces.from_step, pieces.count, pieces.length);
}

TINE_INLINE void tine_fill_patch_s8(void *patches, int32_t to, int32_t padding, int32_t count) {
    tine_fill_run((int8_t *)patches + to, padding, count);
}

#endif
