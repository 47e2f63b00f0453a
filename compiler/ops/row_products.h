/* The product of an int8 row with constant int8 weights [columns, depth], inside another operator. */
#ifndef TINE_OPS_ROW_PRODUCTS_H
#define TINE_OPS_ROW_PRODUCTS_H

#include "ops/rounding.h"

/* What a sum may reach, with its bias, before it is rescaled. */
enum { LARGEST_ROW_SUM = 1 << 29 };

bool is_plain_constant(const Value *value, DType dtype, Shape shape);
/* Whether x is int8, and the weights fit it and keep every sum within LARGEST_ROW_SUM. */
bool is_row_product(const Value *x, const Value *weights, int64_t columns);

int32_t row_sum(const Tensor *x, int64_t row, const Tensor *weights, int64_t column);

/* The operands and the fields of tine_multiply_row. */
View row_weights(Lowering *lowering, Value *weights);
View row_patch(Lowering *lowering, int64_t depth);
View row_sums(Lowering *lowering, int64_t columns);
void set_row_product_field(Lowering *lowering, Step *step, const char *name, const Value *x, int64_t columns);

#endif
