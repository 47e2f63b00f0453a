/* Reshaping, joining, splitting and padding, and tensors made from shapes. */
#include "base/arithmetic.h"
#include "import/indexing.h"
#include "import/tflite/builtins/builtins.h"
#include "import/tflite/integers.h"
#include "ir/evaluate.h"
#include "ops/concat.h"
#include "ops/elementwise.h"

#include <math.h>

static Shape listed_option(const Call *call, int field) {
    FlatVector list = flat_vector(call->source->options, field, 4);
    if (list.count > MAX_RANK) refuse_builtin(call, "more than 8 axes");
    Shape numbers = {.rank = list.count};
    for (int i = 0; i < list.count; i++) numbers.dims[i] = flat_integer_at(list, i);
    return numbers;
}

static Shape known_shape(const Call *call, int index) {
    Shape shape = known_list(call, index);
    check_shape(call->cx, shape);
    return shape;
}

/* Files state it in an input, in an option, or only as the result's shape. */
static Shape stated_shape(const Call *call) {
    enum { NEW_SHAPE };
    if (has_operand(call, 1) && rank_of(operand_at(call, 1)) == 1) {
        /* A computed shape is still certain if the result leaves at most one size open. */
        Shape signature = result_record(call, 0)->signature;
        int open_sizes = 0;
        for (int axis = 0; axis < signature.rank; axis++) open_sizes += signature.dims[axis] == -1;
        bool is_certain = open_sizes <= 1 && signature.rank == count_of(operand_at(call, 1));
        return is_certain && !operand_at(call, 1)->is_constant ? signature : known_list(call, 1);
    }
    Shape shape = listed_option(call, NEW_SHAPE);
    return shape.rank == 0 || same_shape(shape, SHAPE(0)) ? result_record(call, 0)->type.shape : shape;
}

static Value *import_reshape(Call *call) {
    Value *x = operand_at(call, 0);
    Shape shape = stated_shape(call);
    for (int axis = 0; axis < shape.rank; axis++) {
        if (shape.dims[axis] != -1) continue;
        shape.dims[axis] = 1;
        check_shape(call->cx, shape);
        shape.dims[axis] = count_of(x) / max_of(shape_count(shape), 1);
    }
    check_shape(call->cx, shape);
    return reshape(call->graph, x, shape);
}

static Value *import_squeeze(Call *call) {
    enum { AXES };
    Value *x = operand_at(call, 0);
    Shape axes = listed_option(call, AXES), shape = shape_of(x);
    for (int axis = rank_of(x) - 1; axis >= 0; axis--) {
        bool goes = axes.rank == 0 && shape.dims[axis] == 1;
        for (int i = 0; i < axes.rank; i++) goes |= checked_axis(call, axes.dims[i], rank_of(x)) == axis;
        if (goes) shape = shape_remove(shape, axis);
    }
    return reshape(call->graph, x, shape);
}

static Value *import_expand_dims(Call *call) {
    Value *x = operand_at(call, 0);
    return insert_axis(call->graph, x, checked_axis(call, known_integer(call, 1), rank_of(x) + 1));
}

static Value *import_transpose(Call *call) {
    Value *x = operand_at(call, 0);
    Shape order = known_list(call, 1);
    expect_builtin(call, order.rank == rank_of(x), "an entry per axis");
    for (int i = 0; i < order.rank; i++) order.dims[i] = checked_axis(call, order.dims[i], order.rank);
    return transpose(call->graph, x, order);
}

static Value *import_reverse(Call *call) {
    Value *x = operand_at(call, 0);
    Shape axes = known_list(call, 1);
    for (int i = 0; i < axes.rank; i++)
        x = flip(call->graph, x, checked_axis(call, axes.dims[i], rank_of(x)));
    return x;
}

static Value *import_broadcast_to(Call *call) {
    return broadcast(call->graph, operand_at(call, 0), known_shape(call, 1));
}

static Value *import_tile(Call *call) {
    Value *x = operand_at(call, 0);
    Shape counts = known_shape(call, 1);
    expect_builtin(call, counts.rank == rank_of(x), "a count per axis");
    for (int axis = 0; axis < counts.rank; axis++)
        x = repeat_axis(call->graph, x, axis, counts.dims[axis], true);
    return x;
}

/* Joining and splitting */

