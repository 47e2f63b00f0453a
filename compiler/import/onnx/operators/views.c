/* Operators that rearrange a tensor's axes, or tell its shape. */
#include "import/indexing.h"
#include "import/onnx/operators/operators.h"

static Value *import_identity(OnnxCall *call) {
    push(call->cx, &call->results, onnx_binding(call, 0));
    return NULL;
}

static Value *import_dropout(OnnxCall *call) {
    Value *x = onnx_input(call, 0);
    onnx_skip(call, "seed");
    onnx_skip(call, "ratio");
    onnx_has_input(call, 1);
    if (onnx_known_integer(call, 2, false) && onnx_known_real(call, 1, 0.5) != 0)
        fail(call->cx, "the model was exported in training mode; export it for inference");
    onnx_give(call, x);
    return filled(call->graph, call->opset < 10 ? F32 : BOOL, shape_of(x), 1);
}

static Value *import_constant(OnnxCall *call) {
    Graph *graph = call->graph;
    if (onnx_has(call, "value_float")) return scalar(graph, F32, onnx_float(call, "value_float", 0));
    if (onnx_has(call, "value_int")) return integer_scalar(graph, I64, onnx_int(call, "value_int", 0));
    OnnxFloats floats = onnx_floats(call, "value_floats");
    if (onnx_has(call, "value_floats")) return float_list(graph, floats.items, floats.count);
    OnnxIntegers integers = onnx_ints(call, "value_ints");
    if (onnx_has(call, "value_ints")) return integer_list(graph, integers.items, integers.count);
    const OnnxAttribute *value = onnx_attribute(call, "value", ONNX_TENSOR);
    if (!value) onnx_refuse(call, "strings and sparse tensors");
    OnnxBinding stored = onnx_stored_binding(graph, value->tensor);
    call->gives_halves = stored.is_half;
    push(call->cx, &call->results, stored);
    return NULL;
}

static Value *import_shape(OnnxCall *call) {
    Shape shape = shape_of(onnx_input(call, 0));
    int64_t start = onnx_int(call, "start", 0), end = onnx_int(call, "end", shape.rank);
    start = clamp_to(start < 0 ? start + shape.rank : start, 0, shape.rank);
    end = clamp_to(end < 0 ? end + shape.rank : end, start, shape.rank);
    return integer_list(call->graph, shape.dims + start, end - start);
}

static Value *import_size(OnnxCall *call) {
    return integer_scalar(call->graph, I64, count_of(onnx_input(call, 0)));
}

static Value *import_reshape(OnnxCall *call) {
    Value *x = onnx_input(call, 0);
    onnx_expect(call, onnx_has_input(call, 1));
    OnnxIntegers sizes = onnx_known_integers(call, 1);
    bool zero_copies = !onnx_flag(call, "allowzero", false);
    Shape shape = {0};
    int inferred = -1;
    for (int axis = 0; axis < sizes.count; axis++) {
        int64_t size = sizes.items[axis];
        if (size == 0 && zero_copies) size = size_of(x, onnx_resolve_axis(call, axis, rank_of(x)));
        if (size == -1 && inferred < 0) inferred = axis, size = 1;
        shape = shape_append(call->cx, shape, size);
    }
    check_shape(call->cx, shape);
    if (inferred >= 0) shape.dims[inferred] = count_of(x) / max_of(shape_count(shape), 1);
    onnx_expect(call, shape_count(shape) == count_of(x));
    return reshape(call->graph, x, shape);
}

static Value *import_flatten(OnnxCall *call) {
    Value *x = onnx_input(call, 0);
    int rank = rank_of(x), axis = onnx_int(call, "axis", 1) == rank ? rank : onnx_axis(call, 1, rank);
    return reshape(call->graph, x,
                   SHAPE(shape_product(shape_of(x), 0, axis), shape_product(shape_of(x), axis, rank)));
}

static bool is_listed(Shape axes, int axis) {
    for (int i = 0; i < axes.rank; i++)
        if (axes.dims[i] == axis) return true;
    return false;
}

static Value *import_squeeze(OnnxCall *call) {
    Value *x = onnx_input(call, 0);
    Shape axes = onnx_resolve_axes(call, onnx_ints_or_input(call, "axes", 1), rank_of(x)),
          shape = shape_of(x);
    bool names_axes = axes.rank > 0 || onnx_has_input(call, 1); /* an empty input names none */
    for (int axis = rank_of(x) - 1; axis >= 0; axis--) {
        if (names_axes ? !is_listed(axes, axis) : size_of(x, axis) != 1) continue;
        onnx_expect(call, size_of(x, axis) == 1);
        shape = shape_remove(shape, axis);
    }
    return reshape(call->graph, x, shape);
}

