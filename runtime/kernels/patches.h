/* Turns a convolution into matrix products: each output pixel's window is gathered into one row, a patch. */
#ifndef TINE_PATCHES_H
#define TINE_PATCHES_H

#include "window.h"

typedef struct {
    tine_window window;
    int32_t groups, channels; /* input channels of one group */
    int32_t block;            /* patches that the scratch holds */
} tine_patches;

/* `count` pieces of `length` elements each, at least 1, to move from the input into the patches. */
typedef struct {
    int32_t count, length;
    int32_t to, to_step, from, from_step;
} tine_pieces;

/* An element type's ways to write patches. They write exactly the elements named. */
typedef void tine_patch_copier(void *patches, const void *input, tine_pieces pieces);
typedef void tine_patch_filler(void *patches, int32_t to, int32_t padding, int32_t count);

/* An output pixel. It goes by pointer: for Hexagon, clang 19 keeps one that goes by value in a pair of
 * registers, and may then overwrite half of it. */
typedef struct {
    int32_t y, x;
} tine_pixel;

/* Gathers `count` patches from one image, `patch_stride` apart, and moves `next` past them. It goes
 * by runs of pixels whose windows are clipped alike, so that the innermost loop repeats one kind of copy. */
TINE_INLINE void tine_gather_patches(const tine_patches *layer, tine_pixel *next, int32_t count,
                                     const void *image, int32_t padding, void *patches, int32_t patch_stride,
                                     tine_patch_copier *copy, tine_patch_filler *fill) {
    const tine_axis y = layer->window.y, x = layer->window.x;
    const int32_t channels = layer->channels, stride = layer->window.in_stride;
    const int32_t row_length = x.size * channels, row_step = y.dilation * x.input * stride;
    const int32_t pixel_step = (x.output == 1 ? y.stride * x.input : x.stride) * stride;
    const int rows_are_contiguous = x.dilation == 1 && stride == channels;
    int32_t output_y = next->y, output_x = next->x;
    for (int32_t patch = 0, run; patch < count; patch += run) {
        const tine_taps down = tine_clip(&y, output_y), across = tine_clip(&x, output_x);
        if (x.output == 1) { /* a signal: its runs go down the rows */
            run = tine_run_length(&y, down, patch, count);
            output_y += run;
        } else {
            run = tine_min(tine_run_length(&x, across, output_x, x.output), count - patch);
            output_x += run;
            if (output_x == x.output) output_x = 0, output_y++;
        }
        int32_t to = patch * patch_stride, from = (down.position * x.input + across.position) * stride;
        if (down.count < y.size || across.count < x.size) fill(patches, to, padding, run * patch_stride);
        if (across.count == 0 || down.count == 0) continue;
        /* A window as wide as the input, as any over a signal is, lies in one piece. */
        const int is_one_piece = rows_are_contiguous && row_step == row_length && across.count == x.size;
        const int32_t rows = is_one_piece ? 1 : down.count;
        const int32_t pieces = rows_are_contiguous ? 1 : across.count;
        const int32_t length = is_one_piece          ? down.count * row_length
                               : rows_are_contiguous ? across.count * channels
                                                     : channels;
        to += down.first * row_length + across.first * channels;
        for (int32_t piece = 0; piece < pieces; piece++, to += channels, from += x.dilation * stride)
            for (int32_t row = 0; row < rows; row++)
                copy(patches, image,
                     (tine_pieces){run, length, to + row * row_length, patch_stride, from + row * row_step,
                                   pixel_step});
    }
    next->y = output_y;
    next->x = output_x;
}

#endif
