/* Functions of one tensor, softmax and the norms. A function of a quantized tensor becomes a table. */
#include "import/formulas.h"
#include "import/statistics.h"
#include "import/tflite/builtins/builtins.h"
#include "import/tflite/builtins/hard_swish.h"
#include "import/tflite/integers.h"
#include "ops/normalize.h"
#include "ops/rounding.h"
#include "ops/table_softmax.h"
#include "ops/views.h"

#include <math.h>

/* Functions */

static Value *apply_function(const Call *call, Value *x) {
    return call->row->op ? unary(call->graph, call->row->op, x) : call->row->formula(call->graph, x);
}

static Value *tabulated(const Call *call, Value *(*function)(const Call *, Value *)) {
    if (!is_integer_call(call)) return function(call, real_operand(call, 0));
    Value *x = operand_at(call, 0), *reals = function(call, real_table_points(call->graph, x));
    return lookup(call->graph, x, quantize_away(call->graph, reals, result_encoding(call)));
}

static Value *import_function(Call *call) { return tabulated(call, apply_function); }

static Value *apply_gelu(const Call *call, Value *x) {
    enum { IS_APPROXIMATE };
    return unary(call->graph, byte_option(call, IS_APPROXIMATE) ? &op_gelu_tanh : &op_gelu, x);
}

static Value *import_gelu(Call *call) { return tabulated(call, apply_gelu); }

static Value *unit_elu(Graph *graph, Value *x) { return elu(graph, x, 1, 1); }

static Value *import_hard_swish(Call *call) {
    if (!is_integer_call(call)) return import_function(call);
    Value *x = operand_at(call, 0),
          *table = hard_swish_table(call->graph, encoding_of(x->type), result_encoding(call));
    return table ? lookup(call->graph, x, table) : import_function(call);
}

/* Functions that TFLite computes in integers. For int8 they run once, on every number, to make a table. */

typedef Value *IntegerFunction(const Call *call, Value *x);

static Value *in_integers(const Call *call, IntegerFunction *function) {
    Value *x = operand_at(call, 0);
    if (dtype_of(x) != I8) return function(call, x);
    return lookup(call->graph, x, function(call, every_int8(call->graph, x)));
}

/* TFLite divides the scales in float. */
static Value *with_gain(const Call *call, Value *x, float gain, Rescale output) {
    Tensor sign = new_tensor(call->cx, (Type){.dtype = I8, .quantization.scale = 1});
    set_integer(&sign, 0, (gain > 0) - (gain < 0));
    float factor =
        x->type.quantization.scale * (gain != 0 ? fabsf(gain) : 1) / output.output.quantization.scale;
    return scaled_product(call->graph, x, constant(call->graph, sign), factor, output);
}

static Rescale unclamped(const Call *call) { return (Rescale){result_encoding(call), -INFINITY, INFINITY}; }

static Value *by_sign(const Call *call, Value *x, Value *if_negative) {
    Graph *graph = call->graph;
    Value *is_negative = is_below(graph, stored_numbers(graph, x), x->type.quantization.zero_point);
    Value *otherwise = stored_numbers(graph, with_gain(call, x, 1, unclamped(call)));
    return reinterpret(graph, where(graph, is_negative, stored_numbers(graph, if_negative), otherwise),
                       result_encoding(call));
}

static Value *bounded(Call *call, float low, float high) {
    Graph *graph = call->graph;
    if (!is_integer_call(call)) return clamp(graph, real_operand(call, 0), low, high);
    Value *x = operand_at(call, 0);
    Rescale output = clamp_on_steps(result_encoding(call), low, high);
    if (dtype_of(x) != I8) return with_gain(call, x, 1, output);
    return lookup(graph, x, with_gain(call, every_int8(graph, x), 1, output));
}

static Value *import_relu(Call *call) { return bounded(call, 0, INFINITY); }
static Value *import_relu6(Call *call) { return bounded(call, 0, 6); }
static Value *import_relu_0_to_1(Call *call) { return bounded(call, 0, 1); }
static Value *import_relu_n1_to_1(Call *call) { return bounded(call, -1, 1); }

static Value *integer_abs(const Call *call, Value *x) {
    return by_sign(call, x, with_gain(call, x, -1, unclamped(call)));
}

static Value *import_abs(Call *call) {
    if (is_integer_call(call)) return in_integers(call, integer_abs);
    return unary(call->graph, &op_abs, real_operand(call, 0));
}

enum { LEAKY_SLOPE };

static Value *integer_leaky_relu(const Call *call, Value *x) {
    return by_sign(call, x, with_gain(call, x, float_option(call, LEAKY_SLOPE), unclamped(call)));
}

static Value *import_leaky_relu(Call *call) {
    if (is_integer_call(call)) return in_integers(call, integer_leaky_relu);
    return leaky_relu(call->graph, real_operand(call, 0),
                      scalar(call->graph, F32, float_option(call, LEAKY_SLOPE)));
}

