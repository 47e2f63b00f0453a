/* The matrix product of wide layers on Helium; isa/portable/gemm_wide.h has the contracts. Patches keep the
 * input's width, since products of int8 take half the time. */
#ifndef TINE_GEMM_WIDE_H
#define TINE_GEMM_WIDE_H

#include "finish_wide.h"
#include "sweeps.h"
#include "wide_chunks.h"

TINE_INLINE int tine_is_pointwise(const tine_axis *axis) {
    return axis->size == 1 && axis->stride == 1 && axis->before == 0 && axis->output == axis->input;
}

/* An int16 image is one of bytes with twice the channels, since its padding is 0. */
TINE_KERNEL void tine_gather_bytes(const tine_conv_wide_layer *layer, tine_pixel *next, int32_t count,
                                   const int8_t *image, int16_t *patches) {
    tine_patches bytes = layer->patches;
    bytes.channels *= layer->input.bytes;
    bytes.window.in_stride *= layer->input.bytes;
    tine_gather_patches(&bytes, next, count, image, layer->input.zero_point, patches,
                        layer->depth * layer->input.bytes, tine_copy_patch_s8, tine_fill_patch_s8);
}

TINE_INLINE void tine_gather_wide(const tine_conv_wide_layer *layer, tine_pixel *next, int32_t count,
                                  const void *input, int32_t at, int16_t *patches) {
    const tine_window *window = &layer->patches.window;
    const int32_t bytes = layer->input.bytes, stride = window->in_stride * bytes;
    const int8_t *image = (const int8_t *)input + at * bytes;
    if (tine_is_pointwise(&window->y) && tine_is_pointwise(&window->x)) {
        tine_copy_runs((int8_t *)patches, layer->depth * bytes,
                       image + (next->y * window->x.input + next->x) * stride, stride, count,
                       layer->patches.channels * bytes);
        next->x += count; /* perhaps past the end of its row, which comes to the same */
    } else {
        tine_gather_bytes(layer, next, count, image, patches);
    }
}

TINE_INLINE tine_sweeper *tine_sweeper_for(int32_t bytes, int32_t rows) {
    if (bytes == 1) return rows == 1 ? tine_sweep_row_s8 : tine_sweep_pair_s8;
    return rows == 1 ? tine_sweep_row_s16 : tine_sweep_pair_s16;
}

/* One or two rows of one panel, in 64 bits. Such layers are nearly always deep, so the scalar work hardly
 * shows. */
TINE_KERNEL void tine_multiply_long(const tine_conv_wide_layer *layer, int32_t rows, int32_t columns,
                                    const int8_t *patches, const int8_t *weights, const int32_t *parameters,
                                    void *output) {
    const int32_t bytes = layer->input.bytes, channels = layer->patches.groups * layer->columns;
    int64_t totals[2 * TINE_S8_PANEL] = {0};
    for (int32_t k = 0; k < layer->depth; k += layer->chunk) {
        const tine_sweep sweep = {1, tine_min(layer->chunk, layer->depth - k) * bytes, layer->depth * bytes};
        int32_t sums[2 * TINE_S8_PANEL];
        tine_sweeper_for(bytes, rows)(&sweep, weights + k * TINE_S8_PANEL, sums, patches + k * bytes);
        /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): assembly wrote the sums */
        for (int32_t i = 0; i < rows * TINE_S8_PANEL; i++) totals[i] += sums[i];
    }
    TINE_NO_UNROLL
    for (int32_t column = 0; column < columns; column++) {
        const int32_t *own = parameters + column;
        const int64_t bias =
            (int64_t)own[TINE_BIAS_HIGH * channels] * 0x10000 + own[TINE_BIAS_LOW * channels];
        for (int32_t row = 0; row < rows; row++)
            tine_write_step(layer->output, output, row * layer->patches.window.out_stride + column,
                            tine_rescale_wide(bias + totals[row * TINE_S8_PANEL + column],
                                              own[TINE_MULTIPLIER * channels], own[TINE_SHIFT * channels]));
    }
}

TINE_KERNEL void tine_multiply_words(const tine_conv_wide_layer *layer, int32_t rows, int32_t columns,
                                     const int8_t *patches, const int8_t *weights, const int32_t *parameters,
                                     void *output) {
    const int32_t bytes = layer->input.bytes, stride = layer->patches.window.out_stride * layer->output.bytes;
    const tine_sweep sweep = {(columns + 3) >> 2, layer->depth * bytes, layer->depth * bytes};
    const tine_format format = layer->output;
    const tine_wide_finish finish = {parameters,
                                     4 * layer->patches.groups * layer->columns,
                                     stride,
                                     columns,
                                     format.zero_point,
                                     format.min,
                                     format.max};
    int32_t sums[2 * TINE_SWEPT_COLUMNS];
    for (int32_t row = 0; row < rows; row += 2) {
        tine_sweeper_for(bytes, rows - row)(&sweep, weights, sums, patches + row * sweep.stride);
        tine_finisher_for(format.bytes, rows - row)(&finish, sums, (char *)output + row * stride);
    }
}

TINE_INLINE void tine_multiply_wide(const tine_conv_wide_layer *layer, int32_t rows, const int16_t *patches,
                                    const int8_t *weights, const int32_t *parameters, void *output,
                                    int32_t at, const int32_t *sums) {
    (void)sums;
    const int32_t bytes = layer->output.bytes, stride = layer->patches.window.out_stride;
    if (layer->has_word_sums) {
        for (int32_t column = 0; column < layer->columns; column += TINE_SWEPT_COLUMNS)
            tine_multiply_words(layer, rows, tine_min(TINE_SWEPT_COLUMNS, layer->columns - column),
                                (const int8_t *)patches, weights + column * layer->depth, parameters + column,
                                (char *)output + (at + column) * bytes);
        return;
    }
    for (int32_t column = 0; column < layer->columns; column += TINE_S8_PANEL)
        for (int32_t row = 0; row < rows; row += 2)
            tine_multiply_long(layer, tine_min(2, rows - row),
                               tine_min(TINE_S8_PANEL, layer->columns - column),
                               (const int8_t *)patches + row * layer->depth * layer->input.bytes,
                               weights + column * layer->depth, parameters + column,
                               (char *)output + (at + row * stride + column) * bytes);
}

#endif
