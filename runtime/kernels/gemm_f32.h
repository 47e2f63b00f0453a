/* The float32 matrix product: c = clamp(a * b + bias + residual). In the w8 form, b is packed int8, and each
 * column's sum is scaled. */
#ifndef TINE_GEMM_F32_H
#define TINE_GEMM_F32_H

#include "tile_steps_f32.h"
#include "tuned_panels_f32.h"

/* The operands at one column. The bias and the residual may be NULL; the residual may be c itself. */
typedef struct {
    const float *a;
    const void *b;
    const float *scales, *bias, *residual;
    float *c;
    int32_t b_stride;
    int32_t lanes; /* of a tile that is one vector wide */
} tine_panel_f32;

typedef tine_vf tine_tile_row[TINE_F32_TILE_VECTORS];

TINE_INLINE tine_vf tine_tile_load(const float *row, int vector, const int vectors, int32_t lanes) {
    return vectors > 1 ? tine_vf_load(row + vector * TINE_LANES) : tine_vf_load_part(row, lanes);
}

TINE_INLINE void tine_tile_step(tine_tile_row *sums, const int rows, const int vectors, int32_t lanes,
                                const float *a, int32_t a_stride, const void *b, const int is_w8) {
    tine_tile_row weights;
    TINE_UNROLL
    for (int j = 0; j < vectors; j++)
        weights[j] = is_w8 ? tine_vf_load_s8((const int8_t *)b + j * TINE_LANES)
                           : tine_tile_load(b, j, vectors, lanes);
    TINE_UNROLL
    for (int i = 0; i < rows; i++) {
        const tine_vf x = tine_vf_splat(a[(ptrdiff_t)i * a_stride]);
        TINE_UNROLL
        for (int j = 0; j < vectors; j++) sums[i][j] = tine_vf_fma(x, weights[j], sums[i][j]);
    }
}

TINE_INLINE tine_vf tine_tile_bias(const tine_panel_f32 *panel, int vector, const int vectors) {
    return panel->bias ? tine_tile_load(panel->bias, vector, vectors, panel->lanes) : tine_vf_splat(0);
}

TINE_INLINE void tine_tile_f32(const tine_gemm_f32 *gemm, const tine_panel_f32 *panel, int32_t row,
                               const int rows, const int vectors, const int is_w8) {
    /* Few rows would wait on their own sums, so they take several steps of the depth side by side. */
    const int ways = rows <= 2 && TINE_F32_TILE_ROWS >= 4 ? 4 / rows : 1;
    const int32_t a_stride = gemm->strides.a, b_stride = panel->b_stride, lanes = panel->lanes;
    const float *a = panel->a + row * a_stride, *const end = a + gemm->depth;
    const void *b = panel->b;
    tine_tile_row sums[TINE_F32_TILE_ROWS];
    TINE_UNROLL
    for (int j = 0; j < vectors; j++) {
        const tine_vf bias = is_w8 ? tine_vf_splat(0) : tine_tile_bias(panel, j, vectors);
        TINE_UNROLL
        for (int i = 0; i < rows * ways; i++) sums[i][j] = i < rows ? bias : tine_vf_splat(0);
    }

    if (vectors > 1 && b_stride == TINE_F32_PANEL) {
        const int32_t done = tine_tuned_steps(sums, rows, gemm->depth, a, a_stride, b, is_w8);
        a += done;
        b = tine_weights_at(b, done * TINE_F32_PANEL, is_w8);
    }
    while (end - a >= 4) {
        TINE_UNROLL
        for (int k = 0; k < 4; k++, a++, b = tine_weights_at(b, b_stride, is_w8))
            tine_tile_step(sums + k % ways * rows, rows, vectors, lanes, a, a_stride, b, is_w8);
    }
    for (; a < end; a++, b = tine_weights_at(b, b_stride, is_w8))
        tine_tile_step(sums, rows, vectors, lanes, a, a_stride, b, is_w8);

    const float low = gemm->low, high = gemm->high;
    const int32_t c_stride = gemm->strides.c, residual_stride = gemm->strides.residual;
    const float *const residual = panel->residual;
    float *const c = panel->c;
    TINE_UNROLL
    for (int i = 0; i < rows; i++) {
        TINE_UNROLL
        for (int j = 0; j < vectors; j++) {
            tine_vf sum = sums[i][j];
            TINE_UNROLL
            for (int way = 1; way < ways; way++) sum = tine_vf_add(sum, sums[way * rows + i][j]);
            if (is_w8)
                sum = tine_vf_fma(sum, tine_tile_load(panel->scales, j, vectors, lanes),
                                  tine_tile_bias(panel, j, vectors));
            if (residual)
                sum = tine_vf_add(sum,
                                  tine_tile_load(residual + (row + i) * residual_stride, j, vectors, lanes));
            tine_write(c + (row + i) * c_stride + j * TINE_LANES, tine_vf_within(sum, low, high),
                       vectors > 1 ? TINE_LANES : lanes);
        }
    }
}

TINE_INLINE void tine_whole_panel(const tine_gemm_f32 *gemm, const tine_panel_f32 *panel, int32_t rows,
                                  const int is_w8) {
    int32_t row = 0;
    for (; rows - row >= TINE_F32_TILE_ROWS; row += TINE_F32_TILE_ROWS)
        tine_tile_f32(gemm, panel, row, TINE_F32_TILE_ROWS, TINE_F32_TILE_VECTORS, is_w8);
    if (TINE_F32_TILE_ROWS > 4 && rows - row >= 4)
        tine_tile_f32(gemm, panel, row, 4, TINE_F32_TILE_VECTORS, is_w8), row += 4;
    if (rows - row >= 2) tine_tile_f32(gemm, panel, row, 2, TINE_F32_TILE_VECTORS, is_w8), row += 2;
    if (row < rows) tine_tile_f32(gemm, panel, row, 1, TINE_F32_TILE_VECTORS, is_w8);
}

