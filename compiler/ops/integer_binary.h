/* Arithmetic on two quantized tensors of any widths, which broadcast as elementwise inputs do. */
#ifndef TINE_OPS_INTEGER_BINARY_H
#define TINE_OPS_INTEGER_BINARY_H

#include "ops/quantized.h"
#include "ops/rounding.h"

/* Rescale */
extern const Operator op_integer_add, op_integer_sub, op_integer_minimum, op_integer_maximum, op_integer_mul,
    op_integer_div;

/* Which of them stands for a float operator, or NULL. */
const Operator *integer_binary_for(const Operator *real);

/* docs/arithmetic.md explains these. */
typedef struct {
    int operation, headroom;
    tine_scale a_scale, b_scale, scale;
    tine_format output;
} BinaryArithmetic;

BinaryArithmetic binary_arithmetic(const Node *node);
/* All of that but the operation, and the operands' formats. */
void set_binary_fields(Lowering *lowering, Step *step, const Node *node);

#endif
