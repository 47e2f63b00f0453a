/* Compositions of elementwise operators, in forms that keep their accuracy near zero and do not overflow. */
#include "import/formulas.h"

#include "ops/views.h"

#include <math.h>

Value *plus(Graph *graph, Value *x, double number) {
    return number == 0 ? x : with_number(graph, &op_add, x, number);
}
Value *times(Graph *graph, Value *x, double number) {
    return number == 1 ? x : with_number(graph, &op_mul, x, number);
}
Value *is_below(Graph *graph, Value *x, double number) { return with_number(graph, &op_less, x, number); }

Value *is_above(Graph *graph, Value *x, double number) {
    return binary(graph, &op_less, scalar(graph, dtype_of(x), number), x);
}

Value *keep_or(Graph *graph, Value *condition, Value *x, double number) {
    return where(graph, condition, x, scalar(graph, dtype_of(x), number));
}

Value *replace_with(Graph *graph, Value *condition, Value *x, double number) {
    return where(graph, condition, scalar(graph, dtype_of(x), number), x);
}

Value *power(Graph *graph, Value *x, double exponent) {
    if (exponent == 1) return x;
    if (exponent == 2) return square(graph, x);
    if (exponent == 3) return multiply(graph, square(graph, x), x);
    if (is_float(dtype_of(x))) {
        if (exponent == 0.5) return square_root(graph, x);
        if (exponent == -0.5) return unary(graph, &op_rsqrt, x);
        if (exponent == -1 || exponent == -2) return reciprocal(graph, exponent == -1 ? x : square(graph, x));
    }
    return with_number(graph, &op_pow, x, exponent);
}

Value *logical_not(Graph *graph, Value *x) { return with_number(graph, &op_xor, cast(graph, x, BOOL), true); }

Value *is_nan(Graph *graph, Value *x) {
    return is_float(dtype_of(x)) ? binary(graph, &op_not_equal, x, x)
                                 : filled(graph, BOOL, shape_of(x), false);
}

Value *is_infinite(Graph *graph, Value *x) {
    return with_number(graph, &op_equal, absolute(graph, cast(graph, x, F32)), INFINITY);
}

Value *is_finite(Graph *graph, Value *x) {
    return is_below(graph, absolute(graph, cast(graph, x, F32)), INFINITY);
}

Value *reciprocal(Graph *graph, Value *x) { return divide(graph, scalar(graph, F32, 1), x); }
Value *fractional_part(Graph *graph, Value *x) { return subtract(graph, x, unary(graph, &op_trunc, x)); }
Value *power_of_two(Graph *graph, Value *x) { return binary(graph, &op_pow, scalar(graph, F32, 2), x); }
Value *binary_logarithm(Graph *graph, Value *x) {
    return with_number(graph, &op_div, logarithm(graph, x), M_LN2);
}
Value *decimal_logarithm(Graph *graph, Value *x) {
    return with_number(graph, &op_div, logarithm(graph, x), M_LN10);
}

Value *tangent(Graph *graph, Value *x) {
    Value *sine = unary(graph, &op_sin, x);
    return divide(graph, sine, unary(graph, &op_cos, x));
}

/* x * x - 1, without cancellation near 1 */
static Value *square_less_one(Graph *graph, Value *x) {
    Value *above = plus(graph, x, 1);
    return multiply(graph, above, plus(graph, x, -1));
}

static Value *other_leg(Graph *graph, Value *x) {
    return square_root(graph, subtract(graph, scalar(graph, F32, 0), square_less_one(graph, x)));
}

Value *arc_sine(Graph *graph, Value *x) { return binary(graph, &op_atan2, x, other_leg(graph, x)); }
Value *arc_cosine(Graph *graph, Value *x) { return binary(graph, &op_atan2, other_leg(graph, x), x); }
Value *arc_tangent(Graph *graph, Value *x) { return with_number(graph, &op_atan2, x, 1); }

Value *area_tangent(Graph *graph, Value *x) {
    Value *forward = unary(graph, &op_log1p, x), *backward = unary(graph, &op_log1p, negate(graph, x));
    return times(graph, subtract(graph, forward, backward), 0.5);
}

/* log1p(|x| + x^2 / (1 + sqrt(1 + x^2))), with the fraction divided through by |x| */
Value *area_sine(Graph *graph, Value *x) {
    Value *size = absolute(graph, x), *inverse = reciprocal(graph, size);
    Value *root = square_root(graph, plus(graph, square(graph, inverse), 1));
    Value *excess = divide(graph, size, add(graph, inverse, root));
    return binary(graph, &op_copysign, unary(graph, &op_log1p, add(graph, size, excess)), x);
}

Value *area_cosine(Graph *graph, Value *x) {
    Value *above = square_root(graph, plus(graph, x, 1)), *below = square_root(graph, plus(graph, x, -1));
    return logarithm(graph, add(graph, x, multiply(graph, above, below)));
}

Value *cardinal_sine(Graph *graph, Value *x) {
    Value *angle = times(graph, x, M_PI), *ratio = divide(graph, unary(graph, &op_sin, angle), angle);
    return replace_with(graph, with_number(graph, &op_equal, x, 0), ratio, 1);
}

/* log(1 + exp(-|x|)) */
static Value *softplus_excess(Graph *graph, Value *x) {
    return unary(graph, &op_log1p, exponential(graph, negate(graph, absolute(graph, x))));
}

Value *log_add_exp(Graph *graph, Value *a, Value *b) {
    Value *are_equal = binary(graph, &op_equal, a, b); /* infinities too, whose difference is NaN */
    Value *excess = softplus_excess(graph, replace_with(graph, are_equal, subtract(graph, a, b), 0));
    return add(graph, binary(graph, &op_maximum, a, b), excess);
}

Value *relu(Graph *graph, Value *x) {
    return is_float(dtype_of(x)) ? clamp(graph, x, 0, INFINITY) : with_number(graph, &op_maximum, x, 0);
}

Value *leaky_relu(Graph *graph, Value *x, Value *slope) {
    Value *is_positive = is_above(graph, x, 0);
    return where(graph, is_positive, x, multiply(graph, x, slope));
}

Value *elu(Graph *graph, Value *x, double alpha, double rate) {
    Value *is_positive = is_above(graph, x, 0);
    return where(graph, is_positive, x, times(graph, unary(graph, &op_expm1, times(graph, x, rate)), alpha));
}

Value *softplus(Graph *graph, Value *x, double beta, double threshold) {
    Value *scaled = times(graph, x, beta), *is_linear = is_above(graph, scaled, threshold);
    return where(graph, is_linear, x,
                 times(graph, unary(graph, &op_log1p, exponential(graph, scaled)), 1 / beta));
}

Value *hard_sigmoid(Graph *graph, Value *x) {
    return times(graph, clamp(graph, plus(graph, x, 3), 0, 6), 1.0 / 6);
}
Value *hard_swish(Graph *graph, Value *x) { return multiply(graph, x, hard_sigmoid(graph, x)); }

Value *log_sigmoid(Graph *graph, Value *x) {
    Value *excess = softplus_excess(graph, x);
    return subtract(graph, with_number(graph, &op_minimum, x, 0), excess);
}

/* If the exponential overflows, the tanh is still 1. */
Value *mish(Graph *graph, Value *x) {
    return multiply(graph, x, unary(graph, &op_tanh, unary(graph, &op_log1p, exponential(graph, x))));
}
