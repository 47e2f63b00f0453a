/* Sliding windows over channels-last images: the one place that knows of padding, stride and dilation. */
#ifndef TINE_WINDOW_H
#define TINE_WINDOW_H

#include "base.h"

typedef struct {
    int32_t input, output, size, stride, dilation, before;
} tine_axis;

/* A range of rows applies to each image of the batch. */
typedef struct {
    int32_t batch;
    tine_axis y, x;
    int32_t in_stride, out_stride; /* from pixel to pixel; more than the channels in part of a wider tensor */
} tine_window;

/* The taps of one output position that lie inside the input. */
typedef struct {
    int32_t first, count;
    int32_t position; /* in the input, of the first */
} tine_taps;

/* How many taps it takes to cover a positive distance. Some cores divide in software. */
TINE_INLINE int32_t tine_taps_over(const tine_axis *axis, int32_t distance) {
    return axis->dilation == 1 ? distance
                               : (int32_t)((uint32_t)(distance - 1) / (uint32_t)axis->dilation) + 1;
}

/* Not by loops: for Hexagon, clang 19 miscounts one that may exit early and steps by a constant above 1. */
TINE_INLINE tine_taps tine_clip(const tine_axis *axis, int32_t output) {
    tine_taps taps = {0, axis->size, output * axis->stride - axis->before};
    const int32_t beyond = taps.position + (axis->size - 1) * axis->dilation + 1 - axis->input;
    if (taps.position < 0) {
        taps.first = tine_taps_over(axis, -taps.position);
        taps.count -= taps.first;
        taps.position += taps.first * axis->dilation;
    }
    if (beyond > 0) taps.count -= tine_taps_over(axis, beyond);
    if (taps.count <= 0) taps.first = taps.count = taps.position = 0;
    return taps;
}

/* Consecutive output pixels whose windows are clipped alike, so that a microkernel needs no edge cases.
 * Tap (y, x) of pixel p is at input + p * pixel_step + y * tap_step_y + x * tap_step_x, and is number
 * first_tap + y * window_width + x of the window. There may be no taps at all. */
typedef struct {
    int32_t pixels, taps_y, taps_x;
    int32_t first_tap, window_width, window_taps;
    int32_t input, pixel_step, tap_step_y, tap_step_x;
    int32_t output, output_step;
} tine_span;

/* How many positions from `output` on, below `end`, have the taps of the first. */
TINE_INLINE int32_t tine_run_length(const tine_axis *axis, tine_taps taps, int32_t output, int32_t end) {
    if (taps.count < axis->size) return 1;
    int32_t room = axis->input - 1 - (axis->size - 1) * axis->dilation - taps.position;
    /* Some cores divide in software, and these strides cover nearly every layer. */
    int32_t further = axis->stride == 1 ? room : axis->stride == 2 ? room >> 1 : room / axis->stride;
    return tine_min(1 + further, end - output);
}

/* for (tine_walk walk = tine_walk_rows(window, rows); tine_next_span(&walk);) use(&walk.span); */
typedef struct {
    const tine_window *window;
    tine_rows rows;
    int32_t image, y, x;
    tine_span span;
} tine_walk;

TINE_INLINE tine_walk tine_walk_rows(const tine_window *window, tine_rows rows) {
    const tine_axis *y = &window->y, *x = &window->x;
    tine_walk walk = {.window = window, .rows = rows, .y = rows.begin};
    walk.image = rows.begin < rows.end ? 0 : window->batch;
    walk.span.window_width = x->size;
    walk.span.window_taps = y->size * x->size;
    walk.span.pixel_step = (x->output == 1 ? y->stride * x->input : x->stride) * window->in_stride;
    walk.span.tap_step_y = y->dilation * x->input * window->in_stride;
    walk.span.tap_step_x = x->dilation * window->in_stride;
    walk.span.output_step = window->out_stride;
    return walk;
}

/* Gives the span the taps and the place of its first pixel. */
TINE_INLINE void tine_place_span(tine_span *span, const tine_window *window, int32_t image, int32_t row,
                                 int32_t column, tine_taps down, tine_taps across) {
    const tine_axis *y = &window->y, *x = &window->x;
    span->taps_y = across.count ? down.count : 0;
    span->taps_x = down.count ? across.count : 0;
    span->first_tap = down.first * x->size + across.first;
    span->input = ((image * y->input + down.position) * x->input + across.position) * window->in_stride;
    span->output = ((image * y->output + row) * x->output + column) * window->out_stride;
}

TINE_INLINE int tine_next_span(tine_walk *walk) {
    const tine_window *window = walk->window;
    const tine_axis *y = &window->y, *x = &window->x;
    if (walk->image == window->batch) return 0;
    tine_taps down = tine_clip(y, walk->y), across = tine_clip(x, walk->x);
    tine_span *span = &walk->span;
    tine_place_span(span, window, walk->image, walk->y, walk->x, down, across);
    if (x->output == 1) { /* a signal: its spans run down the rows */
        span->pixels = tine_run_length(y, down, walk->y, walk->rows.end);
        walk->y += span->pixels;
    } else {
        span->pixels = tine_run_length(x, across, walk->x, x->output);
        walk->x += span->pixels;
        if (walk->x == x->output) walk->x = 0, walk->y++;
    }
    if (walk->y == walk->rows.end) walk->y = walk->rows.begin, walk->image++;
    return 1;
}

#endif
