#include "data/shaping.h"

#include "data/recordings.h"
#include "program/timing.h"

#include <inttypes.h>

static Tensor as_samples(Context *cx, Tensor numbers, Shape shape) {
    int64_t count = tensor_count(&numbers) / shape_count(shape);
    numbers.type.shape = count > 1 ? shape_insert(cx, shape, 0, count) : shape;
    check_shape(cx, numbers.type.shape);
    return numbers;
}

/* Each run of `length` rows becomes [columns, length]. */
static Tensor turn_windows(Context *cx, Tensor table, int64_t length) {
    int64_t rows = table.type.shape.dims[0], columns = table.type.shape.dims[1];
    Tensor turned = new_tensor(cx, plain_type(table.type.dtype, SHAPE(rows / length, columns, length)));
    gather_strided(&turned, table.data, (Strides){{length * columns, 1, columns}});
    return turned;
}

static Shape without_ones(Shape shape) {
    for (int axis = shape.rank - 1; axis >= 0; axis--)
        if (shape.dims[axis] == 1) shape = shape_remove(shape, axis);
    return shape;
}

static bool is_trailing_product(Shape shape, int64_t size) {
    for (int axis = 0; axis <= shape.rank; axis++)
        if (shape_product(shape, axis, shape.rank) == size) return true;
    return false;
}

Tensor shape_table(Context *cx, Tensor table, const Port *port, int time_axis, const char *name) {
    int64_t rows = table.type.shape.dims[0], columns = table.type.shape.dims[1];
    Shape shape = shape_of(port->value), plain = without_ones(shape);
    FrameLayout signal = frame_layout(plain_type(F32, shape), time_axis);
    if (time_axis != NO_AXIS && signal.channels == columns)
        return as_samples(cx, signal.time_stride == columns ? table : turn_windows(cx, table, rows),
                          shape_with(shape, time_axis, rows));
    bool is_whole = shape_count(shape) > 0 && rows * columns % shape_count(shape) == 0;
    if (is_whole && is_trailing_product(plain, columns)) return as_samples(cx, table, shape);
    if (is_whole && plain.rank == 2 && plain.dims[0] == columns) {
        note(cx, "the input %s has its channels first, so a table's columns become those", port->name);
        return as_samples(cx, turn_windows(cx, table, plain.dims[1]), shape);
    }
    fail(cx,
         "%s has %" PRId64 " rows of %" PRId64 " numbers, and the input %s is %s; give a sample a row, or a "
         "time step a row in whole samples, or choose --columns",
         name, rows, columns, port->name, shape_text(cx, shape));
}

Tensor shape_bytes(Context *cx, Bytes bytes, const Port *port, const Reading *reading, const char *name) {
    enum { WIDEST_BYTES = 8 };
    Type type =
        plain_type(reading->states_raw_type ? reading->raw_type : port->file_dtype, shape_of(port->value));
    size_t each = type_bytes(type);
    if (bytes.size == 0 || each == 0 || bytes.size % each)
        fail(cx, "%s has %zu bytes, and a sample of %s takes %zu; check the file, or give its --raw-type",
             name, bytes.size, type_text(cx, type), each);
    if (!reading->states_raw_type && bytes.size / each % 2 == 0 && dtype_size(type.dtype) < WIDEST_BYTES)
        fail(cx, "%s holds %zu samples of %s, or fewer of a wider type; say which, as in --raw-type %s", name,
             bytes.size / each, type_text(cx, type), dtype_info(type.dtype)->name);
    Shape flat = SHAPE((int64_t)bytes.size / dtype_size(type.dtype));
    check_shape(cx, flat);
    return as_samples(cx, (Tensor){plain_type(type.dtype, flat), (void *)bytes.data}, type.shape);
}
