/* Copies of long runs, and transpositions of whole tensors. Other copies stay loops. */
#include "base/text.h"
#include "hifi/rules.h"

enum { SHORTEST_RUN_BYTES = 64, COPY_RANK = 4, TRANSPOSE_RANK = 5 };

/* For tine_strided: axes of one element go before the last, which alone is not scaled by `outer`. */
static Shape spread(const int64_t *values, int rank, int64_t filler, int64_t outer, int64_t inner) {
    Shape list = SHAPE(filler, filler, filler, values[rank - 1] * inner);
    for (int axis = 0; axis < rank - 1; axis++) list.dims[axis] = values[axis] * outer;
    return list;
}

static bool adopt_runs(Lowering *lowering, Step *step, View from, View to) {
    Shape shape = to.type.shape;
    int64_t size = dtype_size(to.type.dtype);
    int last = shape.rank - 1;
    if (shape.rank > COPY_RANK || from.strides.of[last] != 1 || to.strides.of[last] != 1 ||
        shape.dims[last] * size < SHORTEST_RUN_BYTES)
        return false;
    Shape sizes = spread(shape.dims, shape.rank, 1, 1, size);
    step->kernel = named_kernel(lowering, "hifi_copy.h", "copy");
    step->rows = sizes.dims[0];
    set_list_field(lowering, step, "shape.sizes", sizes);
    set_list_field(lowering, step, "shape.a", spread(from.strides.of, shape.rank, 0, size, 1));
    set_list_field(lowering, step, "shape.out", spread(to.strides.of, shape.rank, 0, size, 1));
    return true;
}

/* Its axes, from the one with the longest stride. */
static Shape nesting(View view) {
    Shape order = {.rank = view.type.shape.rank};
    for (int axis = 0; axis < order.rank; axis++) {
        int at = axis;
        for (; at > 0 && view.strides.of[order.dims[at - 1]] < view.strides.of[axis]; at--)
            order.dims[at] = order.dims[at - 1];
        order.dims[at] = axis;
    }
    return order;
}

static bool adopt_transposition(Lowering *lowering, Step *step, View from, View to) {
    int rank = to.type.shape.rank, size = dtype_size(to.type.dtype);
    if (step->rows != NO_ROWS || rank < 2 || rank > TRANSPOSE_RANK || size > (is_hifi5(lowering) ? 4 : 2))
        return false;
    View source = transpose_view(from, nesting(from)), target = transpose_view(to, nesting(from));
    Shape order = nesting(target);
    target = transpose_view(target, order);
    if (!has_rows(source, DENSE) || !has_rows(target, DENSE)) return false;
    step->kernel = named_kernel(lowering, size == 4 ? "hifi5_extras.h" : "hifi_copy.h",
                                format(lowering->cx, "transpose_%d", 8 * size));
    set_field(lowering, step, "rank", rank);
    set_list_field(lowering, step, "in_shape", source.type.shape);
    set_list_field(lowering, step, "out_shape", target.type.shape);
    set_list_field(lowering, step, "order", order);
    return true;
}

void adopt_copy(Lowering *lowering, Step *step) {
    View from = step->operands.items[0], to = step->operands.items[1];
    step->library.is_called =
        adopt_runs(lowering, step, from, to) || adopt_transposition(lowering, step, from, to);
}
