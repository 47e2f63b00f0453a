/* Tensors of regular patterns, and padding. */
#include "import/onnx/operators/operators.h"

#include "import/indexing.h"
#include "import/onnx/operators/element_types.h"
#include "ir/evaluate.h"

#include <math.h>

static Value *import_constant_of_shape(OnnxCall *call) {
    Graph *graph = call->graph;
    const OnnxAttribute *given = onnx_attribute(call, "value", ONNX_TENSOR);
    OnnxBinding number =
        given ? onnx_stored_binding(graph, given->tensor) : (OnnxBinding){.value = scalar(graph, F32, 0)};
    number.value = broadcast(graph, reshape(graph, number.value, (Shape){0}), onnx_known_shape(call, 0));
    call->gives_halves = number.is_half;
    push(call->cx, &call->results, number);
    return NULL;
}

/* Integers are divided as such, since a double drops the last digits of large ones. */
static double range_count(OnnxCall *call) {
    if (is_float(dtype_of(onnx_input(call, 0)))) {
        double distance = onnx_known_real(call, 1, NAN) - onnx_known_real(call, 0, NAN);
        return ceil(distance / onnx_known_real(call, 2, NAN));
    }
    onnx_expect(call, onnx_has_input(call, 1));
    int64_t start = onnx_known_integer(call, 0, 0), limit = onnx_known_integer(call, 1, 0);
    int64_t step = onnx_known_integer(call, 2, 0);
    onnx_expect(call, step != 0);
    if (step > 0 ? limit <= start : limit >= start) return 0;
    uint64_t distance = (uint64_t)max_of(start, limit) - (uint64_t)min_of(start, limit);
    uint64_t count = (distance - 1) / (step > 0 ? (uint64_t)step : -(uint64_t)step) + 1;
    return (double)count;
}

static Value *import_range(OnnxCall *call) {
    Graph *graph = call->graph;
    onnx_skip(call, "stash_type"); /* everything is F32 here */
    Value *start = flatten(graph, onnx_input(call, 0)), *step = flatten(graph, onnx_input(call, 2));
    double count = range_count(call);
    onnx_expect(call, count <= MAX_ELEMENTS);
    Value *positions = cast(graph, iota(graph, (int64_t)fmax(count, 0)), dtype_of(start));
    return add(graph, start, multiply(graph, positions, step));
}

static Value *import_eye_like(OnnxCall *call) {
    Graph *graph = call->graph;
    Value *x = onnx_input(call, 0);
    onnx_expect(call, rank_of(x) == 2);
    Value *rows =
        plus(graph, iota_along(graph, size_of(x, 0), 0, 2), (double)onnx_size(call, "k", 0, -MAX_ELEMENTS));
    return onnx_as_named_type(call, binary(graph, &op_equal, rows, iota(graph, size_of(x, 1))), "dtype",
                              onnx_binding(call, 0).is_half ? F16 : dtype_of(x));
}

static Value *import_one_hot(OnnxCall *call) {
    Graph *graph = call->graph;
    Value *indices = onnx_input(call, 0), *values = flatten(graph, onnx_input(call, 2));
    int64_t depth = onnx_known_integer(call, 1, -1);
    onnx_expect(call, depth >= 0 && depth <= MAX_ELEMENTS && count_of(values) == 2);
    int axis = onnx_axis(call, -1, rank_of(indices) + 1);
    indices = call->opset < 11 ? cast(graph, indices, I64) : wrap_indices(graph, indices, depth);
    indices = insert_axis(graph, indices, axis);
    Value *is_hot = binary(graph, &op_equal, indices, iota_along(graph, depth, axis, rank_of(indices)));
    Value *hot = select_index(graph, values, 0, 1);
    return where(graph, is_hot, hot, select_index(graph, values, 0, 0));
}

static Value *import_trilu(OnnxCall *call) {
    Graph *graph = call->graph;
    Value *x = onnx_input(call, 0), *offset = onnx_optional_input(call, 1);
    onnx_expect(call, rank_of(x) >= 2);
    offset = offset ? reshape(graph, offset, (Shape){0}) : integer_scalar(graph, I64, 0);
    return triangle(graph, x, offset, onnx_flag(call, "upper", true));
}

