/* Reading and writing at positions that tensors give. Negative ones count from the end. */
#include "import/onnx/operators/operators.h"

#include "import/indexing.h"

static Value *wrapped_indices(OnnxCall *call, const Value *x, int axis) {
    return wrap_indices(call->graph, onnx_input(call, 1), size_of(x, axis));
}

/* The variant has an index for each element. */
static Value *import_gather(OnnxCall *call) {
    Value *x = onnx_input(call, 0);
    int axis = onnx_axis(call, 0, rank_of(x));
    return (call->row->variant ? gather_elements : take)(call->graph, x, wrapped_indices(call, x, axis),
                                                         axis);
}

/* The second input, whose last axis runs through x's axes after those of the batch, as an index per axis. */
static Values subscripts(OnnxCall *call, const Value *x, int64_t batch_rank) {
    Graph *graph = call->graph;
    Value *tuples = onnx_input(call, 1);
    int last = rank_of(tuples) - 1;
    onnx_expect(call, batch_rank <= last && batch_rank + size_of(tuples, last) <= rank_of(x));
    Values indices = {0};
    for (int axis = 0; axis < batch_rank; axis++)
        push(call->cx, &indices, iota_along(graph, size_of(tuples, axis), axis, last));
    for (int64_t i = 0; i < size_of(tuples, last); i++)
        push(call->cx, &indices, select_index(graph, tuples, last, i));
    return indices;
}

static Value *import_gather_nd(OnnxCall *call) {
    Value *x = onnx_input(call, 0);
    Values indices = subscripts(call, x, onnx_size(call, "batch_dims", 0, 0));
    return read_indexed(call->graph, x, &indices);
}

static bool accumulates(OnnxCall *call) {
    return onnx_choice(call, "reduction", (const char *[]){"none", "add", NULL});
}

static Value *import_scatter_elements(OnnxCall *call) {
    Value *x = onnx_input(call, 0);
    int axis = onnx_axis(call, 0, rank_of(x));
    Value *indices = wrapped_indices(call, x, axis);
    return scatter_elements(call->graph, x, indices, onnx_input(call, 2), (Scatter){axis, accumulates(call)});
}

/* Whether the tuples run in order through a block of x. */
static bool find_block(Tensor tuples, const Value *x, Shape *start, Shape *block) {
    int64_t length = tuples.type.shape.dims[tuples.type.shape.rank - 1], count = tensor_count(&tuples);
    if (count == 0) return false;
    *start = (Shape){.rank = rank_of(x)};
    *block = shape_of(x);
    for (int axis = 0; axis < length; axis++) {
        int64_t first = get_integer(&tuples, axis), last = get_integer(&tuples, count - length + axis);
        if (first < 0 || last < first || last >= size_of(x, axis)) return false;
        start->dims[axis] = first;
        block->dims[axis] = last - first + 1;
    }
    Shape indexed = *block;
    indexed.rank = (int)length;
    if (shape_count(indexed) * length != count) return false;
    int64_t index[MAX_RANK] = {0};
    for (int64_t at = 0; at < count; next_index(indexed, index))
        for (int axis = 0; axis < length; axis++)
            if (get_integer(&tuples, at++) != start->dims[axis] + index[axis]) return false;
    return true;
}

/* Exporters write x[a:b] = y this way. As slices, it needs no table of indices, and passes see through it. */
static Value *import_scatter_nd(OnnxCall *call) {
    Graph *graph = call->graph;
    Value *x = onnx_input(call, 0), *tuples = onnx_input(call, 1), *updates = onnx_input(call, 2);
    Values indices = subscripts(call, x, 0);
    bool accumulate = accumulates(call);
    Shape start, block;
    if (!accumulate && tuples->is_constant && find_block(onnx_known(call, tuples), x, &start, &block))
        return write_block(graph, x, start, reshape(graph, updates, block));
    return write_indexed(graph, x, &indices, updates, accumulate);
}

/* Each sample's update goes into its cache from that sample's own position on. */
static Value *import_tensor_scatter(OnnxCall *call) {
    Graph *graph = call->graph;
    Value *cache = onnx_input(call, 0), *updates = onnx_input(call, 1),
          *starts = onnx_optional_input(call, 2);
    int rank = rank_of(cache), axis = onnx_axis(call, -2, rank);
    onnx_expect(call, axis > 0 && rank_of(updates) == rank);
    Value *positions = iota_along(graph, size_of(updates, axis), axis, rank);
    if (starts)
        positions = add(graph, positions,
                        move_axis(graph, raise_rank(graph, flatten(graph, starts), rank), rank - 1, 0));
    if (onnx_choice(call, "mode", (const char *[]){"linear", "circular", NULL}))
        positions = with_number(graph, &op_remainder, positions, (double)size_of(cache, axis));
    if (size_of(positions, 0) == 1)
        return put(graph, cache, flatten(graph, positions), updates, (Scatter){.axis = axis});
    return scatter(graph, cache, broadcast(graph, positions, shape_of(updates)), updates,
                   (Scatter){.axis = axis});
}

static Value *import_reverse_sequence(OnnxCall *call) {
    Graph *graph = call->graph;
    Value *x = onnx_input(call, 0),
          *lengths = raise_rank(graph, flatten(graph, onnx_input(call, 1)), rank_of(x));
    int batch = onnx_resolve_axis(call, onnx_int(call, "batch_axis", 1), rank_of(x));
    int time = onnx_resolve_axis(call, onnx_int(call, "time_axis", 0), rank_of(x));
    lengths = move_axis(graph, lengths, rank_of(x) - 1, batch);
    Value *steps = iota_along(graph, size_of(x, time), time, rank_of(x));
    Value *mirrored = plus(graph, subtract(graph, lengths, steps), -1);
    Value *sources = where(graph, is_below(graph, mirrored, 0), steps, mirrored);
    if (size_of(x, batch) == 1) return take(graph, x, flatten(graph, sources), time);
    return gather(graph, x, broadcast(graph, sources, shape_of(x)), time);
}

static Value *import_nonzero(OnnxCall *call) {
    Tensor mask = onnx_known(call, onnx_input(call, 0));
    return swap_axes(call->graph, nonzero_positions(call->graph, &mask), 0, 1);
}

static Value *import_compress(OnnxCall *call) {
    Graph *graph = call->graph;
    Value *x = onnx_has(call, "axis") ? onnx_input(call, 0) : flatten(graph, onnx_input(call, 0));
    Tensor mask = onnx_known(call, flatten(graph, onnx_input(call, 1)));
    return take(graph, x, flatten(graph, nonzero_positions(graph, &mask)), onnx_axis(call, 0, rank_of(x)));
}

const OnnxOperator onnx_indices[] = {
    ONNX("Gather", import_gather),
    ONNX("GatherElements", import_gather, .variant = true),
    ONNX("GatherND", import_gather_nd),
    ONNX("Scatter", import_scatter_elements),
    ONNX("ScatterElements", import_scatter_elements),
    ONNX("ScatterND", import_scatter_nd),
    ONNX("TensorScatter", import_tensor_scatter),
    ONNX("ReverseSequence", import_reverse_sequence),
    ONNX("NonZero", import_nonzero),
    ONNX("Compress", import_compress),
    {0},
};
