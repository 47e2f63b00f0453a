/* Other shapes, orders and types of the same elements. */
#include "import/pt2/aten/aten.h"

#include "import/complex_numbers.h"
#include "import/einsum.h"
#include "import/indexing.h"

static Value *import_reshape(Call *call) {
    if (same_string(call->overload, "dtype")) refuse(call, "viewing memory as another element type");
    return reshape(call->graph, self(call), result_shape(call));
}

static Value *import_expand(Call *call) { return broadcast(call->graph, self(call), result_shape(call)); }

/* Each tensor of a list, in its result's recorded shape. The variant broadcasts; the others reshape. */
static Value *import_each(Call *call) {
    Values tensors = full_tensor_list(call, "self", call->result_names.count);
    for (int i = 0; i < tensors.count; i++)
        give(call, (call->row->variant ? broadcast : reshape)(call->graph, tensors.items[i],
                                                              nth_result_shape(call, i)));
    return NULL;
}

static Value *import_meshgrid(Call *call) {
    Values lists = full_tensor_list(call, "self", 0);
    bool swaps_first_two =
        choice_argument(call, "indexing", (const char *[]){"ij", "xy", NULL}) && lists.count > 1;
    for (int i = 0; i < lists.count; i++) {
        int axis = swaps_first_two && i < 2 ? 1 - i : i;
        Value *list = flatten(call->graph, lists.items[i]);
        while (rank_of(list) < lists.count - axis) list = insert_axis(call->graph, list, rank_of(list));
        give(call, broadcast(call->graph, list, result_shape(call)));
    }
    return NULL;
}

static Value *converted(Call *call, const char *name) {
    if (result_layout(call).scalar->is_complex) return complex_operand(call, name);
    if (!is_complex_argument(call, name)) return promoted(call, name);
    Value *z = operand(call, name, F32);
    return (result_dtype(call) == BOOL ? complex_magnitude : real_part)(call->graph, z);
}

static Value *import_to(Call *call) {
    call->is_copy |= flag_or(call, "copy", false);
    return converted(call, "self");
}

static Value *import_copy(Call *call) {
    return broadcast(call->graph, converted(call, "src|value"), result_shape(call));
}

/* A complex tensor's last axis stays where it is. */
static Value *permuted(Call *call, Shape order) {
    Value *x = self(call);
    expect(call, order.rank == self_rank(call));
    return transpose(call->graph, x,
                     rank_of(x) > order.rank ? shape_append(call->cx, order, order.rank) : order);
}

static Value *import_permute(Call *call) { return permuted(call, axis_list(call, "dims", self_rank(call))); }

static Value *import_transpose(Call *call) {
    int rank = self_rank(call), a = axis_or(call, "dim0|axis0", 0, rank),
        b = axis_or(call, "dim1|axis1", 0, rank);
    return a == b ? self(call) : swap_axes(call->graph, self(call), a, b);
}

/* The variant conjugates too. */
static Value *import_matrix_transpose(Call *call) {
    int rank = self_rank(call);
    Value *x = rank < 2 ? self(call) : swap_axes(call->graph, self(call), rank - 2, rank - 1);
    return call->row->variant && is_complex_argument(call, "self") ? conjugate(call->graph, x) : x;
}

static Value *import_reversed_axes(Call *call) {
    Shape order = {.rank = self_rank(call)};
    for (int axis = 0; axis < order.rank; axis++) order.dims[axis] = order.rank - 1 - axis;
    return permuted(call, order);
}

static Value *import_movedim(Call *call) {
    int rank = self_rank(call);
    Shape from = axis_list(call, "source", rank), to = axis_list(call, "destination", rank),
          order = {.rank = rank};
    expect(call, from.rank == to.rank);
    bool is_moved[MAX_RANK] = {0}, is_filled[MAX_RANK] = {0};
    for (int i = 0; i < from.rank; i++) {
        order.dims[to.dims[i]] = from.dims[i];
        is_moved[from.dims[i]] = is_filled[to.dims[i]] = true;
    }
    for (int axis = 0, source = 0; axis < rank; axis++) {
        if (is_filled[axis]) continue;
        while (is_moved[source]) source++;
        order.dims[axis] = source++;
    }
    return permuted(call, order);
}

