/* FP16 dense layers, convolutions and products of computed matrices. */
#ifndef TINE_CONV_F16_H
#define TINE_CONV_F16_H

#include "gemm_f16.h"

typedef struct {
    tine_gemm_f16 gemm;
} tine_dense_f16_layer;

TINE_KERNEL void tine_dense_f16(const tine_dense_f16_layer *layer, tine_rows rows, const tine_f16 *input,
                                const tine_f16 *weights, const tine_f16 *bias, const tine_f16 *residual,
                                tine_f16 *output, float *scratch) {
    tine_multiply_f16(&layer->gemm, rows, input, weights, &(tine_results_f16){bias, residual, output},
                      scratch);
}

typedef struct {
    int32_t batch;
    struct {
        int32_t a, b, c;
    } steps; /* from matrix to matrix */
    tine_gemm_f16 gemm;
} tine_matmul_f16_layer;

/* Each matrix of b is packed as weights are. */
TINE_KERNEL void tine_matmul_f16(const tine_matmul_f16_layer *layer, tine_rows rows, const tine_f16 *a,
                                 const tine_f16 *b, tine_f16 *c, float *scratch) {
    for (int32_t i = 0; i < layer->batch; i++)
        tine_multiply_f16(&layer->gemm, rows, a + i * layer->steps.a, b + i * layer->steps.b,
                          &(tine_results_f16){NULL, NULL, c + i * layer->steps.c}, scratch);
}

typedef struct {
    tine_patches patches;
    tine_gemm_f16 gemm; /* of one group */
} tine_conv_f16_layer;

TINE_KERNEL void tine_gather_f16(const tine_conv_f16_layer *layer, tine_pixel *next, int32_t count,
                                 const tine_f16 *image, tine_patch_f16 *patches) {
    tine_gather_patches(&layer->patches, next, count, image, 0, patches, layer->gemm.depth,
                        tine_copy_patch_f16, tine_fill_patch_f16);
}

TINE_KERNEL void tine_conv_f16(const tine_conv_f16_layer *layer, tine_rows rows, const tine_f16 *input,
                               const tine_f16 *weights, const tine_f16 *bias, const tine_f16 *residual,
                               tine_f16 *output, float *scratch) {
    const tine_window *window = &layer->patches.window;
    const tine_gemm_f16 *gemm = &layer->gemm;
    const int32_t end = rows.end * window->x.output, padded = tine_round_up(gemm->columns, TINE_F16_LANES);
    tine_patch_f16 *const patches = tine_patches_in(gemm, scratch);
    for (int32_t image = 0; image < window->batch; image++) {
        const tine_f16 *in = input + image * window->y.input * window->x.input * window->in_stride;
        for (int32_t group = 0; group < layer->patches.groups; group++) {
            tine_pixel pixel = {rows.begin, 0};
            for (int32_t first = rows.begin * window->x.output; first < end; first += gemm->block) {
                const int32_t count = tine_min(gemm->block, end - first);
                const tine_results_f16 results = tine_results_at(
                    &gemm->finish, (tine_results_f16){bias, residual, output},
                    image * window->y.output * window->x.output + first, group * gemm->columns);
                tine_gather_f16(layer, &pixel, count, in + group * layer->patches.channels, patches);
                tine_multiply_block_f16(gemm, count, patches, gemm->depth,
                                        weights + group * padded * gemm->depth, &results, scratch);
            }
        }
    }
}

#endif
