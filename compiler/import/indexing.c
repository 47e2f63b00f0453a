/* Reduces NumPy's indexing to operators that work along one axis. */
#include "import/indexing.h"

#include "base/arithmetic.h"
#include "import/formulas.h"
#include "ops/concat.h"

Value *iota(Graph *graph, int64_t count) {
    Tensor tensor = new_tensor(graph->cx, plain_type(I64, SHAPE(count)));
    for (int64_t i = 0; i < count; i++) ((int64_t *)tensor.data)[i] = i;
    return constant(graph, tensor);
}

Value *iota_along(Graph *graph, int64_t count, int axis, int rank) {
    Shape shape = {0};
    for (int i = 0; i < rank; i++) shape = shape_append(graph->cx, shape, i == axis ? count : 1);
    return reshape(graph, iota(graph, count), shape);
}

Value *flatten(Graph *graph, Value *x) { return reshape(graph, x, SHAPE(count_of(x))); }
Value *at_least_1d(Graph *graph, Value *x) { return rank_of(x) ? x : flatten(graph, x); }

/* Replaces the axes from `from` to `to` by those of `middle`. */
static Shape splice(Context *cx, Shape shape, int from, int to, Shape middle) {
    for (int axis = from; axis < to; axis++) shape = shape_remove(shape, from);
    for (int i = 0; i < middle.rank; i++) shape = shape_insert(cx, shape, from + i, middle.dims[i]);
    return shape;
}

Value *merge_axes(Graph *graph, Value *x, int from, int to) {
    return reshape(graph, x,
                   splice(graph->cx, shape_of(x), from, to, SHAPE(shape_product(shape_of(x), from, to))));
}

Value *select_index(Graph *graph, Value *x, int axis, int64_t index) {
    return remove_axis(graph, narrow(graph, x, axis, index, 1), axis);
}

Value *repeat_axis(Graph *graph, Value *x, int axis, int64_t count, bool is_tiled) {
    if (count == 1) return x;
    if (size_of(x, axis) == 1) return broadcast(graph, x, shape_with(shape_of(x), axis, count));
    int new_axis = is_tiled ? axis : axis + 1;
    Value *spread = insert_axis(graph, x, new_axis);
    return merge_axes(graph, broadcast(graph, spread, shape_with(shape_of(spread), new_axis, count)), axis,
                      axis + 2);
}

Value *roll_axis(Graph *graph, Value *x, int axis, int64_t shift) {
    int64_t size = size_of(x, axis), tail = size ? (shift % size + size) % size : 0;
    if (tail == 0) return x;
    Value *end = narrow(graph, x, axis, size - tail, tail), *start = narrow(graph, x, axis, 0, size - tail);
    return concat(graph, (Value *[]){end, start}, 2, axis);
}

Value *pad_or_crop(Graph *graph, Value *x, Shape before, Shape after, double number) {
    if (dtype_of(x) == BOOL) number = number != 0;
    Pad padding = {before, after, (float)number};
    if (!is_float(dtype_of(x)) && padding.value != number)
        fail(graph->cx,
             "Tine does not pad integers with a value that a float cannot hold; use a smaller one");
    Shape shape = shape_of(x);
    for (int axis = 0; axis < shape.rank; axis++) shape.dims[axis] += before.dims[axis] + after.dims[axis];
    check_shape(graph->cx, shape);
    for (int axis = 0; axis < shape.rank; axis++) {
        int64_t start = max_of(-before.dims[axis], 0),
                kept = size_of(x, axis) - start + min_of(after.dims[axis], 0);
        if (kept <= 0) return filled(graph, dtype_of(x), shape, number);
        x = narrow(graph, x, axis, start, kept);
        padding.before.dims[axis] = max_of(before.dims[axis], 0);
        padding.after.dims[axis] = max_of(after.dims[axis], 0);
    }
    return pad(graph, x, padding);
}

Value *triangle(Graph *graph, Value *x, Value *offset, bool keeps_upper) {
    Value *rows = iota_along(graph, size_of(x, -2), 0, 2);
    Value *diagonals = subtract(graph, iota(graph, size_of(x, -1)), rows);
    return keep_or(graph,
                   keeps_upper ? binary(graph, &op_less_equal, offset, diagonals)
                               : binary(graph, &op_less_equal, diagonals, offset),
                   x, 0);
}

Value *write_slice(Graph *graph, Value *x, Slice range, Value *part) {
    int axis = (int)range.axis;
    if (range.count == 0) return x;
    if (range.step != 1 && range.count > 1)
        return put(
            graph, x,
            slice(graph, iota(graph, size_of(x, axis)), (Slice){0, range.start, range.count, range.step}),
            part, (Scatter){.axis = axis});
    int64_t end = range.start + range.count;
    Value *parts[3];
    int count = 0;
    if (range.start > 0) parts[count++] = narrow(graph, x, axis, 0, range.start);
    parts[count++] = part;
    if (end < size_of(x, axis)) parts[count++] = narrow(graph, x, axis, end, size_of(x, axis) - end);
    return concat(graph, parts, count, axis);
}

Value *write_block(Graph *graph, Value *x, Shape start, Value *block) {
    for (int axis = rank_of(x) - 1; axis >= 0; axis--) {
        Value *surroundings = x;
        for (int outer = 0; outer < axis; outer++)
            surroundings = narrow(graph, surroundings, outer, start.dims[outer], size_of(block, outer));
        block =
            write_slice(graph, surroundings, (Slice){axis, start.dims[axis], size_of(block, axis), 1}, block);
    }
    return block;
}