static Value *import_unsqueeze(OnnxCall *call) {
    Value *x = onnx_input(call, 0);
    OnnxIntegers listed = onnx_ints_or_input(call, "axes", 1);
    int rank = rank_of(x) + listed.count;
    Shape axes = onnx_resolve_axes(call, listed, rank), shape = shape_of(x);
    for (int axis = 0; axis < rank; axis++)
        if (is_listed(axes, axis)) shape = shape_insert(call->cx, shape, axis, 1);
    return reshape(call->graph, x, shape);
}

static Value *import_transpose(OnnxCall *call) {
    Value *x = onnx_input(call, 0);
    Shape order = onnx_resolve_axes(call, onnx_ints(call, "perm"), rank_of(x));
    if (order.rank == 0)
        for (int axis = rank_of(x) - 1; axis >= 0; axis--) order.dims[order.rank++] = axis;
    onnx_expect(call, order.rank == rank_of(x));
    return transpose(call->graph, x, order);
}

static Value *import_expand(OnnxCall *call) {
    Value *x = onnx_input(call, 0);
    return broadcast(call->graph, x, broadcast_shapes(call->cx, shape_of(x), onnx_known_shape(call, 1)));
}

static Value *import_tile(OnnxCall *call) {
    Value *x = onnx_input(call, 0);
    Shape repeats = onnx_known_shape(call, 1);
    onnx_expect(call, repeats.rank == rank_of(x));
    for (int axis = 0; axis < repeats.rank; axis++)
        x = repeat_axis(call->graph, x, axis, repeats.dims[axis], true);
    return x;
}

/* Whether the channels of one block position lie together, rather than the positions of one channel. */
static bool is_depth_last(OnnxCall *call) {
    return onnx_choice(call, "mode", (const char *[]){"DCR", "CRD", NULL}) == 0;
}

/* From [batch, depth in three axes, height, width] to [batch, channels, height, block, width, block]. */
static Shape block_order(bool depth_last) {
    return depth_last ? SHAPE(0, 3, 4, 1, 5, 2) : SHAPE(0, 1, 4, 2, 5, 3);
}

static Value *regroup(Graph *graph, Value *x, Shape split, Shape order, Shape joined) {
    return reshape(graph, transpose(graph, reshape(graph, x, split), order), joined);
}

static Value *import_depth_to_space(OnnxCall *call) {
    Value *x = onnx_input(call, 0);
    int64_t block = onnx_size(call, "blocksize", 0, 1);
    onnx_expect(call, rank_of(x) == 4 && size_of(x, 1) % (block * block) == 0);
    int64_t batch = size_of(x, 0), channels = size_of(x, 1) / (block * block);
    int64_t height = size_of(x, 2), width = size_of(x, 3);
    Shape order = block_order(is_depth_last(call));
    Shape split = permute(SHAPE(batch, channels, height, block, width, block), inverse_order(order));
    return regroup(call->graph, x, split, order, SHAPE(batch, channels, height * block, width * block));
}

static Value *import_space_to_depth(OnnxCall *call) {
    Value *x = onnx_input(call, 0);
    int64_t block = onnx_size(call, "blocksize", 0, 1);
    onnx_expect(call, rank_of(x) == 4 && size_of(x, 2) % block == 0 && size_of(x, 3) % block == 0);
    int64_t batch = size_of(x, 0), channels = size_of(x, 1);
    int64_t height = size_of(x, 2) / block, width = size_of(x, 3) / block;
    return regroup(call->graph, x, SHAPE(batch, channels, height, block, width, block),
                   inverse_order(block_order(is_depth_last(call))),
                   SHAPE(batch, checked_multiply(call->cx, channels, block * block), height, width));
}

const OnnxOperator onnx_views[] = {
    ONNX("Constant", import_constant),
    ONNX("DepthToSpace", import_depth_to_space),
    ONNX("Dropout", import_dropout),
    ONNX("Expand", import_expand),
    ONNX("Flatten", import_flatten),
    ONNX("Identity", import_identity),
    ONNX("Reshape", import_reshape),
    ONNX("Shape", import_shape),
    ONNX("Size", import_size),
    ONNX("SpaceToDepth", import_space_to_depth),
    ONNX("Squeeze", import_squeeze),
    ONNX("Tile", import_tile),
    ONNX("Transpose", import_transpose),
    ONNX("Unsqueeze", import_unsqueeze),
    {0},
};
