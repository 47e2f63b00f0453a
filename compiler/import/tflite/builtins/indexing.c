/* Slices, and reading and writing at computed positions. */
#include "import/indexing.h"

#include "base/arithmetic.h"
#include "import/formulas.h"
#include "import/tflite/builtins/builtins.h"
#include "ops/quantized.h"

/* A position along an axis, which is a constant or computed. */
static Value *position_at(const Call *call, int operand, int axis) {
    Value *positions = flatten(call->graph, operand_at(call, operand));
    expect_builtin(call, count_of(positions) == rank_of(operand_at(call, 0)), "a position per axis");
    return cast(call->graph, narrow(call->graph, positions, 0, axis, 1), I64);
}

static Value *import_slice(Call *call) {
    Graph *graph = call->graph;
    Value *x = operand_at(call, 0);
    bool is_fixed = operand_at(call, 1)->is_constant;
    Shape sizes = known_list(call, 2);
    expect_builtin(call, sizes.rank == rank_of(x) && count_of(operand_at(call, 1)) == sizes.rank,
                   "a start and a size per axis");
    for (int axis = 0; axis < sizes.rank; axis++) {
        int64_t size = sizes.dims[axis];
        if (is_fixed || size < 0) {
            int64_t start = known_list(call, 1).dims[axis];
            x = narrow(graph, x, axis, start, size == -1 ? size_of(x, axis) - start : size);
        } else if (size != size_of(x, axis)) {
            expect_builtin(call, size < size_of(x, axis), "a slice inside its input");
            x = take(graph, x, add(graph, iota(graph, size), position_at(call, 1, axis)), axis);
        }
    }
    return x;
}

enum { BEGIN_MASK, END_MASK, ELLIPSIS_MASK, NEW_AXIS_MASK, SHRINK_MASK, END_IS_OFFSET };

static bool is_masked(const Call *call, int mask, int entry) {
    return (uint64_t)int_option(call, mask, 0) >> entry & 1;
}

/* As in Python: a negative bound counts from the end, and one outside the axis stops at it. */
static int64_t bound_within(int64_t bound, int64_t size, int64_t step) {
    return clamp_to(bound < 0 ? bound + size : bound, step > 0 ? 0 : -1, step > 0 ? size : size - 1);
}

static Value *slice_entry(const Call *call, Value *x, int axis, int entry) {
    int64_t size = size_of(x, axis), begin = known_list(call, 1).dims[entry],
            end = known_list(call, 2).dims[entry], step = known_list(call, 3).dims[entry];
    expect_builtin(call, step != 0, "steps that are not zero");
    begin = is_masked(call, BEGIN_MASK, entry) ? (step > 0 ? 0 : size - 1) : bound_within(begin, size, step);
    if (is_masked(call, SHRINK_MASK, entry)) return select_index(call->graph, x, axis, begin);
    if (byte_option(call, END_IS_OFFSET)) end += begin;
    end = is_masked(call, END_MASK, entry) ? (step > 0 ? size : -1) : bound_within(end, size, step);
    int64_t count = max_of(step > 0 ? divide_up(end - begin, step) : divide_up(begin - end, -step), 0);
    return slice(call->graph, x, (Slice){axis, count ? begin : 0, count, step});
}

static Value *import_strided_slice(Call *call) {
    Value *x = operand_at(call, 0);
    int entries = known_list(call, 1).rank, axis = 0;
    expect_builtin(call, known_list(call, 2).rank == entries && known_list(call, 3).rank == entries,
                   "lists of one length");
    for (int entry = 0; entry < entries; entry++) {
        if (is_masked(call, ELLIPSIS_MASK, entry)) {
            axis = rank_of(x);
            for (int later = entry + 1; later < entries; later++)
                axis -= !is_masked(call, NEW_AXIS_MASK, later);
            expect_builtin(call, axis >= 0, "no more entries than axes");
        } else if (is_masked(call, NEW_AXIS_MASK, entry)) {
            x = insert_axis(call->graph, x, axis++);
        } else {
            x = slice_entry(call, x, checked_axis(call, axis, rank_of(x)), entry);
            axis += !is_masked(call, SHRINK_MASK, entry);
        }
    }
    return x;
}

