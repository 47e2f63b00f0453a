/* Pooling. A row's variant is its number of spatial axes. */
#include "import/pt2/aten/spatial.h"

#include "import/indexing.h"
#include "import/pooling.h"
#include "import/resize.h"
#include "ops/reduce.h"

/* With ceil_mode, the last window may hang over the padding. The record says whether it does. */
static Pool read_pool(Call *call, const Value *x) {
    int rank = call->row->variant;
    Pool pool = {.size = sizes_or(call, "kernel_size", rank, 0, 1)};
    Window *window = &pool.window;
    window->stride =
        integer_list_argument(call, "stride").count ? sizes_or(call, "stride", rank, 0, 1) : pool.size;
    window->dilation = sizes_or(call, "dilation", rank, 1, 1);
    window->before = window->after = sizes_or(call, "padding", rank, 0, 0);
    if (!flag_or(call, "ceil_mode", false)) return pool;
    for (int axis = 0; axis < rank; axis++) {
        int64_t last_start =
            (result_extent(call, rank, axis) - 1) * window->stride.dims[axis] - window->before.dims[axis];
        int64_t end = last_start + (pool.size.dims[axis] - 1) * window->dilation.dims[axis] + 1;
        window->after.dims[axis] = max_of(window->after.dims[axis], end - size_of(x, axis + 1));
    }
    return pool;
}

static Value *import_average_pool(Call *call) {
    Graph *graph = call->graph;
    Value *x = channels_last(call, call->row->variant);
    if (!is_float(dtype_of(x))) refuse(call, "averaging integers");
    Pool pool = read_pool(call, x);
    bool counts_padding = flag_or(call, "count_include_pad", true);
    if (has_argument(call, "divisor_override"))
        return channels_first(
            call, times(graph, sum_pool(graph, x, pool), 1 / real_argument(call, "divisor_override")));
    return channels_first(call, counts_padding ? padded_average_pool(graph, x, pool, pool.window.before)
                                               : run_pool(graph, average_pool, x, pool));
}

static Candidates candidates_of(Call *call, const Pool *pool) {
    Shape counts = {.rank = call->row->variant};
    for (int axis = 0; axis < counts.rank; axis++) counts.dims[axis] = result_extent(call, counts.rank, axis);
    return list_candidates(call->graph, self(call), counts, pool);
}

/* Most models never use the indices, and their nodes are then swept away. */
static Value *with_indices_if_any(Call *call, Value *maxima, const Pool *pool) {
    if (call->result_names.count < 2) return maxima;
    give(call, maxima);
    return positions_of_largest(call->graph, candidates_of(call, pool));
}

static Value *import_max_pool(Call *call) {
    Value *x = channels_last(call, call->row->variant);
    Pool pool = read_pool(call, x);
    Value *maxima = is_float(dtype_of(x)) ? channels_first(call, run_pool(call->graph, max_pool, x, pool))
                                          : largest_candidates(call->graph, candidates_of(call, &pool));
    return with_indices_if_any(call, maxima, &pool);
}

/* False unless the adaptive windows are those of an ordinary pool. */
static bool find_even_pool(Call *call, const Value *x, Pool *pool) {
    int rank = call->row->variant;
    if (!is_float(dtype_of(x))) return false;
    *pool = (Pool){.size.rank = rank, .window = plain_window(rank)};
    for (int axis = 0; axis < rank; axis++) {
        int64_t size = size_of(x, axis + 1), count = result_extent(call, rank, axis);
        if (size % count != 0) return false;
        pool->size.dims[axis] = pool->window.stride.dims[axis] = size / count;
    }
    return true;
}

static bool is_global(const Call *call) {
    Shape shape = result_shape(call);
    return shape_product(shape, shape.rank - call->row->variant, shape.rank) == 1;
}

static int64_t spatial_axes(const Call *call) { return ((1 << call->row->variant) - 1) << 1; }

static Value *import_adaptive_average_pool(Call *call) {
    Graph *graph = call->graph;
    int rank = call->row->variant;
    Value *x = channels_last(call, rank);
    Pool pool;
    if (is_global(call)) return channels_first(call, reduce(graph, &op_mean, x, spatial_axes(call)));
    if (find_even_pool(call, x, &pool))
        return channels_first(call, shape_count(pool.size) == 1 ? x : run_pool(graph, average_pool, x, pool));
    for (int axis = 0; axis < rank; axis++)
        x = resize_axis(graph, x, axis + 1,
                        (Resize){.method = RESIZE_AREA, .size = result_extent(call, rank, axis)});
    return channels_first(call, x);
}

static Value *import_adaptive_max_pool(Call *call) {
    Value *x = channels_last(call, call->row->variant);
    Pool pool;
    bool is_even = find_even_pool(call, x, &pool);
    return with_indices_if_any(call,
                               is_even ? channels_first(call, run_pool(call->graph, max_pool, x, pool))
                                       : largest_candidates(call->graph, candidates_of(call, NULL)),
                               NULL);
}

static Value *import_max_unpool(Call *call) {
    Graph *graph = call->graph;
    Value *x = self(call), *indices = tensor_argument(call, "indices");
    Value *zeros = filled(graph, dtype_of(x), result_shape(call), 0);
    int end = rank_of(x), first = end - call->row->variant;
    expect(call, first > 0 && rank_of(indices) == end && rank_of(zeros) == end);
    Value *operands[] = {zeros, indices, x};
    for (int i = 0; i < COUNT_OF(operands); i++) operands[i] = merge_axes(graph, operands[i], first, end);
    return reshape(graph, scatter(graph, operands[0], operands[1], operands[2], (Scatter){.axis = first}),
                   shape_of(zeros));
}

const AtenOperator aten_pooling[] = {
    ATEN("avg_pool1d", import_average_pool, .variant = 1),
    ATEN("avg_pool2d", import_average_pool, .variant = 2),
    ATEN("avg_pool3d", import_average_pool, .variant = 3),
    ATEN("max_pool1d", import_max_pool, .variant = 1),
    ATEN("max_pool2d", import_max_pool, .variant = 2),
    ATEN("max_pool3d", import_max_pool, .variant = 3),
    ATEN("max_pool1d_with_indices", import_max_pool, .variant = 1),
    ATEN("max_pool2d_with_indices", import_max_pool, .variant = 2),
    ATEN("max_pool3d_with_indices", import_max_pool, .variant = 3),
    ATEN("adaptive_avg_pool1d", import_adaptive_average_pool, SHAPED_BY_RECORD, .variant = 1),
    ATEN("adaptive_avg_pool2d", import_adaptive_average_pool, SHAPED_BY_RECORD, .variant = 2),
    ATEN("adaptive_avg_pool3d", import_adaptive_average_pool, SHAPED_BY_RECORD, .variant = 3),
    ATEN("_adaptive_avg_pool2d", import_adaptive_average_pool, SHAPED_BY_RECORD, .variant = 2),
    ATEN("_adaptive_avg_pool3d", import_adaptive_average_pool, SHAPED_BY_RECORD, .variant = 3),
    ATEN("adaptive_max_pool1d", import_adaptive_max_pool, SHAPED_BY_RECORD, .variant = 1),
    ATEN("adaptive_max_pool2d", import_adaptive_max_pool, SHAPED_BY_RECORD, .variant = 2),
    ATEN("adaptive_max_pool3d", import_adaptive_max_pool, SHAPED_BY_RECORD, .variant = 3),
    ATEN("max_unpool2d", import_max_unpool, SHAPED_BY_RECORD, .variant = 2),
    {0},
};