static Value *import_diagonal(Call *call) {
    int rank = self_rank(call), first = axis_or(call, "dim1", 0, rank),
        second = axis_or(call, "dim2", 1, rank);
    expect(call, first != second);
    Value *x = diagonal(call->graph, self(call), first, second, integer_or(call, "offset", 0));
    return is_complex_argument(call, "self") ? swap_axes(call->graph, x, rank - 2, rank - 1) : x;
}

static Value *import_unfold(Call *call) {
    int rank = self_rank(call);
    Frames windows = {axis_or(call, "dimension", 0, rank), size_or(call, "size", 0, 1),
                      size_or(call, "step", 0, 1)};
    if (rank == 0) return reshape(call->graph, self(call), result_shape(call));
    Value *x = frames(call->graph, self(call), windows);
    return is_complex_argument(call, "self") ? swap_axes(call->graph, x, rank, rank + 1) : x;
}

/* The order of the axes in memory, outermost first. */
static Shape memory_order(const Layout *layout) {
    Shape order = identity_order(layout->shape.rank);
    for (int i = 1; i < order.rank; i++)
        for (int j = i; j > 0 && layout->strides.of[order.dims[j - 1]] < layout->strides.of[order.dims[j]];
             j--)
            order = shape_with(shape_with(order, j, order.dims[j - 1]), j - 1, order.dims[j]);
    return order;
}

/* Fails unless the elements fill their memory. */
static Value *in_memory_order(const Call *call, const TensorStorage *storage) {
    Shape order = memory_order(&storage->layout);
    Layout sorted = {.shape = permute(storage->layout.shape, order)};
    for (int axis = 0; axis < order.rank; axis++)
        sorted.strides.of[axis] = storage->layout.strides.of[order.dims[axis]];
    if (storage->layout.scalar->is_complex || !has_strides(&sorted, dense_strides(sorted.shape)))
        refuse(call, "it on a tensor that is complex or has gaps in its memory");
    return flatten(call->graph, transpose(call->graph, storage->value, order));
}

static Value *import_as_strided(Call *call) {
    Graph *graph = call->graph;
    const TensorStorage *storage = variable_argument(call, "self")->storage;
    Value *memory = in_memory_order(call, storage);
    Layout layout = result_layout(call);
    Integers strides = integer_list_argument(call, "stride");
    expect(call, strides.count == layout.shape.rank);
    for (int axis = 0; axis < strides.count; axis++) layout.strides.of[axis] = strides.items[axis];
    layout.offset = has_argument(call, "storage_offset") ? size_or(call, "storage_offset", 0, 0)
                                                         : variable_argument(call, "self")->layout.offset;
    layout.offset -= storage->layout.offset;
    if (!fits_storage(call->cx, &layout, count_of(memory)))
        refuse(call, "a view that reaches beyond its tensor");
    if (has_strides(&layout, dense_strides(layout.shape)))
        return reshape(graph, narrow(graph, memory, 0, layout.offset, shape_count(layout.shape)),
                       layout.shape);
    Value *positions = integer_scalar(graph, I64, layout.offset);
    for (int axis = 0; axis < layout.shape.rank; axis++)
        positions = add(graph, positions,
                        times(graph, iota_along(graph, layout.shape.dims[axis], axis, layout.shape.rank),
                              (double)layout.strides.of[axis]));
    return take(graph, memory, positions, 0);
}

/* Splits the axes as given, reorders the pieces, and merges them into the result's shape. */
static Value *shuffled(Call *call, Shape pieces, Shape order) {
    return reshape(call->graph, transpose(call->graph, reshape(call->graph, self(call), pieces), order),
                   result_shape(call));
}

/* The variant undoes it. */
static Value *import_pixel_shuffle(Call *call) {
    Value *x = self(call);
    expect(call, rank_of(x) >= 3);
    int64_t factor = size_or(call, "upscale_factor|downscale_factor", 0, 1), height = size_of(x, -2),
            width = size_of(x, -1);
    int64_t planes = shape_product(shape_of(x), 0, rank_of(x) - 2);
    if (call->row->variant)
        return shuffled(call, SHAPE(planes, height / factor, factor, width / factor, factor),
                        SHAPE(0, 2, 4, 1, 3));
    return shuffled(call, SHAPE(planes / factor / factor, factor, factor, height, width),
                    SHAPE(0, 3, 1, 4, 2));
}

