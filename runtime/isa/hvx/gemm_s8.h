/* The int8 matrix product on HVX; isa/portable/gemm_s8.h has the contracts.
 *
 * The form of vrmpy that fits twice in a packet multiplies unsigned vector bytes by four signed bytes of a
 * scalar register. So the weights are stored plus 128, and the excess, 128 times each row's sum, is taken out
 * again. */
#ifndef TINE_GEMM_S8_H
#define TINE_GEMM_S8_H

#include "folds.h"
#include "vector_patches_s8.h"

enum { TINE_S8_PANEL = 128, TINE_S8_GRANULE = 32, TINE_S8_DEPTH_GROUP = 4, TINE_S8_WEIGHT_OFFSET = 128 };

typedef int32_t tine_depth_group __attribute__((may_alias));

/* 1 or 4 rows of 1 to 4 vectors. */
typedef struct {
    tine_vw sums[4][4];
    int64_t excess[2]; /* a word for each row */
} tine_tile_s8;

/* The excess of four rows over a depth of whole vectors. */
TINE_INLINE void tine_tile_s8_sum_rows(tine_tile_s8 *tile, const int8_t *a, int32_t stride, int32_t depth) {
    tine_vw sums[4] = {Q6_V_vzero(), Q6_V_vzero(), Q6_V_vzero(), Q6_V_vzero()};
    TINE_NO_UNROLL
    for (int32_t k = 0; k < depth; k += TINE_HVX_BYTES) {
        TINE_UNROLL
        for (int i = 0; i < 4; i++)
            sums[i] = Q6_Vw_vrmpyacc_VwVubVb(sums[i], tine_vb_splat(TINE_S8_WEIGHT_OFFSET),
                                             tine_vb_load(a + i * stride + k));
    }
    tine_hvx_fold_four(sums, tile->excess);
}

/* One depth group. Counting its excess too takes multiplier slots, but needs no setting up. */
TINE_INLINE void tine_tile_s8_step(tine_tile_s8 *tile, const int rows, const int vectors,
                                   const int counts_excess, const int8_t *a, int32_t stride,
                                   const int8_t *weights) {
    int32_t groups[4] = {0, 0, 0, 0};
    TINE_UNROLL
    for (int i = 0; i < rows; i++) {
        groups[i] = *(const tine_depth_group *)(a + i * stride);
        TINE_UNROLL
        for (int j = 0; j < vectors; j++)
            tile->sums[i][j] = Q6_Vw_vrmpyacc_VwVubRb(
                tile->sums[i][j], tine_vb_load_aligned(weights + j * TINE_HVX_BYTES), groups[i]);
    }
    if (!counts_excess) return;
    TINE_UNROLL
    for (int i = 0; i < rows; i += 2)
        tile->excess[i / 2] = Q6_P_vrmpybsuacc_PP(
            tile->excess[i / 2], Q6_P_combine_RR(groups[i + 1], groups[i]), (int64_t)0x8080808080808080U);
}

TINE_INLINE void tine_tile_s8_multiply(tine_tile_s8 *tile, const tine_gemm_s8 *gemm, const int rows,
                                       const int vectors, const int8_t *a, const int8_t *weights) {
    const int32_t stride = gemm->a_stride, step = vectors * TINE_HVX_BYTES;
    /* A single row waits for its weights anyway, so its excess comes free. */
    const int32_t whole = rows == 1 ? 0 : gemm->depth & -TINE_HVX_BYTES;
    if (whole > 0) {
        tine_tile_s8_sum_rows(tile, a, stride, whole);
        _Pragma("GCC unroll 2") for (int32_t k = 0; k < whole / TINE_S8_DEPTH_GROUP;
                                     k++, a += TINE_S8_DEPTH_GROUP, weights += step)
            tine_tile_s8_step(tile, rows, vectors, 0, a, stride, weights);
    }
    TINE_NO_UNROLL
    for (int32_t k = whole; k < gemm->depth;
         k += TINE_S8_DEPTH_GROUP, a += TINE_S8_DEPTH_GROUP, weights += step)
        tine_tile_s8_step(tile, rows, vectors, 1, a, stride, weights);
}

