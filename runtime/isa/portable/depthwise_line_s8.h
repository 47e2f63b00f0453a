/* The microkernel of depthwise_lines_s8.h. */
#ifndef TINE_DEPTHWISE_LINE_S8_H
#define TINE_DEPTHWISE_LINE_S8_H

#include "base.h"
#include "line_s8.h"

/* The taps of the first pixel are at these offsets in the ring. The input's zero point is in the bias, and a
 * right shift is negative. A whole group may be read where the last channels lie. */
TINE_KERNEL void tine_depthwise_line_s8(const tine_line *line, const int8_t *ring, const int32_t *offsets,
                                        int8_t *output) {
    for (int32_t pixel = 0; pixel < line->pixels; pixel++) {
        for (int32_t channel = 0; channel < line->channels; channel++) {
            const int32_t lane = channel % TINE_LINE_GROUP;
            const int32_t *group =
                (const void *)(line->filters + channel / TINE_LINE_GROUP * line->group_bytes);
            const int8_t *weights = (const int8_t *)(group + TINE_LINE_PARAMETERS * TINE_LINE_GROUP) + lane;
            const int32_t shift = group[tine_line_parameter(TINE_LINE_LEFT_SHIFT, lane)] +
                                  group[tine_line_parameter(TINE_LINE_RIGHT_SHIFT, lane)];
            int32_t sum = group[tine_line_parameter(TINE_LINE_BIAS, lane)];
            for (int32_t tap = 0; tap < line->taps; tap++)
                sum += ring[offsets[tap] + pixel * line->in_step + channel] * weights[tap * TINE_LINE_GROUP];
            output[pixel * line->out_step + channel] = tine_narrow_s8(
                tine_rescale(sum, group[tine_line_parameter(TINE_LINE_MULTIPLIER, lane)], shift),
                line->output);
        }
    }
}

#endif
