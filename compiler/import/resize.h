/* Changing the size of one axis of an image or a signal. */
#ifndef TINE_IMPORT_RESIZE_H
#define TINE_IMPORT_RESIZE_H

#include "ir/graph.h"

typedef enum {
    RESIZE_NEAREST,       /* the pixel under a new one's corner */
    RESIZE_NEAREST_EXACT, /* the pixel under its centre */
    RESIZE_LINEAR,
    RESIZE_CUBIC,
    RESIZE_LINEAR_ANTIALIASED,
    RESIZE_CUBIC_ANTIALIASED,
    RESIZE_AREA, /* the mean of the pixels that it touches */
} ResizeMethod;

typedef struct {
    ResizeMethod method;
    int64_t size;
    double factor; /* by which coordinates stretch; 0 for the ratio of the sizes */
    bool align_corners;
} Resize;

Value *resize_axis(Graph *graph, Value *x, int axis, Resize resize);

typedef struct {
    enum { KERNEL_BOX, KERNEL_TRIANGLE, KERNEL_CUBIC } form;
    double slope; /* of Keys' cubic, one pixel from its centre */
} ResizeKernel;

typedef struct {
    ResizeKernel kernel;
    double stretch;       /* of the kernel: 1, or more against aliasing */
    bool ignores_outside; /* else the border repeats */
} Interpolation;

/* Reads at coordinates that the caller chose, in old pixels. They and the stretch fit 32 bits. */
Value *interpolate_axis(Graph *graph, Value *x, int axis, const double *centres, int64_t count,
                        Interpolation interpolation);

/* The old pixels that a new one touches. */
typedef struct {
    int64_t first, count;
} Span;

Span touched_pixels(int64_t position, int64_t old_size, int64_t new_size);

#endif
