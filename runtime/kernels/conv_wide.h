/* Dense layers and convolutions with 64-bit sums, from int8 or int16 to either. */
#ifndef TINE_CONV_WIDE_H
#define TINE_CONV_WIDE_H

#include "gemm_wide.h"

/* The weights are packed as for tine_conv_s8, and the input's zero point is in the bias. `sums` has room for
 * TINE_WIDE_ROWS rows of the widest panel, and three times that if the depth takes several chunks. */
TINE_KERNEL void tine_conv_wide(const tine_conv_wide_layer *layer, tine_rows rows, const void *input,
                                const int8_t *weights, const int32_t *parameters, void *output,
                                int16_t *scratch, int32_t *sums) {
    const tine_patches *patches = &layer->patches;
    const tine_window *window = &patches->window;
    const int32_t end = rows.end * window->x.output, padded = tine_round_up(layer->columns, TINE_S8_GRANULE);
    for (int32_t image = 0; image < window->batch; image++) {
        for (int32_t group = 0; group < patches->groups; group++) {
            const int32_t from =
                image * window->y.input * window->x.input * window->in_stride + group * patches->channels;
            const int32_t column = group * layer->columns;
            tine_pixel pixel = {rows.begin, 0};
            for (int32_t first = rows.begin * window->x.output; first < end; first += patches->block) {
                const int32_t count = tine_min(patches->block, end - first);
                const int32_t row = image * window->y.output * window->x.output + first;
                tine_gather_wide(layer, &pixel, count, input, from, scratch);
                tine_multiply_wide(layer, count, scratch, weights + group * padded * layer->depth,
                                   parameters + column, output, row * window->out_stride + column, sums);
            }
        }
    }
}

#endif
