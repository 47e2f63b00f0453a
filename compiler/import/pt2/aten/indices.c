/* Reading and writing at positions that tensors give. Only subscripts accept negative ones, as in PyTorch. */
#include "import/pt2/aten/aten.h"

#include "import/indexing.h"
#include "ops/reduce.h"

static Value *known_nonzeros(const Call *call, Value *x) {
    Tensor mask = known_tensor(call, x);
    return nonzero_positions(call->graph, &mask);
}

static void add_nonzero_lists(const Call *call, Values *lists, Value *x) {
    Value *positions = known_nonzeros(call, x);
    for (int axis = 0; axis < rank_of(x); axis++)
        push(call->cx, lists, select_index(call->graph, positions, 1, axis));
}

static Value *import_nonzero(Call *call) { return known_nonzeros(call, self(call)); }

Value *import_nonzero_lists(Call *call) {
    add_nonzero_lists(call, &call->results, at_least_1d(call->graph, self(call)));
    return NULL;
}

/* A constant's element settles the symbol that stands for it. */
static Value *import_item(Call *call) {
    Json definition = symbolic_definition(call->scope, json_variant(json_item(call->outputs, 0)));
    Tensor tensor = known_tensor(call, self(call));
    expect(call, tensor_count(&tensor) == 1);
    if (!is_null(definition))
        expect(call, unify_number(call->scope->symbols, definition, get_real(&tensor, 0)));
    return NULL;
}

static bool is_mask(const Value *index) {
    return index && (dtype_of(index) == BOOL || dtype_of(index) == U8);
}

/* A mask stands for one list of positions per axis. */
static Values subscripts(Call *call) {
    Values given = tensor_list(call, "indices"), indices = {0};
    for (int i = 0; i < given.count; i++) {
        if (!is_mask(given.items[i])) {
            push(call->cx, &indices, given.items[i]);
            continue;
        }
        if (rank_of(given.items[i]) == 0) refuse(call, "a mask without axes");
        add_nonzero_lists(call, &indices, given.items[i]);
    }
    return indices;
}

static Value *import_index(Call *call) {
    Values indices = subscripts(call);
    return read_indexed(call->graph, self(call), &indices);
}

/* For x[..., mask] = updates, where the updates are the same for every selected position: the mask, shaped to
 * broadcast over x. Else NULL. */
static Value *broadcasting_mask(Call *call, const Value *updates) {
    Values given = tensor_list(call, "indices");
    int skipped = 0;
    while (skipped < given.count && !given.items[skipped]) skipped++;
    if (skipped != given.count - 1 || !is_mask(given.items[skipped])) return NULL;
    Value *mask = cast(call->graph, given.items[skipped], BOOL);
    int trailing = self_rank(call) - skipped - rank_of(mask);
    if (trailing < 0 || shape_product(shape_of(updates), 0, rank_of(updates) - trailing) != 1) return NULL;
    for (; trailing > 0; trailing--) mask = insert_axis(call->graph, mask, rank_of(mask));
    return mask;
}

static Value *import_index_put(Call *call) {
    Graph *graph = call->graph;
    Value *x = self(call), *updates = promoted(call, "values"), *mask = broadcasting_mask(call, updates);
    bool accumulate = flag_or(call, "accumulate", false);
    if (mask) {
        while (rank_of(updates) > 0 && size_of(updates, 0) == 1) updates = remove_axis(graph, updates, 0);
        return where(graph, mask,
                     accumulate ? (dtype_of(x) == BOOL ? either : add)(graph, x, updates) : updates, x);
    }
    Values indices = subscripts(call);
    return write_indexed(graph, x, &indices, updates, accumulate);
}

static Value *import_masked_select(Call *call) {
    Graph *graph = call->graph;
    Value *x = self(call), *mask = tensor_argument(call, "mask");
    Shape shape = broadcast_shapes(call->cx, shape_of(x), shape_of(mask));
    Value *positions = flatten(graph, known_nonzeros(call, flatten(graph, broadcast(graph, mask, shape))));
    return take(graph, flatten(graph, broadcast(graph, x, shape)), positions, 0);
}

static Value *import_masked_scatter(Call *call) {
    Graph *graph = call->graph;
    Shape shape = result_shape(call);
    Value *x = self(call), *source = flatten(graph, tensor_argument(call, "source"));
    Value *mask = broadcast(graph, cast(graph, tensor_argument(call, "mask"), BOOL), shape);
    if (count_of(source) == 0) return broadcast(graph, x, shape);
    Value *counts = scan(graph, &op_running_sum, flatten(graph, cast(graph, mask, I64)), 0);
    return where(graph, mask,
                 reshape(graph, take(graph, source, relu(graph, plus(graph, counts, -1)), 0), shape), x);
}

static Value *import_embedding(Call *call) {
    static const char *const only_for_training[] = {"padding_idx", "scale_grad_by_freq", "sparse"};
    for (int i = 0; i < COUNT_OF(only_for_training); i++) skip_argument(call, only_for_training[i]);
    expect(call, self_rank(call) > 0);
    return take(call->graph, self(call), tensor_argument(call, "indices"), 0);
}

static Value *import_one_hot(Call *call) {
    Graph *graph = call->graph;
    int64_t classes = size_or(call, "num_classes", -1, -1);
    if (classes < 0) fail(call->cx, "the number of classes depends on the data; pass num_classes");
    Value *indices = insert_axis(graph, self(call), self_rank(call));
    Value *zeros = filled(graph, I64, result_shape(call), 0),
          *ones = filled(graph, I64, shape_of(indices), 1);
    return scatter(graph, zeros, indices, ones, (Scatter){.axis = self_rank(call)});
}

