#include "ops/elementwise.h"

#include "base/arithmetic.h"
#include "lower/loops.h"
#include "ops/checks.h"
#include "ops/elementwise_quantize.h"
#include "ops/spectrum.h"
#include "ops/views.h"

#include <math.h>

static void infer_shape(Context *cx, Node *node, DType dtype) {
    Shape shape = shape_of(node->inputs[0]);
    for (int i = 0; i < node->input_count; i++) {
        require(cx, node, rank_of(node->inputs[i]) == shape.rank, "inputs of one rank");
        require(cx, node, !is_quantized(node->inputs[i]->type), "inputs that are not quantized");
        shape = broadcast_shapes(cx, shape, shape_of(node->inputs[i]));
    }
    node->outputs[0]->type = plain_type(dtype, shape);
}

static DType operand_dtype(const Node *node) { return dtype_of(node->inputs[node->input_count - 1]); }

static void infer_function(Context *cx, Node *node) {
    const Elementwise *function = node->op->elementwise;
    DType dtype = operand_dtype(node);
    for (int i = 0; i < node->input_count; i++) {
        bool is_condition = node->op == &op_where && i == 0;
        require(cx, node, dtype_of(node->inputs[i]) == (is_condition ? BOOL : dtype), "inputs of one type");
    }
    if (is_float(dtype)) require(cx, node, function->real, "integer inputs");
    if (!is_float(dtype)) require(cx, node, function->integer, "float inputs");
    infer_shape(cx, node, function->is_predicate ? BOOL : dtype);
}

static void evaluate_row(const Node *node, const Tensor *inputs, const int64_t *from, const int64_t *steps,
                         Tensor *output, int64_t to, int64_t length) {
    const Elementwise *function = node->op->elementwise;
    bool is_real = is_float(operand_dtype(node));
    double reals[3];
    int64_t integers[3];
    for (int64_t i = 0; i < length; i++) {
        for (int j = 0; j < function->arity; j++) {
            int64_t at = from[j] + i * steps[j];
            if (!is_real)
                integers[j] = get_integer(&inputs[j], at);
            else
                reals[j] = inputs[j].type.dtype == F32 ? ((const float *)inputs[j].data)[at]
                                                       : get_real(&inputs[j], at);
        }
        if (!is_real)
            set_integer(output, to + i, function->integer(integers));
        else if (output->type.dtype == F32)
            ((float *)output->data)[to + i] = (float)function->real(reals);
        else
            set_real(output, to + i, function->real(reals));
    }
}

static void evaluate_function(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    (void)cx;
    Shape rows = outputs->type.shape;
    int64_t length = 1, index[MAX_RANK] = {0}, from[3] = {0}, steps[3] = {0}, to = 0;
    while (rows.rank > 0 && length == 1) length = rows.dims[--rows.rank];
    Strides strides[3];
    for (int j = 0; j < node->input_count; j++) {
        strides[j] = broadcast_strides(inputs[j].type.shape);
        steps[j] = strides[j].of[rows.rank];
    }
    do {
        for (int j = 0; j < node->input_count; j++) from[j] = index_offset(rows.rank, index, &strides[j]);
        evaluate_row(node, inputs, from, steps, outputs, to, length);
        to += length;
    } while (next_index(rows, index));
}

/* Each operator is one line below: its meaning as an expression in x[0], x[1] and x[2]. */

#define OPERATOR(function, count, predicate, real, integer, ...)                                       \
    const Operator op_##function = {.name = #function,                                                 \
                                    .required_inputs = (count),                                        \
                                    .max_inputs = (count),                                             \
                                    .elementwise =                                                     \
                                        &(const Elementwise){(count), (predicate), (real), (integer)}, \
                                    .evaluate = evaluate_function,                                     \
                                    .lower = lower_elementwise,                                        \
                                    .half_use = HALF_FOLLOWS,                                          \
                                    __VA_ARGS__}
#define REAL(function, meaning) \
    static double real_##function(const double *x) { return (meaning); }
#define INTEGER(function, meaning) \
    static int64_t integer_##function(const int64_t *x) { return (meaning); }

