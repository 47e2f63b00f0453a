/* Functions of single elements that have no core operator, as short compositions. They are fused later. */
#ifndef TINE_IMPORT_FORMULAS_H
#define TINE_IMPORT_FORMULAS_H

#include "ops/elementwise.h"

/* With a number of x's type. Adding 0 and multiplying by 1 add no node. */
Value *plus(Graph *graph, Value *x, double number);
Value *times(Graph *graph, Value *x, double number);
Value *is_above(Graph *graph, Value *x, double number);
Value *is_below(Graph *graph, Value *x, double number);
/* x where the condition holds, else the number. */
Value *keep_or(Graph *graph, Value *condition, Value *x, double number);
/* The number where the condition holds, else x. */
Value *replace_with(Graph *graph, Value *condition, Value *x, double number);
Value *power(Graph *graph, Value *x, double exponent);

static inline Value *negate(Graph *graph, Value *x) { return unary(graph, &op_neg, x); }
static inline Value *absolute(Graph *graph, Value *x) { return unary(graph, &op_abs, x); }
static inline Value *square(Graph *graph, Value *x) { return multiply(graph, x, x); }
static inline Value *square_root(Graph *graph, Value *x) { return unary(graph, &op_sqrt, x); }
static inline Value *exponential(Graph *graph, Value *x) { return unary(graph, &op_exp, x); }
static inline Value *logarithm(Graph *graph, Value *x) { return unary(graph, &op_log, x); }
static inline Value *both(Graph *graph, Value *a, Value *b) { return binary(graph, &op_and, a, b); }
static inline Value *either(Graph *graph, Value *a, Value *b) { return binary(graph, &op_or, a, b); }

Value *logical_not(Graph *graph, Value *x);
Value *is_nan(Graph *graph, Value *x);
Value *is_infinite(Graph *graph, Value *x);
Value *is_finite(Graph *graph, Value *x);

Value *reciprocal(Graph *graph, Value *x);
Value *fractional_part(Graph *graph, Value *x);
Value *power_of_two(Graph *graph, Value *x);
Value *binary_logarithm(Graph *graph, Value *x);
Value *decimal_logarithm(Graph *graph, Value *x);
Value *tangent(Graph *graph, Value *x);
Value *arc_sine(Graph *graph, Value *x);
Value *arc_cosine(Graph *graph, Value *x);
Value *arc_tangent(Graph *graph, Value *x);
Value *area_sine(Graph *graph, Value *x);
Value *area_cosine(Graph *graph, Value *x);
Value *area_tangent(Graph *graph, Value *x);
/* sin(pi x) / (pi x) */
Value *cardinal_sine(Graph *graph, Value *x);
Value *log_add_exp(Graph *graph, Value *a, Value *b);

Value *relu(Graph *graph, Value *x);
Value *leaky_relu(Graph *graph, Value *x, Value *slope);
/* x above 0, else alpha * (exp(rate * x) - 1) */
Value *elu(Graph *graph, Value *x, double alpha, double rate);
/* x itself where beta * x is above the threshold. */
Value *softplus(Graph *graph, Value *x, double beta, double threshold);
Value *hard_sigmoid(Graph *graph, Value *x);
Value *hard_swish(Graph *graph, Value *x);
Value *log_sigmoid(Graph *graph, Value *x);
Value *mish(Graph *graph, Value *x);

#endif