static Value *import_prelu(Call *call) {
    Value *x = operand_at(call, 0), *slopes = operand_at(call, 1);
    if (!is_integer_call(call) || !is_quantized(slopes->type))
        return leaky_relu(call->graph, real_operand(call, 0), real_operand(call, 1));
    float factor = x->type.quantization.scale * slopes->type.quantization.scale /
                   result_encoding(call).quantization.scale;
    return by_sign(call, x, scaled_product(call->graph, x, slopes, factor, unclamped(call)));
}

/* Conversions */

static Value *requantized(const Call *call, Value *x) { return rescaled(call->graph, x, unclamped(call), 0); }

/* int32 is held as plain integers, so only the file has its scale. */
static Value *import_dequantize(Call *call) {
    const FileTensor *record = operand_record(call, 0);
    Value *x = real_operand(call, 0);
    if (dtype_of(x) == F32) return x;
    expect_builtin(call, record->scales.count == 1, "a quantized input");
    Quantization quantization = element_quantization(record, 0);
    return times(call->graph, plus(call->graph, cast(call->graph, x, F32), -(double)quantization.zero_point),
                 quantization.scale);
}

static Value *import_quantize(Call *call) {
    Graph *graph = call->graph;
    if (is_integer_call(call)) {
        Value *x = operand_at(call, 0);
        return same_encoding(encoding_of(x->type), result_encoding(call)) ? x
                                                                          : in_integers(call, requantized);
    }
    const FileTensor *result = result_record(call, 0);
    Value *real = import_dequantize(call);
    if (result->type.dtype == I32 && result->scales.count == 1)
        return rounded_steps(graph, real, (Encoding){I32, element_quantization(result, 0)});
    /* What is held as real numbers must still lie on its steps. */
    return held_type(result).dtype == F32 ? held_form(graph, port_form(graph, real, result->type)) : real;
}

/* Along the last axis */

static Value *import_softmax(Call *call) {
    enum { BETA };
    Graph *graph = call->graph;
    Value *x = operand_at(call, 0);
    float beta = float_option(call, BETA);
    expect_builtin(call, rank_of(x) > 0, "an axis");
    if (!is_integer_call(call) || !(beta > 0))
        return softmax(graph, &op_softmax, times(graph, real_operand(call, 0), beta), rank_of(x) - 1);
    Value *exact = table_softmax(graph, x, beta, result_encoding(call));
    if (exact) return exact;
    Encoding logits = encoding_of(x->type);
    logits.quantization.scale *= beta;
    return APPLY(graph, &op_integer_softmax, &(IntegerSoftmax){result_encoding(call)},
                 reinterpret(graph, x, logits));
}

static Value *import_log_softmax(Call *call) {
    Value *x = operand_at(call, 0);
    expect_builtin(call, rank_of(x) > 0, "an axis");
    if (is_integer_call(call))
        return APPLY(call->graph, &op_integer_log_softmax, &(IntegerSoftmax){result_encoding(call)}, x);
    return softmax(call->graph, &op_log_softmax, real_operand(call, 0), rank_of(x) - 1);
}

static Value *import_l2_normalization(Call *call) {
    enum { ACTIVATION };
    const double least_norm = 1e-6;
    Graph *graph = call->graph;
    Value *x = real_operand(call, 0);
    expect_builtin(call, rank_of(x) > 0, "an axis");
    Value *norm = vector_norm(graph, x, (int64_t)1 << (rank_of(x) - 1), 2);
    return activate(call, divide(graph, x, with_number(graph, &op_maximum, norm, least_norm)), ACTIVATION);
}

const Builtin tflite_activations[] = {
    {"ABS", .import = import_abs},
    {"CEIL", import_function, .op = &op_ceil},
    {"COS", import_function, .op = &op_cos},
    {"DEQUANTIZE", .import = import_dequantize},
    {"ELU", import_function, .formula = unit_elu},
    {"EXP", import_function, .op = &op_exp},
    {"FLOOR", import_function, .op = &op_floor},
    {"GELU", .import = import_gelu},
    {"HARD_SWISH", import_hard_swish, .formula = hard_swish},
    {"L2_NORMALIZATION", .import = import_l2_normalization},
    {"LEAKY_RELU", .import = import_leaky_relu},
    {"LOG", import_function, .op = &op_log},
    {"LOGICAL_NOT", import_function, .formula = logical_not},
    {"LOGISTIC", import_function, .op = &op_sigmoid},
    {"LOG_SOFTMAX", .import = import_log_softmax},
    {"NEG", import_function, .op = &op_neg},
    {"PRELU", .import = import_prelu},
    {"QUANTIZE", .import = import_quantize},
    {"RELU", .import = import_relu},
    {"RELU6", .import = import_relu6},
    {"RELU_0_TO_1", .import = import_relu_0_to_1},
    {"RELU_N1_TO_1", .import = import_relu_n1_to_1},
    {"ROUND", import_function, .op = &op_round},
    {"RSQRT", import_function, .op = &op_rsqrt},
    {"SIGN", import_function, .op = &op_sign},
    {"SIN", import_function, .op = &op_sin},
    {"SOFTMAX", .import = import_softmax},
    {"SQRT", import_function, .op = &op_sqrt},
    {"SQUARE", import_function, .formula = square},
    {"TANH", import_function, .op = &op_tanh},
    {0},
};
