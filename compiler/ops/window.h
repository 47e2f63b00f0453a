/* Sliding windows over channels-last tensors: [batch, length, channels] or [batch, height, width, channels].
 */
#ifndef TINE_OPS_WINDOW_H
#define TINE_OPS_WINDOW_H

#include "program/program.h"

/* One entry per spatial axis. */
typedef struct {
    Shape stride, dilation, before, after;
} Window;

#define WINDOW_ATTRIBUTES(Struct)                                        \
    {"stride", ATTRIBUTE_INTS, offsetof(Struct, window.stride)},         \
        {"dilation", ATTRIBUTE_INTS, offsetof(Struct, window.dilation)}, \
        {"before", ATTRIBUTE_INTS, offsetof(Struct, window.before)}, {   \
        "after", ATTRIBUTE_INTS, offsetof(Struct, window.after)          \
    }

/* Stride and dilation 1, no padding. */
Window plain_window(int spatial_rank);

/* One spatial axis in full. */
typedef struct {
    int64_t input, output, size, stride, dilation, before;
} WindowAxis;

/* Any window as a 2-D one. A signal runs down the rows, so that time is what a range of rows selects. */
typedef struct {
    int64_t batch;
    WindowAxis y, x;
} Geometry;

/* Fails if the window does not fit the input. `size` has an entry per spatial axis. */
Geometry window_geometry(Context *cx, Shape input, Shape size, const Window *window);
Shape window_output_shape(Shape input, const Geometry *geometry, int64_t channels);

/* The input pixel under a tap of an output pixel's window, or -1 in the padding. All count row-major. */
int64_t window_source(const Geometry *geometry, int64_t pixel, int64_t tap);

static inline int64_t output_pixels(const Geometry *geometry) {
    return geometry->batch * geometry->y.output * geometry->x.output;
}

static inline int64_t window_taps(const Geometry *geometry) { return geometry->y.size * geometry->x.size; }

/* The layer's tine_window. Both views have a row per pixel. */
void set_window_field(Lowering *lowering, Step *step, const char *name, const Geometry *geometry, View input,
                      View output);

/* A channels-last view whose rows have so many pixels, each touched by one row of a step. */
RowUse rows_of_pixels(View view, int64_t pixels);
/* For a step that reads its first operand through the window, and whose rows are those of the output, or its
 * pixels if it maps them one by one. `residual` may be absent. */
void use_window_rows(Lowering *lowering, Step *step, const Geometry *geometry, View residual, View output);

#endif
