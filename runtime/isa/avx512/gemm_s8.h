/* The int8 matrix product on AVX-512; isa/portable/gemm_s8.h has the contracts. The dot product takes one
 * unsigned operand, so it gets the patches' values plus 128, which the biases take out again. */
#ifndef TINE_GEMM_S8_H
#define TINE_GEMM_S8_H

#include "lookahead.h"
#include "masked_patches_s8.h"
#include "rescale_s8.h"

#define TINE_S8_INPUT_OFFSET 128

enum { TINE_S8_PANEL = 64, TINE_S8_GRANULE = 16, TINE_S8_DEPTH_GROUP = 4, TINE_S8_WEIGHT_OFFSET = 0 };
enum {
    TINE_S8_TILE_ROWS = 6,
    TINE_S8_NARROW_TILE_ROWS = 8,
    TINE_S8_TILE_VECTORS = TINE_S8_PANEL / TINE_S8_GRANULE
};

typedef struct {
    tine_channel_scales scales[TINE_S8_TILE_VECTORS];
    tine_gemm_s8 gemm; /* a copy, which stores of int8 cannot alias */
    const int8_t *weights;
    const int32_t *biases;
    __mmask64 columns;
    tine_lookahead ahead;
    int scales_shortly;
} tine_panel_s8;

typedef tine_vw tine_sums_row[TINE_S8_TILE_VECTORS];

/* Narrowing takes four vectors at a time, which may be those of two or four rows. */
TINE_INLINE void tine_store_tile_s8(const tine_panel_s8 *panel, tine_sums_row *sums, const int rows,
                                    const int vectors, int8_t *c, const int is_short) {
    const int width = vectors == 3 ? 4 : vectors, joined = 4 / width;
    const ptrdiff_t stride = panel->gemm.c_stride;
    TINE_UNROLL
    for (int first = 0; first < rows; first += joined) {
        tine_vw four[4];
        TINE_UNROLL
        for (int k = 0; k < 4; k++) {
            const int i = first + k / width, j = k % width;
            four[k] =
                i < rows && j < vectors ? tine_scale_sums(sums[i][j], &panel->scales[j], is_short) : four[0];
        }
        __m512i bytes = tine_narrow_in_order(four[0], four[1], four[2], four[3], panel->gemm.output);
        TINE_UNROLL
        for (int i = first; i < first + joined; i++) {
            if (i >= rows) break;
            if (width == 1)
                _mm_mask_storeu_epi8(c + i * stride, (__mmask16)panel->columns,
                                     _mm512_castsi512_si128(bytes));
            else if (width == 2)
                _mm256_mask_storeu_epi8(c + i * stride, (__mmask32)panel->columns,
                                        _mm512_castsi512_si256(bytes));
            else
                _mm512_mask_storeu_epi8(c + i * stride, panel->columns, bytes);
            bytes = width == 1 ? _mm512_alignr_epi64(bytes, bytes, 2) : _mm512_alignr_epi64(bytes, bytes, 4);
        }
    }
}

TINE_INLINE void tine_gemm_s8_tile(tine_panel_s8 *panel, const int rows, const int vectors, const int8_t *a,
                                   int8_t *c) {
    const int8_t *weights = panel->weights;
    const ptrdiff_t a_stride = panel->gemm.a_stride;
    tine_sums_row sums[TINE_S8_NARROW_TILE_ROWS];
    TINE_UNROLL
    for (int i = 0; i < rows; i++) {
        TINE_UNROLL
        for (int j = 0; j < vectors; j++) sums[i][j] = tine_vw_load(panel->biases + j * TINE_S8_GRANULE);
    }
    TINE_NO_UNROLL
    for (const int8_t *const end = a + panel->gemm.depth; a < end; a += TINE_S8_DEPTH_GROUP) {
        __m512i step[TINE_S8_TILE_VECTORS];
        TINE_UNROLL
        for (int j = 0; j < vectors; j++, weights += sizeof *step) step[j] = _mm512_load_si512(weights);
        tine_prefetch_step(&panel->ahead, rows, vectors);
        TINE_UNROLL
        for (int i = 0; i < rows; i++) {
            int32_t four;
            tine_memcpy(&four, a + i * a_stride, sizeof four);
            TINE_UNROLL
            for (int j = 0; j < vectors; j++)
                sums[i][j] =
                    tine_add_dots_of_fours(sums[i][j], tine_unsigned_bytes(tine_vw_splat(four)), step[j]);
        }
    }
    if (panel->scales_shortly)
        tine_store_tile_s8(panel, sums, rows, vectors, c, 1);
    else
        tine_store_tile_s8(panel, sums, rows, vectors, c, 0);
}

TINE_INLINE void tine_gemm_s8_rows(const tine_gemm_s8 *gemm, int32_t rows, int32_t columns, const int vectors,
                                   const int8_t *a, const int8_t *weights, const int32_t *parameters,
                                   int8_t *c) {
    const int tile = vectors <= 2 ? TINE_S8_NARROW_TILE_ROWS : TINE_S8_TILE_ROWS,
              width = vectors * TINE_S8_GRANULE;
    tine_panel_s8 panel;
    panel.gemm = *gemm;
    panel.weights = weights;
    panel.biases = parameters;
    panel.columns = tine_first_of_64(columns);
    panel.ahead = tine_look_past(weights, width * gemm->depth, (rows + tile - 1) / tile);
    panel.scales_shortly = tine_is_rectified(gemm->output);
    TINE_UNROLL
    for (int j = 0; j < vectors; j++)
        panel.scales_shortly &= tine_load_scales(&panel.scales[j], parameters + width + j * TINE_S8_GRANULE,
                                                 parameters + 2 * width + j * TINE_S8_GRANULE);
    const ptrdiff_t a_stride = gemm->a_stride, c_stride = gemm->c_stride;
    ptrdiff_t row = 0;
    for (; rows - row >= tile; row += tile)
        tine_gemm_s8_tile(&panel, tile, vectors, a + row * a_stride, c + row * c_stride);
    /* A second pass over large weights would leave the memory idle. */
    if (vectors == TINE_S8_TILE_VECTORS && rows - row == 5)
        tine_gemm_s8_tile(&panel, 5, vectors, a + row * a_stride, c + row * c_stride), row += 5;
    if (rows - row >= 4)
        tine_gemm_s8_tile(&panel, 4, vectors, a + row * a_stride, c + row * c_stride), row += 4;
    if (rows - row >= 2)
        tine_gemm_s8_tile(&panel, 2, vectors, a + row * a_stride, c + row * c_stride), row += 2;
    if (row < rows) tine_gemm_s8_tile(&panel, 1, vectors, a + row * a_stride, c + row * c_stride);
}

TINE_KERNEL void tine_gemm_s8_panel(const tine_gemm_s8 *gemm, int32_t rows, int32_t columns,
                                    const tine_patch_s8 *a, const int8_t *weights, const int32_t *parameters,
                                    int8_t *c) {
    switch ((columns - 1) / TINE_S8_GRANULE) {
    case 0: tine_gemm_s8_rows(gemm, rows, columns, 1, a, weights, parameters, c); break;
    case 1: tine_gemm_s8_rows(gemm, rows, columns, 2, a, weights, parameters, c); break;
    case 2: tine_gemm_s8_rows(gemm, rows, columns, 3, a, weights, parameters, c); break;
    default: tine_gemm_s8_rows(gemm, rows, columns, 4, a, weights, parameters, c); break;
    }
}

#endif