static Pad pad_amounts(OnnxCall *call, int rank) {
    Shape axes = onnx_has_input(call, 3) ? onnx_resolve_axes(call, onnx_known_integers(call, 3), rank)
                                         : identity_order(rank);
    OnnxIntegers amounts = onnx_ints_or_input(call, "pads", 1);
    if (axes.rank == 0 && amounts.count > 0) axes = identity_order(rank); /* empty in place of left out */
    onnx_expect(call, amounts.count == 2 * axes.rank);
    Pad padding = {.before.rank = rank, .after.rank = rank};
    for (int i = 0; i < amounts.count; i++) {
        onnx_expect(call, amounts.items[i] >= -MAX_ELEMENTS && amounts.items[i] <= MAX_ELEMENTS);
        (i < axes.rank ? &padding.before : &padding.after)->dims[axes.dims[i % axes.rank]] = amounts.items[i];
    }
    return padding;
}

/* The core operator takes only a known number that a float holds. Any other is selected afterwards. */
static Value *pad_with_number(OnnxCall *call, Value *x, Pad padding) {
    Graph *graph = call->graph;
    Value *given = onnx_optional_input(call, 2);
    double number = onnx_float(call, "value", 0);
    if (!given || count_of(given) == 0 ||
        (uniform_constant(call->cx, given, &number) && (is_float(dtype_of(x)) || fabs(number) <= 0x1p24)))
        return pad_or_crop(graph, x, padding.before, padding.after, number);
    Value *is_inside =
        pad_or_crop(graph, filled(graph, BOOL, shape_of(x), true), padding.before, padding.after, false);
    Value *padded = pad_or_crop(graph, x, padding.before, padding.after, 0);
    return where(graph, is_inside, padded, reshape(graph, given, (Shape){0}));
}

/* Wrapped padding may go round its axis more than once. */
static Value *extend_axis(Graph *graph, Value *x, int axis, int64_t before, int64_t after, PadMode mode) {
    int64_t size = size_of(x, axis);
    if (mode != PAD_CIRCULAR || size == 0 || max_of(before, after) <= size)
        return pad_axis(graph, x, axis, before, after, mode);
    Value *positions = plus(graph, iota(graph, before + size + after), (double)-before);
    return take(graph, x, with_number(graph, &op_remainder, positions, (double)size), axis);
}

static Value *import_pad(OnnxCall *call) {
    static const char *const modes[] = {[PAD_ZEROS] = "constant",
                                        [PAD_REFLECT] = "reflect",
                                        [PAD_REPLICATE] = "edge",
                                        [PAD_CIRCULAR] = "wrap",
                                        NULL};
    Value *x = onnx_input(call, 0);
    PadMode mode = (PadMode)onnx_choice(call, "mode", modes);
    Pad padding = pad_amounts(call, rank_of(x));
    if (mode == PAD_ZEROS) return pad_with_number(call, x, padding);
    onnx_skip(call, "value"); /* the other modes have no use for it, nor for its later form */
    onnx_has_input(call, 2);
    for (int axis = 0; axis < rank_of(x); axis++) {
        int64_t before = padding.before.dims[axis], after = padding.after.dims[axis];
        x = pad_axis(call->graph, x, axis, min_of(before, 0), min_of(after, 0), PAD_ZEROS);
        if (before > 0 || after > 0)
            x = extend_axis(call->graph, x, axis, max_of(before, 0), max_of(after, 0), mode);
    }
    return x;
}

static Value *import_center_crop_pad(OnnxCall *call) {
    Value *x = onnx_input(call, 0);
    Shape axes = onnx_axes_or_all(call, onnx_ints(call, "axes"), rank_of(x)),
          sizes = onnx_known_shape(call, 1);
    onnx_expect(call, sizes.rank == axes.rank);
    Shape before = {.rank = rank_of(x)}, after = before;
    for (int i = 0; i < axes.rank; i++) {
        int64_t growth = sizes.dims[i] - size_of(x, (int)axes.dims[i]);
        before.dims[axes.dims[i]] = growth / 2;
        after.dims[axes.dims[i]] = growth - growth / 2;
    }
    return pad_or_crop(call->graph, x, before, after, 0);
}

const OnnxOperator onnx_creation[] = {
    ONNX("ConstantOfShape", import_constant_of_shape),
    ONNX("Range", import_range),
    ONNX("EyeLike", import_eye_like),
    ONNX("OneHot", import_one_hot),
    ONNX("Trilu", import_trilu),
    ONNX("Pad", import_pad),
    ONNX("CenterCropPad", import_center_crop_pad),
    {0},
};
