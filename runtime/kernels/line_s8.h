/* One line of a depthwise layer's output, and the layout of its filters. */
#ifndef TINE_LINE_S8_H
#define TINE_LINE_S8_H

#include "layers_s8.h"

/* Channels come in groups of 16, and the last is filled by starting again at channel 0. A group has these
 * rows of int32, each dealt into four runs: channels 0, 4, 8 and 12 come first. Its weights follow,
 * [taps][16], with a tap of zeros if that makes their number even. No even tap and the next are both -128, so
 * their sum fits 16 bits. */
enum {
    TINE_LINE_BIAS,
    TINE_LINE_MULTIPLIER,
    TINE_LINE_RIGHT_SHIFT,
    TINE_LINE_LEFT_SHIFT,
    TINE_LINE_PARAMETERS
};
enum { TINE_LINE_GROUP = 16 };

static inline int32_t tine_line_group_bytes(int32_t taps) {
    return (TINE_LINE_PARAMETERS * 4 + ((taps + 1) & ~1)) * TINE_LINE_GROUP;
}

/* Among the group's int32. */
static inline int32_t tine_line_parameter(int32_t row, int32_t lane) {
    return row * TINE_LINE_GROUP + lane % 4 * 4 + lane / 4;
}

typedef struct {
    const int8_t *filters;
    int32_t channels, group_bytes; /* the second is 0 if every group has the first one's filters */
    int32_t pixels, in_step, out_step, taps;
    tine_output_s8 output;
    int32_t is_rectified; /* the zero point is -128, the clamp is all of int8, and no channel shifts left */
} tine_line;

#endif
