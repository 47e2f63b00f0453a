#include "import/tflite/integers.h"

#include "base/arithmetic.h"
#include "import/formulas.h"
#include "ops/integer_binary.h"
#include "ops/views.h"

#include <math.h>

/* ActivationFunctionType */
enum { NO_ACTIVATION, RELU, RELU_N1_TO_1, RELU6, TANH };

static float on_step(float bound, Encoding encoding) {
    if (encoding.quantization.scale == 0 || isinf(bound)) return bound;
    return roundf(bound / encoding.quantization.scale) * encoding.quantization.scale;
}

Rescale clamp_on_steps(Encoding encoding, float low, float high) {
    return (Rescale){encoding, on_step(low, encoding), on_step(high, encoding)};
}

Rescale fused_clamp(const Call *call, int field) {
    static const float bounds[][2] = {[NO_ACTIVATION] = {-INFINITY, INFINITY},
                                      [RELU] = {0, INFINITY},
                                      [RELU_N1_TO_1] = {-1, 1},
                                      [RELU6] = {0, 6}};
    int activation = byte_option(call, field);
    if (activation < 0 || activation >= COUNT_OF(bounds)) refuse_builtin(call, "this fused activation");
    return clamp_on_steps(result_encoding(call), bounds[activation][0], bounds[activation][1]);
}

Value *activate(const Call *call, Value *x, int field) {
    if (byte_option(call, field) == NO_ACTIVATION) return x;
    Rescale bounds = fused_clamp(call, field);
    double most = dtype_of(x) == F32 ? INFINITY : (double)dtype_info(dtype_of(x))->max;
    return clamp(call->graph, x, bounds.low, fmin(bounds.high, most));
}

static Value *product(Graph *graph, Value *a, Value *b, Rescale output) {
    int rank = (int)max_of(rank_of(a), rank_of(b));
    return APPLY(graph, &op_integer_mul, &output, raise_rank(graph, a, rank), raise_rank(graph, b, rank));
}

Value *rescaled(Graph *graph, Value *x, Rescale output, int shift) {
    Tensor one = new_tensor(graph->cx, (Type){.dtype = I16, .quantization.scale = ldexpf(1, -shift)});
    set_integer(&one, 0, 1 << shift);
    return product(graph, x, constant(graph, one), output);
}

static Encoding with_scale(Encoding encoding, float scale) {
    encoding.quantization.scale = scale;
    return encoding;
}

Value *scaled_product(Graph *graph, Value *a, Value *b, float factor, Rescale output) {
    float step = output.output.quantization.scale;
    Rescale in_steps = {with_scale(output.output, 1), roundf(output.low / step), roundf(output.high / step)};
    a = reinterpret(graph, a, with_scale(encoding_of(a->type), factor));
    b = reinterpret(graph, b, with_scale(encoding_of(b->type), 1));
    return reinterpret(graph, product(graph, a, b, in_steps), output.output);
}

Value *round_away(Graph *graph, Value *x) {
    Value *nearly_half = binary(graph, &op_copysign, scalar(graph, F32, nextafterf(0.5F, 0)), x);
    return unary(graph, &op_trunc, add(graph, x, nearly_half));
}

Value *rounded_steps(Graph *graph, Value *real, Encoding encoding) {
    const DTypeInfo *info = dtype_info(encoding.dtype);
    Value *steps = round_away(graph, with_number(graph, &op_div, real, encoding.quantization.scale));
    steps = plus(graph, steps, encoding.quantization.zero_point);
    /* The largest float below 2^31 stands in for the largest int32. */
    return cast(graph, clamp(graph, steps, (double)info->min, fmin((double)info->max, 0x1p31 - 128)),
                encoding.dtype);
}

Value *every_int8(Graph *graph, const Value *x) {
    Tensor points = new_tensor(graph->cx, encoded_type(encoding_of(x->type), SHAPE(table_size(I8))));
    for (int i = 0; i < table_size(I8); i++) set_integer(&points, i, table_point(I8, i));
    return constant(graph, points);
}

Value *real_table_points(Graph *graph, const Value *x) {
    Tensor points = new_tensor(graph->cx, plain_type(F32, SHAPE(table_size(dtype_of(x)))));
    for (int i = 0; i < table_size(dtype_of(x)); i++)
        set_real(&points, i, dequantize_number(table_point(dtype_of(x), i), x->type.quantization));
    return constant(graph, points);
}
