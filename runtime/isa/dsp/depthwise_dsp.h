/* int8 depthwise convolution of four channels or more, on depthwise_loops.h. */
#ifndef TINE_DEPTHWISE_DSP_H
#define TINE_DEPTHWISE_DSP_H

#include "clamp_s8.h"
#include "depthwise_loops.h"
#include "layers_s8.h"
#include "packed.h"
#include "window.h"

/* The last group of channels ends at the last channel, so it may overlap the one before. */
typedef struct {
    tine_depthwise_loop *loop;
    tine_window window;
    tine_depthwise_s8 depthwise;
} tine_depthwise_dsp_layer;

/* Consecutive outputs along one axis that have the same taps. */
typedef struct {
    tine_taps taps;
    int32_t first, count;
} tine_run;

TINE_INLINE tine_run tine_run_from(const tine_axis *axis, int32_t first, int32_t end) {
    const tine_taps taps = tine_clip(axis, first);
    return (tine_run){taps, first, tine_run_length(axis, taps, first, end)};
}

TINE_INLINE void tine_list_taps(const tine_window *window, tine_taps down, tine_taps across, int32_t *list,
                                tine_depthwise_job *job) {
    const int32_t step_x = window->x.dilation * window->in_stride,
                  step_y = window->y.dilation * window->x.input * window->in_stride;
    uint32_t count = 0;
    TINE_NO_UNROLL
    for (int32_t y = 0; y < down.count; y++) {
        TINE_NO_UNROLL
        for (int32_t x = 0; x < across.count; x++, count++) {
            job->table[count / 2].offsets[count % 2] = y * step_y + x * step_x;
            list[count] = 4 * ((down.first + y) * window->x.size + across.first + x);
        }
    }
    job->tap_count = (int32_t)count;
    if (count % 2) list[count++] = 0;
    job->taps = list;
    job->taps_end = list + count;
}

TINE_INLINE void tine_shape_region(const tine_window *window, int32_t rows, int32_t pixels,
                                   tine_depthwise_job *job) {
    const int32_t in_row = window->y.stride * window->x.input * window->in_stride,
                  out_row = window->x.output * window->out_stride;
    const int runs_down = pixels == 1; /* one long row costs less than many short ones */
    if (runs_down) pixels = rows;
    job->rows = runs_down ? 1 : rows;
    job->in_step = runs_down ? in_row : window->x.stride * window->in_stride;
    job->out_step = runs_down ? out_row : window->out_stride;
    job->out_row = pixels * job->out_step;
    job->in_row_skip = in_row - pixels * job->in_step;
    job->out_row_skip = out_row - job->out_row;
}

TINE_INLINE void tine_filter_channels(const tine_depthwise_dsp_layer *layer, const int32_t *weights,
                                      tine_depthwise_job *job) {
    const int32_t channels = layer->depthwise.channels;
    job->groups = channels >> 2;
    job->weights = weights;
    layer->loop(job);
    if (channels % 4 == 0) return;
    job->weights += job->groups * (job->window_bytes / 4 + TINE_GROUP_PARAMETERS);
    job->input += channels - 4;
    job->output += channels - 4;
    job->groups = 1;
    layer->loop(job);
}

/* The scratch has eight words for each two taps of the window. */
TINE_KERNEL void tine_depthwise_dsp(const tine_depthwise_dsp_layer *layer, tine_rows rows,
                                    const int8_t *input, const int32_t *weights, int8_t *output,
                                    int32_t *scratch) {
    const tine_window *window = &layer->window;
    const tine_axis *y = &window->y, *x = &window->x;
    const int32_t taps = y->size * x->size;
    tine_depthwise_job job;
    job.zero_point = layer->depthwise.output.zero_point;
    job.input_zero_point = layer->depthwise.input_zero_point;
    job.window_bytes = 4 * taps;
    job.table = (tine_tap_pair *)(scratch + taps + taps % 2);
    for (int32_t image = 0; image < window->batch; image++) {
        const int8_t *in = input + image * y->input * x->input * window->in_stride;
        int8_t *out = output + image * y->output * x->output * window->out_stride;
        for (tine_run down = {.first = rows.begin}; down.first < rows.end; down.first += down.count) {
            down = tine_run_from(y, down.first, rows.end);
            for (tine_run across = {.first = 0}; across.first < x->output; across.first += across.count) {
                across = tine_run_from(x, across.first, x->output);
                tine_list_taps(window, down.taps, across.taps, scratch, &job);
                tine_shape_region(window, down.count, across.count, &job);
                job.input = in + (down.taps.position * x->input + across.taps.position) * window->in_stride;
                job.output = out + (down.first * x->output + across.first) * window->out_stride;
                tine_filter_channels(layer, weights, &job);
            }
        }
        tine_clamp_rows(&layer->depthwise.output, (rows.end - rows.begin) * x->output,
                        layer->depthwise.channels, window->out_stride,
                        out + rows.begin * x->output * window->out_stride);
    }
}

#endif