TINE_INLINE void tine_narrow_panel(const tine_gemm_f32 *gemm, const tine_panel_f32 *panel, int32_t rows,
                                   const int is_w8) {
    int32_t row = 0;
    for (; rows - row >= TINE_F32_TILE_ROWS; row += TINE_F32_TILE_ROWS)
        tine_tile_f32(gemm, panel, row, TINE_F32_TILE_ROWS, 1, is_w8);
    for (; row < rows; row++) tine_tile_f32(gemm, panel, row, 1, 1, is_w8);
}

TINE_KERNEL void tine_whole_panel_f32(const tine_gemm_f32 *gemm, const tine_panel_f32 *panel, int32_t rows) {
    tine_whole_panel(gemm, panel, rows, 0);
}
TINE_KERNEL void tine_whole_panel_w8(const tine_gemm_f32 *gemm, const tine_panel_f32 *panel, int32_t rows) {
    tine_whole_panel(gemm, panel, rows, 1);
}
TINE_KERNEL void tine_narrow_panel_f32(const tine_gemm_f32 *gemm, const tine_panel_f32 *panel, int32_t rows) {
    tine_narrow_panel(gemm, panel, rows, 0);
}
TINE_KERNEL void tine_narrow_panel_w8(const tine_gemm_f32 *gemm, const tine_panel_f32 *panel, int32_t rows) {
    tine_narrow_panel(gemm, panel, rows, 1);
}

TINE_INLINE void tine_multiply_panels(const tine_gemm_f32 *gemm, int32_t rows, const float *a, const void *b,
                                      const float *scales, const float *bias, const float *residual, float *c,
                                      const int is_w8) {
    const int32_t whole = gemm->columns - gemm->columns % TINE_F32_PANEL, stride = gemm->strides.b;
    const int32_t tuned = TINE_TUNED_COLUMNS == 0 ? 0 : TINE_TUNED_COLUMNS == 1 ? gemm->columns : whole;
    if (TINE_TUNED_COLUMNS != 0) tine_tuned_panels(gemm, rows, tuned, a, b, scales, bias, residual, c, is_w8);
    for (int32_t column = tuned; column < gemm->columns;
         column += column < whole ? TINE_F32_PANEL : TINE_LANES) {
        const int32_t first = tine_min(column, whole),
                      width = tine_min(TINE_F32_PANEL, gemm->columns - first);
        float *const corner = c + column;
        const tine_panel_f32 panel = {
            a,
            tine_weights_at(b, stride ? column : first * gemm->depth + column - first, is_w8),
            tine_advance(scales, column),
            tine_advance(bias, column),
            tine_advance(residual, column),
            corner,
            stride ? stride : width,
            tine_min(TINE_LANES, gemm->columns - column)};
        if (TINE_TUNED_COLUMNS == 0 && column < whole)
            (is_w8 ? tine_whole_panel_w8 : tine_whole_panel_f32)(gemm, &panel, rows);
        else
            (is_w8 ? tine_narrow_panel_w8 : tine_narrow_panel_f32)(gemm, &panel, rows);
    }
}

TINE_KERNEL void tine_multiply_f32(const tine_gemm_f32 *gemm, int32_t rows, const float *a, const float *b,
                                   const float *bias, const float *residual, float *c) {
    tine_multiply_panels(gemm, rows, a, b, NULL, bias, residual, c, 0);
}

TINE_KERNEL void tine_multiply_w8(const tine_gemm_f32 *gemm, int32_t rows, const float *a, const int8_t *b,
                                  const float *scales, const float *bias, const float *residual, float *c) {
    tine_multiply_panels(gemm, rows, a, b, scales, bias, residual, c, 1);
}

/* Whether setting up the tiles for a single row would take longer than multiplying it. */
TINE_INLINE int tine_is_tiny_product(const tine_gemm_f32 *gemm) {
    return TINE_LANES > 1 && gemm->strides.b == 0 && gemm->depth * gemm->columns <= 32 * TINE_LANES;
}

/* One row of such a product, without a residual or a clamp. */
TINE_KERNEL void tine_multiply_tiny_f32(const tine_gemm_f32 *gemm, const float *a, const float *b,
                                        const float *bias, float *c) {
    const int32_t depth = gemm->depth, columns = gemm->columns;
    for (int32_t column = 0; column < columns; column += TINE_LANES) {
        const int32_t first = column - column % TINE_F32_PANEL,
                      width = tine_min(TINE_F32_PANEL, columns - first);
        const int32_t lanes = tine_min(TINE_LANES, columns - column);
        const float *weights = b + first * depth + column - first;
        tine_vf sum = bias ? tine_vf_load_part(bias + column, lanes) : tine_vf_splat(0);
        TINE_NO_UNROLL
        for (int32_t k = 0; k < depth; k++, weights += width)
            sum = tine_vf_fma(tine_vf_splat(a[k]), tine_vf_load_part(weights, lanes), sum);
        tine_vf_store_part(c + column, sum, lanes);
    }
}

/* For a kernel that is written once for both forms. */
TINE_INLINE void tine_multiply_either(const tine_gemm_f32 *gemm, int32_t rows, const float *a, const void *b,
                                      const float *scales, const float *bias, const float *residual, float *c,
                                      const int is_w8) {
    if (is_w8)
        tine_multiply_w8(gemm, rows, a, b, scales, bias, residual, c);
    else
        tine_multiply_f32(gemm, rows, a, b, bias, residual, c);
}

#endif
