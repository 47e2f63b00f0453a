/* The right matrix of product_int.h is staged as strips: a vector of columns by the whole depth, in pairs of
 * steps. */
#ifndef TINE_PAIR_STRIPS_H
#define TINE_PAIR_STRIPS_H

#include "matrices_int.h"

/* A strip of a matrix whose rows are dense. */
TINE_INLINE void tine_stage_by_rows(tine_matrix matrix, const void *from, int32_t at, int32_t depth,
                                    int32_t lanes, int32_t *strip) {
    for (int32_t k = 0; k < depth; k += 2, at += 2 * matrix.row_stride, strip += TINE_WORDS) {
        const tine_vi first = tine_read_steps(matrix.format, from, at, lanes);
        const tine_vi second = k + 1 < depth
                                   ? tine_read_steps(matrix.format, from, at + matrix.row_stride, lanes)
                                   : tine_vi_splat(0);
        const tine_vi pairs = tine_vi_add(tine_vi_and(first, tine_vi_splat(0xffff)),
                                          tine_vi_shift_left(second, tine_vi_splat(16)));
        tine_vi_store_s32(strip, pairs, TINE_WORDS);
    }
}

TINE_INLINE void tine_stage_singly(tine_matrix matrix, const void *from, int32_t at, int32_t depth,
                                   int32_t lanes, int32_t *restrict strip) {
    for (int32_t k = 0; lanes < TINE_WORDS && k < tine_strip_stride(depth); k += TINE_WORDS)
        tine_vi_store_s32(strip + k, tine_vi_splat(0), TINE_WORDS);
    for (int32_t lane = 0; lane < lanes; lane++, at += matrix.column_stride) {
        for (int32_t pair = 0; pair < depth / 2; pair++) {
            const int32_t first = at + 2 * pair * matrix.row_stride;
            strip[pair * TINE_WORDS + lane] =
                (tine_read_step(matrix.format, from, first) & 0xffff) +
                tine_read_step(matrix.format, from, first + matrix.row_stride) * 0x10000;
        }
        if (depth % 2)
            strip[depth / 2 * TINE_WORDS + lane] =
                tine_read_step(matrix.format, from, at + (depth - 1) * matrix.row_stride) & 0xffff;
    }
}

#endif
