/* Reductions, distances and running totals. */
#include "import/pt2/aten/aten.h"

#include "import/complex_numbers.h"
#include "import/einsum.h"
#include "import/indexing.h"
#include "import/statistics.h"

#include <math.h>

typedef struct {
    Value *x;
    int64_t axes; /* no `dim`, or an empty one, means all */
    bool keeps_axes;
} Reduction;

static Reduction read_reduction(Call *call, Value *x) {
    Reduction reduction = {at_least_1d(call->graph, x), 0, flag_or(call, "keepdim", false)};
    Shape axes = axis_list(call, "dim", rank_of(x));
    reduction.axes = axes.rank ? axis_bits(axes) : all_axes(rank_of(reduction.x));
    return reduction;
}

static Value *finish(const Call *call, const Reduction *reduction, Value *y) {
    return reduction->keeps_axes ? y : drop_axes(call->graph, y, reduction->axes);
}

Value *reduce_as_asked(Call *call, const Operator *op, Value *x) {
    Reduction reduction = read_reduction(call, x);
    return finish(call, &reduction, total(call->graph, op, reduction.x, reduction.axes));
}

static Value *import_reduction(Call *call) {
    return reduce_as_asked(call, call->row->op, promoted(call, "self"));
}

static Value *import_aminmax(Call *call) {
    give(call, reduce_as_asked(call, &op_reduce_min, self(call)));
    return reduce_as_asked(call, &op_reduce_max, self(call));
}

/* The variant is what no elements give. Here an empty list of axes means none. */
static Value *import_any_or_all(Call *call) {
    Value *truths = operand(call, "self", BOOL);
    Reduction reduction = read_reduction(call, truths);
    if (has_argument(call, "dim") && integer_list_argument(call, "dim").count == 0) return truths;
    if (count_of(truths) == 0) return filled(call->graph, BOOL, result_shape(call), call->row->variant);
    return finish(call, &reduction, total(call->graph, call->row->op, reduction.x, reduction.axes));
}

static Value *import_count_nonzero(Call *call) {
    return reduce_as_asked(call, &op_sum, cast(call->graph, operand(call, "self", BOOL), I64));
}

/* The variant takes the mean. */
static Value *import_nansum(Call *call) {
    Graph *graph = call->graph;
    Value *x = self(call), *is_missing = is_nan(graph, x);
    Value *sum = reduce_as_asked(call, &op_sum,
                                 cast(graph, replace_with(graph, is_missing, x, 0), result_dtype(call)));
    if (!call->row->variant) return sum;
    return divide(graph, sum,
                  reduce_as_asked(call, &op_sum, cast(graph, logical_not(graph, is_missing), F32)));
}

static Value *import_trace(Call *call) {
    expect(call, self_rank(call) == 2);
    return reduce_as_asked(call, &op_sum, diagonal(call->graph, promoted(call, "self"), 0, 1, 0));
}

static Value *import_logsumexp(Call *call) {
    Reduction reduction = read_reduction(call, promoted(call, "self"));
    return finish(call, &reduction, log_sum_exp(call->graph, reduction.x, reduction.axes));
}

/* The variant takes the root. The mean is a second result of some. */
static Value *import_variance(Call *call) {
    Reduction reduction = read_reduction(call, promoted(call, "self"));
    Value *spread =
        variance(call->graph, reduction.x, reduction.axes, real_or(call, "correction|unbiased", 1));
    give(call, finish(call, &reduction, call->row->variant ? square_root(call->graph, spread) : spread));
    return finish(call, &reduction, total(call->graph, &op_mean, reduction.x, reduction.axes));
}

static Value *norm_of_order(Call *call, double order) {
    Value *x = is_complex_argument(call, "self") ? complex_magnitude(call->graph, self(call))
                                                 : promoted(call, "self");
    Reduction reduction = read_reduction(call, x);
    return finish(call, &reduction, vector_norm(call->graph, reduction.x, reduction.axes, order));
}

static Value *import_vector_norm(Call *call) { return norm_of_order(call, real_or(call, "ord|p", 2)); }

/* A number as the order of a norm over two axes means a matrix norm. */
static Value *import_linalg_norm(Call *call) {
    if (is_string_argument(call, "ord") && same_string(string_or(call, "ord", ""), "fro"))
        return norm_of_order(call, 2);
    int axis_count = has_argument(call, "dim") ? integer_list_argument(call, "dim").count : self_rank(call);
    if (has_argument(call, "ord") && axis_count != 1) refuse(call, "matrix norms other than Frobenius's");
    return import_vector_norm(call);
}

static Value *last_axis_norm(Graph *graph, Value *x, double order, bool keeps_axis) {
    x = at_least_1d(graph, x);
    int64_t axis = (int64_t)1 << (rank_of(x) - 1);
    return drop_axes(graph, vector_norm(graph, x, axis, order), keeps_axis ? 0 : axis);
}

static Value *import_pairwise_distance(Call *call) {
    Value *a = promoted(call, "x1"), *b = promoted(call, "x2");
    Value *difference = plus(call->graph, subtract(call->graph, a, b), real_or(call, "eps", 1e-6));
    return last_axis_norm(call->graph, cast(call->graph, difference, F32), real_or(call, "p", 2),
                          flag_or(call, "keepdim", false));
}

static Value *difference_from(Call *call, const char *other) {
    Value *x = promoted(call, "self");
    return subtract(call->graph, x, promoted(call, other));
}

static Value *import_dist(Call *call) {
    return last_axis_norm(call->graph, flatten(call->graph, difference_from(call, "other")),
                          real_or(call, "p", 2), false);
}

