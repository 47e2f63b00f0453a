/* The float32 product on AVX-512; isa/portable/tuned_panels_f32.h has the contract. It takes the depth in
 * chunks whose weights stay in the second cache, and keeps the sums so far in c. */
#ifndef TINE_TUNED_PANELS_F32_H
#define TINE_TUNED_PANELS_F32_H

#include "layers_f32.h"
#include "lookahead.h"

enum { TINE_TUNED_COLUMNS = 1, TINE_DEPTH_CHUNK = 512, TINE_F32_NARROW_TILE_ROWS = 8 };

/* A chunk of a panel: c = clamp(a * b * scales + bias + addend). The last three may be NULL. */
typedef struct {
    const float *a;
    const void *b;
    const float *scales, *bias, *addend;
    float *c;
    ptrdiff_t a_stride, b_stride, addend_stride, c_stride;
    int32_t depth, bytes; /* of b, if the next weights follow it; else 0 */
    tine_mask last_lanes;
    float low, high;
    tine_lookahead ahead;
} tine_chunk_f32;

TINE_INLINE tine_mask tine_lanes_of(const tine_chunk_f32 *chunk, int vector, const int vectors) {
    return vector == vectors - 1 ? chunk->last_lanes : tine_first_of_16(TINE_LANES);
}

TINE_INLINE tine_vf tine_chunk_load(const tine_chunk_f32 *chunk, const float *row, int vector,
                                    const int vectors) {
    return _mm512_maskz_loadu_ps(tine_lanes_of(chunk, vector, vectors), row + vector * TINE_LANES);
}

TINE_INLINE void tine_chunk_tile(tine_chunk_f32 *chunk, ptrdiff_t row, const int rows, const int vectors,
                                 const int is_w8) {
    tine_vf sums[TINE_F32_NARROW_TILE_ROWS][TINE_F32_TILE_VECTORS], step[TINE_F32_TILE_VECTORS];
    TINE_UNROLL
    for (int j = 0; j < vectors; j++) {
        const tine_vf bias =
            chunk->bias && !is_w8 ? tine_chunk_load(chunk, chunk->bias, j, vectors) : tine_vf_splat(0);
        TINE_UNROLL
        for (int i = 0; i < rows; i++) sums[i][j] = bias;
    }
    const float *a = chunk->a + row * chunk->a_stride;
    const void *b = chunk->b;
    TINE_NO_UNROLL
    for (const float *const end = a + chunk->depth; a < end; a++) {
        TINE_UNROLL
        for (int j = 0; j < vectors; j++) {
            step[j] = is_w8 ? tine_vf_load_s8((const int8_t *)b + j * TINE_LANES)
                            : tine_chunk_load(chunk, b, j, vectors);
        }
        tine_prefetch_step(&chunk->ahead, rows, is_w8 ? 1 : vectors);
        b = tine_weights_at(b, chunk->b_stride, is_w8);
        TINE_UNROLL
        for (int i = 0; i < rows; i++) {
            const tine_vf x = tine_vf_splat(a[i * chunk->a_stride]);
            TINE_UNROLL
            for (int j = 0; j < vectors; j++) sums[i][j] = tine_vf_fma(x, step[j], sums[i][j]);
        }
    }
    TINE_UNROLL
    for (int i = 0; i < rows; i++) {
        TINE_UNROLL
        for (int j = 0; j < vectors; j++) {
            tine_vf sum = sums[i][j];
            if (is_w8) sum = tine_vf_mul(sum, tine_chunk_load(chunk, chunk->scales, j, vectors));
            if (is_w8 && chunk->bias) sum = tine_vf_add(sum, tine_chunk_load(chunk, chunk->bias, j, vectors));
            if (chunk->addend)
                sum =
                    tine_vf_add(sum, tine_chunk_load(chunk, chunk->addend + (row + i) * chunk->addend_stride,
                                                     j, vectors));
            _mm512_mask_storeu_ps(chunk->c + (row + i) * chunk->c_stride + j * TINE_LANES,
                                  tine_lanes_of(chunk, j, vectors),
                                  tine_vf_within(sum, chunk->low, chunk->high));
        }
    }
}

