/* The two means of isa/portable/reduce_s8.h, on one kernel that the including file defines. */
#ifndef TINE_SPAN_MEANS_S8_H
#define TINE_SPAN_MEANS_S8_H

#include "layers_s8.h"
#include "window.h"

/* A mean over the span's taps, which take the place of its rows. */
TINE_KERNEL void tine_mean_s8_span(const tine_mean_s8 *parameters, const tine_span *span, const int8_t *input,
                                   int8_t *output);

TINE_INLINE void tine_average_as_mean_s8(int32_t channels, const tine_span *span, const int8_t *input,
                                         int8_t *output) {
    /* A hair above 1 / taps: enough to take ties away from zero, and too little to move anything else. */
    const tine_scale scale = {((int32_t)1 << 30) / tine_max(span->taps_y * span->taps_x, 1) + 1, 1};
    const tine_mean_s8 mean = {.channels = channels, .scale = scale, .output = {0, INT8_MIN, INT8_MAX}};
    tine_mean_s8_span(&mean, span, input, output);
}

TINE_INLINE void tine_mean_s8_rows(const tine_mean_s8 *mean, const int8_t *input, int8_t *output) {
    const tine_span span = {.pixels = 1, .taps_y = 1, .taps_x = mean->count, .tap_step_x = mean->stride};
    tine_mean_s8_span(mean, &span, input, output);
}

#endif