static Value *import_take(Call *call) {
    Value *x = flatten(call->graph, self(call));
    return take(call->graph, x, wrap_indices(call->graph, tensor_argument(call, "index"), count_of(x)), 0);
}

/* The arguments that the operators along one axis share. Scalars count as lists. */
typedef struct {
    Value *x, *indices;
    int axis;
} AxisIndex;

static AxisIndex axis_index(Call *call) {
    Value *x = at_least_1d(call->graph, self(call)),
          *indices = at_least_1d(call->graph, tensor_argument(call, "index|indices"));
    return (AxisIndex){x, indices, axis_or(call, "dim", 0, rank_of(x))};
}

static Value *import_index_select(Call *call) {
    AxisIndex index = axis_index(call);
    return take(call->graph, index.x, index.indices, index.axis);
}

static Value *import_gather(Call *call) {
    AxisIndex index = axis_index(call);
    skip_argument(call, "sparse_grad"); /* only for training */
    return gather_elements(call->graph, index.x, index.indices, index.axis);
}

static Value *import_take_along_dim(Call *call) {
    Graph *graph = call->graph;
    AxisIndex index = axis_index(call);
    if (!has_argument(call, "dim"))
        index = (AxisIndex){flatten(graph, index.x), flatten(graph, index.indices), 0};
    int64_t size = size_of(index.x, index.axis);
    Value *x = broadcast(graph, index.x, shape_with(result_shape(call), index.axis, size));
    return gather(graph, x, broadcast(graph, wrap_indices(graph, index.indices, size), result_shape(call)),
                  index.axis);
}

/* The variant accumulates. */
static Value *import_index_copy(Call *call) {
    Graph *graph = call->graph;
    AxisIndex index = axis_index(call);
    bool accumulate = call->row->variant, is_fill = has_argument(call, "value");
    DType dtype = accumulate && !is_float(dtype_of(index.x)) ? I64 : dtype_of(index.x);
    if (is_fill) index.indices = wrap_indices(graph, index.indices, size_of(index.x, index.axis));
    Value *updates = scaled_by(call, operand(call, "source|value", dtype), "alpha");
    updates = broadcast(graph, updates, shape_with(shape_of(index.x), index.axis, count_of(index.indices)));
    return put(graph, cast(graph, index.x, dtype), index.indices, updates, (Scatter){index.axis, accumulate});
}

static Value *scatter_updates(Call *call, const AxisIndex *index) {
    Value *updates = promoted(call, "src|value");
    return rank_of(updates) ? updates : broadcast(call->graph, updates, shape_of(index->indices));
}

/* The variant accumulates. */
static Value *import_scatter(Call *call) {
    AxisIndex index = axis_index(call);
    bool accumulate =
        choice_argument(call, "reduce", (const char *[]){"", "add", NULL}) || call->row->variant;
    return scatter_elements(call->graph, index.x, index.indices, scatter_updates(call, &index),
                            (Scatter){index.axis, accumulate});
}

static Value *import_scatter_reduce(Call *call) {
    Graph *graph = call->graph;
    AxisIndex index = axis_index(call);
    bool is_mean = choice_argument(call, "reduce", (const char *[]){"sum", "mean", NULL});
    bool includes_self = flag_or(call, "include_self", true);
    DType dtype = is_float(dtype_of(index.x)) ? F32 : I64;
    Scatter adding = {index.axis, true};
    Value *x = cast(graph, index.x, dtype), *zeros = filled(graph, dtype, shape_of(x), 0);
    Value *sums = scatter_elements(graph, includes_self ? x : zeros, index.indices,
                                   cast(graph, scatter_updates(call, &index), dtype), adding);
    Value *hits = scatter_elements(graph, zeros, index.indices,
                                   filled(graph, dtype, shape_of(index.indices), 1), adding);
    if (is_mean)
        sums = binary(graph, dtype == F32 ? &op_div : &op_floor_div, sums, plus(graph, hits, includes_self));
    return where(graph, is_above(graph, hits, 0), sums, x);
}

const AtenOperator aten_indexing[] = {
    ATEN("index", import_index, LINEAR),
    ATEN("_unsafe_index", import_index, LINEAR),
    ATEN("index_put", import_index_put, LINEAR),
    ATEN("_unsafe_index_put", import_index_put, LINEAR),
    ATEN("index_select", import_index_select, LINEAR),
    ATEN("index_copy", import_index_copy, LINEAR),
    ATEN("index_fill", import_index_copy, LINEAR),
    ATEN("index_add", import_index_copy, LINEAR, .variant = true),
    ATEN("embedding", import_embedding),
    ATEN("one_hot", import_one_hot),
    ATEN("take", import_take, LINEAR),
    ATEN("take_along_dim", import_take_along_dim, LINEAR),
    ATEN("gather", import_gather, LINEAR),
    ATEN("scatter", import_scatter, LINEAR),
    ATEN("scatter_add", import_scatter, LINEAR, .variant = true),
    ATEN("scatter_reduce", import_scatter_reduce),
    ATEN("masked_select", import_masked_select, LINEAR),
    ATEN("masked_scatter", import_masked_scatter, LINEAR),
    ATEN("nonzero", import_nonzero),
    ATEN("argwhere", import_nonzero),
    ATEN("nonzero_numpy", import_nonzero_lists),
    ATEN("item", import_item),
    ATEN("_local_scalar_dense", import_item),
    {0},
};
