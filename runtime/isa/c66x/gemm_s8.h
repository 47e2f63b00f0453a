/* The int8 matrix product on a C66x; isa/portable/gemm_s8.h has the contracts. The patches are widened to
 * int16, since the core multiplies twice as many of those in a cycle as it does bytes. */
#ifndef TINE_GEMM_S8_H
#define TINE_GEMM_S8_H

#include "layers_s8.h"
#include "panel_sums.h"
#include "plain_patches_s16.h"
#include "rescale_quads.h"

typedef int16_t tine_patch_s8;

/* The inner loop goes over the pieces, which are often short. The last quad overlaps the one before. */
TINE_INLINE void tine_widen_pieces(int16_t *restrict to, const int8_t *restrict from, tine_pieces pieces,
                                   int32_t lanes) {
    for (int32_t done = 0; done < pieces.length; done += TINE_QUAD) {
        const int32_t k = tine_min(done, pieces.length - lanes);
        TINE_FOR (i, pieces.count, 1) {
            tine_store_s16(to + i * pieces.to_step + k,
                           tine_load_steps_s8(from + i * pieces.from_step + k, 0, lanes), lanes);
        }
    }
}

/* One long piece after another. */
TINE_INLINE void tine_widen_runs(int16_t *restrict to, const int8_t *restrict from, tine_pieces pieces) {
    for (int32_t i = 0; i < pieces.count; i++, to += pieces.to_step, from += pieces.from_step) {
        TINE_FOR (quad, (pieces.length + TINE_QUAD - 1) / TINE_QUAD, 1) {
            const int32_t k = tine_min(quad * TINE_QUAD, pieces.length - TINE_QUAD);
            tine_store_s16(to + k, tine_load_steps_s8(from + k, 0, TINE_QUAD), TINE_QUAD);
        }
    }
}

TINE_INLINE void tine_copy_patch_s8(void *patches, const void *input, tine_pieces pieces) {
    int16_t *to = (int16_t *)patches + pieces.to;
    const int8_t *from = (const int8_t *)input + pieces.from;
    if (pieces.length >= TINE_QUAD * pieces.count)
        tine_widen_runs(to, from, pieces);
    else
        tine_widen_pieces(to, from, pieces, tine_min(pieces.length, TINE_QUAD));
}

TINE_INLINE void tine_fill_patch_s8(void *patches, int32_t to, int32_t padding, int32_t count) {
    tine_fill_patch_s16(patches, to, padding, count);
}

TINE_KERNEL void tine_gemm_s8_panel(const tine_gemm_s8 *gemm, int32_t rows, int32_t columns,
                                    const tine_patch_s8 *a, const int8_t *weights, const int32_t *parameters,
                                    int8_t *restrict c) {
    const int32_t depth = gemm->depth, a_stride = gemm->a_stride, c_stride = gemm->c_stride;
    const tine_output_s8 output = gemm->output;
    int32_t row = 0;
    for (; row + 4 <= rows; row += 4) {
        tine_quad sums[4];
        tine_sum_four_rows(depth, a + row * a_stride, a_stride, weights, sums);
        TINE_FOR (i, 4, 4) {
            tine_write_quad_s8(output, c + (row + i) * c_stride, tine_rescale_channels(sums[i], parameters),
                               columns);
        }
    }
    for (; row < rows; row++) {
        const tine_quad sums = tine_sum_one_row(depth, a + row * a_stride, weights);
        tine_write_quad_s8(output, c + row * c_stride, tine_rescale_channels(sums, parameters), columns);
    }
}

#endif
