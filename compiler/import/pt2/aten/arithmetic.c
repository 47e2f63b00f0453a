/* Elementwise arithmetic. Operands are converted as PyTorch promotes them. */
#include "import/pt2/aten/aten.h"

#include <float.h>
#include <math.h>

/* Arithmetic on BOOL is done on bytes; the cast back makes a sum an `or`. */
static Value *number(Call *call, const char *name) {
    Value *x = operand(call, name, arithmetic_dtype(call));
    return dtype_of(x) == BOOL ? cast(call->graph, x, U8) : x;
}

static Value *import_unary(Call *call) { return unary(call->graph, call->row->op, number(call, "self")); }

static Value *import_binary(Call *call) {
    Value *a = number(call, "self"), *b = number(call, "other");
    return binary(call->graph, call->row->op, a, b);
}

static Value *import_rounding(Call *call) {
    Graph *graph = call->graph;
    Value *x = promoted(call, "self");
    if (!is_float(dtype_of(x))) return x;
    double decimals = real_or(call, "decimals", 0), scale = pow(10, fabs(decimals));
    if (decimals == 0) return unary(graph, call->row->op, x);
    Value *rounded =
        unary(graph, call->row->op, with_number(graph, decimals > 0 ? &op_mul : &op_div, x, scale));
    return with_number(graph, decimals > 0 ? &op_div : &op_mul, rounded, scale);
}

/* self + alpha * other, or the difference. The variant swaps the two. */
static Value *import_sum(Call *call) {
    Value *a = number(call, call->row->variant ? "other" : "self"),
          *b = number(call, call->row->variant ? "self" : "other");
    return binary(call->graph, call->row->op, a, scaled_by(call, b, "alpha"));
}

static Value *import_div(Call *call) {
    enum { EXACT, TRUNCATED, FLOORED };
    int mode = choice_argument(call, "rounding_mode", (const char *[]){"", "trunc", "floor", NULL});
    Value *a = number(call, "self"), *b = number(call, "other");
    Value *quotient = binary(call->graph, mode == FLOORED ? &op_floor_div : &op_div, a, b);
    return mode == TRUNCATED && is_float(dtype_of(a)) ? unary(call->graph, &op_trunc, quotient) : quotient;
}

static Value *import_pow(Call *call) {
    Value *base = number(call, "self");
    if (!is_tensor_argument(call, "exponent"))
        return power(call->graph, base, real_argument(call, "exponent"));
    return binary(call->graph, &op_pow, base, number(call, "exponent"));
}

static Value *import_square(Call *call) { return square(call->graph, number(call, "self")); }

/* self + value * (tensor1 op tensor2) */
static Value *import_addc(Call *call) {
    Value *x = number(call, "self"), *a = scaled_by(call, number(call, "tensor1"), "value");
    return add(call->graph, x, binary(call->graph, call->row->op, a, number(call, "tensor2")));
}

static Value *import_lerp(Call *call) {
    Value *start = promoted(call, "self"), *distance = subtract(call->graph, promoted(call, "end"), start);
    return add(call->graph, start, multiply(call->graph, distance, promoted(call, "weight")));
}

/* A number beyond an integer type's range stops at its end. */
static Value *bound(Call *call, const char *name, DType dtype) {
    if (is_float(dtype) || is_tensor_argument(call, name)) return number(call, name);
    const DTypeInfo *info = dtype_info(dtype);
    return integer_scalar(call->graph, dtype, clamp_to(integer_argument(call, name), info->min, info->max));
}

static Value *import_clamp(Call *call) {
    Value *x = number(call, "self");
    if (is_float(dtype_of(x)) && !is_tensor_argument(call, "min") && !is_tensor_argument(call, "max"))
        return clamp(call->graph, x, real_or(call, "min", -INFINITY), real_or(call, "max", INFINITY));
    if (has_argument(call, "min")) x = binary(call->graph, &op_maximum, x, bound(call, "min", dtype_of(x)));
    return has_argument(call, "max") ? binary(call->graph, &op_minimum, x, bound(call, "max", dtype_of(x)))
                                     : x;
}

/* The extreme of the two that are not NaN. */
static Value *import_fmax(Call *call) {
    Graph *graph = call->graph;
    Value *a = number(call, "self"), *b = number(call, "other");
    Value *first = where(graph, is_nan(graph, a), b, a), *second = where(graph, is_nan(graph, b), a, b);
    return binary(graph, call->row->op, first, second);
}

static Value *import_nan_to_num(Call *call) {
    Graph *graph = call->graph;
    Value *x = self(call), *y = x;
    DType dtype = result_layout(call).scalar->dtype;
    double largest = dtype == F16 ? 0x1.ffcp15 : dtype == BF16 ? 0x1.fep127 : FLT_MAX;
    double nan = real_or(call, "nan", 0), high = real_or(call, "posinf", largest),
           low = real_or(call, "neginf", -largest);
    if (!is_float(dtype_of(x))) return x;
    y = replace_with(graph, is_nan(graph, x), y, nan);
    y = replace_with(graph, is_above(graph, x, FLT_MAX), y, high);
    return replace_with(graph, is_below(graph, x, -FLT_MAX), y, low);
}

static Value *import_logit(Call *call) {
    Graph *graph = call->graph;
    Value *x = promoted(call, "self");
    double margin = real_or(call, "eps", -1);
    if (margin >= 0) {
        Value *is_small = is_below(graph, x, margin);
        x = replace_with(graph, is_small, with_number(graph, &op_minimum, x, 1 - margin), margin);
    }
    return logarithm(graph, divide(graph, x, plus(graph, negate(graph, x), 1)));
}

