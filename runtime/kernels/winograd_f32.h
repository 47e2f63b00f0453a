/* Convolution with a window of 3 by 3, by Winograd's F(2, 3): a tile of 2 by 2 pixels takes 16 products per
 * pair of channels, not 36. Each result still depends on its own window alone. */
#ifndef TINE_WINOGRAD_F32_H
#define TINE_WINOGRAD_F32_H

#include "gemm_f32.h"
#include "window.h"

/* The rows are the tiles of all images. The weights are 16 packed matrices. The scratch has 16 planes for a
 * block's transformed inputs, and then 16 for their products. */
typedef struct {
    tine_window window;
    tine_gemm_f32 gemm; /* of one plane */
    int32_t block, input_plane, product_plane, residual_stride;
    float low, high;
} tine_winograd_f32_layer;

/* The first output pixel of a tile. */
typedef struct {
    int32_t image, y, x;
} tine_corner;

TINE_INLINE tine_corner tine_corner_of(const tine_window *window, int32_t tile) {
    const int32_t across = (window->x.output + 1) / 2, down = (window->y.output + 1) / 2;
    return (tine_corner){tile / across / down, tile / across % down * 2, tile % across * 2};
}

TINE_INLINE void tine_next_corner(const tine_window *window, tine_corner *at) {
    at->x += 2;
    if (at->x >= window->x.output) at->x = 0, at->y += 2;
    if (at->y >= window->y.output) at->y = 0, at->image++;
}

TINE_INLINE void tine_winograd_mix(tine_vf *four, const int step) {
    const tine_vf a = four[0], b = four[step], c = four[2 * step], d = four[3 * step];
    four[0] = tine_vf_sub(a, c);
    four[step] = tine_vf_add(b, c);
    four[2 * step] = tine_vf_sub(c, b);
    four[3 * step] = tine_vf_sub(b, d);
}

/* Leaves two results in the first two places. */
TINE_INLINE void tine_winograd_unmix(tine_vf *four, const int step) {
    const tine_vf a = four[0], b = four[step], c = four[2 * step], d = four[3 * step];
    four[0] = tine_vf_add(a, tine_vf_add(b, c));
    four[step] = tine_vf_sub(tine_vf_sub(b, c), d);
}

TINE_INLINE void tine_transform_tile(const tine_winograd_f32_layer *layer, const float *image, int32_t top,
                                     int32_t left, float *planes, const int is_inside) {
    const tine_window *window = &layer->window;
    for (int32_t channel = 0; channel < layer->gemm.depth; channel += TINE_LANES) {
        const int32_t lanes = tine_min(TINE_LANES, layer->gemm.depth - channel);
        tine_vf pixels[16];
        TINE_UNROLL
        for (int i = 0; i < 16; i++) {
            const ptrdiff_t y = top + i / 4, x = left + i % 4;
            pixels[i] =
                is_inside || (y >= 0 && y < window->y.input && x >= 0 && x < window->x.input)
                    ? tine_read(image + (y * window->x.input + x) * window->in_stride + channel, lanes)
                    : tine_vf_splat(0);
        }
        TINE_UNROLL
        for (int i = 0; i < 4; i++) tine_winograd_mix(pixels + 4 * i, 1);
        TINE_UNROLL
        for (int i = 0; i < 4; i++) tine_winograd_mix(pixels + i, 4);
        TINE_UNROLL
        for (int i = 0; i < 16; i++)
            tine_vf_store(planes + (ptrdiff_t)i * layer->input_plane + channel, pixels[i]);
    }
}

TINE_KERNEL void tine_transform_tiles(const tine_winograd_f32_layer *shared, tine_rows tiles,
                                      const float *input, float *planes) {
    const tine_winograd_f32_layer layer = *shared; /* a copy, which vector stores cannot alias */
    const tine_window *window = &layer.window;
    tine_corner at = tine_corner_of(window, tiles.begin);
    for (int32_t tile = tiles.begin; tile < tiles.end; tile++, tine_next_corner(window, &at)) {
        const float *image = input + at.image * window->y.input * window->x.input * window->in_stride;
        const int32_t top = at.y - window->y.before, left = at.x - window->x.before;
        if (top >= 0 && left >= 0 && top + 4 <= window->y.input && left + 4 <= window->x.input)
            tine_transform_tile(&layer, image, top, left, planes, 1);
        else
            tine_transform_tile(&layer, image, top, left, planes, 0);
        planes += layer.gemm.strides.a;
    }
}

TINE_KERNEL void tine_finish_tiles(const tine_winograd_f32_layer *shared, tine_rows tiles,
                                   const float *planes, const float *bias, const float *residual,
                                   float *output) {
    const tine_winograd_f32_layer layer = *shared;
    const tine_window *window = &layer.window;
    tine_corner at = tine_corner_of(window, tiles.begin);
    for (int32_t tile = tiles.begin; tile < tiles.end; tile++, tine_next_corner(window, &at)) {
        const ptrdiff_t first = (at.image * window->y.output + at.y) * window->x.output + at.x;
        for (int32_t column = 0; column < layer.gemm.columns; column += TINE_LANES) {
            const int32_t lanes = tine_min(TINE_LANES, layer.gemm.columns - column);
            const tine_vf offset = bias ? tine_read(bias + column, lanes) : tine_vf_splat(0);
            tine_vf sums[16];
            TINE_UNROLL
            for (int i = 0; i < 16; i++)
                sums[i] = tine_read(planes + (ptrdiff_t)i * layer.product_plane + column, lanes);
            TINE_UNROLL
            for (int i = 0; i < 4; i++) tine_winograd_unmix(sums + i, 4);
            tine_winograd_unmix(sums, 1);
            tine_winograd_unmix(sums + 4, 1);
            TINE_UNROLL
            for (int i = 0; i < 4; i++) {
                if (at.y + i / 2 == window->y.output || at.x + i % 2 == window->x.output) continue;
                const ptrdiff_t pixel = first + i / 2 * window->x.output + i % 2;
                tine_vf sum = tine_vf_add(sums[i / 2 * 4 + i % 2], offset);
                if (residual)
                    sum =
                        tine_vf_add(sum, tine_read(residual + pixel * layer.residual_stride + column, lanes));
                tine_write(output + pixel * window->out_stride + column,
                           tine_vf_within(sum, layer.low, layer.high), lanes);
            }
        }
        planes += layer.gemm.strides.c;
    }
}

TINE_KERNEL void tine_winograd_f32(const tine_winograd_f32_layer *layer, tine_rows rows, const float *input,
                                   const float *weights, const float *bias, const float *residual,
                                   float *output, float *scratch) {
    const tine_gemm_f32 *gemm = &layer->gemm;
    float *const products = scratch + 16 * layer->input_plane;
    for (int32_t first = rows.begin; first < rows.end; first += layer->block) {
        const tine_rows tiles = {first, tine_min(first + layer->block, rows.end)};
        tine_transform_tiles(layer, tiles, input, scratch);
        for (int32_t i = 0; i < 16; i++)
            tine_multiply_f32(gemm, tiles.end - first, scratch + i * layer->input_plane,
                              weights + i * gemm->depth * gemm->columns, NULL, NULL,
                              products + i * layer->product_plane);
        tine_finish_tiles(layer, tiles, products, bias, residual, output);
    }
}

#endif