static Value *import_channel_shuffle(Call *call) {
    Shape shape = shape_of(self(call));
    expect(call, shape.rank >= 2);
    int64_t groups = size_or(call, "groups", 0, 1);
    return shuffled(call,
                    SHAPE(shape.dims[0], groups, shape.dims[1] / groups, shape_product(shape, 2, shape.rank)),
                    SHAPE(0, 2, 1, 3));
}

enum {
    ANY_VIEW = VIEW | TAKES_COMPLEX,
    RECORDED_VIEW = ANY_VIEW | SHAPED_BY_RECORD,
    RECORDED_COPY = TAKES_COMPLEX | SHAPED_BY_RECORD,
    VIEW_OR_COPY = RECORDED_COPY | VIEW_IF_POSSIBLE,
};

const AtenOperator aten_views[] = {
    ATEN("view", import_reshape, RECORDED_VIEW),
    ATEN("view_as", import_reshape, RECORDED_VIEW),
    ATEN("_unsafe_view", import_reshape, RECORDED_VIEW),
    ATEN("squeeze", import_reshape, RECORDED_VIEW),
    ATEN("unsqueeze", import_reshape, RECORDED_VIEW),
    ATEN("unflatten", import_reshape, RECORDED_VIEW),
    ATEN("alias", self, ANY_VIEW),
    ATEN("detach", self, ANY_VIEW),
    ATEN("positive", self, ANY_VIEW),
    ATEN("lift_fresh", self, TAKES_COMPLEX),
    ATEN("lift_fresh_copy", self, TAKES_COMPLEX),
    ATEN("clone", self, TAKES_COMPLEX),
    ATEN("reshape", import_reshape, VIEW_OR_COPY),
    ATEN("reshape_as", import_reshape, VIEW_OR_COPY),
    ATEN("flatten", import_reshape, VIEW_OR_COPY),
    ATEN("ravel", import_reshape, VIEW_OR_COPY),
    ATEN("contiguous", self, VIEW_OR_COPY),
    ATEN("to", import_to, VIEW_OR_COPY),
    ATEN("type_as", import_to, VIEW_OR_COPY),
    ATEN("_to_copy", import_to, RECORDED_COPY),
    {.name = "dim_order_ops._to_dim_order_copy", .import = import_to, RECORDED_COPY},
    {.name = "dim_order_ops._clone_dim_order", .import = self, RECORDED_COPY},
    {.name = "prims.copy_strided", .import = self, RECORDED_COPY},
    ATEN("copy", import_copy, RECORDED_COPY),
    ATEN("fill", import_copy, RECORDED_COPY),
    ATEN("expand", import_expand, RECORDED_VIEW),
    ATEN("expand_as", import_expand, RECORDED_VIEW),
    ATEN("broadcast_to", import_expand, RECORDED_VIEW),
    ATEN("broadcast_tensors", import_each, ANY_VIEW, .variant = true),
    ATEN("atleast_1d", import_each, ANY_VIEW),
    ATEN("atleast_2d", import_each, ANY_VIEW),
    ATEN("atleast_3d", import_each, ANY_VIEW),
    ATEN("meshgrid", import_meshgrid, VIEW),
    ATEN("permute", import_permute, ANY_VIEW),
    ATEN("transpose", import_transpose, ANY_VIEW),
    ATEN("swapaxes", import_transpose, ANY_VIEW),
    ATEN("swapdims", import_transpose, ANY_VIEW),
    ATEN("t", import_matrix_transpose, ANY_VIEW),
    ATEN("mT", import_matrix_transpose, ANY_VIEW),
    ATEN("mH", import_matrix_transpose, ANY_VIEW, .variant = true),
    ATEN("matrix_H", import_matrix_transpose, ANY_VIEW, .variant = true),
    ATEN("adjoint", import_matrix_transpose, ANY_VIEW, .variant = true),
    ATEN("numpy_T", import_reversed_axes, ANY_VIEW),
    ATEN("movedim", import_movedim, ANY_VIEW),
    ATEN("moveaxis", import_movedim, ANY_VIEW),
    ATEN("diagonal", import_diagonal, ANY_VIEW),
    ATEN("unfold", import_unfold, ANY_VIEW),
    ATEN("as_strided", import_as_strided, VIEW | SHAPED_BY_RECORD),
    ATEN("pixel_shuffle", import_pixel_shuffle, LINEAR),
    ATEN("pixel_unshuffle", import_pixel_shuffle, LINEAR, .variant = true),
    ATEN("channel_shuffle", import_channel_shuffle, LINEAR),
    {0},
};