static Value *x_log_y(Graph *graph, Value *x, Value *y) {
    Value *product = multiply(graph, x, logarithm(graph, y)), *is_zero = with_number(graph, &op_equal, x, 0);
    return replace_with(graph, both(graph, is_zero, logical_not(graph, is_nan(graph, y))), product, 0);
}

static Value *to_radians(Graph *graph, Value *x) { return times(graph, x, M_PI / 180); }
static Value *to_degrees(Graph *graph, Value *x) { return times(graph, x, 180 / M_PI); }

static Value *real_angle(Graph *graph, Value *x) {
    Value *angle = times(graph, cast(graph, is_below(graph, x, 0), F32), M_PI);
    return where(graph, is_nan(graph, x), x, angle);
}

const AtenOperator aten_arithmetic[] = {
    ATEN("add", import_sum, LINEAR, .op = &op_add),
    ATEN("sub", import_sum, LINEAR, .op = &op_sub),
    ATEN("subtract", import_sum, LINEAR, .op = &op_sub),
    ATEN("rsub", import_sum, LINEAR, .op = &op_sub, .variant = true),
    ATEN("neg", import_unary, TAKES_COMPLEX, .op = &op_neg),
    ATEN("negative", import_unary, TAKES_COMPLEX, .op = &op_neg),
    ATEN("mul", import_binary, .op = &op_mul),
    ATEN("multiply", import_binary, .op = &op_mul),
    ATEN("div", import_div),
    ATEN("divide", import_div),
    ATEN("true_divide", import_div),
    ATEN("floor_divide", import_binary, .op = &op_floor_div),
    ATEN("fmod", import_binary, .op = &op_fmod),
    ATEN("remainder", import_binary, .op = &op_remainder),
    ATEN("addcmul", import_addc, .op = &op_mul),
    ATEN("addcdiv", import_addc, .op = &op_div),
    ATEN("lerp", import_lerp),
    ATEN("minimum", import_binary, .op = &op_minimum),
    ATEN("maximum", import_binary, .op = &op_maximum),
    ATEN("fmin", import_fmax, .op = &op_minimum),
    ATEN("fmax", import_fmax, .op = &op_maximum),
    ATEN("clamp", import_clamp),
    ATEN("clip", import_clamp),
    ATEN("clamp_min", import_clamp),
    ATEN("clamp_max", import_clamp),
    ATEN("nan_to_num", import_nan_to_num),
    ATEN("abs", import_unary, .op = &op_abs),
    ATEN("absolute", import_unary, .op = &op_abs),
    ATEN("sign", import_unary, .op = &op_sign),
    ATEN("sgn", import_unary, .op = &op_sign),
    ATEN("copysign", import_binary, .op = &op_copysign),
    ATEN("angle", import_formula, .formula = real_angle),
    ATEN("floor", import_rounding, .op = &op_floor),
    ATEN("ceil", import_rounding, .op = &op_ceil),
    ATEN("round", import_rounding, .op = &op_round),
    ATEN("trunc", import_rounding, .op = &op_trunc),
    ATEN("fix", import_rounding, .op = &op_trunc),
    ATEN("frac", import_formula, .formula = fractional_part),
    ATEN("pow", import_pow),
    ATEN("square", import_square),
    ATEN("sqrt", import_unary, .op = &op_sqrt),
    ATEN("rsqrt", import_unary, .op = &op_rsqrt),
    ATEN("reciprocal", import_formula, .formula = reciprocal),
    ATEN("hypot", import_binary, .op = &op_hypot),
    ATEN("exp", import_unary, .op = &op_exp),
    ATEN("expm1", import_unary, .op = &op_expm1),
    ATEN("exp2", import_formula, .formula = power_of_two),
    ATEN("log", import_unary, .op = &op_log),
    ATEN("log1p", import_unary, .op = &op_log1p),
    ATEN("log2", import_formula, .formula = binary_logarithm),
    ATEN("log10", import_formula, .formula = decimal_logarithm),
    ATEN("logit", import_logit),
    ATEN("logaddexp", import_combination, .combine = log_add_exp),
    ATEN("xlogy", import_combination, .combine = x_log_y),
    ATEN("erf", import_unary, .op = &op_erf),
    ATEN("erfc", import_unary, .op = &op_erfc),
    ATEN("special_erf", import_unary, .op = &op_erf),
    ATEN("sigmoid", import_unary, .op = &op_sigmoid),
    ATEN("special_expit", import_unary, .op = &op_sigmoid),
    ATEN("silu", import_unary, .op = &op_silu),
    ATEN("sin", import_unary, .op = &op_sin),
    ATEN("cos", import_unary, .op = &op_cos),
    ATEN("tan", import_formula, .formula = tangent),
    ATEN("sinc", import_formula, .formula = cardinal_sine),
    ATEN("asin", import_formula, .formula = arc_sine),
    ATEN("acos", import_formula, .formula = arc_cosine),
    ATEN("atan", import_formula, .formula = arc_tangent),
    ATEN("atan2", import_binary, .op = &op_atan2),
    ATEN("arctan2", import_binary, .op = &op_atan2),
    ATEN("sinh", import_unary, .op = &op_sinh),
    ATEN("cosh", import_unary, .op = &op_cosh),
    ATEN("tanh", import_unary, .op = &op_tanh),
    ATEN("asinh", import_formula, .formula = area_sine),
    ATEN("acosh", import_formula, .formula = area_cosine),
    ATEN("atanh", import_formula, .formula = area_tangent),
    ATEN("deg2rad", import_formula, .formula = to_radians),
    ATEN("rad2deg", import_formula, .formula = to_degrees),
    {0},
};
