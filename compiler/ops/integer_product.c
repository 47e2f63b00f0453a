#include "ops/integer_product.h"

#include "base/arithmetic.h"
#include "ops/quantized.h"

int32_t greatest_steps(Type type) {
    tine_format format = format_of(type);
    return (int32_t)max_of(format.zero_point - format.min, format.max - format.zero_point);
}

int32_t sum_shift(int64_t bound) {
    int32_t shift = 0;
    while (bound > (int64_t)1 << (30 + shift)) shift++;
    return shift;
}

Tensor operand_steps(Context *cx, const Tensor *tensor, bool is_left) {
    Tensor steps = new_tensor(cx, plain_type(F32, tensor->type.shape));
    float *numbers = steps.data;
    for (int64_t i = 0, count = tensor_count(tensor); i < count; i++)
        numbers[i] = (float)max_of(get_steps(tensor, i), is_left ? -INT16_MAX : INT16_MIN);
    return steps;
}

bool quantize_operands(Graph *graph, Value *const *inputs, int count, Value **operands) {
    DType dtype = I8;
    for (int i = 0; i < count; i++)
        if (dtype_of(inputs[i]) == I16) dtype = I16;
    for (int i = 0; i < count; i++) {
        operands[i] = dtype_of(inputs[i]) == F32 ? quantize_constant(graph, inputs[i], dtype) : inputs[i];
        if (!operands[i]) return false;
    }
    return true;
}

int64_t padded_columns(const Lowering *lowering, int64_t columns) {
    return round_up(columns, lowering->isa->alignment / dtype_size(I32));
}

View strips_scratch(Lowering *lowering, int64_t depth, int64_t columns) {
    return scratch(lowering, I32, divide_up(depth, 2) * padded_columns(lowering, columns));
}
