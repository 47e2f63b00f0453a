/* Elementwise arithmetic, comparisons and logic. */
#include "import/onnx/operators/operators.h"

#include "import/onnx/operators/element_types.h"
#include "ir/evaluate.h"

#include <float.h>
#include <math.h>

static Value *import_unary(OnnxCall *call) { return unary(call->graph, call->row->op, onnx_input(call, 0)); }

Value *import_onnx_formula(OnnxCall *call) { return call->row->formula(call->graph, onnx_input(call, 0)); }

static Value *combine_inputs(OnnxCall *call, const Operator *op) {
    Value *result = onnx_numbers(call, 0);
    for (int i = 1; i < call->inputs.count; i++)
        result = binary(call->graph, op, result, onnx_numbers(call, i));
    return onnx_like_first_input(call, result);
}

static Value *combine_pair(OnnxCall *call, const Operator *op) {
    onnx_expect(call, call->inputs.count == 2);
    return combine_inputs(call, op);
}

static Value *import_binary(OnnxCall *call) { return combine_pair(call, call->row->op); }
static Value *import_variadic(OnnxCall *call) { return combine_inputs(call, call->row->op); }

static Value *import_mean(OnnxCall *call) {
    onnx_expect(call, is_float(dtype_of(onnx_input(call, 0))));
    return with_number(call->graph, &op_div, combine_inputs(call, &op_add), call->inputs.count);
}

static Value *import_mod(OnnxCall *call) {
    return combine_pair(call, onnx_flag(call, "fmod", false) ? &op_fmod : &op_remainder);
}

static Value *import_bit_shift(OnnxCall *call) {
    onnx_expect(call, onnx_has(call, "direction"));
    bool is_right = onnx_choice(call, "direction", (const char *[]){"LEFT", "RIGHT", NULL});
    return combine_pair(call, is_right ? &op_shift_right : &op_shift_left);
}

static Value *import_bitwise_not(OnnxCall *call) {
    return onnx_like_first_input(call, with_number(call->graph, &op_xor, onnx_numbers(call, 0), -1));
}

static Value *raise_in(Graph *graph, DType dtype, Value *base, Value *exponent) {
    Value *x = cast(graph, base, dtype), *y = cast(graph, exponent, dtype);
    double number;
    bool is_one_number = uniform_constant(graph->cx, y, &number) && (dtype == F32 || fabs(number) < 0x1p53);
    return cast(graph, is_one_number ? power(graph, x, number) : binary(graph, &op_pow, x, y),
                dtype_of(base));
}

/* Whole powers of an integer have more digits than a float holds. */
static Value *raise_integer_to_float(Graph *graph, Value *base, Value *exponent) {
    Value *is_whole = binary(graph, &op_equal, unary(graph, &op_trunc, exponent), exponent);
    is_whole = both(graph, is_whole, is_below(graph, absolute(graph, exponent), 0x1p62));
    Value *exact = raise_in(graph, I64, base, keep_or(graph, is_whole, exponent, 0));
    if (is_uniformly(graph->cx, is_whole, true)) return exact;
    return where(graph, is_whole, exact, raise_in(graph, F32, base, exponent));
}

/* The two may differ in type. The result has the base's. */
static Value *import_pow(OnnxCall *call) {
    Graph *graph = call->graph;
    Value *base = onnx_input(call, 0);
    call->gives_halves = onnx_binding(call, 0).is_half;
    Value *exponent = call->gives_halves ? onnx_numbers(call, 1) : onnx_widened(call, 1);
    Shape shape = broadcast_shapes(call->cx, shape_of(base), shape_of(exponent));
    bool has_float_base = is_float(dtype_of(base));
    Value *y = !has_float_base && is_float(dtype_of(exponent))
                   ? raise_integer_to_float(graph, base, exponent)
                   : raise_in(graph, has_float_base ? F32 : I64, base, exponent);
    return broadcast(graph, y, shape);
}

/* Until opset 11, the bounds were attributes. */
static Value *clip_bound(OnnxCall *call, const char *name, int index) {
    if (onnx_has(call, name)) return scalar(call->graph, F32, onnx_float(call, name, 0));
    Value *bound = onnx_optional_input(call, index);
    return bound ? reshape(call->graph, bound, (Shape){0}) : NULL;
}

static Value *import_clip(OnnxCall *call) {
    Graph *graph = call->graph;
    Value *x = onnx_input(call, 0), *low = clip_bound(call, "min", 1), *high = clip_bound(call, "max", 2);
    double least = -INFINITY, most = INFINITY;
    if (is_float(dtype_of(x)) && (!low || uniform_constant(call->cx, low, &least)) &&
        (!high || uniform_constant(call->cx, high, &most)))
        return clamp(graph, x, least, most);
    if (low) x = binary(graph, &op_maximum, x, low);
    return high ? binary(graph, &op_minimum, x, high) : x;
}

