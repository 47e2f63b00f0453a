/* Casts. A value of a borrowed type holds only numbers that the type has, so leaving the type costs nothing.
 */
#include "import/onnx/operators/element_types.h"

#include "import/onnx/operators/operators.h"
#include "ops/index.h"

#include <math.h>

Value *onnx_numbers(OnnxCall *call, int index) {
    OnnxBinding binding = onnx_binding(call, index);
    return binding.borrowed_type ? binding.value : onnx_input(call, index);
}

/* Arithmetic on constants is folded in float32, so its result has yet to be rounded. */
Value *onnx_widened(OnnxCall *call, int index) {
    Value *x = onnx_numbers(call, index);
    if (!onnx_binding(call, index).is_half) return x;
    if (!x->is_constant) return unary(call->graph, &op_to_single, x);
    return x->producer ? unary(call->graph, &op_to_half, x) : x;
}

/* ONNX leaves a float that is out of range undefined. Here, as in its reference, that gives 0. */
static Value *wrap_integers(Graph *graph, Value *x, const OnnxElementType *type) {
    double range = ldexp(1, type->bits), least = type->is_signed ? -range / 2 : 0;
    if (is_float(dtype_of(x))) {
        Value *is_too_low = is_below(graph, unary(graph, &op_trunc, x), least);
        x = keep_or(graph, is_below(graph, x, least + range), x, 0);
        return cast(graph, replace_with(graph, is_too_low, x, 0), type->dtype);
    }
    Value *shifted = plus(graph, cast(graph, x, type->dtype), -least);
    return plus(graph, with_number(graph, &op_and, shifted, range - 1), least);
}

/* The distance between neighbouring numbers near x. The logarithm may err next to a power of two, where the
 * steps of both sides give the same result. */
static Value *step_near(Graph *graph, Value *x, const OnnxSmallFloat *layout) {
    int count = ilogbf(layout->largest) - layout->least_exponent + 1;
    float *steps = NEW_ARRAY(graph->cx, float, count);
    for (int i = 0; i < count; i++) steps[i] = ldexpf(1, layout->least_exponent + i - layout->fraction_bits);
    Value *size = keep_or(graph, is_finite(graph, x), absolute(graph, x), 1);
    Value *binade = plus(graph, binary_logarithm(graph, size), -layout->least_exponent);
    return take(graph, float_list(graph, steps, count), clamp(graph, binade, 0, count - 1), 0);
}

static Value *round_floats(Graph *graph, Value *x, const OnnxSmallFloat *layout, bool saturates) {
    Value *step = step_near(graph, x, layout);
    Value *y = multiply(graph, unary(graph, &op_round, divide(graph, x, step)), step);
    if (layout->specials == SPECIALS_NONE) y = replace_with(graph, is_nan(graph, y), y, 0);
    if (saturates || layout->specials == SPECIALS_NONE)
        return clamp(graph, y, -layout->largest, layout->largest);
    Value *overflows = is_above(graph, absolute(graph, y), layout->largest);
    return where(graph, overflows, times(graph, y, layout->specials == SPECIALS_IEEE ? INFINITY : NAN), y);
}

Value *onnx_converted(OnnxCall *call, Value *x, const OnnxElementType *type, bool saturates) {
    Graph *graph = call->graph;
    if (!type->is_borrowed) return cast(graph, x, onnx_computed_dtype(call->cx, type));
    Value *y = is_float(type->dtype) ? round_floats(graph, cast(graph, x, F32), &type->small_float, saturates)
                                     : wrap_integers(graph, x, type);
    push(call->cx, &call->results, ((OnnxBinding){.value = y, .borrowed_type = type}));
    return NULL;
}

const OnnxElementType *onnx_input_type(OnnxCall *call, int index) {
    const OnnxElementType *borrowed = onnx_binding(call, index).borrowed_type;
    return borrowed ? borrowed : onnx_element_type_of(dtype_of(onnx_input(call, index)));
}

Value *onnx_like_first_input(OnnxCall *call, Value *result) {
    return onnx_converted(call, result, onnx_input_type(call, 0), false);
}

Value *onnx_as_named_type(OnnxCall *call, Value *x, const char *attribute, DType fallback) {
    const OnnxElementType *type = onnx_has(call, attribute)
                                      ? onnx_element_type(call->cx, onnx_int(call, attribute, 0))
                                      : onnx_element_type_of(fallback);
    call->gives_halves = type->dtype == F16;
    x = cast(call->graph, x, onnx_computed_dtype(call->cx, type));
    return call->gives_halves ? unary(call->graph, &op_to_half, x) : x;
}

/* The variant takes the type from its second input. */
static Value *import_cast(OnnxCall *call) {
    const OnnxElementType *type = call->row->variant
                                      ? onnx_input_type(call, 1)
                                      : onnx_element_type(call->cx, onnx_required_int(call, "to"));
    onnx_skip(call, "round_mode"); /* only for float8e8m0, which is refused */
    call->gives_halves = call->row->variant ? onnx_binding(call, 1).is_half : type->dtype == F16;
    Value *x = !call->gives_halves && is_float(type->dtype) ? onnx_widened(call, 0) : onnx_numbers(call, 0);
    /* Until opset 24, an infinity does not saturate in the fnuz types. */
    if (call->opset < 24 && type->small_float.specials == SPECIALS_NAN_FOR_MINUS_ZERO &&
        is_float(dtype_of(x)))
        x = keep_or(call->graph, is_finite(call->graph, x), x, NAN);
    Value *y = onnx_converted(call, x, type, onnx_flag(call, "saturate", true));
    return call->gives_halves && !onnx_binding(call, 0).is_half ? unary(call->graph, &op_to_half, y) : y;
}

const OnnxOperator onnx_casts[] = {
    ONNX("Cast", import_cast),
    ONNX("CastLike", import_cast, .variant = true),
    {0},
};
