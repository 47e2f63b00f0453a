/* int8 dense layers and convolutions. */
#ifndef TINE_CONV_S8_H
#define TINE_CONV_S8_H

#include "multiply_s8.h"
#include "patches.h"

/* For an input whose rows already are patches. */
typedef struct {
    tine_gemm_s8 gemm;
    int32_t block; /* rows that take all the weights before the next ones do */
} tine_dense_s8_layer;

TINE_KERNEL void tine_dense_s8(const tine_dense_s8_layer *layer, tine_rows rows, const tine_patch_s8 *input,
                               const int8_t *weights, const int32_t *parameters, int8_t *output) {
    const tine_gemm_s8 *gemm = &layer->gemm;
    for (int32_t row = rows.begin; row < rows.end; row += layer->block)
        tine_multiply_s8(gemm, tine_min(layer->block, rows.end - row), input + row * gemm->a_stride, weights,
                         parameters, output + row * gemm->c_stride);
}

typedef struct {
    tine_patches patches;
    tine_gemm_s8 gemm; /* of one group */
    int32_t input_zero_point;
} tine_conv_s8_layer;

TINE_KERNEL void tine_gather_s8(const tine_conv_s8_layer *layer, tine_pixel *next, int32_t count,
                                const int8_t *image, tine_patch_s8 *patches) {
    tine_gather_patches(&layer->patches, next, count, image, layer->input_zero_point, patches,
                        layer->gemm.a_stride, tine_copy_patch_s8, tine_fill_patch_s8);
}

TINE_KERNEL void tine_conv_s8(const tine_conv_s8_layer *layer, tine_rows rows, const int8_t *input,
                              const int8_t *weights, const int32_t *parameters, int8_t *output,
                              tine_patch_s8 *scratch) {
    const tine_patches *patches = &layer->patches;
    const tine_window *window = &patches->window;
    const tine_gemm_s8 *gemm = &layer->gemm;
    const int32_t end = rows.end * window->x.output, padded = tine_round_up(gemm->columns, TINE_S8_GRANULE);
    for (int32_t image = 0; image < window->batch; image++) {
        const int8_t *in = input + image * window->y.input * window->x.input * window->in_stride;
        int8_t *out = output + image * window->y.output * window->x.output * window->out_stride;
        for (int32_t group = 0; group < patches->groups; group++) {
            tine_pixel pixel = {rows.begin, 0};
            for (int32_t first = rows.begin * window->x.output; first < end; first += patches->block) {
                const int32_t count = tine_min(patches->block, end - first);
                tine_gather_s8(layer, &pixel, count, in + group * patches->channels, scratch);
                tine_multiply_s8(gemm, count, scratch, weights + group * padded * gemm->depth,
                                 parameters + 3 * group * padded,
                                 out + first * gemm->c_stride + group * gemm->columns);
            }
        }
    }
}

#endif
