#include "program/view.h"

#include <assert.h>

View whole_buffer(Buffer *buffer, Type type) { return (View){buffer, 0, type, dense_strides(type.shape)}; }

View narrow_view(View view, int axis, int64_t start, int64_t count) {
    view.offset += start * view.strides.of[axis];
    view.type.shape.dims[axis] = count;
    return view;
}

View transpose_view(View view, Shape order) {
    View result = view;
    for (int axis = 0; axis < order.rank; axis++) {
        result.type.shape.dims[axis] = view.type.shape.dims[order.dims[axis]];
        result.strides.of[axis] = view.strides.of[order.dims[axis]];
    }
    return result;
}

View broadcast_view(View view, Shape shape) {
    for (int axis = 0; axis < shape.rank; axis++)
        if (view.type.shape.dims[axis] == 1) view.strides.of[axis] = 0;
    view.type.shape = shape;
    return view;
}

bool reshape_view(View view, Shape shape, View *result) {
    *result = view;
    result->type.shape = shape;
    return reshape_strides(view.type.shape, view.strides, shape, &result->strides);
}

bool same_view(View a, View b) {
    if (a.buffer != b.buffer || a.offset != b.offset || a.type.dtype != b.type.dtype) return false;
    if (!same_shape(a.type.shape, b.type.shape)) return false;
    for (int axis = 0; axis < a.type.shape.rank; axis++)
        if (a.type.shape.dims[axis] > 1 && a.strides.of[axis] != b.strides.of[axis]) return false;
    return true;
}

/* Negative if the view has no such rows. */
static int64_t find_row_stride(View view, int split) {
    Shape shape = view.type.shape;
    int64_t rows = shape_product(shape, 0, split), columns = shape_product(shape, split, shape.rank);
    View matrix;
    if (!reshape_view(view, SHAPE(rows, columns), &matrix)) return -1;
    if (columns > 1 && matrix.strides.of[1] != 1) return -1;
    return rows > 1 ? matrix.strides.of[0] : columns;
}

bool has_rows(View view, int split) { return find_row_stride(view, split) >= 0; }

int64_t row_stride(View view, int split) {
    assert(has_rows(view, split));
    return find_row_stride(view, split);
}

void view_extent(View view, int64_t *first, int64_t *last) {
    *first = *last = view.offset;
    for (int axis = 0; axis < view.type.shape.rank; axis++) {
        int64_t reach = (view.type.shape.dims[axis] - 1) * view.strides.of[axis];
        *(reach < 0 ? first : last) += reach;
    }
}
