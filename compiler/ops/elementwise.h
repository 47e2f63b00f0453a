/* Functions of single elements. A node's inputs have one rank and one element type, and broadcast along
 * axes of size 1. Floats follow IEEE, and minimum, maximum and clamp pass a NaN on. Integers wrap, and
 * dividing one by zero gives zero. */
#ifndef TINE_OPS_ELEMENTWISE_H
#define TINE_OPS_ELEMENTWISE_H

#include "ir/graph.h"

/* Floats only. `round` takes ties to even. */
extern const Operator op_floor, op_ceil, op_round, op_trunc, op_sqrt, op_rsqrt, op_exp, op_expm1, op_sinh,
    op_cosh, op_log, op_log1p, op_sin, op_cos, op_tanh, op_sigmoid, op_erf, op_erfc, op_silu, op_gelu,
    op_gelu_tanh, op_atan2, op_copysign, op_hypot;

/* Floats and integers. Integer `div` truncates; `fmod` has the dividend's sign, `remainder` the divisor's. */
extern const Operator op_neg, op_abs, op_sign, op_add, op_sub, op_mul, op_div, op_floor_div, op_fmod,
    op_remainder, op_pow, op_minimum, op_maximum;
extern const Operator op_equal, op_not_equal, op_less, op_less_equal;
extern const Operator op_clamp; /* (x, low, high): min(max(x, low), high) */
extern const Operator op_where; /* (BOOL condition, if true, if false) */

/* Integers and BOOL. Logical not is `xor` with true. */
extern const Operator op_and, op_or, op_xor, op_shift_left, op_shift_right;

/* Until number formats are settled, halves are held as F32. These mark where the author went from float32 to
 * FP16, which rounds, and back. */
extern const Operator op_to_half, op_to_single;

static inline bool is_half_mark(const Node *node) {
    return node->op == &op_to_half || node->op == &op_to_single;
}

typedef struct {
    DType to;
} Cast;

extern const Operator op_cast;

/* The builders align ranks as NumPy does. They do not convert types. */
Value *unary(Graph *graph, const Operator *op, Value *x);
Value *binary(Graph *graph, const Operator *op, Value *a, Value *b);
Value *ternary(Graph *graph, const Operator *op, Value *a, Value *b, Value *c);
/* With a number of x's type as the second operand. */
Value *with_number(Graph *graph, const Operator *op, Value *x, double number);
/* For floats, an infinite bound means none. */
Value *clamp(Graph *graph, Value *x, double low, double high);
Value *cast(Graph *graph, Value *x, DType to);

static inline Value *add(Graph *graph, Value *a, Value *b) { return binary(graph, &op_add, a, b); }
static inline Value *subtract(Graph *graph, Value *a, Value *b) { return binary(graph, &op_sub, a, b); }
static inline Value *multiply(Graph *graph, Value *a, Value *b) { return binary(graph, &op_mul, a, b); }
static inline Value *divide(Graph *graph, Value *a, Value *b) { return binary(graph, &op_div, a, b); }

static inline Value *where(Graph *graph, Value *condition, Value *if_true, Value *if_false) {
    return ternary(graph, &op_where, condition, if_true, if_false);
}

#endif
