/* For kernels that copy the input under a line of output, padding and all. Wide images go in strips. */
#ifndef TINE_STRIPS_H
#define TINE_STRIPS_H

#include "window.h"

/* The window's axes, and the outputs to compute along each. A signal is one long line. */
typedef struct {
    const tine_axis *y, *x;
    tine_rows down, across;
} tine_lines;

TINE_INLINE tine_lines tine_lines_of(const tine_window *window, tine_rows rows) {
    const tine_axis *x = &window->x;
    if (x->input == 1 && x->output == 1 && x->size == 1 && x->before == 0)
        return (tine_lines){x, &window->y, {0, 1}, rows};
    return (tine_lines){&window->y, x, rows, {0, x->output}};
}

/* The part of each line that a strip reads. */
typedef struct {
    int32_t first; /* pixel of the input, which may lie in the padding */
    int32_t before, inside, after;
} tine_strip;

TINE_INLINE tine_strip tine_strip_at(const tine_axis *x, int32_t output, int32_t pixels) {
    const int32_t first = output * x->stride - x->before,
                  width = (pixels - 1) * x->stride + (x->size - 1) * x->dilation + 1;
    const int32_t before = tine_min(tine_max(-first, 0), width);
    const int32_t inside = tine_max(tine_min(first + width, x->input) - first - before, 0);
    return (tine_strip){first, before, inside, width - before - inside};
}

#endif
