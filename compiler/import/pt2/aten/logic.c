/* Comparisons, selection, and logical and bitwise operators. */
#include "import/pt2/aten/aten.h"

#include "import/indexing.h"
#include "import/statistics.h"

#include <float.h>

enum { AS_GIVEN, SWAPPED };

static Value *import_comparison(Call *call) {
    DType dtype = common_dtype(call, "self", "other");
    Value *a = compared_operand(call, "self", dtype), *b = compared_operand(call, "other", dtype);
    return call->row->variant == SWAPPED ? binary(call->graph, call->row->op, b, a)
                                         : binary(call->graph, call->row->op, a, b);
}

static Value *import_isclose(Call *call) {
    Graph *graph = call->graph;
    DType dtype = is_float(common_dtype(call, "self", "other")) ? F32 : I64;
    Value *a = operand(call, "self", dtype), *b = operand(call, "other", dtype);
    Value *error = cast(graph, absolute(graph, subtract(graph, a, b)), F32);
    Value *allowed =
        plus(graph, times(graph, absolute(graph, cast(graph, b, F32)), real_or(call, "rtol", 1e-5)),
             real_or(call, "atol", 1e-8));
    Value *is_near = binary(graph, &op_less_equal, error, clamp(graph, allowed, 0, FLT_MAX));
    Value *is_close = either(graph, is_near, binary(graph, &op_equal, a, b));
    if (!flag_or(call, "equal_nan", false)) return is_close;
    Value *first_is_nan = is_nan(graph, a);
    return either(graph, is_close, both(graph, first_is_nan, is_nan(graph, b)));
}

static Value *import_isin(Call *call) {
    Graph *graph = call->graph;
    const char *list = "test_elements|test_element";
    DType dtype = is_float(common_dtype(call, "self", list)) ? F32 : I64;
    Value *x = operand(call, "self", dtype), *members = flatten(graph, operand(call, list, dtype));
    skip_argument(call, "assume_unique"); /* only a hint */
    int last = rank_of(x);
    Value *matches = binary(graph, &op_equal, insert_axis(graph, x, last), members);
    Value *is_member = remove_axis(graph, total(graph, &op_reduce_max, matches, 1 << last), last);
    return flag_or(call, "invert", false) ? logical_not(graph, is_member) : is_member;
}

static Value *import_predicate(Call *call) { return call->row->formula(call->graph, self(call)); }

static Value *is_positive_infinity(Graph *graph, Value *x) {
    return is_above(graph, cast(graph, x, F32), FLT_MAX);
}
static Value *is_negative_infinity(Graph *graph, Value *x) {
    return is_below(graph, cast(graph, x, F32), -FLT_MAX);
}

static Value *has_sign_bit(Graph *graph, Value *x) {
    Value *one = scalar(graph, F32, 1);
    return is_below(graph, binary(graph, &op_copysign, one, cast(graph, x, F32)), 0);
}

static Value *import_logical(Call *call) {
    Value *a = operand(call, "self", BOOL), *b = operand(call, "other", BOOL);
    return binary(call->graph, call->row->op, a, b);
}

static Value *import_bitwise(Call *call) {
    DType dtype = arithmetic_dtype(call);
    Value *a = operand(call, "self", dtype), *b = operand(call, "other", dtype);
    return binary(call->graph, call->row->op, a, b);
}

static Value *complement(Graph *graph, Value *x) { return with_number(graph, &op_xor, x, -1); }

static Value *import_where(Call *call) {
    if (!has_argument(call, "other")) return import_nonzero_lists(call);
    Value *condition = cast(call->graph, tensor_argument(call, "condition"), BOOL);
    Value *if_true = promoted(call, "self"), *if_false = promoted(call, "other");
    return where(call->graph, condition, if_true, if_false);
}

static Value *import_masked_fill(Call *call) {
    Value *mask = cast(call->graph, tensor_argument(call, "mask"), BOOL), *value = promoted(call, "value");
    return where(call->graph, mask, value, promoted(call, "self"));
}

/* The variant is true for the upper triangle. */
static Value *import_triangle(Call *call) {
    expect(call, self_rank(call) >= 2);
    Value *offset = integer_scalar(call->graph, I64, size_or(call, "diagonal", 0, -MAX_ELEMENTS));
    return triangle(call->graph, self(call), offset, call->row->variant);
}

const AtenOperator aten_logic[] = {
    ATEN("eq", import_comparison, .op = &op_equal),
    ATEN("ne", import_comparison, .op = &op_not_equal),
    ATEN("not_equal", import_comparison, .op = &op_not_equal),
    ATEN("lt", import_comparison, .op = &op_less),
    ATEN("less", import_comparison, .op = &op_less),
    ATEN("le", import_comparison, .op = &op_less_equal),
    ATEN("less_equal", import_comparison, .op = &op_less_equal),
    ATEN("gt", import_comparison, .op = &op_less, .variant = SWAPPED),
    ATEN("greater", import_comparison, .op = &op_less, .variant = SWAPPED),
    ATEN("ge", import_comparison, .op = &op_less_equal, .variant = SWAPPED),
    ATEN("greater_equal", import_comparison, .op = &op_less_equal, .variant = SWAPPED),
    ATEN("isclose", import_isclose),
    ATEN("isin", import_isin),
    ATEN("isnan", import_predicate, .formula = is_nan),
    ATEN("isinf", import_predicate, .formula = is_infinite),
    ATEN("isfinite", import_predicate, .formula = is_finite),
    ATEN("isposinf", import_predicate, .formula = is_positive_infinity),
    ATEN("isneginf", import_predicate, .formula = is_negative_infinity),
    ATEN("signbit", import_predicate, .formula = has_sign_bit),
    ATEN("logical_not", import_predicate, .formula = logical_not),
    ATEN("logical_and", import_logical, .op = &op_and),
    ATEN("logical_or", import_logical, .op = &op_or),
    ATEN("logical_xor", import_logical, .op = &op_xor),
    ATEN("bitwise_not", import_formula, .formula = complement),
    ATEN("bitwise_and", import_bitwise, .op = &op_and),
    ATEN("bitwise_or", import_bitwise, .op = &op_or),
    ATEN("bitwise_xor", import_bitwise, .op = &op_xor),
    ATEN("bitwise_left_shift", import_bitwise, .op = &op_shift_left),
    ATEN("bitwise_right_shift", import_bitwise, .op = &op_shift_right),
    ATEN("__and__", import_bitwise, .op = &op_and),
    ATEN("__or__", import_bitwise, .op = &op_or),
    ATEN("__xor__", import_bitwise, .op = &op_xor),
    ATEN("__lshift__", import_bitwise, .op = &op_shift_left),
    ATEN("__rshift__", import_bitwise, .op = &op_shift_right),
    ATEN("where", import_where, LINEAR),
    ATEN("masked_fill", import_masked_fill, LINEAR),
    ATEN("tril", import_triangle, LINEAR, .variant = false),
    ATEN("triu", import_triangle, LINEAR, .variant = true),
    {0},
};