static Value *import_loss(Call *call) {
    enum { NONE, MEAN };
    Value *errors = call->row->formula(call->graph, difference_from(call, "target"));
    int64_t reduction = integer_or(call, "reduction", MEAN);
    return reduction == NONE ? errors : reduce_as_asked(call, reduction == MEAN ? &op_mean : &op_sum, errors);
}

static Value *import_cdist(Call *call) {
    Graph *graph = call->graph;
    Value *a = tensor_argument(call, "x1"), *b = tensor_argument(call, "x2");
    expect(call, rank_of(a) >= 2 && rank_of(b) >= 2);
    skip_argument(call, "compute_mode"); /* only trades accuracy for speed */
    a = insert_axis(graph, a, rank_of(a) - 1);
    return last_axis_norm(graph, subtract(graph, a, insert_axis(graph, b, rank_of(b) - 2)),
                          real_or(call, "p", 2), false);
}

static Value *import_cosine_similarity(Call *call) {
    Graph *graph = call->graph;
    Value *x[] = {promoted(call, "x1"), promoted(call, "x2")};
    Shape shape = broadcast_shapes(call->cx, shape_of(x[0]), shape_of(x[1]));
    int64_t axis = (int64_t)1 << axis_or(call, "dim", 1, shape.rank);
    for (int i = 0; i < 2; i++) {
        x[i] = at_least_1d(graph, broadcast(graph, x[i], shape));
        x[i] = divide(graph, x[i],
                      clamp(graph, vector_norm(graph, x[i], axis, 2), real_or(call, "eps", 1e-8), INFINITY));
    }
    return drop_axes(graph, total(graph, &op_sum, multiply(graph, x[0], x[1]), axis), axis);
}

static Value *import_scan(Call *call) {
    Value *x = at_least_1d(call->graph, promoted(call, "self"));
    return scan(call->graph, call->row->op, x, axis_or(call, "dim", 0, rank_of(x)));
}

/* The index is that of the latest element to equal the running extreme. */
static Value *import_running_extreme(Call *call) {
    Graph *graph = call->graph;
    Value *x = at_least_1d(graph, self(call));
    int axis = axis_or(call, "dim", 0, rank_of(x));
    if (dtype_of(x) == BOOL) x = cast(graph, x, U8);
    Value *extremes = scan(graph, call->row->op, x, axis), *is_latest = binary(graph, &op_equal, x, extremes);
    is_latest = either(graph, is_latest, is_nan(graph, x));
    give(call, extremes);
    return scan(graph, &op_running_max,
                keep_or(graph, is_latest, iota_along(graph, size_of(x, axis), axis, rank_of(x)), 0), axis);
}

static Value *import_diff(Call *call) {
    Graph *graph = call->graph;
    expect(call, self_rank(call) > 0);
    int axis = axis_or(call, "dim", -1, self_rank(call));
    int64_t order = size_or(call, "n", 1, 0);
    Values parts = {0};
    if (has_argument(call, "prepend") && order > 0) push(call->cx, &parts, promoted(call, "prepend"));
    push(call->cx, &parts, promoted(call, "self"));
    if (has_argument(call, "append") && order > 0) push(call->cx, &parts, promoted(call, "append"));
    Value *x = concat(graph, parts.items, parts.count, axis);
    for (; order > 0; order--) {
        Value *later = narrow(graph, x, axis, 1, size_of(x, axis) - 1),
              *earlier = narrow(graph, x, axis, 0, size_of(x, axis) - 1);
        x = binary(graph, dtype_of(x) == BOOL ? &op_xor : &op_sub, later, earlier);
    }
    return x;
}

const AtenOperator aten_reductions[] = {
    ATEN("sum", import_reduction, LINEAR, .op = &op_sum),
    ATEN("mean", import_reduction, LINEAR, .op = &op_mean),
    ATEN("prod", import_reduction, .op = &op_product),
    ATEN("amax", import_reduction, .op = &op_reduce_max),
    ATEN("amin", import_reduction, .op = &op_reduce_min),
    ATEN("aminmax", import_aminmax),
    ATEN("any", import_any_or_all, .op = &op_reduce_max, .variant = false),
    ATEN("all", import_any_or_all, .op = &op_reduce_min, .variant = true),
    ATEN("count_nonzero", import_count_nonzero),
    ATEN("nansum", import_nansum),
    ATEN("nanmean", import_nansum, .variant = true),
    ATEN("trace", import_trace),
    ATEN("logsumexp", import_logsumexp),
    ATEN("var", import_variance),
    ATEN("var_mean", import_variance),
    ATEN("std", import_variance, .variant = true),
    ATEN("std_mean", import_variance, .variant = true),
    ATEN("norm", import_vector_norm, TAKES_COMPLEX),
    ATEN("linalg_vector_norm", import_vector_norm, TAKES_COMPLEX),
    ATEN("linalg_norm", import_linalg_norm, TAKES_COMPLEX),
    ATEN("pairwise_distance", import_pairwise_distance),
    ATEN("cdist", import_cdist),
    ATEN("_cdist_forward", import_cdist),
    ATEN("cosine_similarity", import_cosine_similarity),
    ATEN("cumsum", import_scan, LINEAR, .op = &op_running_sum),
    ATEN("cumprod", import_scan, .op = &op_running_product),
    ATEN("cummax", import_running_extreme, .op = &op_running_max),
    ATEN("cummin", import_running_extreme, .op = &op_running_min),
    ATEN("diff", import_diff, LINEAR),
    ATEN("mse_loss", import_loss, .formula = square),
    ATEN("l1_loss", import_loss, .formula = absolute),
    ATEN("dist", import_dist),
    {0},
};
