/* Extremes with their positions, sorting and searching. A row's variant says that it seeks the smallest. */
#include "import/pt2/aten/aten.h"

#include "import/indexing.h"
#include "import/statistics.h"

/* The first argument, as a list if there is no `dim`. */
static Value *candidates(Call *call) {
    return (has_argument(call, "dim") ? at_least_1d : flatten)(call->graph, self(call));
}

static Value *import_argmax(Call *call) {
    Value *x = candidates(call);
    skip_argument(call, "keepdim"); /* the record shows it */
    return reshape(call->graph,
                   extreme_position(call->graph, x, axis_or(call, "dim", 0, rank_of(x)), call->row->variant),
                   result_shape(call));
}

static Value *import_max(Call *call) {
    bool smallest = call->row->variant;
    if (has_argument(call, "other")) {
        DType dtype = arithmetic_dtype(call);
        if (dtype == BOOL) dtype = U8;
        Value *a = operand(call, "self", dtype);
        return binary(call->graph, smallest ? &op_minimum : &op_maximum, a, operand(call, "other", dtype));
    }
    give(call, reduce_as_asked(call, smallest ? &op_reduce_min : &op_reduce_max, self(call)));
    return has_argument(call, "dim") ? import_argmax(call) : NULL;
}

static Value *with_values(Call *call, Value *x, Value *positions, int axis) {
    give(call, reshape(call->graph, gather(call->graph, x, positions, axis), result_shape(call)));
    return reshape(call->graph, positions, result_shape(call));
}

static Value *import_topk(Call *call) {
    Value *x = at_least_1d(call->graph, self(call));
    int axis = axis_or(call, "dim", -1, rank_of(x));
    skip_argument(call, "sorted"); /* it always is */
    TopK best = {size_or(call, "k", 0, 1), !flag_or(call, "largest", true)};
    return with_values(call, x, top_k(call->graph, x, axis, best), axis);
}

static Value *import_sort(Call *call) {
    Value *x = at_least_1d(call->graph, self(call));
    int axis = axis_or(call, "dim", -1, rank_of(x));
    skip_argument(call, "stable"); /* it always is */
    Value *positions =
        top_k(call->graph, x, axis, (TopK){size_of(x, axis), !flag_or(call, "descending", false)});
    return call->result_names.count == 1 ? positions : with_values(call, x, positions, axis);
}

static Value *kth_position(Graph *graph, Value *x, int axis, int64_t k) {
    return narrow(graph, top_k(graph, x, axis, (TopK){k, true}), axis, k - 1, 1);
}

static Value *import_kthvalue(Call *call) {
    Value *x = at_least_1d(call->graph, self(call));
    int axis = axis_or(call, "dim", -1, rank_of(x));
    skip_argument(call, "keepdim"); /* the record shows it */
    return with_values(call, x, kth_position(call->graph, x, axis, size_or(call, "k", 0, 1)), axis);
}

/* The lower of the middle two, or a NaN if there is one. */
static Value *import_median(Call *call) {
    Graph *graph = call->graph;
    Value *x = candidates(call);
    int axis = axis_or(call, "dim", 0, rank_of(x));
    skip_argument(call, "keepdim"); /* the record shows it */
    Value *middle = kth_position(graph, x, axis, (size_of(x, axis) + 1) / 2),
          *largest = extreme_position(graph, x, axis, false);
    return with_values(call, x, where(graph, is_nan(graph, gather(graph, x, largest, axis)), largest, middle),
                       axis);
}

/* Counts the boundaries that come before each value. */
static Value *import_searchsorted(Call *call) {
    Graph *graph = call->graph;
    const char *list = "boundaries|sorted_sequence";
    DType dtype = is_float(common_dtype(call, list, "self")) ? F32 : I64;
    Value *boundaries = operand(call, list, dtype), *x = operand(call, "self", dtype);
    expect(call, rank_of(boundaries) > 0);
    skip_argument(call, "out_int32"); /* the record shows it */
    skip_argument(call, "sorter");    /* a count needs no order */
    bool from_right = choice_argument(call, "side", (const char *[]){"left", "right", NULL}) |
                      flag_or(call, "right", false);
    if (rank_of(boundaries) > 1) boundaries = insert_axis(graph, boundaries, rank_of(boundaries) - 1);
    int last = rank_of(x);
    Value *is_after =
        binary(graph, from_right ? &op_less : &op_less_equal, insert_axis(graph, x, last), boundaries);
    return remove_axis(
        graph, reduce(graph, &op_sum, cast(graph, logical_not(graph, is_after), I64), 1 << last), last);
}

const AtenOperator aten_ranking[] = {
    ATEN("max", import_max),
    ATEN("min", import_max, .variant = true),
    ATEN("argmax", import_argmax),
    ATEN("argmin", import_argmax, .variant = true),
    ATEN("topk", import_topk),
    ATEN("sort", import_sort),
    ATEN("argsort", import_sort),
    ATEN("kthvalue", import_kthvalue),
    ATEN("median", import_median),
    ATEN("searchsorted", import_searchsorted),
    ATEN("bucketize", import_searchsorted),
    {0},
};
