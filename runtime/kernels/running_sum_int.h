/* The mean of all pixels in two parts, so that they need not all be there at once. The results are those of
 * the pooling and reduction kernels. */
#ifndef TINE_RUNNING_SUM_INT_H
#define TINE_RUNNING_SUM_INT_H

#include "words.h"

typedef struct {
    int32_t channels, stride;
    tine_format input;
} tine_running_sum_int_layer;

/* A row is a pixel, and the sums start with row 0. */
TINE_KERNEL void tine_running_sum_int(const tine_running_sum_int_layer *layer, tine_rows rows,
                                      const void *input, int32_t *sums) {
    const tine_format format = {layer->input.bytes, 0, 0, 0};
    const int32_t stride = layer->stride;
    for (int32_t i = 0; i < layer->channels; i += TINE_WORDS) {
        const int32_t lanes = tine_min(TINE_WORDS, layer->channels - i);
        tine_vi sum = rows.begin ? tine_vi_load_s32(sums + i, lanes) : tine_vi_splat(0);
        for (int32_t at = rows.begin * stride + i, end = rows.end * stride; at < end; at += stride)
            sum = tine_vi_add(sum, tine_read_steps(format, input, at, lanes));
        tine_vi_store_s32(sums + i, sum, lanes);
    }
}

/* With a divisor, it gives the rounded quotients as stored numbers. Without, it rescales the sums plus the
 * bias. */
typedef struct {
    int32_t channels, divisor, bias;
    tine_scale scale;
    tine_format output;
} tine_finish_sum_int_layer;

TINE_KERNEL void tine_finish_sum_int(const tine_finish_sum_int_layer *layer, const int32_t *sums,
                                     void *output) {
    const int32_t divisor = layer->divisor;
    for (int32_t i = 0; i < layer->channels; i++) {
        const int32_t steps =
            divisor ? (sums[i] + (sums[i] < 0 ? -divisor : divisor) / 2) / divisor - layer->output.zero_point
                    : tine_rescale(sums[i] + layer->bias, layer->scale.multiplier, layer->scale.shift);
        tine_write_step(layer->output, output, i, steps);
    }
}

#endif