Value *nonzero_positions(Graph *graph, const Tensor *mask) {
    Shape shape = mask->type.shape;
    Vector(int64_t) positions = {0};
    int64_t index[MAX_RANK] = {0}, count = 0;
    for (int64_t i = 0; i < tensor_count(mask); i++, next_index(shape, index)) {
        if (get_real(mask, i) == 0) continue;
        for (int axis = 0; axis < shape.rank; axis++) push(graph->cx, &positions, index[axis]);
        count++;
    }
    return reshape(graph, integer_list(graph, positions.items, positions.count), SHAPE(count, shape.rank));
}

Value *wrap_indices(Graph *graph, Value *indices, int64_t size) {
    indices = cast(graph, indices, I64);
    Value *is_negative = is_below(graph, indices, 0);
    return where(graph, is_negative, plus(graph, indices, (double)size), indices);
}

/* Several index tensors as one: the indexed axes are brought together and merged. */
typedef struct {
    Shape order;   /* of the transpose that brings them together */
    int from, to;  /* where they then are */
    Value *merged; /* x after both steps */
    Value *positions;
} MergedIndex;

/* Neighbouring indexed axes stay where they are. Otherwise they all go to the front. */
static MergedIndex order_axes(const Values *indices, int rank) {
    Shape indexed = {0}, others = {0};
    for (int axis = 0; axis < rank; axis++) {
        Shape *list = axis < indices->count && indices->items[axis] ? &indexed : &others;
        list->dims[list->rank++] = axis;
    }
    int first = (int)indexed.dims[0], count = indexed.rank;
    if (indexed.dims[count - 1] == first + count - 1)
        return (MergedIndex){.order = identity_order(rank), .from = first, .to = first + count};
    for (int i = 0; i < others.rank; i++) indexed.dims[indexed.rank++] = others.dims[i];
    return (MergedIndex){.order = indexed, .to = count};
}

/* An index beyond its own axis must not land on a valid position of the merged one. */
static Value *merged_positions(Graph *graph, const Value *x, const Values *indices) {
    Value *positions = NULL;
    for (int axis = 0; axis < indices->count; axis++) {
        if (!indices->items[axis]) continue;
        int64_t size = size_of(x, axis);
        Value *index = wrap_indices(graph, indices->items[axis], size);
        if (positions) {
            Value *fits = is_above(graph, index, -1);
            fits = both(graph, fits, is_below(graph, index, (double)size));
            Value *outer = times(graph, clamp(graph, positions, -1, MAX_ELEMENTS), (double)size);
            index = keep_or(graph, fits, add(graph, outer, index), -1);
        }
        positions = index;
    }
    return positions;
}

static MergedIndex merge_index(Graph *graph, Value *x, const Values *indices) {
    if (indices->count > rank_of(x))
        fail(graph->cx, "there are more indices than axes; export the model again");
    Value *positions = merged_positions(graph, x, indices);
    if (!positions) fail(graph->cx, "there is no index; export the model again");
    MergedIndex index = order_axes(indices, rank_of(x));
    index.merged = merge_axes(graph, transpose(graph, x, index.order), index.from, index.to);
    index.positions = positions;
    return index;
}

Value *read_indexed(Graph *graph, Value *x, const Values *indices) {
    MergedIndex index = merge_index(graph, x, indices);
    return take(graph, index.merged, index.positions, index.from);
}

/* The operators accumulate only F32 and I64. */
static Value *widened(Graph *graph, Value *x, bool accumulate) {
    return accumulate && !is_float(dtype_of(x)) ? cast(graph, x, I64) : x;
}

Value *write_indexed(Graph *graph, Value *x, const Values *indices, Value *updates, bool accumulate) {
    MergedIndex index = merge_index(graph, widened(graph, x, accumulate), indices);
    Shape selected =
        splice(graph->cx, shape_of(index.merged), index.from, index.from + 1, shape_of(index.positions));
    if (shape_count(selected) == 0) return x;
    while (rank_of(updates) > selected.rank && size_of(updates, 0) == 1)
        updates = remove_axis(graph, updates, 0);
    updates = broadcast(graph, widened(graph, updates, accumulate), selected);
    updates = merge_axes(graph, updates, index.from, index.from + rank_of(index.positions));
    Value *written =
        put(graph, index.merged, flatten(graph, index.positions), updates, (Scatter){index.from, accumulate});
    written = reshape(graph, written, permute(shape_of(x), index.order));
    return cast(graph, transpose(graph, written, inverse_order(index.order)), dtype_of(x));
}

/* The part of x of that shape which starts at its first element. */
static Value *corner(Graph *graph, Value *x, Shape shape) {
    if (shape.rank != rank_of(x))
        fail(graph->cx, "the indices and the data differ in rank; export the model again");
    for (int axis = 0; axis < shape.rank; axis++) x = narrow(graph, x, axis, 0, shape.dims[axis]);
    return x;
}

Value *gather_elements(Graph *graph, Value *x, Value *indices, int axis) {
    return gather(graph, corner(graph, x, shape_with(shape_of(indices), axis, size_of(x, axis))), indices,
                  axis);
}

Value *scatter_elements(Graph *graph, Value *x, Value *indices, Value *updates, Scatter attributes) {
    if (count_of(indices) == 0) return x;
    int along = (int)attributes.axis;
    Shape reached = shape_with(shape_of(indices), along, size_of(x, along));
    Value *target = widened(graph, corner(graph, x, reached), attributes.accumulate);
    updates = widened(graph, corner(graph, updates, shape_of(indices)), attributes.accumulate);
    Value *written = cast(graph, scatter(graph, target, indices, updates, attributes), dtype_of(x));
    return write_block(graph, x, (Shape){.rank = rank_of(x)}, written);
}
