#include "import/pooling.h"

#include "base/arithmetic.h"
#include "import/formulas.h"
#include "import/indexing.h"
#include "import/resize.h"
#include "ops/reduce.h"

/* The core operators stop at two axes, so the depth of a volume is pooled by itself first. */
Value *run_pool(Graph *graph, Value *(*pooling)(Graph *, Value *, Pool), Value *x, Pool pool) {
    if (pool.size.rank < 3) return pooling(graph, x, pool);
    Pool depth = pool, plane = pool;
    Shape *depth_lists[] = {&depth.size, &depth.window.stride, &depth.window.dilation, &depth.window.before,
                            &depth.window.after};
    Shape *plane_lists[] = {&plane.size, &plane.window.stride, &plane.window.dilation, &plane.window.before,
                            &plane.window.after};
    for (int i = 0; i < COUNT_OF(depth_lists); i++) {
        *depth_lists[i] = SHAPE(depth_lists[i]->dims[0]);
        *plane_lists[i] = shape_remove(*plane_lists[i], 0);
    }
    Value *y = pooling(graph, merge_axes(graph, x, 2, 5), depth);
    Shape volume = shape_with(shape_of(x), 1, size_of(y, 1));
    y = pooling(graph, merge_axes(graph, reshape(graph, y, volume), 0, 2), plane);
    return reshape(graph, y, shape_with(shape_with(volume, 2, size_of(y, 1)), 3, size_of(y, 2)));
}

/* The taps of one window along an axis that lie from `low` to `high`, exclusive. */
static Span taps_between(const Pool *pool, int axis, int64_t window, int64_t low, int64_t high) {
    int64_t start = window * pool->window.stride.dims[axis] - pool->window.before.dims[axis];
    int64_t step = pool->window.dilation.dims[axis], first = divide_up(max_of(low - start, 0), step);
    int64_t end = min_of(divide_up(max_of(high - start, 0), step), pool->size.dims[axis]);
    return (Span){first, max_of(end - first, 0)};
}

/* The core operator divides by the pixels that it saw. Without `counted_after`, that division is undone. */
static Value *recounted_average(Graph *graph, Value *x, const Pool *pool, const Shape *counted_after) {
    Value *y = run_pool(graph, average_pool, x, *pool);
    for (int axis = 0; axis < pool->size.rank; axis++) {
        int64_t size = size_of(x, axis + 1);
        Shape shape = SHAPE(size_of(y, axis + 1));
        while (shape.rank < rank_of(y) - 1 - axis) shape = shape_append(graph->cx, shape, 1);
        Tensor factors = new_tensor(graph->cx, plain_type(F32, shape));
        bool is_needed = false;
        for (int64_t i = 0; i < shape.dims[0]; i++) {
            int64_t seen = taps_between(pool, axis, i, 0, size).count, counted = 1;
            if (counted_after)
                counted = taps_between(pool, axis, i, -MAX_ELEMENTS, size + counted_after->dims[axis]).count;
            set_real(&factors, i, (double)seen / (double)max_of(counted, 1));
            is_needed |= seen != counted;
        }
        if (is_needed) y = multiply(graph, y, constant(graph, factors));
    }
    return y;
}

Value *sum_pool(Graph *graph, Value *x, Pool pool) { return recounted_average(graph, x, &pool, NULL); }

Value *padded_average_pool(Graph *graph, Value *x, Pool pool, Shape counted_after) {
    return recounted_average(graph, x, &pool, &counted_after);
}

/* I64 [count, taps]: the pixels of each window along one axis, with real ones repeated in place of padding.
 */
static Value *window_pixels(Graph *graph, int64_t size, int64_t count, const Pool *pool, int axis) {
    int64_t taps = pool ? pool->size.dims[axis] : divide_up(size, count) + (size % count != 0);
    int64_t step = pool ? pool->window.dilation.dims[axis] : 1;
    Tensor pixels = new_tensor(graph->cx, plain_type(I64, SHAPE(count, taps)));
    for (int64_t i = 0; i < count; i++) {
        int64_t start = pool ? i * pool->window.stride.dims[axis] - pool->window.before.dims[axis] : 0;
        Span real = pool ? taps_between(pool, axis, i, 0, size) : touched_pixels(i, size, count);
        for (int64_t tap = 0; tap < taps; tap++) {
            int64_t chosen = clamp_to(pool ? tap : real.first + tap, real.first, real.first + real.count - 1);
            set_integer(&pixels, i * taps + tap, clamp_to(start + chosen * step, 0, size - 1));
        }
    }
    return constant(graph, pixels);
}

Candidates list_candidates(Graph *graph, Value *x, Shape counts, const Pool *pool) {
    int rank = counts.rank, first = rank_of(x) - rank;
    Value *positions = integer_scalar(graph, I64, 0);
    for (int axis = 0; axis < rank; axis++) {
        int64_t size = size_of(x, first + axis);
        Value *pixels = window_pixels(graph, size, counts.dims[axis], pool, axis);
        Shape spread = shape_of(iota_along(graph, 1, 0, 2 * rank));
        spread = shape_with(shape_with(spread, axis, size_of(pixels, 0)), rank + axis, size_of(pixels, 1));
        positions = times(graph, positions, (double)size);
        positions = add(graph, positions, reshape(graph, pixels, spread));
    }
    positions = merge_axes(graph, positions, rank, 2 * rank);
    return (Candidates){positions, take(graph, merge_axes(graph, x, first, first + rank), positions, first)};
}

Value *largest_candidates(Graph *graph, Candidates candidates) {
    int last = rank_of(candidates.values) - 1;
    return remove_axis(graph, reduce(graph, &op_reduce_max, candidates.values, 1 << last), last);
}

Value *positions_of_largest(Graph *graph, Candidates candidates) {
    int last = rank_of(candidates.values) - 1;
    Value *best = top_k(graph, candidates.values, last, (TopK){.count = 1});
    Value *positions = broadcast(graph, candidates.positions, shape_of(candidates.values));
    return remove_axis(graph, gather(graph, positions, best, last), last);
}
