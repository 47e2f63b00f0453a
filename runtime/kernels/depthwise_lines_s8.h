/* int8 depthwise convolution through a ring of padded input lines, so that a microkernel takes a whole line
 * of output without edge cases. */
#ifndef TINE_DEPTHWISE_LINES_S8_H
#define TINE_DEPTHWISE_LINES_S8_H

#include "depthwise_line_s8.h"
#include "runs.h"
#include "strips.h"

typedef struct {
    tine_window window;
    tine_depthwise_s8 depthwise;
    int32_t strip;        /* output pixels of a line */
    int32_t is_rectified; /* see tine_line */
} tine_depthwise_lines_s8_layer;

/* With one pixel after another, channels that fill a vector evenly make one long pixel. */
TINE_INLINE tine_line tine_plan_line(const tine_depthwise_lines_s8_layer *layer, const tine_axis *x,
                                     int32_t taps, int32_t pixels, const void *filters) {
    const int32_t channels = layer->depthwise.channels, out_stride = layer->window.out_stride;
    const int is_flat = channels <= TINE_LINE_GROUP && !(channels & (channels - 1)) && x->stride == 1 &&
                        out_stride == channels;
    return (tine_line){.taps = taps,
                       .pixels = is_flat ? 1 : pixels,
                       .channels = is_flat ? pixels * channels : channels,
                       .in_step = x->stride * channels,
                       .out_step = out_stride,
                       .filters = filters,
                       .group_bytes = is_flat ? 0 : tine_line_group_bytes(taps),
                       .output = layer->depthwise.output,
                       .is_rectified = layer->is_rectified};
}

/* `offsets` has room for an even number of taps. */
TINE_INLINE void tine_depthwise_strip(const tine_depthwise_lines_s8_layer *layer, const tine_axis *y,
                                      const tine_axis *x, tine_rows rows, tine_rows columns,
                                      const int8_t *image, const void *filters, int8_t *output,
                                      int32_t *offsets, int8_t *ring) {
    const int32_t channels = layer->depthwise.channels, stride = layer->window.in_stride;
    const int32_t padding = layer->depthwise.input_zero_point, tap_step = x->dilation * channels;
    const tine_strip strip = tine_strip_at(x, columns.begin, columns.end - columns.begin);
    const int32_t pitch = (strip.before + strip.inside + strip.after) * channels,
                  ring_bytes = y->size * pitch;
    const int32_t runs = stride == channels ? 1 : strip.inside,
                  length = stride == channels ? strip.inside * channels : channels;
    const int32_t step = y->dilation == 1 ? tine_min(y->stride, y->size) : y->size;
    const tine_line line = tine_plan_line(layer, x, y->size * x->size, columns.end - columns.begin, filters);
    if (strip.before + strip.after) tine_fill_run(ring, padding, ring_bytes);
    offsets[(line.taps - 1) | 1] = 0;

    /* New lines replace the oldest, so `slot` ends at the window's top line. */
    for (int32_t row = rows.begin, slot = 0, kept = 0; row < rows.end; row++, kept = y->size - step) {
        for (int32_t tap = kept; tap < y->size; tap++) {
            const int32_t source = row * y->stride - y->before + tap * y->dilation;
            if ((uint32_t)source >= (uint32_t)y->input)
                tine_fill_run(ring + slot, padding, pitch);
            else if (strip.inside)
                tine_copy_runs(ring + slot + strip.before * channels, channels,
                               image + (source * x->input + strip.first + strip.before) * stride, stride,
                               runs, length);
            slot = slot + pitch == ring_bytes ? 0 : slot + pitch;
        }
        int32_t *offset = offsets;
        TINE_NO_UNROLL
        for (int32_t down = y->size; down > 0; down--) {
            TINE_NO_UNROLL
            for (int32_t across = x->size, at = slot; across > 0; across--, at += tap_step) *offset++ = at;
            slot = slot + pitch == ring_bytes ? 0 : slot + pitch;
        }
        tine_depthwise_line_s8(&line, ring, offsets,
                               output + (row * x->output + columns.begin) * line.out_step);
    }
}

/* The ring has a group's bytes to spare. */
TINE_KERNEL void tine_depthwise_lines_s8(const tine_depthwise_lines_s8_layer *layer, tine_rows rows,
                                         const int8_t *input, const int8_t *filters, int8_t *output,
                                         int32_t *offsets, int8_t *ring) {
    const tine_window *window = &layer->window;
    const tine_lines lines = tine_lines_of(window, rows);
    const tine_axis *y = lines.y, *x = lines.x;
    const tine_rows down = lines.down, across = lines.across;
    for (int32_t image = 0; image < window->batch; image++)
        for (int32_t first = across.begin; first < across.end; first += layer->strip)
            tine_depthwise_strip(layer, y, x, down,
                                 (tine_rows){first, tine_min(first + layer->strip, across.end)},
                                 input + image * y->input * x->input * window->in_stride, filters,
                                 output + image * y->output * x->output * window->out_stride, offsets, ring);
}

#endif
