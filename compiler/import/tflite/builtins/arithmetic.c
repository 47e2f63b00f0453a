/* Functions of several tensors, which broadcast. */
#include "base/arithmetic.h"
#include "import/formulas.h"
#include "import/tflite/builtins/builtins.h"
#include "import/tflite/integers.h"
#include "ops/integer_binary.h"
#include "ops/views.h"

#include <math.h>

enum { ACTIVATION };

static bool has_integer_operands(const Call *call) {
    return is_integer_call(call) && is_quantized(operand_at(call, 1)->type);
}

static Value *in_reals(const Call *call, const Operator *op) {
    Value *a = real_operand(call, 0), *b = real_operand(call, 1);
    return binary(call->graph, op, a, b);
}

static Value *in_integers(Graph *graph, const Operator *op, Value *a, Value *b, Rescale output) {
    int rank = (int)max_of(rank_of(a), rank_of(b));
    return APPLY(graph, op, &output, raise_rank(graph, a, rank), raise_rank(graph, b, rank));
}

static bool has_binary_steps(Encoding encoding) {
    int exponent;
    return encoding.dtype == I16 && frexpf(encoding.quantization.scale, &exponent) == 0.5F;
}

/* In int16 with powers of two for scales, ADD and SUB round the finer operand first. A table of options asks
 * for that by default, and the lack of one does not. */
static Value *summand(const Call *call, int index) {
    enum { SHIFTS_INT16 = 1 };
    FlatTable options = call->source->options;
    Value *x = operand_at(call, index);
    Encoding result = result_encoding(call);
    bool is_shifted = call->row->op != &op_div && options.start &&
                      flat_integer(options, SHIFTS_INT16, 1, true) && has_binary_steps(result) &&
                      x->type.quantization.scale < result.quantization.scale;
    for (int i = 0; i < 2; i++) is_shifted &= has_binary_steps(encoding_of(operand_at(call, i)->type));
    return is_shifted ? rescaled(call->graph, x, (Rescale){result, -INFINITY, INFINITY}, 1) : x;
}

static Value *combined(const Call *call, const Operator *integer_op) {
    if (!has_integer_operands(call)) return activate(call, in_reals(call, call->row->op), ACTIVATION);
    Value *a = summand(call, 0), *b = summand(call, 1);
    return in_integers(call->graph, integer_op, a, b, fused_clamp(call, ACTIVATION));
}

static Value *import_add(Call *call) { return combined(call, &op_integer_add); }
static Value *import_sub(Call *call) { return combined(call, &op_integer_sub); }
static Value *import_div(Call *call) { return combined(call, &op_integer_div); }

/* TFLite works the factor out in float. */
static Value *import_mul(Call *call) {
    if (!has_integer_operands(call)) return activate(call, in_reals(call, &op_mul), ACTIVATION);
    Value *a = operand_at(call, 0), *b = operand_at(call, 1);
    float factor =
        a->type.quantization.scale * b->type.quantization.scale / result_encoding(call).quantization.scale;
    return scaled_product(call->graph, a, b, factor, fused_clamp(call, ACTIVATION));
}

static Value *import_extreme(Call *call) {
    if (!has_integer_operands(call)) return in_reals(call, call->row->op);
    return in_integers(call->graph, call->row->op == &op_maximum ? &op_integer_maximum : &op_integer_minimum,
                       operand_at(call, 0), operand_at(call, 1),
                       (Rescale){result_encoding(call), -INFINITY, INFINITY});
}

/* Both operands go onto common steps in 16 bits, which leave room for their difference. */
static Value *import_squared_difference(Call *call) {
    Graph *graph = call->graph;
    if (!has_integer_operands(call)) return square(graph, in_reals(call, &op_sub));
    Value *a = operand_at(call, 0), *b = operand_at(call, 1);
    int headroom = dtype_of(a) == I8 && dtype_of(b) == I8 ? 7 : 0;
    float step = ldexpf(fmaxf(a->type.quantization.scale, b->type.quantization.scale), 1 - headroom);
    Rescale common = {{I16, {step, 0}}, -INFINITY, INFINITY};
    a = rescaled(graph, a, common, headroom);
    b = rescaled(graph, b, common, headroom);
    Value *gap = in_integers(graph, &op_integer_sub, a, b, common);
    return in_integers(graph, &op_integer_mul, gap, gap,
                       (Rescale){result_encoding(call), -INFINITY, INFINITY});
}

