/* The int8 matrix product on AVX2; isa/portable/gemm_s8.h has the contracts. Both operands are widened to
 * int16 for vpmaddwd, since the byte form, vpmaddubsw, saturates. */
#ifndef TINE_GEMM_S8_H
#define TINE_GEMM_S8_H

#include "patches.h"
#include "vector_lanes_s8.h"

enum { TINE_S8_PANEL = 16, TINE_S8_GRANULE = 8, TINE_S8_DEPTH_GROUP = 2, TINE_S8_WEIGHT_OFFSET = 0 };

/* With few rows, the weights' way from memory sets the pace. A prefetch past their end is harmless. */
enum { TINE_S8_PREFETCH_DISTANCE = 2048 };

typedef int16_t tine_patch_s8;

TINE_INLINE void tine_widen_16_s8(int16_t *to, const int8_t *from) {
    _mm256_storeu_si256((__m256i *)to, tine_vh_widen(tine_vb_load(from)));
}

TINE_INLINE void tine_widen_8_s8(int16_t *to, const int8_t *from) {
    tine_vb_store(to, _mm_cvtepi8_epi16(_mm_loadl_epi64((const __m128i *)from)));
}

/* The last vector overlaps the one before. */
TINE_INLINE void tine_widen_s8(int16_t *to, const int8_t *from, int32_t count) {
    if (count >= 16) {
        for (int32_t i = 0; i < count - 16; i += 16) tine_widen_16_s8(to + i, from + i);
        tine_widen_16_s8(to + count - 16, from + count - 16);
    } else if (count >= 8) {
        tine_widen_8_s8(to, from);
        tine_widen_8_s8(to + count - 8, from + count - 8);
    } else {
        for (int32_t i = 0; i < count; i++) to[i] = (int16_t)from[i];
    }
}

TINE_INLINE void tine_copy_patch_s8(void *patches, const void *input, tine_pieces pieces) {
    int16_t *to = (int16_t *)patches + pieces.to;
    const int8_t *from = (const int8_t *)input + pieces.from;
    for (int32_t i = 0; i < pieces.count; i++)
        tine_widen_s8(to + i * pieces.to_step, from + i * pieces.from_step, pieces.length);
}

TINE_INLINE void tine_fill_patch_s8(void *patches, int32_t to, int32_t padding, int32_t count) {
    int16_t *out = (int16_t *)patches + to;
    int32_t i = 0;
    for (; i + 16 <= count; i += 16)
        _mm256_storeu_si256((__m256i *)(out + i), _mm256_set1_epi16((short)padding));
    for (; i < count; i++) out[i] = (int16_t)padding;
}

TINE_INLINE void tine_accumulate_s16(tine_vw (*sums)[2], const int rows, const int vectors, int32_t depth,
                                     const int16_t *a, ptrdiff_t a_stride, const int8_t *weights) {
    for (ptrdiff_t k = 0; k < depth; k += TINE_S8_DEPTH_GROUP, weights += vectors * TINE_S8_LANES) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not go past its array */
        __builtin_prefetch((const void *)((uintptr_t)weights + TINE_S8_PREFETCH_DISTANCE));
        TINE_UNROLL
        for (int i = 0; i < rows; i++) {
            int32_t pair;
            tine_memcpy(&pair, a + i * a_stride + k, sizeof pair);
            TINE_UNROLL
            for (int j = 0; j < vectors; j++) {
                const tine_vh weight = tine_vh_widen(tine_vb_load_aligned(weights + j * TINE_S8_LANES));
                sums[i][j] = tine_vw_add(sums[i][j], _mm256_madd_epi16(tine_vw_splat(pair), weight));
            }
        }
    }
}

TINE_INLINE void tine_gemm_s8_tile(const tine_gemm_s8 *gemm, const int rows, const int vectors,
                                   int32_t columns, const int16_t *a, const int8_t *weights,
                                   const int32_t *parameters, int8_t *c) {
    tine_vw sums[4][2];
    TINE_UNROLL
    for (int i = 0; i < rows; i++) {
        TINE_UNROLL
        for (int j = 0; j < vectors; j++) sums[i][j] = tine_vw_load(parameters + j * TINE_S8_GRANULE);
    }
    tine_accumulate_s16(sums, rows, vectors, gemm->depth, a, gemm->a_stride, weights);
    TINE_UNROLL
    for (int j = 0; j < vectors; j++) {
        const tine_vscale scale =
            tine_vscale_of(tine_vw_load(parameters + (vectors + j) * TINE_S8_GRANULE),
                           tine_vw_load(parameters + (2 * vectors + j) * TINE_S8_GRANULE));
        TINE_UNROLL
        for (int i = 0; i < rows; i++) sums[i][j] = tine_vw_rescale(sums[i][j], scale);
    }
    TINE_UNROLL
    for (int i = 0; i < rows; i++)
        tine_vb_store_lanes(c + i * gemm->c_stride,
                            tine_avx2_narrow_in_order(sums[i][0], sums[i][vectors - 1], gemm->output),
                            columns);
}

TINE_INLINE void tine_gemm_s8_rows(const tine_gemm_s8 *layer, int32_t rows, const int vectors,
                                   int32_t columns, const int16_t *a, const int8_t *weights,
                                   const int32_t *parameters, int8_t *c) {
    const tine_gemm_s8 gemm = *layer; /* a copy, which stores of int8 cannot alias */
    int32_t row = 0;
    for (; row + 4 <= rows; row += 4)
        tine_gemm_s8_tile(&gemm, 4, vectors, columns, a + row * gemm.a_stride, weights, parameters,
                          c + row * gemm.c_stride);
    for (; row < rows; row++)
        tine_gemm_s8_tile(&gemm, 1, vectors, columns, a + row * gemm.a_stride, weights, parameters,
                          c + row * gemm.c_stride);
}

TINE_KERNEL void tine_gemm_s8_panel(const tine_gemm_s8 *gemm, int32_t rows, int32_t columns,
                                    const tine_patch_s8 *a, const int8_t *weights, const int32_t *parameters,
                                    int8_t *c) {
    if (columns > TINE_S8_GRANULE)
        tine_gemm_s8_rows(gemm, rows, 2, columns, a, weights, parameters, c);
    else
        tine_gemm_s8_rows(gemm, rows, 1, columns, a, weights, parameters, c);
}

#endif
