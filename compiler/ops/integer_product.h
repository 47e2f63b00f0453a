/* What the integer forms of matmul and attention share: sums of products of two quantized tensors.
 * runtime/kernels/product_int.h computes them. */
#ifndef TINE_OPS_INTEGER_PRODUCT_H
#define TINE_OPS_INTEGER_PRODUCT_H

#include "ops/rounding.h"

enum { LONGEST_INTEGER_PRODUCT = 1 << 16, PRODUCT_ROWS = 4 };

/* The greatest magnitude of a stored number less the zero point. */
int32_t greatest_steps(Type type);

/* The least right shift that brings sums up to this magnitude within 2^30. */
int32_t sum_shift(int64_t bound);

/* Elements less the zero point, as F32. In a left operand, -32768 counts as -32767. */
Tensor operand_steps(Context *cx, const Tensor *tensor, bool is_left);

/* A sum of their products, which a double holds exactly, shifted right. */
static inline int32_t shifted_sum(double sum, int32_t shift) { return (int32_t)((int64_t)sum >> shift); }

/* Quantizes the constants among the first `count` inputs, as wide as the widest of the others. False if one
 * cannot be. */
bool quantize_operands(Graph *graph, Value *const *inputs, int count, Value **operands);

/* matmul.c: an operand as [batch, rows, columns], and the fields of a call whose operands start with two such
 * and the result. */
View stack_of_matrices(Lowering *lowering, Value *value, bool needs_dense_rows);
void describe_integer_matmul(Lowering *lowering, Step *step, const Node *node, int64_t block);

/* A count of columns as whole pairs and whole vectors of int32. */
int64_t padded_columns(const Lowering *lowering, int64_t columns);
View strips_scratch(Lowering *lowering, int64_t depth, int64_t columns);

#endif
