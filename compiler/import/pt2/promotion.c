#include "import/pt2/promotion.h"

#include "base/text.h"
#include "ir/evaluate.h"
#include "ops/elementwise.h"

/* Within a category, a tensor with axes decides before one without, and that before a number. */
typedef enum { NUMBER, SCALAR_TENSOR, TENSOR } Priority;

typedef struct {
    DType dtype;
    Priority priority;
} Promotion;

static int category(DType dtype) { return is_float(dtype) ? 2 : dtype != BOOL; }

static Promotion promote(Promotion a, Promotion b) {
    if (category(a.dtype) != category(b.dtype)) return category(a.dtype) > category(b.dtype) ? a : b;
    if (a.priority != b.priority) return a.priority > b.priority ? a : b;
    if (a.dtype != b.dtype && dtype_size(a.dtype) == dtype_size(b.dtype))
        return (Promotion){is_float(a.dtype) ? F32 : I16, a.priority};
    return dtype_size(a.dtype) > dtype_size(b.dtype) ? a : b;
}

static Promotion promotion_of(const Call *call, Json value) {
    if (!is_kind(value, "as_tensor"))
        return (Promotion){ends_with(value.key, "bool") ? BOOL
                           : is_integer_number(value)   ? I64
                                                        : F32,
                           NUMBER};
    const Layout *layout = &find_variable(call->scope, tensor_names(value).items[0])->layout;
    return (Promotion){layout->scalar->dtype, layout->shape.rank ? TENSOR : SCALAR_TENSOR};
}

DType common_dtype(Call *call, const char *a, const char *b) {
    Promotion first = promotion_of(call, required_argument(call, a));
    return promote(first, promotion_of(call, required_argument(call, b))).dtype;
}

Value *compared_operand(Call *call, const char *name, DType common) {
    Value *x = operand(call, name, is_float(common) ? F32 : common);
    if (common == BOOL) return cast(call->graph, x, U8);
    if ((common != F16 && common != BF16) || !x->is_constant) return x;
    Tensor exact = constant_tensor(call->cx, x), rounded = convert_tensor(call->cx, &exact, common);
    return constant(call->graph, convert_tensor(call->cx, &rounded, F32));
}

DType arithmetic_dtype(Call *call) {
    DType result = result_dtype(call);
    if (!call->is_in_place && !has_argument(call, "out")) return result;
    Promotion operands = {BOOL, NUMBER};
    for (int i = 0; i < call->arguments.count; i++) {
        const Argument *argument = &call->arguments.items[i];
        if (!same_string(argument->name, "out") &&
            (is_kind(argument->value, "as_tensor") || is_number(argument->value)))
            operands = promote(operands, promotion_of(call, argument->value));
    }
    if (is_float(operands.dtype)) return F32;
    if (!call->is_in_place && operands.dtype != result)
        refuse(call, "an `out` of another type than its integer operands");
    return operands.dtype;
}