#define OF_FLOATS(function, count, meaning) \
    REAL(function, meaning)                 \
    OPERATOR(function, count, false, real_##function, NULL, .infer = infer_function)
#define OF_INTEGERS(function, meaning) \
    INTEGER(function, meaning)         \
    OPERATOR(function, 2, false, NULL, integer_##function, .infer = infer_function)
#define OF_NUMBERS(function, count, real, integer) \
    REAL(function, real)                           \
    INTEGER(function, integer)                     \
    OPERATOR(function, count, false, real_##function, integer_##function, .infer = infer_function)
/* The same, with an integer form on quantized tensors. Functions of one tensor need none: they become tables.
 */
#define ARITHMETIC(function, count, real, integer, hook)                                           \
    REAL(function, real)                                                                           \
    INTEGER(function, integer)                                                                     \
    OPERATOR(function, count, false, real_##function, integer_##function, .infer = infer_function, \
             .integer_use = INTEGER_OWN_SCALE, .quantize = (hook))
#define COMPARISON(function, meaning) \
    REAL(function, meaning)           \
    INTEGER(function, meaning)        \
    OPERATOR(function, 2, true, real_##function, integer_##function, .infer = infer_function)

static double least(double a, double b) { return isnan(a) || a < b ? a : b; }
static double greatest(double a, double b) { return isnan(a) || a > b ? a : b; }

static double floored_remainder(double a, double b) {
    double rest = fmod(a, b);
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

static double floored_quotient(double a, double b) {
    if (b == 0) return a / b;
    double rest = fmod(a, b);
    return round((a - rest) / b) - (rest != 0 && (rest < 0) != (b < 0));
}

static int64_t wrap(uint64_t bits) { return (int64_t)bits; }
static int64_t quotient(int64_t a, int64_t b) { return b == 0 ? 0 : b == -1 ? wrap(-(uint64_t)a) : a / b; }
static int64_t rest_of(int64_t a, int64_t b) { return b == 0 || b == -1 ? 0 : a % b; }
static bool was_rounded_up(int64_t a, int64_t b) { return rest_of(a, b) != 0 && (a < 0) != (b < 0); }

static int64_t integer_power(int64_t base, int64_t exponent) {
    if (exponent < 0 && base != 1 && base != -1) return 0;
    uint64_t power = 1;
    for (int bit = 63; bit >= 0; bit--) power *= power * ((uint64_t)exponent >> bit & 1 ? (uint64_t)base : 1);
    return wrap(power);
}

OF_FLOATS(floor, 1, floor(x[0]));
OF_FLOATS(ceil, 1, ceil(x[0]));
OF_FLOATS(round, 1, nearbyint(x[0]));
OF_FLOATS(trunc, 1, trunc(x[0]));
OF_FLOATS(sqrt, 1, sqrt(x[0]));
OF_FLOATS(rsqrt, 1, 1 / sqrt(x[0]));
OF_FLOATS(exp, 1, exp(x[0]));
OF_FLOATS(expm1, 1, expm1(x[0]));
OF_FLOATS(sinh, 1, sinh(x[0]));
OF_FLOATS(cosh, 1, cosh(x[0]));
OF_FLOATS(log, 1, log(x[0]));
OF_FLOATS(log1p, 1, log1p(x[0]));
OF_FLOATS(sin, 1, sin(x[0]));
OF_FLOATS(cos, 1, cos(x[0]));
OF_FLOATS(tanh, 1, tanh(x[0]));
OF_FLOATS(sigmoid, 1, 1 / (1 + exp(-x[0])));
OF_FLOATS(erf, 1, erf(x[0]));
OF_FLOATS(erfc, 1, erfc(x[0]));
OF_FLOATS(silu, 1, x[0] / (1 + exp(-x[0])));
OF_FLOATS(gelu, 1, x[0] / 2 * erfc(-x[0] / sqrt(2)));
OF_FLOATS(gelu_tanh, 1, x[0] / 2 * (1 + tanh(sqrt(2 / M_PI) * (x[0] + 0.044715 * pow(x[0], 3)))));
OF_FLOATS(atan2, 2, atan2(x[0], x[1]));
OF_FLOATS(copysign, 2, copysign(x[0], x[1]));

OF_NUMBERS(neg, 1, -x[0], wrap(-(uint64_t)x[0]));
OF_NUMBERS(abs, 1, fabs(x[0]), x[0] < 0 ? wrap(-(uint64_t)x[0]) : x[0]);
OF_NUMBERS(sign, 1, (x[0] > 0) - (x[0] < 0), (x[0] > 0) - (x[0] < 0));
ARITHMETIC(add, 2, x[0] + x[1], wrap((uint64_t)x[0] + (uint64_t)x[1]), quantize_binary);
ARITHMETIC(sub, 2, x[0] - x[1], wrap((uint64_t)x[0] - (uint64_t)x[1]), quantize_binary);
ARITHMETIC(mul, 2, x[0] * x[1], wrap((uint64_t)x[0] * (uint64_t)x[1]), quantize_binary);
ARITHMETIC(div, 2, x[0] / x[1], quotient(x[0], x[1]), quantize_binary);
OF_NUMBERS(floor_div, 2, floored_quotient(x[0], x[1]), quotient(x[0], x[1]) - was_rounded_up(x[0], x[1]));
OF_NUMBERS(fmod, 2, fmod(x[0], x[1]), rest_of(x[0], x[1]));
OF_NUMBERS(remainder, 2, floored_remainder(x[0], x[1]),
           rest_of(x[0], x[1]) + (was_rounded_up(x[0], x[1]) ? x[1] : 0));
OF_NUMBERS(pow, 2, pow(x[0], x[1]), integer_power(x[0], x[1]));
ARITHMETIC(minimum, 2, least(x[0], x[1]), min_of(x[0], x[1]), quantize_binary);
ARITHMETIC(maximum, 2, greatest(x[0], x[1]), max_of(x[0], x[1]), quantize_binary);
ARITHMETIC(clamp, 3, least(greatest(x[0], x[1]), x[2]), clamp_to(x[0], x[1], x[2]), quantize_clamp);
ARITHMETIC(where, 3, x[0] != 0 ? x[1] : x[2], x[0] ? x[1] : x[2], quantize_where);

COMPARISON(equal, x[0] == x[1]);
COMPARISON(not_equal, x[0] != x[1]);
COMPARISON(less, x[0] < x[1]);
COMPARISON(less_equal, x[0] <= x[1]);

OF_INTEGERS(and, x[0] & x[1]);
OF_INTEGERS(or, x[0] | x[1]);
OF_INTEGERS(xor, x[0] ^ x[1]);
OF_INTEGERS(shift_left, (uint64_t)x[1] > 63 ? 0 : wrap((uint64_t)x[0] << x[1]));
OF_INTEGERS(shift_right, x[0] >> ((uint64_t)x[1] > 63 ? 63 : x[1]));

REAL(hypot, hypot(x[0], x[1]))
OPERATOR(hypot, 2, false, real_hypot, NULL, .infer = infer_function, .integer_use = INTEGER_OWN_SCALE,
         .wide_inputs = 3, .quantize = quantize_hypot);

static double nearest_half(double x) {
    uint16_t bits;
    Tensor half = {{.dtype = F16}, &bits};
    set_real(&half, 0, x);
    return get_real(&half, 0);
}

OF_FLOATS(to_half, 1, nearest_half(x[0]));
OF_FLOATS(to_single, 1, x[0]);

static void infer_cast(Context *cx, Node *node) {
    DType to = ((const Cast *)node->attributes)->to;
    require(cx, node, to != BOOL && dtype_info(to)->c_type, "a type of number that graphs compute in");
    infer_shape(cx, node, to);
}

REAL(cast, x[0])
INTEGER(cast, x[0])
OPERATOR(cast, 1, false, real_cast, integer_cast, .infer = infer_cast,
         ATTRIBUTES(Cast, ATTRIBUTE(Cast, to, DTYPE)));

static Value *apply_aligned(Graph *graph, const Operator *op, Value **inputs, int count) {
    int rank = 0;
    for (int i = 0; i < count; i++) rank = (int)max_of(rank, rank_of(inputs[i]));
    for (int i = 0; i < count; i++) inputs[i] = raise_rank(graph, inputs[i], rank);
    return add_node(graph, op, inputs, count, NULL)->outputs[0];
}

Value *unary(Graph *graph, const Operator *op, Value *x) { return apply_aligned(graph, op, &x, 1); }

Value *binary(Graph *graph, const Operator *op, Value *a, Value *b) {
    return apply_aligned(graph, op, (Value *[]){a, b}, 2);
}

Value *ternary(Graph *graph, const Operator *op, Value *a, Value *b, Value *c) {
    return apply_aligned(graph, op, (Value *[]){a, b, c}, 3);
}

/* Made with x's rank, which saves a reshape. */
static Value *number_like(Graph *graph, const Value *x, double number) {
    Value *value = scalar(graph, dtype_of(x), number);
    while (rank_of(value) < rank_of(x)) value->type.shape = shape_append(graph->cx, shape_of(value), 1);
    return value;
}

Value *with_number(Graph *graph, const Operator *op, Value *x, double number) {
    return binary(graph, op, x, number_like(graph, x, number));
}

Value *clamp(Graph *graph, Value *x, double low, double high) {
    const DTypeInfo *info = dtype_info(dtype_of(x));
    Value *lower = number_like(graph, x, info->is_float ? low : fmax(low, (double)info->min));
    Value *upper = number_like(graph, x, info->is_float ? high : fmin(high, (double)info->max));
    return ternary(graph, &op_clamp, x, lower, upper);
}

Value *cast(Graph *graph, Value *x, DType to) {
    if (dtype_of(x) == to) return x;
    return to == BOOL ? with_number(graph, &op_not_equal, x, 0) : APPLY(graph, &op_cast, &(Cast){to}, x);
}