static Value *comparable(OnnxCall *call, int index) {
    Value *x = onnx_numbers(call, index);
    return dtype_of(x) == BOOL ? cast(call->graph, x, U8) : x;
}

/* The variant swaps the operands. */
static Value *import_comparison(OnnxCall *call) {
    Value *a = comparable(call, call->row->variant), *b = comparable(call, !call->row->variant);
    return binary(call->graph, call->row->op, a, b);
}

static Value *import_is_inf(OnnxCall *call) {
    Graph *graph = call->graph;
    Value *x = onnx_numbers(call, 0);
    Value *is_high = is_above(graph, x, onnx_flag(call, "detect_positive", true) ? FLT_MAX : INFINITY);
    return either(graph, is_high,
                  is_below(graph, x, onnx_flag(call, "detect_negative", true) ? -FLT_MAX : -INFINITY));
}

static Value *import_where(OnnxCall *call) {
    Value *condition = onnx_input(call, 0), *if_true = onnx_input(call, 1);
    return where(call->graph, condition, if_true, onnx_input(call, 2));
}

const OnnxOperator onnx_arithmetic[] = {
    ONNX("Add", import_binary, .op = &op_add),
    ONNX("Sub", import_binary, .op = &op_sub),
    ONNX("Mul", import_binary, .op = &op_mul),
    ONNX("Div", import_binary, .op = &op_div),
    ONNX("Mod", import_mod),
    ONNX("Pow", import_pow),
    ONNX("Sum", import_variadic, .op = &op_add),
    ONNX("Min", import_variadic, .op = &op_minimum),
    ONNX("Max", import_variadic, .op = &op_maximum),
    ONNX("Mean", import_mean),
    ONNX("Clip", import_clip),
    ONNX("Neg", import_unary, .op = &op_neg),
    ONNX("Abs", import_unary, .op = &op_abs),
    ONNX("Sign", import_unary, .op = &op_sign),
    ONNX("Floor", import_unary, .op = &op_floor),
    ONNX("Ceil", import_unary, .op = &op_ceil),
    ONNX("Round", import_unary, .op = &op_round),
    ONNX("Reciprocal", import_onnx_formula, .formula = reciprocal),
    ONNX("Sqrt", import_unary, .op = &op_sqrt),
    ONNX("Exp", import_unary, .op = &op_exp),
    ONNX("Expm1", import_unary, .op = &op_expm1),
    ONNX("Log", import_unary, .op = &op_log),
    ONNX("Log1p", import_unary, .op = &op_log1p),
    ONNX("Erf", import_unary, .op = &op_erf),
    ONNX("Sigmoid", import_unary, .op = &op_sigmoid),
    ONNX("Sin", import_unary, .op = &op_sin),
    ONNX("Cos", import_unary, .op = &op_cos),
    ONNX("Tan", import_onnx_formula, .formula = tangent),
    ONNX("Asin", import_onnx_formula, .formula = arc_sine),
    ONNX("Acos", import_onnx_formula, .formula = arc_cosine),
    ONNX("Atan", import_onnx_formula, .formula = arc_tangent),
    ONNX("Sinh", import_unary, .op = &op_sinh),
    ONNX("Cosh", import_unary, .op = &op_cosh),
    ONNX("Tanh", import_unary, .op = &op_tanh),
    ONNX("Asinh", import_onnx_formula, .formula = area_sine),
    ONNX("Acosh", import_onnx_formula, .formula = area_cosine),
    ONNX("Atanh", import_onnx_formula, .formula = area_tangent),
    ONNX("Equal", import_comparison, .op = &op_equal),
    ONNX("Less", import_comparison, .op = &op_less),
    ONNX("LessOrEqual", import_comparison, .op = &op_less_equal),
    ONNX("Greater", import_comparison, .op = &op_less, .variant = true),
    ONNX("GreaterOrEqual", import_comparison, .op = &op_less_equal, .variant = true),
    ONNX("IsNaN", import_onnx_formula, .formula = is_nan),
    ONNX("IsInf", import_is_inf),
    ONNX("Where", import_where),
    ONNX("Not", import_onnx_formula, .formula = logical_not),
    ONNX("And", import_binary, .op = &op_and),
    ONNX("Or", import_binary, .op = &op_or),
    ONNX("Xor", import_binary, .op = &op_xor),
    ONNX("BitwiseNot", import_bitwise_not),
    ONNX("BitwiseAnd", import_binary, .op = &op_and),
    ONNX("BitwiseOr", import_binary, .op = &op_or),
    ONNX("BitwiseXor", import_binary, .op = &op_xor),
    ONNX("BitShift", import_bit_shift),
    {0},
};