static Value *import_plain(Call *call) { return in_reals(call, call->row->op); }

/* A negative amount shifts nothing. */
static Value *import_right_shift(Call *call) {
    Value *x = real_operand(call, 0);
    return binary(call->graph, &op_shift_right, x, relu(call->graph, real_operand(call, 1)));
}

static Value *import_add_n(Call *call) {
    Value *sum = real_operand(call, 0);
    for (int i = 1; i < call->source->inputs.count; i++) sum = add(call->graph, sum, real_operand(call, i));
    return sum;
}

static Value *compared(const Call *call, int first, int second) {
    Graph *graph = call->graph;
    Value *a = operand_at(call, first), *b = operand_at(call, second);
    bool is_alike = same_encoding(encoding_of(a->type), encoding_of(b->type));
    a = is_alike ? stored_numbers(graph, a) : real_operand(call, first);
    b = is_alike ? stored_numbers(graph, b) : real_operand(call, second);
    return binary(graph, call->row->op, a, b);
}

static Value *import_comparison(Call *call) { return compared(call, 0, 1); }
static Value *import_reversed_comparison(Call *call) { return compared(call, 1, 0); }

static Value *selected(const Call *call, Value *condition) {
    Graph *graph = call->graph;
    Value *if_true = operand_at(call, 1), *if_false = operand_at(call, 2);
    Value *chosen = where(graph, condition, stored_numbers(graph, if_true), stored_numbers(graph, if_false));
    return reinterpret(graph, chosen, encoding_of(if_true->type));
}

static Value *import_select_v2(Call *call) { return selected(call, operand_at(call, 0)); }

/* A list of conditions chooses along the first axis. */
static Value *import_select(Call *call) {
    Value *condition = operand_at(call, 0);
    while (rank_of(condition) < rank_of(operand_at(call, 1)))
        condition = insert_axis(call->graph, condition, rank_of(condition));
    return selected(call, condition);
}

/* It converts the stored numbers, whatever they stand for. */
static Value *import_cast(Call *call) {
    Graph *graph = call->graph;
    Value *x = stored_numbers(graph, port_form(graph, operand_at(call, 0), operand_record(call, 0)->type));
    DType to = result_record(call, 0)->type.dtype;
    if (to == F16 || to == BF16) refuse_builtin(call, "rounding to half precision inside a model");
    if (is_float(to)) return cast(graph, x, F32);
    return held_form(graph,
                     reinterpret(graph, cast(graph, x, to), encoding_of(result_record(call, 0)->type)));
}

const Builtin tflite_arithmetic[] = {
    {"ADD", import_add, .op = &op_add},
    {"ADD_N", .import = import_add_n},
    {"ATAN2", import_plain, .op = &op_atan2},
    {"BITWISE_XOR", import_plain, .op = &op_xor},
    {"CAST", .import = import_cast},
    {"DIV", import_div, .op = &op_div},
    {"EQUAL", import_comparison, .op = &op_equal},
    {"FLOOR_DIV", import_plain, .op = &op_floor_div},
    {"FLOOR_MOD", import_plain, .op = &op_remainder},
    {"GREATER", import_reversed_comparison, .op = &op_less},
    {"GREATER_EQUAL", import_reversed_comparison, .op = &op_less_equal},
    {"LESS", import_comparison, .op = &op_less},
    {"LESS_EQUAL", import_comparison, .op = &op_less_equal},
    {"LOGICAL_AND", import_plain, .op = &op_and},
    {"LOGICAL_OR", import_plain, .op = &op_or},
    {"MAXIMUM", import_extreme, .op = &op_maximum},
    {"MINIMUM", import_extreme, .op = &op_minimum},
    {"MUL", .import = import_mul},
    {"NOT_EQUAL", import_comparison, .op = &op_not_equal},
    {"POW", import_plain, .op = &op_pow},
    {"RIGHT_SHIFT", .import = import_right_shift},
    {"SELECT", .import = import_select},
    {"SELECT_V2", .import = import_select_v2},
    {"SQUARED_DIFFERENCE", .import = import_squared_difference},
    {"SUB", import_sub, .op = &op_sub},
    {0},
};