TINE_INLINE void tine_tile_s8_rescale(tine_tile_s8 *tile, const int rows, const int vectors,
                                      const int32_t *scales) {
    TINE_UNROLL
    for (int j = 0; j < vectors; j++) {
        const tine_vscale scale =
            tine_vscale_of(tine_vb_load_aligned(scales + j * TINE_S8_GRANULE),
                           tine_vb_load_aligned(scales + (vectors + j) * TINE_S8_GRANULE));
        TINE_UNROLL
        for (int i = 0; i < rows; i++) {
            const tine_vw excess = tine_vw_splat(tine_hvx_total(tile->excess, i));
            tile->sums[i][j] = tine_vw_rescale(Q6_Vw_vsub_VwVw(tile->sums[i][j], excess), scale);
        }
    }
}

/* Narrow rows share a vector of bytes, `quarters` of it each. */
TINE_INLINE void tine_tile_s8_store(const tine_tile_s8 *tile, const tine_gemm_s8 *gemm, const int rows,
                                    const int vectors, int32_t columns, int8_t *c) {
    const int quarters = vectors == 3 ? 4 : vectors, sharing = 4 / quarters;
    tine_vb bytes[4];
    TINE_UNROLL
    for (int i = 0; i < rows; i += sharing) {
        tine_vw words[4];
        TINE_UNROLL
        for (int j = 0; j < 4; j++) words[j] = tile->sums[(i + j / quarters) % rows][j % quarters % vectors];
        bytes[i / sharing] = tine_hvx_narrow_in_order(words, gemm->output);
    }
    if (columns * sharing == TINE_HVX_BYTES && (sharing == 1 || (rows == 4 && gemm->c_stride == columns))) {
        TINE_UNROLL
        for (int i = 0; i < rows; i += sharing) tine_vb_store(c + i * gemm->c_stride, bytes[i / sharing]);
        return;
    }
    TINE_UNROLL
    for (int i = 0; i < rows; i++)
        tine_vb_store_range(c + i * gemm->c_stride, bytes[i / sharing],
                            i % sharing * quarters * TINE_S8_GRANULE, columns);
}

TINE_INLINE void tine_gemm_s8_tile(const tine_gemm_s8 *gemm, const int rows, const int vectors,
                                   int32_t columns, const int8_t *a, const int8_t *weights,
                                   const int32_t *parameters, int8_t *c) {
    tine_tile_s8 tile;
    tile.excess[0] = tile.excess[1] = 0;
    TINE_UNROLL
    for (int i = 0; i < rows; i++) {
        TINE_UNROLL
        for (int j = 0; j < vectors; j++)
            tile.sums[i][j] = tine_vb_load_aligned(parameters + j * TINE_S8_GRANULE);
    }
    tine_tile_s8_multiply(&tile, gemm, rows, vectors, a, weights);
    tine_tile_s8_rescale(&tile, rows, vectors, parameters + vectors * TINE_S8_GRANULE);
    tine_tile_s8_store(&tile, gemm, rows, vectors, columns, c);
}

TINE_INLINE void tine_gemm_s8_rows(const tine_gemm_s8 *layer, int32_t rows, const int vectors,
                                   int32_t columns, const int8_t *a, const int8_t *weights,
                                   const int32_t *parameters, int8_t *c) {
    const tine_gemm_s8 gemm = *layer; /* a copy, which stores of int8 cannot alias */
    for (; rows >= 4; rows -= 4, a += 4 * gemm.a_stride, c += 4 * gemm.c_stride)
        tine_gemm_s8_tile(&gemm, 4, vectors, columns, a, weights, parameters, c);
    for (; rows > 0; rows--, a += gemm.a_stride, c += gemm.c_stride)
        tine_gemm_s8_tile(&gemm, 1, vectors, columns, a, weights, parameters, c);
}

TINE_KERNEL void tine_gemm_s8_panel(const tine_gemm_s8 *gemm, int32_t rows, int32_t columns,
                                    const tine_patch_s8 *a, const int8_t *weights, const int32_t *parameters,
                                    int8_t *c) {
    if (columns > 3 * TINE_S8_GRANULE)
        tine_gemm_s8_rows(gemm, rows, 4, columns, a, weights, parameters, c);
    else if (columns > 2 * TINE_S8_GRANULE)
        tine_gemm_s8_rows(gemm, rows, 3, columns, a, weights, parameters, c);
    else if (columns > TINE_S8_GRANULE)
        tine_gemm_s8_rows(gemm, rows, 2, columns, a, weights, parameters, c);
    else
        tine_gemm_s8_rows(gemm, rows, 1, columns, a, weights, parameters, c);
}

#endif
