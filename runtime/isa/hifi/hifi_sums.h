/* Exact sums of products of two computed matrices, which only the library's int16 functions give. These
 * take one row of the left matrix, and the right one by columns. */
#ifndef TINE_HIFI_SUMS_H
#define TINE_HIFI_SUMS_H

#include "hifi_library.h"
#include "product_int.h"

/* Of staged rows: they start on 16 bytes, and the library wants whole groups of four. */
TINE_INLINE int32_t tine_hifi_pitch(int32_t depth) { return tine_round_up(depth, 8); }

/* Each column becomes a row of steps, padded with zeros. */
TINE_KERNEL void tine_hifi_stage_columns(tine_matrix matrix, const void *from, int32_t at, int32_t depth,
                                         int32_t columns, int16_t *staged) {
    const int32_t pitch = tine_hifi_pitch(depth);
    for (int32_t j = 0; j < columns; j++, staged += pitch, at += matrix.column_stride) {
        for (int32_t k = 0; k < depth; k++)
            staged[k] = (int16_t)tine_read_step(matrix.format, from, at + k * matrix.row_stride);
        for (int32_t k = depth; k < pitch; k++) staged[k] = 0;
    }
}

/* `zeros` stands for the bias that the library demands. `sums` has room for `columns` int64, and ends as
 * that many int32, each the sum shifted right. Up to the pitch of `depth`, one of each two factors is 0. */
TINE_KERNEL int32_t tine_hifi_sum_products(const int16_t *left, const int16_t *staged, int32_t pitch,
                                           int32_t depth, int32_t columns, int32_t shift,
                                           const int16_t *zeros, void *sums) {
    WORD16 *matrix = TINE_HIFI_POINTER(WORD16, staged), *row = TINE_HIFI_POINTER(WORD16, left);
    WORD16 *bias = TINE_HIFI_POINTER(WORD16, zeros);
    depth = tine_hifi_pitch(depth);
    if (shift == 0)
        return xa_nn_matXvec_16x16_32((WORD32 *)sums, matrix, NULL, row, NULL, bias, columns, depth, 0, pitch,
                                      0, 0, 0);
    const int32_t status = xa_nn_matXvec_16x16_64((WORD64 *)sums, matrix, NULL, row, NULL, bias, columns,
                                                  depth, 0, pitch, 0, 0, 0);
    for (int32_t j = 0; j < columns; j++) {
        int64_t whole;
        tine_memcpy(&whole, (char *)sums + 8 * j, sizeof whole);
        const int32_t shifted = (int32_t)(whole >> shift);
        tine_memcpy((char *)sums + 4 * j, &shifted, sizeof shifted);
    }
    return status;
}

#endif
