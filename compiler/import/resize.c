/* The tables of sources and weights behind each method. Coordinates are computed in float, as PyTorch does,
 * since another rounding would pick other pixels. */
#include "import/resize.h"

#include "base/arithmetic.h"
#include "ops/elementwise.h"
#include "ops/index.h"
#include "ops/resample.h"

#include <math.h>

typedef struct {
    Resize resize;
    int64_t old_size;
    float step; /* old pixels per new one */
} Grid;

static Grid new_grid(Resize resize, int64_t old_size) {
    float step = resize.factor > 0 ? (float)(1 / resize.factor) : (float)old_size / (float)resize.size;
    if (resize.align_corners) step = resize.size > 1 ? (float)(old_size - 1) / (float)(resize.size - 1) : 0;
    return (Grid){resize, old_size, fminf(step, (float)MAX_ELEMENTS)};
}

static Value *resize_nearest(Graph *graph, Value *x, int axis, const Grid *grid) {
    Tensor sources = new_tensor(graph->cx, plain_type(I64, SHAPE(grid->resize.size)));
    float offset = grid->resize.method == RESIZE_NEAREST_EXACT ? 0.5F : 0;
    for (int64_t i = 0; i < grid->resize.size; i++)
        set_integer(&sources, i, min_of((int64_t)(((float)i + offset) * grid->step), grid->old_size - 1));
    return take(graph, x, constant(graph, sources), axis);
}

Span touched_pixels(int64_t position, int64_t old_size, int64_t new_size) {
    int64_t first = position * old_size / new_size;
    return (Span){first, divide_up((position + 1) * old_size, new_size) - first};
}

/* The weight of a pixel in the span is the kernel at (pixel - centre) / stretch. */
typedef struct {
    Span span;
    double centre, stretch;
} Filter;

static double tap_weight(ResizeKernel kernel, const Filter *filter, int64_t tap) {
    if (tap >= filter->span.count) return 0;
    double t = fabs((double)(filter->span.first + tap) - filter->centre) / filter->stretch, a = kernel.slope;
    if (kernel.form != KERNEL_CUBIC) return kernel.form == KERNEL_BOX ? 1 : fmax(1 - t, 0);
    if (t < 1) return ((a + 2) * t - (a + 3)) * t * t + 1;
    return t < 2 ? (((t - 5) * t + 8) * t - 4) * a : 0;
}

static Value *apply_filters(Graph *graph, Value *x, int axis, ResizeKernel kernel, const Filter *filters,
                            int64_t size) {
    int64_t taps = 1;
    for (int64_t i = 0; i < size; i++) taps = max_of(taps, filters[i].span.count);
    Tensor sources = new_tensor(graph->cx, plain_type(I32, SHAPE(size, taps)));
    Tensor weights = new_tensor(graph->cx, plain_type(F32, SHAPE(size, taps)));
    for (int64_t i = 0; i < size; i++) {
        const Filter *filter = &filters[i];
        double total = 0;
        for (int64_t tap = 0; tap < taps; tap++) total += tap_weight(kernel, filter, tap);
        for (int64_t tap = 0; tap < taps; tap++) {
            int64_t source = filter->span.first + min_of(tap, filter->span.count - 1);
            set_integer(&sources, i * taps + tap, clamp_to(source, 0, size_of(x, axis) - 1));
            set_real(&weights, i * taps + tap, total != 0 ? tap_weight(kernel, filter, tap) / total : 0);
        }
    }
    Value *source_table = constant(graph, sources), *weight_table = constant(graph, weights);
    return resample(graph, cast(graph, x, F32), source_table, weight_table, axis);
}

static Filter interpolating_filter(const Grid *grid, int64_t position) {
    bool is_cubic = grid->resize.method == RESIZE_CUBIC;
    float centre = grid->resize.align_corners ? grid->step * (float)position
                                              : grid->step * ((float)position + 0.5F) - 0.5F;
    centre = fminf(is_cubic ? centre : fmaxf(centre, 0), (float)grid->old_size);
    int64_t left = min_of((int64_t)floorf(centre), grid->old_size - 1);
    return (Filter){is_cubic ? (Span){left - 1, 4} : (Span){left, 2}, centre, 1};
}

static Filter antialiasing_filter(const Grid *grid, int64_t position) {
    float stretch = fmaxf(grid->step, 1),
          reach = grid->resize.method == RESIZE_CUBIC_ANTIALIASED ? 2 * stretch : stretch;
    float centre = grid->step * ((float)position + 0.5F);
    int64_t first = max_of((int64_t)(centre - reach + 0.5), 0),
            end = min_of((int64_t)(centre + reach + 0.5), grid->old_size);
    return (Filter){{first, max_of(end - first, 0)}, centre - 0.5, stretch};
}

static Filter filter_at(const Grid *grid, int64_t position) {
    ResizeMethod method = grid->resize.method;
    if (method == RESIZE_AREA)
        return (Filter){touched_pixels(position, grid->old_size, grid->resize.size), 0, 1};
    return (method == RESIZE_LINEAR || method == RESIZE_CUBIC ? interpolating_filter
                                                              : antialiasing_filter)(grid, position);
}

static Value *resize_filtered(Graph *graph, Value *x, int axis, const Grid *grid) {
    static const ResizeKernel kernels[] = {
        [RESIZE_LINEAR] = {KERNEL_TRIANGLE, 0},
        [RESIZE_CUBIC] = {KERNEL_CUBIC, -0.75},
        [RESIZE_LINEAR_ANTIALIASED] = {KERNEL_TRIANGLE, 0},
        [RESIZE_CUBIC_ANTIALIASED] = {KERNEL_CUBIC, -0.5},
        [RESIZE_AREA] = {KERNEL_BOX, 0},
    };
    Filter *filters = NEW_ARRAY(graph->cx, Filter, grid->resize.size);
    for (int64_t i = 0; i < grid->resize.size; i++) filters[i] = filter_at(grid, i);
    return apply_filters(graph, x, axis, kernels[grid->resize.method], filters, grid->resize.size);
}

Value *resize_axis(Graph *graph, Value *x, int axis, Resize resize) {
    if (size_of(x, axis) == 0)
        fail(graph->cx, "an axis without elements cannot be resized; check the input shapes");
    Grid grid = new_grid(resize, size_of(x, axis));
    bool is_nearest = resize.method == RESIZE_NEAREST || resize.method == RESIZE_NEAREST_EXACT;
    bool follows_factor = grid.step != 1 && (is_nearest || resize.method == RESIZE_CUBIC);
    if (resize.size == grid.old_size && !follows_factor) return x;
    return (is_nearest ? resize_nearest : resize_filtered)(graph, x, axis, &grid);
}

Value *interpolate_axis(Graph *graph, Value *x, int axis, const double *centres, int64_t count,
                        Interpolation interpolation) {
    double reach = (interpolation.kernel.form == KERNEL_CUBIC ? 2 : 1) * interpolation.stretch;
    Filter *filters = NEW_ARRAY(graph->cx, Filter, count);
    for (int64_t i = 0; i < count; i++) {
        int64_t first = (int64_t)floor(centres[i] - reach) + 1, end = (int64_t)ceil(centres[i] + reach);
        if (interpolation.ignores_outside) {
            first = max_of(first, 0);
            end = min_of(end, size_of(x, axis));
        }
        filters[i] = (Filter){{first, max_of(end - first, 0)}, centres[i], interpolation.stretch};
    }
    return apply_filters(graph, x, axis, interpolation.kernel, filters, count);
}
