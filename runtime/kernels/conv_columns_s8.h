/* int8 convolution without gathering each patch. The input under a line of output is copied once, column by
 * column, and neighbouring patches then overlap in the copy. It takes a product whose rows may have any
 * length and stride. */
#ifndef TINE_CONV_COLUMNS_S8_H
#define TINE_CONV_COLUMNS_S8_H

#include "multiply_s8.h"
#include "strips.h"

/* The window is not dilated along the line, and the weights' taps go column by column. */
typedef struct {
    tine_window window;
    tine_gemm_s8 gemm;
    int32_t channels, input_zero_point;
    int32_t strip; /* output pixels of a line */
} tine_conv_columns_s8_layer;

TINE_KERNEL void tine_gather_columns_s8(const tine_conv_columns_s8_layer *layer, const tine_lines *lines,
                                        int32_t row, const tine_strip *strip, const int8_t *image,
                                        tine_patch_s8 *columns) {
    const tine_axis *y = lines->y;
    const int32_t channels = layer->channels, stride = layer->window.in_stride, height = y->size * channels;
    const int32_t padding = layer->input_zero_point, pitch = lines->x->input * stride;
    const tine_taps taps = tine_clip(y, row);
    if (taps.count < y->size) {
        tine_fill_patch_s8(columns, 0, padding, (strip->before + strip->inside + strip->after) * height);
    } else {
        if (strip->before) tine_fill_patch_s8(columns, 0, padding, strip->before * height);
        if (strip->after)
            tine_fill_patch_s8(columns, (strip->before + strip->inside) * height, padding,
                               strip->after * height);
    }
    if (strip->inside == 0) return;
    tine_pieces pieces = {strip->inside,
                          channels,
                          strip->before * height + taps.first * channels,
                          height,
                          taps.position * pitch + (strip->first + strip->before) * stride,
                          stride};
    if (height == stride && y->size == 1) pieces.length *= pieces.count, pieces.count = 1;
    for (int32_t tap = 0; tap < taps.count; tap++, pieces.to += channels, pieces.from += y->dilation * pitch)
        tine_copy_patch_s8(columns, image, pieces);
}

TINE_KERNEL void tine_conv_columns_s8(const tine_conv_columns_s8_layer *layer, tine_rows rows,
                                      const int8_t *input, const int8_t *weights, const int32_t *parameters,
                                      int8_t *output, tine_patch_s8 *scratch) {
    const tine_window *window = &layer->window;
    const tine_lines lines = tine_lines_of(window, rows);
    for (int32_t image = 0; image < window->batch; image++) {
        const int8_t *in = input + image * window->y.input * window->x.input * window->in_stride;
        for (int32_t first = lines.across.begin; first < lines.across.end; first += layer->strip) {
            const int32_t pixels = tine_min(layer->strip, lines.across.end - first);
            const tine_strip strip = tine_strip_at(lines.x, first, pixels);
            for (int32_t row = lines.down.begin; row < lines.down.end; row++) {
                tine_gather_columns_s8(layer, &lines, row, &strip, in, scratch);
                tine_multiply_s8(&layer->gemm, pixels, scratch, weights, parameters,
                                 output + ((image * lines.y->output + row) * lines.x->output + first) *
                                              window->out_stride);
            }
        }
    }
}

#endif
