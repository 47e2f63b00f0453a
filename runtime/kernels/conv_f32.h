/* float32 dense layers and convolutions, with float32 or int8 weights. */
#ifndef TINE_CONV_F32_H
#define TINE_CONV_F32_H

#include "gemm_f32.h"
#include "patches.h"

/* For an input whose rows already are patches. */
typedef struct {
    tine_gemm_f32 gemm;
    int32_t block; /* rows that take all the weights before the next ones do */
} tine_dense_f32_layer, tine_dense_w8_layer;

TINE_INLINE void tine_dense_floats(const tine_dense_f32_layer *layer, tine_rows rows, const float *input,
                                   const void *weights, const float *scales, const float *bias,
                                   const float *residual, float *output, const int is_w8) {
    const tine_gemm_f32 *gemm = &layer->gemm;
    for (int32_t row = rows.begin; row < rows.end; row += layer->block)
        tine_multiply_either(gemm, tine_min(layer->block, rows.end - row), input + row * gemm->strides.a,
                             weights, scales, bias, tine_advance(residual, row * gemm->strides.residual),
                             output + row * gemm->strides.c, is_w8);
}

TINE_KERNEL void tine_dense_f32(const tine_dense_f32_layer *layer, tine_rows rows, const float *input,
                                const float *weights, const float *bias, const float *residual,
                                float *output) {
    tine_dense_floats(layer, rows, input, weights, NULL, bias, residual, output, 0);
}

TINE_KERNEL void tine_dense_w8(const tine_dense_w8_layer *layer, tine_rows rows, const float *input,
                               const int8_t *weights, const float *bias, const float *residual, float *output,
                               const float *scales) {
    tine_dense_floats(layer, rows, input, weights, scales, bias, residual, output, 1);
}

typedef struct {
    tine_patches patches;
    tine_gemm_f32 gemm; /* of one group */
} tine_conv_f32_layer, tine_conv_w8_layer;

TINE_INLINE void tine_copy_floats(float *target, const float *source, int32_t count) {
    if (count < TINE_LANES) {
        tine_vf_store_part(target, tine_vf_load_part(source, count), count);
        return;
    }
    const int32_t last = count - TINE_LANES; /* overlaps the vector before it */
    for (int32_t i = 0; i < last; i += TINE_LANES) tine_vf_store(target + i, tine_vf_load(source + i));
    tine_vf_store(target + last, tine_vf_load(source + last));
}

TINE_INLINE void tine_copy_patch_f32(void *patches, const void *input, tine_pieces pieces) {
    float *to = (float *)patches + pieces.to;
    const float *from = (const float *)input + pieces.from;
    for (int32_t i = 0; i < pieces.count; i++)
        tine_copy_floats(to + i * pieces.to_step, from + i * pieces.from_step, pieces.length);
}

TINE_INLINE void tine_fill_patch_f32(void *patches, int32_t to, int32_t padding, int32_t count) {
    for (int32_t i = 0; i < count; i += TINE_LANES)
        tine_write((float *)patches + to + i, tine_vf_splat((float)padding), tine_min(TINE_LANES, count - i));
}

TINE_KERNEL void tine_gather_f32(const tine_conv_f32_layer *layer, tine_pixel *next, int32_t count,
                                 const float *image, float *patches) {
    tine_gather_patches(&layer->patches, next, count, image, 0, patches, layer->gemm.strides.a,
                        tine_copy_patch_f32, tine_fill_patch_f32);
}

TINE_INLINE void tine_conv_floats(const tine_conv_f32_layer *layer, tine_rows rows, const float *input,
                                  const void *weights, const float *scales, const float *bias,
                                  const float *residual, float *output, float *scratch, const int is_w8) {
    const tine_patches *patches = &layer->patches;
    const tine_window *window = &patches->window;
    const tine_gemm_f32 *gemm = &layer->gemm;
    const int32_t end = rows.end * window->x.output;
    for (int32_t image = 0; image < window->batch; image++) {
        const float *in = input + image * window->y.input * window->x.input * window->in_stride;
        for (int32_t group = 0; group < patches->groups; group++) {
            const int32_t column = group * gemm->columns;
            tine_pixel pixel = {rows.begin, 0};
            for (int32_t first = rows.begin * window->x.output; first < end; first += patches->block) {
                const int32_t count = tine_min(patches->block, end - first);
                const int32_t row = image * window->y.output * window->x.output + first;
                tine_gather_f32(layer, &pixel, count, in + group * patches->channels, scratch);
                tine_multiply_either(gemm, count, scratch,
                                     tine_weights_at(weights, column * gemm->depth, is_w8),
                                     tine_advance(scales, column), tine_advance(bias, column),
                                     tine_advance(residual, row * gemm->strides.residual + column),
                                     output + row * gemm->strides.c + column, is_w8);
            }
        }
    }
}

TINE_KERNEL void tine_conv_f32(const tine_conv_f32_layer *layer, tine_rows rows, const float *input,
                               const float *weights, const float *bias, const float *residual, float *output,
                               float *scratch) {
    tine_conv_floats(layer, rows, input, weights, NULL, bias, residual, output, scratch, 0);
}

TINE_KERNEL void tine_conv_w8(const tine_conv_w8_layer *layer, tine_rows rows, const float *input,
                              const int8_t *weights, const float *bias, const float *residual, float *output,
                              float *scratch, const float *scales) {
    tine_conv_floats(layer, rows, input, weights, scales, bias, residual, output, scratch, 1);
}

#endif
