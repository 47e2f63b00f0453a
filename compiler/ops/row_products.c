#include "ops/row_products.h"

#include "base/arithmetic.h"
#include "base/text.h"
#include "lower/pack.h"

bool is_plain_constant(const Value *value, DType dtype, Shape shape) {
    return value->is_constant && same_type(value->type, plain_type(dtype, shape));
}

bool is_row_product(const Value *x, const Value *weights, int64_t columns) {
    return is_integer_data(x->type) && dtype_of(x) == I8 && count_of(x) > 0 &&
           is_plain_constant(weights, I8, SHAPE(columns, size_of(x, -1))) &&
           size_of(x, -1) * UINT8_MAX * -INT8_MIN <= LARGEST_ROW_SUM;
}

int32_t row_sum(const Tensor *x, int64_t row, const Tensor *weights, int64_t column) {
    int64_t depth = weights->type.shape.dims[1];
    const int8_t *numbers = (const int8_t *)x->data + row * depth;
    const int8_t *factors = (const int8_t *)weights->data + column * depth;
    int32_t sum = 0;
    for (int64_t i = 0; i < depth; i++) sum += (numbers[i] - x->type.quantization.zero_point) * factors[i];
    return sum;
}

View row_weights(Lowering *lowering, Value *weights) {
    return packed_weights(lowering, weights, 1, &lowering->isa->s8);
}

View row_patch(Lowering *lowering, int64_t depth) {
    depth = round_up(depth, lowering->isa->s8.depth_group);
    return scratch(lowering, I16, round_up(depth, lowering->isa->alignment / dtype_size(I16)));
}

View row_sums(Lowering *lowering, int64_t columns) {
    return scratch(lowering, I32, round_up(columns, lowering->isa->s8.granule));
}

void set_row_product_field(Lowering *lowering, Step *step, const char *name, const Value *x,
                           int64_t columns) {
    set_field(lowering, step, format(lowering->cx, "%s.depth", name), size_of(x, -1));
    set_field(lowering, step, format(lowering->cx, "%s.columns", name), columns);
    set_format_field(lowering, step, format(lowering->cx, "%s.input", name), format_of(x->type));
}
