/* Rows of int8 for cl7x; the portable file of this name has the contracts. The output may be an input, and so
 * cannot be restrict: results go through a block on the stack, which nothing aliases. */
#ifndef TINE_MAP_S8_H
#define TINE_MAP_S8_H

#include "layers_s8.h"
#include "rescale_rows.h"

enum { TINE_MAP_BLOCK = 256 };

TINE_INLINE int32_t tine_addend_s8(int32_t steps, tine_scale scale) {
    return tine_rescale_evenly(steps * ((int32_t)1 << TINE_ADD_S8_HEADROOM), scale.multiplier, scale.shift);
}

TINE_KERNEL void tine_add_s8_row(const tine_add_s8 *parameters, int32_t count, const int8_t *a,
                                 const int8_t *b, int8_t *output) {
    const tine_add_s8 add = *parameters;
    for (int32_t done = 0; done < count; done += TINE_MAP_BLOCK) {
        const int32_t length = tine_min(TINE_MAP_BLOCK, count - done);
        int8_t block[TINE_MAP_BLOCK];
        TINE_FOR (i, length, 1) {
            const int32_t sum = tine_addend_s8(a[done + i] - add.a_zero_point, add.a_scale) +
                                tine_addend_s8(b[done + i] - add.b_zero_point, add.b_scale);
            block[i] = tine_narrow_s8(tine_rescale_evenly(sum, add.sum_scale.multiplier, add.sum_scale.shift),
                                      add.output);
        }
        tine_memcpy(output + done, block, (size_t)length);
    }
}

TINE_KERNEL void tine_lookup_s8_row(const int8_t *table, int32_t count, const int8_t *input, int8_t *output) {
    for (int32_t done = 0; done < count; done += TINE_MAP_BLOCK) {
        const int32_t length = tine_min(TINE_MAP_BLOCK, count - done);
        int8_t block[TINE_MAP_BLOCK];
        TINE_FOR (i, length, 1) block[i] = table[input[done + i] + 128];
        tine_memcpy(output + done, block, (size_t)length);
    }
}

#endif