TINE_INLINE void tine_chunk_rows(const tine_chunk_f32 *shared, int32_t rows, const int vectors,
                                 const int is_w8) {
    tine_chunk_f32 chunk = *shared; /* a copy, which vector stores cannot alias */
    const int tile = vectors <= 2 ? TINE_F32_NARROW_TILE_ROWS : TINE_F32_TILE_ROWS;
    chunk.ahead = tine_look_past(chunk.b, chunk.bytes, (rows + tile - 1) / tile);
    ptrdiff_t row = 0;
    for (; rows - row >= tile; row += tile) tine_chunk_tile(&chunk, row, tile, vectors, is_w8);
    /* A second pass over large weights would leave the memory idle. */
    if (vectors == TINE_F32_TILE_VECTORS && rows - row == 5)
        tine_chunk_tile(&chunk, row, 5, vectors, is_w8), row += 5;
    if (vectors == TINE_F32_TILE_VECTORS && rows - row == 3)
        tine_chunk_tile(&chunk, row, 3, vectors, is_w8), row += 3;
    if (rows - row >= 4) tine_chunk_tile(&chunk, row, 4, vectors, is_w8), row += 4;
    if (rows - row >= 2) tine_chunk_tile(&chunk, row, 2, vectors, is_w8), row += 2;
    if (row < rows) tine_chunk_tile(&chunk, row, 1, vectors, is_w8);
}

#define TINE_CHUNK_KERNELS(vectors)                                                          \
    TINE_KERNEL void tine_chunk_##vectors##_f32(const tine_chunk_f32 *chunk, int32_t rows) { \
        tine_chunk_rows(chunk, rows, vectors, 0);                                            \
    }                                                                                        \
    TINE_KERNEL void tine_chunk_##vectors##_w8(const tine_chunk_f32 *chunk, int32_t rows) {  \
        tine_chunk_rows(chunk, rows, vectors, 1);                                            \
    }

TINE_CHUNK_KERNELS(1)
TINE_CHUNK_KERNELS(2)
TINE_CHUNK_KERNELS(3)
TINE_CHUNK_KERNELS(4)

TINE_INLINE void tine_multiply_chunk(const tine_chunk_f32 *chunk, int32_t rows, int32_t width,
                                     const int is_w8) {
    switch ((width - 1) / TINE_LANES) {
    case 0: (is_w8 ? tine_chunk_1_w8 : tine_chunk_1_f32)(chunk, rows); break;
    case 1: (is_w8 ? tine_chunk_2_w8 : tine_chunk_2_f32)(chunk, rows); break;
    case 2: (is_w8 ? tine_chunk_3_w8 : tine_chunk_3_f32)(chunk, rows); break;
    default: (is_w8 ? tine_chunk_4_w8 : tine_chunk_4_f32)(chunk, rows); break;
    }
}

TINE_INLINE void tine_tuned_panels(const tine_gemm_f32 *gemm, int32_t rows, int32_t columns, const float *a,
                                   const void *b, const float *scales, const float *bias,
                                   const float *residual, float *c, const int is_w8) {
    const int32_t size = is_w8 ? 1 : 4;
    for (int32_t column = 0; column < columns; column += TINE_F32_PANEL) {
        const int32_t width = tine_min(TINE_F32_PANEL, columns - column);
        float *const corner = c + column;
        tine_chunk_f32 chunk = {
            .b = tine_weights_at(b, gemm->strides.b ? column : (ptrdiff_t)column * gemm->depth, is_w8),
            .scales = tine_advance(scales, column),
            .bias = tine_advance(bias, column),
            .addend = tine_advance(residual, column),
            .c = corner,
            .a_stride = gemm->strides.a,
            .b_stride = gemm->strides.b ? gemm->strides.b : width,
            .addend_stride = gemm->strides.residual,
            .c_stride = gemm->strides.c,
            .last_lanes = tine_first_of_16((width - 1) % TINE_LANES + 1)};
        for (int32_t done = 0;; done += chunk.depth) {
            const int is_last = gemm->depth - done < TINE_DEPTH_CHUNK * 3 / 2;
            chunk.a = a + done;
            chunk.depth = is_last ? gemm->depth - done : TINE_DEPTH_CHUNK;
            chunk.low = is_last ? gemm->low : -TINE_INFINITY;
            chunk.high = is_last ? gemm->high : TINE_INFINITY;
            chunk.bytes = gemm->strides.b ? 0 : chunk.depth * width * size;
            tine_multiply_chunk(&chunk, rows, width, is_w8);
            if (is_last) break;
            chunk.b = tine_weights_at(chunk.b, chunk.depth * chunk.b_stride, is_w8);
            chunk.bias = NULL;
            chunk.addend = chunk.c;
            chunk.addend_stride = chunk.c_stride;
        }
    }
}

#endif
