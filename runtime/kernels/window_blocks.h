/* A walk for kernels that want long spans. The pixels whose windows are clipped alike form blocks, and in a
 * narrow block the spans run downwards: so an image's left and right edges are a span apiece, not one for
 * every row. */
#ifndef TINE_WINDOW_BLOCKS_H
#define TINE_WINDOW_BLOCKS_H

#include "window.h"

enum { TINE_NARROW_BLOCK = 4 }; /* less than a tile of pixels */

/* for (tine_block_walk walk = tine_walk_blocks(window, rows); tine_next_block_span(&walk);) use(&walk.span);
 */
typedef struct {
    const tine_window *window;
    tine_rows rows;
    int32_t image, y, x;             /* where the next block starts */
    int32_t spans_left;              /* of this one */
    int32_t input_step, output_step; /* from span to span */
    tine_span span;
} tine_block_walk;

TINE_INLINE tine_block_walk tine_walk_blocks(const tine_window *window, tine_rows rows) {
    const tine_walk walk = tine_walk_rows(window, rows);
    return (tine_block_walk){
        .window = window, .rows = rows, .image = walk.image, .y = walk.y, .span = walk.span};
}

TINE_INLINE void tine_begin_block(tine_block_walk *walk) {
    const tine_window *window = walk->window;
    const tine_axis *y = &window->y, *x = &window->x;
    const tine_taps down = tine_clip(y, walk->y), across = tine_clip(x, walk->x);
    const int32_t height = tine_run_length(y, down, walk->y, walk->rows.end),
                  width = tine_run_length(x, across, walk->x, x->output);
    const int32_t input_across = x->stride * window->in_stride,
                  input_down = y->stride * x->input * window->in_stride;
    const int32_t output_across = window->out_stride, output_down = x->output * window->out_stride;
    const int goes_down = height > width && width < TINE_NARROW_BLOCK;
    tine_span *span = &walk->span;
    tine_place_span(span, window, walk->image, walk->y, walk->x, down, across);
    span->pixels = goes_down ? height : width;
    span->pixel_step = goes_down ? input_down : input_across;
    span->output_step = goes_down ? output_down : output_across;
    walk->spans_left = (goes_down ? width : height) - 1;
    walk->input_step = goes_down ? input_across : input_down;
    walk->output_step = goes_down ? output_across : output_down;
    walk->x += width;
    if (walk->x == x->output) walk->x = 0, walk->y += height;
    if (walk->y == walk->rows.end) walk->y = walk->rows.begin, walk->image++;
}

TINE_INLINE int tine_next_block_span(tine_block_walk *walk) {
    if (walk->spans_left > 0) {
        walk->spans_left--;
        walk->span.input += walk->input_step;
        walk->span.output += walk->output_step;
        return 1;
    }
    if (walk->image == walk->window->batch) return 0;
    tine_begin_block(walk);
    return 1;
}

#endif
