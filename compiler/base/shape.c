#include "base/shape.h"

#include "base/arithmetic.h"
#include "base/text.h"

#include <inttypes.h>

void check_shape(Context *cx, Shape shape) {
    int64_t count = 1;
    for (int axis = 0; axis < shape.rank; axis++) {
        if (shape.dims[axis] < 0) fail(cx, "the shape %s has a negative size", shape_text(cx, shape));
        if (shape.dims[axis] > MAX_ELEMENTS / count)
            fail(cx, "the shape %s has more than the limit of %d elements", shape_text(cx, shape),
                 MAX_ELEMENTS);
        count *= max_of(shape.dims[axis], 1);
    }
}

int64_t shape_product(Shape shape, int from, int to) {
    int64_t product = 1;
    for (int axis = from; axis < to; axis++) product *= shape.dims[axis];
    return product;
}

int64_t shape_count(Shape shape) { return shape_product(shape, 0, shape.rank); }

bool same_shape(Shape a, Shape b) {
    if (a.rank != b.rank) return false;
    for (int axis = 0; axis < a.rank; axis++)
        if (a.dims[axis] != b.dims[axis]) return false;
    return true;
}

const char *shape_text(Context *cx, Shape shape) {
    Text text = {.cx = cx};
    for (int axis = 0; axis < shape.rank; axis++)
        append(&text, "%s%" PRId64, axis ? "," : "", shape.dims[axis]);
    return format(cx, "[%s]", text_string(&text));
}

Shape shape_with(Shape shape, int axis, int64_t size) {
    shape.dims[axis] = size;
    return shape;
}

Shape shape_insert(Context *cx, Shape shape, int axis, int64_t size) {
    if (shape.rank == MAX_RANK) fail(cx, "a tensor needs more than the limit of %d dimensions", MAX_RANK);
    for (int i = shape.rank++; i > axis; i--) shape.dims[i] = shape.dims[i - 1];
    return shape_with(shape, axis, size);
}

Shape shape_append(Context *cx, Shape shape, int64_t size) {
    return shape_insert(cx, shape, shape.rank, size);
}

Shape shape_remove(Shape shape, int axis) {
    shape.rank--;
    for (int i = axis; i < shape.rank; i++) shape.dims[i] = shape.dims[i + 1];
    return shape_with(shape, shape.rank, 0);
}

Shape broadcast_shapes(Context *cx, Shape a, Shape b) {
    Shape result = a.rank >= b.rank ? a : b, other = a.rank >= b.rank ? b : a;
    for (int axis = 0; axis < other.rank; axis++) {
        int64_t *size = &result.dims[result.rank - other.rank + axis];
        if (*size == 1) *size = other.dims[axis];
        if (other.dims[axis] != 1 && other.dims[axis] != *size)
            fail(cx, "the shapes %s and %s do not broadcast", shape_text(cx, a), shape_text(cx, b));
    }
    return result;
}

Strides dense_strides(Shape shape) {
    Strides strides = {0};
    for (int axis = 0; axis < shape.rank; axis++)
        strides.of[axis] = shape_product(shape, axis + 1, shape.rank);
    return strides;
}

Strides broadcast_strides(Shape shape) {
    Strides strides = dense_strides(shape);
    for (int axis = 0; axis < shape.rank; axis++)
        if (shape.dims[axis] == 1) strides.of[axis] = 0;
    return strides;
}

bool reshape_strides(Shape from, Strides strides, Shape to, Strides *result) {
    *result = dense_strides(to);
    if (shape_count(from) == 0) return true;
    /* From the innermost axis outwards, each new axis takes its elements from an evenly spaced run. */
    int source = from.rank;
    int64_t run = 1, step = 1;
    for (int axis = to.rank - 1; axis >= 0; axis--) {
        while (run % to.dims[axis] != 0) {
            if (source-- == 0) return false;
            if (from.dims[source] == 1) continue;
            if (run == 1) step = strides.of[source];
            if (strides.of[source] != run * step) return false;
            run *= from.dims[source];
        }
        result->of[axis] = step;
        run /= to.dims[axis];
        step *= to.dims[axis];
    }
    return true;
}

bool next_index(Shape shape, int64_t index[MAX_RANK]) {
    for (int axis = shape.rank - 1; axis >= 0; axis--) {
        if (++index[axis] < shape.dims[axis]) return true;
        index[axis] = 0;
    }
    return false;
}

int64_t index_offset(int rank, const int64_t index[MAX_RANK], const Strides *strides) {
    int64_t offset = 0;
    for (int axis = 0; axis < rank; axis++) offset += index[axis] * strides->of[axis];
    return offset;
}