static Values operands_as_result(const Call *call) {
    Values parts = {0};
    expect_builtin(call, call->source->inputs.count > 0, "an input");
    for (int i = 0; i < call->source->inputs.count; i++) {
        Value *part = operand_at(call, i);
        if (is_integer_call(call)) part = requantize(call->graph, part, result_encoding(call));
        push(call->cx, &parts, part);
    }
    return parts;
}

static Value *import_concatenation(Call *call) {
    enum { AXIS, ACTIVATION };
    if (byte_option(call, ACTIVATION)) refuse_builtin(call, "a fused activation here");
    Values parts = operands_as_result(call);
    return concat(call->graph, parts.items, parts.count,
                  checked_axis(call, int_option(call, AXIS, 0), rank_of(parts.items[0])));
}

enum { PACKED_AXIS = 1 };

static Value *import_pack(Call *call) {
    Values parts = operands_as_result(call);
    int rank = rank_of(parts.items[0]), axis = checked_axis(call, int_option(call, PACKED_AXIS, 0), rank + 1);
    for (int i = 0; i < parts.count; i++) {
        expect_builtin(call, rank_of(parts.items[i]) == rank, "inputs of one shape");
        parts.items[i] = insert_axis(call->graph, parts.items[i], axis);
    }
    return concat(call->graph, parts.items, parts.count, axis);
}

static Value *import_unpack(Call *call) {
    Value *x = operand_at(call, 0);
    int axis = checked_axis(call, int_option(call, PACKED_AXIS, 0), rank_of(x));
    expect_builtin(call, size_of(x, axis) == call->source->outputs.count, "an output per position");
    for (int64_t i = 0; i < size_of(x, axis); i++) give_result(call, select_index(call->graph, x, axis, i));
    return NULL;
}

static Value *import_split(Call *call) {
    Value *x = operand_at(call, 1);
    int axis = checked_axis(call, known_integer(call, 0), rank_of(x)), count = call->source->outputs.count;
    expect_builtin(call, count > 0 && size_of(x, axis) % count == 0, "parts of equal size");
    int64_t size = size_of(x, axis) / count;
    for (int i = 0; i < count; i++) give_result(call, narrow(call->graph, x, axis, i * size, size));
    return NULL;
}

/* A size of -1 takes what the others leave. */
static Value *import_split_v(Call *call) {
    Value *x = operand_at(call, 0);
    Tensor sizes = known_integers(call, 1);
    int axis = checked_axis(call, known_integer(call, 2), rank_of(x));
    expect_builtin(call, tensor_count(&sizes) == call->source->outputs.count, "a size per output");
    int64_t rest = size_of(x, axis), start = 0;
    for (int64_t i = 0; i < tensor_count(&sizes); i++) rest -= max_of(get_integer(&sizes, i), 0);
    for (int64_t i = 0; i < tensor_count(&sizes); i++) {
        int64_t size = get_integer(&sizes, i) == -1 ? rest : get_integer(&sizes, i);
        give_result(call, narrow(call->graph, x, axis, start, size));
        start += size;
    }
    return NULL;
}

/* Padding */

static Pad known_padding(const Call *call) {
    Tensor amounts = known_integers(call, 1);
    int rank = rank_of(operand_at(call, 0));
    expect_builtin(call, tensor_count(&amounts) == 2 * (int64_t)rank, "two amounts per axis");
    Pad padding = {.before.rank = rank, .after.rank = rank};
    for (int64_t axis = 0; axis < rank; axis++) {
        padding.before.dims[axis] = get_integer(&amounts, 2 * axis);
        padding.after.dims[axis] = get_integer(&amounts, 2 * axis + 1);
        expect_builtin(call, padding.before.dims[axis] >= 0 && padding.after.dims[axis] >= 0,
                       "amounts that are not negative");
    }
    return padding;
}

static Value *pad_with(Graph *graph, Value *x, Pad padding, Value *filler) {
    for (int axis = 0; axis < rank_of(x); axis++) {
        Value *before = broadcast(graph, filler, shape_with(shape_of(x), axis, padding.before.dims[axis]));
        Value *after = broadcast(graph, filler, shape_with(shape_of(x), axis, padding.after.dims[axis]));
        x = concat(graph, (Value *[]){before, x, after}, 3, axis);
    }
    return x;
}