static Value *import_gather(Call *call) {
    enum { AXIS, BATCH_AXES };
    Graph *graph = call->graph;
    Value *x = operand_at(call, 0), *indices = operand_at(call, 1);
    int axis = checked_axis(call, int_option(call, AXIS, 0), rank_of(x));
    int64_t batch_axes = int_option(call, BATCH_AXES, 0);
    if (batch_axes < 0) batch_axes += rank_of(indices);
    if (batch_axes == 0) return take(graph, x, indices, axis);
    expect_builtin(call, batch_axes > 0 && batch_axes <= axis && batch_axes <= rank_of(indices),
                   "batch axes before its axis");

    Shape from = shape_of(x), list = shape_of(indices), result = from;
    int first = (int)batch_axes;
    result.rank = axis;
    for (int i = first; i < list.rank; i++) result = shape_append(call->cx, result, list.dims[i]);
    for (int i = axis + 1; i < from.rank; i++) result = shape_append(call->cx, result, from.dims[i]);
    Shape grouped = SHAPE(shape_product(from, 0, first), shape_product(from, first, axis), from.dims[axis],
                          shape_product(from, axis + 1, from.rank));
    int64_t count = shape_product(list, first, list.rank);
    indices = broadcast(graph, reshape(graph, indices, SHAPE(grouped.dims[0], 1, count, 1)),
                        shape_with(grouped, 2, count));
    return reshape(graph, gather(graph, reshape(graph, x, grouped), indices, 2), result);
}

static Value *import_gather_nd(Call *call) {
    Value *x = operand_at(call, 0), *indices = operand_at(call, 1);
    expect_builtin(call, rank_of(indices) > 0 && size_of(indices, -1) <= rank_of(x),
                   "at most an index per axis");
    Values coordinates = {0};
    for (int64_t i = 0; i < size_of(indices, -1); i++)
        push(call->cx, &coordinates, select_index(call->graph, indices, rank_of(indices) - 1, i));
    return read_indexed(call->graph, x, &coordinates);
}

/* A quantized table stays so, and `conform_to` dequantizes only the rows that were taken. */
static Value *import_embedding_lookup(Call *call) {
    Value *table = operand_at(call, 1);
    expect_builtin(call, rank_of(table) > 0, "a table");
    return take(call->graph, table, operand_at(call, 0), 0);
}

/* The update is moved so that it lies inside. */
static Value *import_dynamic_update_slice(Call *call) {
    Graph *graph = call->graph;
    Value *x = operand_at(call, 0), *update = operand_at(call, 1);
    expect_builtin(call, rank_of(update) == rank_of(x), "an update of its input's rank");
    Values positions = {0};
    int last = -1, partial_axes = 0;
    for (int axis = 0; axis < rank_of(x); axis++) {
        expect_builtin(call, size_of(update, axis) <= size_of(x, axis), "an update that fits its input");
        if (size_of(update, axis) < size_of(x, axis)) last = axis, partial_axes++;
    }
    for (int axis = 0; axis <= last; axis++) {
        Value *start =
            clamp(graph, position_at(call, 2, axis), 0, (double)(size_of(x, axis) - size_of(update, axis)));
        push(call->cx, &positions,
             add(graph, iota_along(graph, size_of(update, axis), axis, last + 1), start));
    }
    if (partial_axes == 0) return update;
    Encoding encoding = encoding_of(x->type);
    x = stored_numbers(graph, x);
    update = stored_numbers(graph, update);
    Value *written = partial_axes == 1 ? put(graph, x, flatten(graph, positions.items[last]), update,
                                             (Scatter){last, false})
                                       : write_indexed(graph, x, &positions, update, false);
    return reinterpret(graph, written, encoding);
}

static Value *import_one_hot(Call *call) {
    enum { AXIS };
    Graph *graph = call->graph;
    Value *indices = cast(graph, operand_at(call, 0), I64);
    int rank = rank_of(indices) + 1, axis = checked_axis(call, int_option(call, AXIS, 0), rank);
    int64_t depth = known_integer(call, 1);
    expect_builtin(call, depth >= 0, "a depth that is not negative");
    Value *classes = iota_along(graph, depth, axis, rank), *on = real_operand(call, 2),
          *off = real_operand(call, 3);
    return where(graph, binary(graph, &op_equal, insert_axis(graph, indices, axis), classes), on, off);
}

const Builtin tflite_indexing[] = {
    {"DYNAMIC_UPDATE_SLICE", .import = import_dynamic_update_slice},
    {"EMBEDDING_LOOKUP", .import = import_embedding_lookup},
    {"GATHER", .import = import_gather},
    {"GATHER_ND", .import = import_gather_nd},
    {"ONE_HOT", .import = import_one_hot},
    {"SLICE", .import = import_slice},
    {"STRIDED_SLICE", .import = import_strided_slice},
    {0},
};
