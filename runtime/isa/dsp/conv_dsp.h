/* int8 dense layers and convolutions on product_loops.h. */
#ifndef TINE_CONV_DSP_H
#define TINE_CONV_DSP_H

#include "bytes.h"
#include "clamp_s8.h"
#include "patches.h"
#include "product_loops.h"
#include "widen.h"

enum { TINE_TILE_PIXELS = 3 };

/* The layer names its loops, so that the others stay out of the program. */
typedef struct {
    tine_product_loop *tiles, *row; /* `tiles` is NULL if there are too few pixels for one */
    int32_t block;                  /* tiles whose patches the scratch holds */
    int32_t columns, out_stride;
    tine_source source;
    tine_output_s8 output;
} tine_dense_dsp_layer;

TINE_KERNEL void tine_multiply_pixels(const tine_dense_dsp_layer *layer, const tine_source *source,
                                      int32_t count, const int8_t *input, const int32_t *weights,
                                      int8_t *output, int32_t *patches) {
    tine_product_job job = {output,  layer->out_stride, NULL,          layer->output.zero_point,
                            patches, weights,           source->steps, 0};
    for (int32_t left = count, done; left > 0; left -= done) {
        job.row_end = job.output + layer->columns;
        if (left >= TINE_TILE_PIXELS) {
            job.tiles = tine_min(layer->block, (int32_t)((uint32_t)left / TINE_TILE_PIXELS));
            done = job.tiles * TINE_TILE_PIXELS;
            tine_widen_tiles(patches, input, source, job.tiles);
            layer->tiles(&job);
        } else {
            done = 1;
            tine_widen_row(patches, input, source);
            layer->row(&job);
        }
        input += done * source->pixel_step;
        job.output += done * job.stride;
    }
    tine_clamp_rows(&layer->output, count, layer->columns, layer->out_stride, output);
}

TINE_INLINE void tine_dense_dsp(const tine_dense_dsp_layer *layer, tine_rows rows, const int8_t *input,
                                const int32_t *weights, int8_t *output, int32_t *patches) {
    tine_multiply_pixels(layer, &layer->source, rows.end - rows.begin,
                         input + rows.begin * layer->source.pixel_step, weights,
                         output + rows.begin * layer->out_stride, patches);
}

/* Where the rows of a window are contiguous, they are the pieces of `product.source`, and pixels away from
 * the border are read in place. All others are first gathered, with their padding, as int8. */
typedef struct {
    tine_patches patches; /* its block is of gathered pixels */
    tine_dense_dsp_layer product;
    tine_source gathered;
    int32_t reads_in_place, input_zero_point;
    int32_t group_words; /* of the weights */
} tine_conv_dsp_layer;

TINE_INLINE void tine_copy_pieces(void *patches, const void *input, tine_pieces pieces) {
    TINE_NO_UNROLL
    for (int32_t i = 0; i < pieces.count; i++)
        tine_copy_bytes((int8_t *)patches + pieces.to + i * pieces.to_step,
                        (const int8_t *)input + pieces.from + i * pieces.from_step, (size_t)pieces.length);
}

/* Gathered pixels are whole words. */
TINE_INLINE void tine_fill_words(void *patches, int32_t to, int32_t padding, int32_t count) {
    const int32_t word = tine_four_of(padding);
    for (int32_t *at = (int32_t *)patches + (to >> 2), *end = at + (count >> 2); at != end; at++) *at = word;
}

TINE_KERNEL void tine_gather_pixels(const tine_conv_dsp_layer *layer, tine_pixel *next, int32_t count,
                                    const int8_t *image, int32_t *gathered) {
    tine_gather_patches(&layer->patches, next, count, image, layer->input_zero_point, gathered,
                        layer->gathered.pixel_step, tine_copy_pieces, tine_fill_words);
}

/* Multiplies the next pixels of one image and group, at most `left`, and says how many. */
TINE_INLINE int32_t tine_convolve_run(const tine_conv_dsp_layer *layer, tine_pixel *next, int32_t left,
                                      const int8_t *image, const int32_t *weights, int8_t *output,
                                      int32_t *patches, int32_t *gathered) {
    const tine_axis *y = &layer->patches.window.y, *x = &layer->patches.window.x;
    const tine_taps down = tine_clip(y, next->y), across = tine_clip(x, next->x);
    const int is_signal = x->output == 1, is_inner_row = layer->reads_in_place && down.count == y->size;
    int32_t count = 0;
    if (is_inner_row && across.count == x->size) {
        count =
            is_signal ? tine_run_length(y, down, 0, left) : tine_run_length(x, across, next->x, x->output);
        if (count < left) count -= count % TINE_TILE_PIXELS;
    }
    const tine_source *source = &layer->product.source;
    if (count > 0) {
        image += (down.position * x->input + across.position) * layer->patches.window.in_stride;
        *(is_signal ? &next->y : &next->x) += count;
        if (next->x == x->output) next->x = 0, next->y++;
    } else {
        count = tine_min(left, is_inner_row ? TINE_TILE_PIXELS : layer->patches.block);
        tine_gather_pixels(layer, next, count, image, gathered);
        source = &layer->gathered;
        image = (const int8_t *)gathered;
    }
    tine_multiply_pixels(&layer->product, source, count, image, weights, output, patches);
    return count;
}

TINE_KERNEL void tine_conv_dsp(const tine_conv_dsp_layer *layer, tine_rows rows, const int8_t *input,
                               const int32_t *weights, int8_t *output, int32_t *patches, int32_t *gathered) {
    const tine_window *window = &layer->patches.window;
    const int32_t end = rows.end * window->x.output;
    for (int32_t image = 0; image < window->batch; image++) {
        const int8_t *in = input + image * window->y.input * window->x.input * window->in_stride;
        int8_t *out = output + image * window->y.output * window->x.output * window->out_stride;
        for (int32_t group = 0; group < layer->patches.groups; group++) {
            tine_pixel next = {rows.begin, 0};
            for (int32_t pixel = rows.begin * window->x.output; pixel < end;)
                pixel += tine_convolve_run(layer, &next, end - pixel, in + group * layer->patches.channels,
                                           weights + group * layer->group_words,
                                           out + pixel * window->out_stride + group * layer->product.columns,
                                           patches, gathered);
        }
    }
}

#endif
