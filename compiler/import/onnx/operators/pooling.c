/* Pooling. */
#include "import/onnx/operators/operators.h"

#include "import/indexing.h"
#include "import/onnx/operators/windows.h"
#include "import/pooling.h"
#include "import/statistics.h"

typedef struct {
    Pool pool;
    Shape counts;      /* of the windows */
    Shape given_after; /* the padding without that for a last window which hangs over it */
} Pooling;

static Value *pooled_input(OnnxCall *call) {
    Value *x = onnx_input(call, 0);
    onnx_expect(call, rank_of(x) >= 3 && count_of(x) > 0);
    return x;
}

static Value *channels_last(Graph *graph, Value *x) { return move_axis(graph, x, 1, rank_of(x) - 1); }
static Value *channels_first(Graph *graph, Value *y) { return move_axis(graph, y, rank_of(y) - 1, 1); }

static Pooling read_pooling(OnnxCall *call, const Value *x) {
    if (rank_of(x) > 5) onnx_refuse(call, "pooling over more than three axes");
    Shape size = onnx_sizes(call, "kernel_shape", rank_of(x) - 2, 0, 1);
    Window window = onnx_window(call, spatial_sizes(x), size);
    Shape counts = size, given_after = window.after;
    for (int axis = 0; axis < size.rank; axis++) {
        int64_t stride = window.stride.dims[axis], end = window.before.dims[axis] + size_of(x, axis + 2);
        int64_t reach = (size.dims[axis] - 1) * window.dilation.dims[axis] + 1;
        int64_t room = end + given_after.dims[axis] - reach, count = room < 0 ? 0 : room / stride + 1;
        bool hangs_over = onnx_flag(call, "ceil_mode", false) && room % stride != 0 && room > -stride &&
                          count * stride < end;
        if (hangs_over) window.after.dims[axis] = count++ * stride + reach - end;
        if (count == 0) fail(call->cx, "its window does not fit its input; use a larger input");
        counts.dims[axis] = count;
    }
    return (Pooling){{size, window}, counts, given_after};
}

static Value *import_average_pool(OnnxCall *call) {
    Graph *graph = call->graph;
    Value *x = pooled_input(call);
    Pooling pooling = read_pooling(call, x);
    x = channels_last(graph, x);
    return channels_first(graph, onnx_flag(call, "count_include_pad", false)
                                     ? padded_average_pool(graph, x, pooling.pool, pooling.given_after)
                                     : run_pool(graph, average_pool, x, pooling.pool));
}

static double norm_order(OnnxCall *call) { return (double)onnx_size(call, "p", 2, 1); }

static Value *import_lp_pool(OnnxCall *call) {
    Graph *graph = call->graph;
    Value *x = pooled_input(call),
          *powers = power(graph, absolute(graph, channels_last(graph, x)), norm_order(call));
    return channels_first(
        graph, power(graph, sum_pool(graph, powers, read_pooling(call, x).pool), 1 / norm_order(call)));
}

/* From row-major positions in one image to those that ONNX wants, which count through all the images. */
static Value *flat_positions(OnnxCall *call, const Value *x, Value *positions) {
    Graph *graph = call->graph;
    int rank = rank_of(x);
    int64_t pixels = shape_product(shape_of(x), 2, rank);
    if (onnx_flag(call, "storage_order", false)) {
        Shape reversed = {0}, order = {0};
        for (int axis = rank - 1; axis >= 2; axis--) {
            reversed = shape_append(call->cx, reversed, size_of(x, axis));
            order = shape_append(call->cx, order, axis - 2);
        }
        positions = take(
            graph, flatten(graph, transpose(graph, reshape(graph, iota(graph, pixels), reversed), order)),
            positions, 0);
    }
    Value *samples = times(graph, iota_along(graph, size_of(x, 0), 0, rank), (double)size_of(x, 1));
    Value *images = add(graph, samples, iota_along(graph, size_of(x, 1), 1, rank));
    return add(graph, positions, times(graph, images, (double)pixels));
}

static Value *import_max_pool(OnnxCall *call) {
    Graph *graph = call->graph;
    Value *x = pooled_input(call);
    Pooling pooling = read_pooling(call, x);
    onnx_skip(call, "storage_order");                            /* only for the positions */
    if (is_float(dtype_of(x)) || dtype_size(dtype_of(x)) <= 2) { /* floats hold such integers exactly */
        Value *y = run_pool(graph, max_pool, channels_last(graph, cast(graph, x, F32)), pooling.pool);
        onnx_give(call, cast(graph, channels_first(graph, y), dtype_of(x)));
    } else {
        onnx_give(call, largest_candidates(graph, list_candidates(graph, x, pooling.counts, &pooling.pool)));
    }
    if (!onnx_wants_output(call, 1)) return NULL;
    return flat_positions(
        call, x, positions_of_largest(graph, list_candidates(graph, x, pooling.counts, &pooling.pool)));
}

/* The row of the norm has no operator. */
static Value *import_global_pool(OnnxCall *call) {
    Graph *graph = call->graph;
    Value *x = channels_last(graph, pooled_input(call));
    int64_t axes = all_axes(rank_of(x) - 2) << 1;
    return channels_first(graph, call->row->op ? reduce(graph, call->row->op, x, axes)
                                               : vector_norm(graph, x, axes, norm_order(call)));
}

static Value *import_max_unpool(OnnxCall *call) {
    Graph *graph = call->graph;
    Value *x = pooled_input(call);
    Shape size = onnx_sizes(call, "kernel_shape", rank_of(x) - 2, 0, 1), shape = shape_of(x);
    Window window = onnx_window(call, spatial_sizes(x), size);
    for (int axis = 0; axis < size.rank; axis++)
        shape.dims[axis + 2] = (size_of(x, axis + 2) - 1) * window.stride.dims[axis] + size.dims[axis] -
                               window.before.dims[axis] - window.after.dims[axis];
    if (onnx_has_input(call, 2)) shape = onnx_known_shape(call, 2);
    Value *zeros = flatten(graph, filled(graph, dtype_of(x), shape, 0)),
          *positions = flatten(graph, onnx_input(call, 1));
    return reshape(graph, put(graph, zeros, positions, flatten(graph, x), (Scatter){0}), shape);
}

const OnnxOperator onnx_pooling[] = {
    ONNX("AveragePool", import_average_pool), ONNX("LpPool", import_lp_pool),
    ONNX("MaxPool", import_max_pool),         ONNX("GlobalAveragePool", import_global_pool, .op = &op_mean),
    ONNX("GlobalLpPool", import_global_pool), ONNX("GlobalMaxPool", import_global_pool, .op = &op_reduce_max),
    ONNX("MaxUnpool", import_max_unpool),     {0},
};
