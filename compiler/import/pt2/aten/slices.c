/* Ranges of an axis: reading them, and the functional forms of writing them. */
#include "import/pt2/aten/aten.h"

#include "import/einsum.h"
#include "import/indexing.h"

static int slicing_axis(Call *call) {
    expect(call, self_rank(call) > 0);
    return axis_or(call, "dim", 0, self_rank(call));
}

/* As Python reads the ends of a slice. */
static int64_t resolve_bound(int64_t bound, int64_t size) {
    return clamp_to(bound < 0 ? bound + size : bound, 0, size);
}

static Value *slice_between(Graph *graph, Value *x, int axis, int64_t start, int64_t end, int64_t step) {
    start = resolve_bound(start, size_of(x, axis));
    int64_t count = divide_up(max_of(resolve_bound(end, size_of(x, axis)) - start, 0), step);
    return slice(graph, x, (Slice){axis, count ? start : 0, count, step});
}

static Value *import_slice(Call *call) {
    int64_t step = min_of(integer_or(call, "step", 1), MAX_ELEMENTS);
    expect(call, step > 0);
    return slice_between(call->graph, self(call), slicing_axis(call), integer_or(call, "start", 0),
                         integer_or(call, "end", INT64_MAX), step);
}

static int64_t position_argument(Call *call, const char *name, int axis) {
    int64_t position = size_or(call, name, 0, -MAX_ELEMENTS);
    return position < 0 ? position + size_of(self(call), axis) : position;
}

static Value *import_select(Call *call) {
    int axis = slicing_axis(call);
    return select_index(call->graph, self(call), axis, position_argument(call, "index", axis));
}

static Value *import_narrow(Call *call) {
    int axis = slicing_axis(call);
    return narrow(call->graph, self(call), axis, position_argument(call, "start", axis),
                  size_or(call, "length", -1, 0));
}

/* Consecutive pieces, whose sizes the records give. */
static Value *import_split(Call *call) {
    int axis = slicing_axis(call);
    Value *x = self(call);
    int64_t start = 0;
    for (int i = 0; i < call->result_names.count; i++) {
        int64_t size = nth_result_shape(call, i).dims[axis];
        give(call, narrow(call->graph, x, axis, size ? start : 0, size));
        start += size;
    }
    expect(call, start == size_of(x, axis));
    return NULL;
}

static Value *import_tensor_split(Call *call) {
    const char *list = "indices|tensor_indices_or_sections";
    if (!has_argument(call, list) ||
        (is_tensor_argument(call, list) && rank_of(tensor_argument(call, list)) == 0))
        return import_split(call);
    Integers ends = integer_list_argument(call, list);
    expect(call, ends.count + 1 == call->result_names.count);
    for (int i = 0; i <= ends.count; i++)
        give(call, slice_between(call->graph, self(call), slicing_axis(call), i ? ends.items[i - 1] : 0,
                                 i < ends.count ? ends.items[i] : INT64_MAX, 1));
    return NULL;
}

static Value *import_unbind(Call *call) {
    int axis = slicing_axis(call);
    Value *x = self(call);
    expect(call, size_of(x, axis) == call->result_names.count);
    for (int i = 0; i < call->result_names.count; i++) give(call, select_index(call->graph, x, axis, i));
    return NULL;
}

static Value *scatter_into(Call *call, Value *view) {
    return write_through_view(call->graph, self(call), view, tensor_argument(call, "src"));
}

static Value *import_slice_scatter(Call *call) { return scatter_into(call, import_slice(call)); }
static Value *import_select_scatter(Call *call) { return scatter_into(call, import_select(call)); }

static Value *diagonal_view(Call *call, Value *x, int first_default, int second_default) {
    int first = axis_or(call, "dim1", first_default, rank_of(x)),
        second = axis_or(call, "dim2", second_default, rank_of(x));
    expect(call, first != second);
    return diagonal(call->graph, x, first, second, integer_or(call, "offset|diagonal", 0));
}

static Value *import_diagonal_scatter(Call *call) {
    return scatter_into(call, diagonal_view(call, self(call), 0, 1));
}

static Value *import_diag_embed(Call *call) {
    Value *zeros = filled(call->graph, result_dtype(call), result_shape(call), 0);
    return write_through_view(call->graph, zeros, diagonal_view(call, zeros, -2, -1), self(call));
}

static Value *import_diag(Call *call) {
    return self_rank(call) == 1 ? import_diag_embed(call) : diagonal_view(call, self(call), 0, 1);
}

static Value *import_fill_diagonal(Call *call) {
    if (self_rank(call) != 2 || flag_or(call, "wrap", false))
        refuse(call, "it with wrap=True, or on more than 2 axes");
    Value *x = self(call), *view = diagonal(call->graph, x, 0, 1, 0);
    return write_through_view(call->graph, x, view, promoted(call, "fill_value"));
}

enum { SLICE = VIEW | TAKES_COMPLEX, SPLIT = SLICE | SHAPED_BY_RECORD };

const AtenOperator aten_slices[] = {
    ATEN("slice", import_slice, SLICE),
    ATEN("select", import_select, SLICE),
    ATEN("narrow", import_narrow, SLICE),
    ATEN("unbind", import_unbind, SLICE),
    ATEN("split", import_split, SPLIT),
    ATEN("split_with_sizes", import_split, SPLIT),
    ATEN("unsafe_split", import_split, SPLIT),
    ATEN("chunk", import_split, SPLIT),
    ATEN("unsafe_chunk", import_split, SPLIT),
    ATEN("tensor_split", import_tensor_split, SPLIT),
    ATEN("slice_scatter", import_slice_scatter, TAKES_COMPLEX),
    ATEN("select_scatter", import_select_scatter, TAKES_COMPLEX),
    ATEN("diagonal_scatter", import_diagonal_scatter),
    ATEN("diag_embed", import_diag_embed),
    ATEN("diag", import_diag),
    ATEN("fill_diagonal", import_fill_diagonal),
    {0},
};
