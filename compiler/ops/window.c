#include "ops/window.h"

#include "base/text.h"
#include "lower/lowering.h"
#include "program/rows.h"

#include <inttypes.h>

Window plain_window(int spatial_rank) {
    Shape zeros = {.rank = spatial_rank}, ones = zeros;
    for (int axis = 0; axis < spatial_rank; axis++) ones.dims[axis] = 1;
    return (Window){ones, ones, zeros, zeros};
}

static WindowAxis window_axis(Context *cx, int64_t input, int64_t size, const Window *window, int axis) {
    enum { LIMIT = 1 << 24 }; /* keeps the kernels' positions inside 32 bits */
    int64_t stride = window->stride.dims[axis], dilation = window->dilation.dims[axis];
    int64_t before = window->before.dims[axis], after = window->after.dims[axis];
    if (size < 1 || stride < 1 || dilation < 1 || before < 0 || after < 0)
        fail(cx, "a window needs a positive size, stride and dilation, and padding that is not negative");
    if (size > LIMIT || stride > LIMIT || dilation > LIMIT || before > LIMIT || after > LIMIT)
        fail(cx, "a window's size, stride, dilation or padding is over the limit of %d", LIMIT);
    int64_t reach = (size - 1) * dilation + 1, padded = before + input + after;
    if (reach > padded || input == 0)
        fail(cx, "a window that spans %" PRId64 " does not fit an input of %" PRId64 "; use a larger input",
             reach, input);
    return (WindowAxis){input, (padded - reach) / stride + 1, size, stride, dilation, before};
}

Geometry window_geometry(Context *cx, Shape input, Shape size, const Window *window) {
    int rank = size.rank;
    if (rank < 1 || rank > 2) fail(cx, "windows over %d axes are not supported, only over 1 or 2", rank);
    if (input.rank != rank + 2 || window->stride.rank != rank || window->dilation.rank != rank ||
        window->before.rank != rank || window->after.rank != rank)
        fail(cx, "a window over %d axes does not fit a tensor of shape %s", rank, shape_text(cx, input));
    Geometry geometry = {
        input.dims[0], window_axis(cx, input.dims[1], size.dims[0], window, 0), {1, 1, 1, 1, 1, 0}};
    if (rank == 2) geometry.x = window_axis(cx, input.dims[2], size.dims[1], window, 1);
    return geometry;
}

Shape window_output_shape(Shape input, const Geometry *geometry, int64_t channels) {
    if (input.rank == 3) return SHAPE(geometry->batch, geometry->y.output, channels);
    return SHAPE(geometry->batch, geometry->y.output, geometry->x.output, channels);
}

static int64_t source_along(const WindowAxis *axis, int64_t output, int64_t tap) {
    int64_t position = output * axis->stride + tap * axis->dilation - axis->before;
    return position < axis->input ? position : -1;
}

int64_t window_source(const Geometry *geometry, int64_t pixel, int64_t tap) {
    const WindowAxis *y = &geometry->y, *x = &geometry->x;
    int64_t row = source_along(y, pixel / x->output % y->output, tap / x->size);
    int64_t column = source_along(x, pixel % x->output, tap % x->size);
    int64_t image = pixel / x->output / y->output;
    return row < 0 || column < 0 ? -1 : (image * y->input + row) * x->input + column;
}

static void set_axis_field(Lowering *lowering, Step *step, const char *name, WindowAxis axis) {
    set_struct_field(lowering, step, name, "input output size stride dilation before",
                     SHAPE(axis.input, axis.output, axis.size, axis.stride, axis.dilation, axis.before));
}

void set_window_field(Lowering *lowering, Step *step, const char *name, const Geometry *geometry, View input,
                      View output) {
    Context *cx = lowering->cx;
    set_field(lowering, step, format(cx, "%s.batch", name), geometry->batch);
    set_axis_field(lowering, step, format(cx, "%s.y", name), geometry->y);
    set_axis_field(lowering, step, format(cx, "%s.x", name), geometry->x);
    set_field(lowering, step, format(cx, "%s.in_stride", name), row_stride(input, input.type.shape.rank - 1));
    set_field(lowering, step, format(cx, "%s.out_stride", name),
              row_stride(output, output.type.shape.rank - 1));
}

RowUse rows_of_pixels(View view, int64_t pixels) {
    int last = view.type.shape.rank - 1;
    int64_t size = dtype_size(view.type.dtype), stride = row_stride(view, last);
    int64_t count = stride ? shape_product(view.type.shape, 0, last) / pixels : 0;
    return (RowUse){view.offset * size,
                    pixels * stride * size,
                    ((pixels - 1) * stride + view.type.shape.dims[last]) * size,
                    count,
                    .stride = 1,
                    .reach = 1};
}

void use_window_rows(Lowering *lowering, Step *step, const Geometry *geometry, View residual, View output) {
    WindowAxis y = geometry->y;
    bool is_by_pixel = step->rows != y.output;
    if (is_by_pixel ? step->rows != output_pixels(geometry) : geometry->batch > 1) return;
    bool is_dense_on_image =
        geometry->x.output == 1 && output.type.shape.rank == 4 && output.type.shape.dims[0] == 1;
    allow_bands(lowering->cx, step,
                is_dense_on_image ? output.type.shape.dims[1] : geometry->batch * y.output);
    RowUse *uses = step->row_uses;
    uses[0] = rows_of_pixels(step->operands.items[0], is_by_pixel ? 1 : geometry->x.input);
    if (!is_by_pixel)
        uses[0].stride = y.stride, uses[0].before = y.before, uses[0].reach = (y.size - 1) * y.dilation + 1;
    for (int i = 1; i < step->operands.count; i++) {
        View view = step->operands.items[i];
        bool is_output = view.buffer && same_view(view, output);
        if (is_output || (view.buffer && same_view(view, residual)))
            uses[i] = rows_of_pixels(view, is_by_pixel ? 1 : geometry->x.output);
        uses[i].writes = is_output;
    }
}
