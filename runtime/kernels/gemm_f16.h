/* The FP16 matrix product. Its weights are [depth][width] panels of up to TINE_F16_PANEL columns, one after
 * another, each padded to a whole number of vectors. */
#ifndef TINE_GEMM_F16_H
#define TINE_GEMM_F16_H

#include "patches.h"
#include "products_f16.h"

typedef struct {
    int32_t depth, columns, a_stride;
    int32_t block; /* rows that take all the weights before the next ones do */
    tine_finish_f16 finish;
    void (*apply)(const tine_finish_f16 *finish, int32_t rows, int32_t columns, const float *sums,
                  const tine_results_f16 *results);
} tine_gemm_f16;

/* Sums are float32, [rows][TINE_F16_PANEL], with each vector of halves as its parts. */
TINE_INLINE void tine_finish_vector_f16(const tine_ending_f16 *ending, int32_t rows, int32_t column,
                                        int32_t lanes, const float *sums, tine_results_f16 to,
                                        tine_activation_f16 *activation) {
    const tine_vf16 bias = tine_bias_f16(to, column, lanes);
    TINE_NO_UNROLL
    for (int32_t row = 0; row < rows; row++, sums += TINE_F16_PANEL) {
        tine_vf parts[TINE_F16_PARTS];
        TINE_UNROLL
        for (int j = 0; j < TINE_F16_PARTS; j++)
            parts[j] = tine_vf_add(tine_vf_load(sums + column + j * TINE_LANES), tine_vf16_part(bias, j));
        tine_store_result_f16(ending, to, row, column, activation(tine_vf16_join(parts)), lanes);
    }
}

TINE_INLINE void tine_finish_panel_f16(const tine_finish_f16 *finish, int32_t rows, int32_t columns,
                                       const float *sums, tine_results_f16 results,
                                       tine_activation_f16 *activation) {
    const tine_ending_f16 ending = tine_ending_of(finish);
    int32_t i = 0;
    TINE_NO_UNROLL
    for (; columns - i >= TINE_F16_LANES; i += TINE_F16_LANES)
        tine_finish_vector_f16(&ending, rows, i, TINE_F16_LANES, sums, results, activation);
    if (i < columns) tine_finish_vector_f16(&ending, rows, i, columns - i, sums, results, activation);
}

#define TINE_FINISH_PANEL_F16(name)                                                                         \
    TINE_KERNEL void tine_finish_##name##_f16(const tine_finish_f16 *finish, int32_t rows, int32_t columns, \
                                              const float *sums, const tine_results_f16 *results) {         \
        tine_finish_panel_f16(finish, rows, columns, sums, *results, tine_vf16_##name);                     \
    }

TINE_EACH_ACTIVATION_F16(TINE_FINISH_PANEL_F16)

/* A scratch holds a block's sums, and then its patches if it needs any. */
TINE_INLINE tine_patch_f16 *tine_patches_in(const tine_gemm_f16 *gemm, float *scratch) {
    return (tine_patch_f16 *)(void *)(scratch + gemm->block * TINE_F16_PANEL);
}

/* The same lanes of every piece. */
TINE_INLINE void tine_copy_lanes_f16(tine_patch_f16 *to, const tine_f16 *from, tine_pieces pieces,
                                     int32_t lanes) {
    for (int32_t i = 0; i < pieces.count; i++)
        tine_vf16_store_patch(to + i * pieces.to_step, tine_vf16_load(from + i * pieces.from_step, lanes),
                              lanes);
}

/* The copier and the filler for patches.h. The last whole vector overlaps the one before. */
TINE_INLINE void tine_copy_patch_f16(void *patches, const void *input, tine_pieces pieces) {
    tine_patch_f16 *to = (tine_patch_f16 *)patches + pieces.to;
    const tine_f16 *from = (const tine_f16 *)input + pieces.from;
    if (pieces.length < TINE_F16_LANES) {
        tine_copy_lanes_f16(to, from, pieces, pieces.length);
        return;
    }
    TINE_NO_UNROLL
    for (int32_t done = 0; done < pieces.length; done += TINE_F16_LANES) {
        const int32_t i = tine_min(done, pieces.length - TINE_F16_LANES);
        tine_copy_lanes_f16(to + i, from + i, pieces, TINE_F16_LANES);
    }
}

TINE_INLINE void tine_fill_patch_f16(void *patches, int32_t to, int32_t padding, int32_t count) {
    tine_patch_f16 *out = (tine_patch_f16 *)patches + to;
    const tine_vf16 filler = tine_vf16_splat((float)padding);
    const int32_t lanes = tine_min(count, TINE_F16_LANES), last = count - lanes;
    for (int32_t i = 0; i < last; i += TINE_F16_LANES) tine_vf16_store_patch(out + i, filler, TINE_F16_LANES);
    tine_vf16_store_patch(out + last, filler, lanes);
}

/* Up to a block of patches. */
TINE_KERNEL void tine_multiply_block_f16(const tine_gemm_f16 *gemm, int32_t rows, const tine_patch_f16 *a,
                                         int32_t a_stride, const tine_f16 *weights,
                                         const tine_results_f16 *results, float *sums) {
    for (int32_t column = 0; column < gemm->columns; column += TINE_F16_PANEL) {
        const int32_t columns = tine_min(TINE_F16_PANEL, gemm->columns - column);
        const tine_results_f16 part = tine_results_at(&gemm->finish, *results, 0, column);
        tine_products_f16(rows, tine_round_up(columns, TINE_F16_LANES), gemm->depth, a, a_stride,
                          weights + column * gemm->depth, sums);
        gemm->apply(&gemm->finish, rows, columns, sums, &part);
    }
}

/* Rows of a matrix of halves. */
TINE_KERNEL void tine_multiply_f16(const tine_gemm_f16 *gemm, tine_rows rows, const tine_f16 *a,
                                   const tine_f16 *weights, const tine_results_f16 *results, float *scratch) {
    for (int32_t row = rows.begin; row < rows.end; row += gemm->block) {
        const int32_t count = tine_min(gemm->block, rows.end - row);
        const tine_results_f16 part = tine_results_at(&gemm->finish, *results, row, 0);
        if (sizeof(tine_patch_f16) == sizeof *a) {
            tine_multiply_block_f16(gemm, count, (const void *)(a + row * gemm->a_stride), gemm->a_stride,
                                    weights, &part, scratch);
        } else {
            const int32_t depth = gemm->depth;
            tine_patch_f16 *patches = tine_patches_in(gemm, scratch);
            tine_copy_patch_f16(patches, a,
                                (tine_pieces){count, depth, 0, depth, row * gemm->a_stride, gemm->a_stride});
            tine_multiply_block_f16(gemm, count, patches, depth, weights, &part, scratch);
        }
    }
}

#endif
