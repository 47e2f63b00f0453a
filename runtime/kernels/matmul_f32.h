/* A batch of products of computed matrices. */
#ifndef TINE_MATMUL_F32_H
#define TINE_MATMUL_F32_H

#include "gemm_f32.h"

typedef struct {
    int32_t batch;
    struct {
        int32_t a, b, c;
    } steps; /* from matrix to matrix */
    tine_gemm_f32 gemm;
} tine_matmul_f32_layer;

TINE_KERNEL void tine_matmul_f32(const tine_matmul_f32_layer *layer, tine_rows rows, const float *a,
                                 const float *b, float *c) {
    enum { BLOCK = 16 * TINE_F32_TILE_ROWS }; /* rows of a that stay in the cache */
    const tine_gemm_f32 *gemm = &layer->gemm;
    for (int32_t i = 0; i < layer->batch; i++)
        for (int32_t row = rows.begin; row < rows.end; row += BLOCK)
            tine_multiply_f32(gemm, tine_min(BLOCK, rows.end - row),
                              a + i * layer->steps.a + row * gemm->strides.a, b + i * layer->steps.b, NULL,
                              NULL, c + i * layer->steps.c + row * gemm->strides.c);
}

#endif