static Value *import_pad(Call *call) {
    Graph *graph = call->graph;
    Value *x = conform_to(graph, operand_at(call, 0), result_record(call, 0));
    Pad padding = known_padding(call);
    if (!has_operand(call, 2)) return pad(graph, x, padding);
    Value *filler =
        conform_to(graph, reshape(graph, operand_at(call, 2), (Shape){0}), result_record(call, 0));
    double number;
    if (!uniform_constant(call->cx, is_quantized(filler->type) ? dequantize(graph, filler) : filler,
                          &number) ||
        (float)number != number)
        return pad_with(graph, x, padding, filler);
    padding.value = (float)number;
    return pad(graph, x, padding);
}

static Value *import_mirror_pad(Call *call) {
    enum { REPEATS_EDGE };
    Graph *graph = call->graph;
    Value *x = operand_at(call, 0);
    Pad padding = known_padding(call);
    int skipped = !byte_option(call, REPEATS_EDGE);
    for (int axis = 0; axis < rank_of(x); axis++) {
        int64_t before = padding.before.dims[axis], after = padding.after.dims[axis];
        if (before + after == 0) continue;
        Value *first = flip(graph, narrow(graph, x, axis, skipped, before), axis);
        Value *last = flip(graph, narrow(graph, x, axis, size_of(x, axis) - skipped - after, after), axis);
        x = concat(graph, (Value *[]){first, x, last}, 3, axis);
    }
    return x;
}

/* Shapes as tensors, and tensors from shapes */

static Value *import_shape(Call *call) {
    Shape shape = shape_of(operand_at(call, 0));
    return integer_list(call->graph, shape.dims, shape.rank);
}

static Value *import_rank(Call *call) {
    return integer_scalar(call->graph, I64, rank_of(operand_at(call, 0)));
}

static Value *import_broadcast_args(Call *call) {
    Shape first = known_shape(call, 0), shape = broadcast_shapes(call->cx, first, known_shape(call, 1));
    return integer_list(call->graph, shape.dims, shape.rank);
}

static Value *import_fill(Call *call) {
    return broadcast(call->graph, operand_at(call, 1), known_shape(call, 0));
}

/* Its bytes are zero, whatever the zero point. */
static Value *import_zeros_like(Call *call) {
    DType dtype = result_record(call, 0)->type.dtype;
    return filled(call->graph, is_float(dtype) ? F32 : dtype, shape_of(operand_at(call, 0)), 0);
}

static Value *import_range(Call *call) {
    enum { START, LIMIT, STEP, COUNT };
    double numbers[COUNT];
    for (int i = 0; i < COUNT; i++)
        if (!uniform_constant(call->cx, operand_at(call, i), &numbers[i]))
            refuse_builtin(call, "a range that is computed at run time");
    /* TFLite divides in float, where 0.3 is three steps of 0.1. In double it is a little more. */
    double span = numbers[LIMIT] - numbers[START];
    bool is_real = dtype_of(operand_at(call, START)) == F32;
    double count = ceil(is_real ? (float)span / (float)numbers[STEP] : span / numbers[STEP]);
    expect_builtin(call, count >= 0 && count <= MAX_ELEMENTS, "a step towards its limit");
    Tensor range = new_tensor(call->cx, plain_type(dtype_of(operand_at(call, START)), SHAPE((int64_t)count)));
    for (int64_t i = 0; i < tensor_count(&range); i++)
        set_real(&range, i, i ? get_real(&range, i - 1) + numbers[STEP] : numbers[START]);
    return constant(call->graph, range);
}

const Builtin tflite_views[] = {
    {"BROADCAST_ARGS", .import = import_broadcast_args},
    {"BROADCAST_TO", .import = import_broadcast_to},
    {"CONCATENATION", .import = import_concatenation},
    {"EXPAND_DIMS", .import = import_expand_dims},
    {"FILL", .import = import_fill},
    {"MIRROR_PAD", .import = import_mirror_pad},
    {"PACK", .import = import_pack},
    {"PAD", .import = import_pad},
    {"PADV2", .import = import_pad},
    {"RANGE", .import = import_range},
    {"RANK", .import = import_rank},
    {"RESHAPE", .import = import_reshape},
    {"REVERSE_V2", .import = import_reverse},
    {"SHAPE", .import = import_shape},
    {"SPLIT", .import = import_split},
    {"SPLIT_V", .import = import_split_v},
    {"SQUEEZE", .import = import_squeeze},
    {"TILE", .import = import_tile},
    {"TRANSPOSE", .import = import_transpose},
    {"UNPACK", .import = import_unpack},
    {"ZEROS_LIKE", .import = import_zeros_like},
    {0},
};
