#include "ops/integer_binary.h"

#include "../../runtime/kernels/layers_s8.h"
#include "base/arithmetic.h"
#include "lower/strided.h"
#include "ops/checks.h"
#include "ops/elementwise.h"

#include <math.h>

/* In the order of the kernel's `operation`. */
enum { ADD, SUB, MINIMUM, MAXIMUM, MUL, DIV, OPERATION_COUNT };

static const struct {
    const Operator *real, *integer;
} operations[OPERATION_COUNT] = {
    {&op_add, &op_integer_add},         {&op_sub, &op_integer_sub}, {&op_minimum, &op_integer_minimum},
    {&op_maximum, &op_integer_maximum}, {&op_mul, &op_integer_mul}, {&op_div, &op_integer_div},
};

/* OPERATION_COUNT for any other operator. */
static int operation_of(const Operator *op) {
    int operation = 0;
    while (operation < OPERATION_COUNT && operations[operation].real != op &&
           operations[operation].integer != op)
        operation++;
    return operation;
}

BinaryArithmetic binary_arithmetic(const Node *node) {
    enum { WIDE_HEADROOM = 15 };
    const Rescale *rescale = node->attributes;
    Type a = node->inputs[0]->type, b = node->inputs[1]->type;
    BinaryArithmetic arithmetic = {.operation = operation_of(node->op),
                                   .output = clamped_format(rescale->output, rescale->low, rescale->high)};
    bool is_narrow = a.dtype == I8 && (b.dtype == I8 || arithmetic.operation == DIV);
    arithmetic.headroom = arithmetic.operation == MUL ? 0 : is_narrow ? TINE_ADD_S8_HEADROOM : WIDE_HEADROOM;

    double a_step = a.quantization.scale, b_step = b.quantization.scale, step = 2 * fmax(a_step, b_step);
    arithmetic.a_scale = fixed_scale(a_step / step);
    arithmetic.b_scale = fixed_scale(b_step / step);
    if (arithmetic.operation >= MUL) step = arithmetic.operation == MUL ? a_step * b_step : a_step / b_step;
    arithmetic.scale = fixed_scale(ldexp(step, -arithmetic.headroom) / rescale->output.quantization.scale);
    return arithmetic;
}

static void infer_binary(Context *cx, Node *node) {
    const Rescale *rescale = node->attributes;
    const Value *a = node->inputs[0], *b = node->inputs[1];
    require_integer_data(cx, node, a);
    require_integer_data(cx, node, b);
    require(cx, node, rank_of(a) == rank_of(b), "inputs of one rank");
    require(cx, node, rescale->low <= rescale->high, "a clamp whose bounds are in order");
    node->outputs[0]->type =
        quantized_type(cx, node, broadcast_shapes(cx, shape_of(a), shape_of(b)), rescale->output);
}

static int32_t combine(const BinaryArithmetic *arithmetic, int32_t a, int32_t b) {
    int32_t gain = 1 << arithmetic->headroom;
    if (arithmetic->operation == MUL) return a * b;
    if (arithmetic->operation == DIV) return b ? a * gain / b : (int32_t)clamp_to(a, -1, 1) * (1 << 30);
    int64_t operands[] = {tine_rescale_any(a * gain, arithmetic->a_scale),
                          tine_rescale_any(b * gain, arithmetic->b_scale)};
    return (int32_t)operations[arithmetic->operation].real->elementwise->integer(operands);
}

static void evaluate_binary(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    (void)cx;
    BinaryArithmetic arithmetic = binary_arithmetic(node);
    Shape shape = outputs->type.shape;
    Strides a_strides = broadcast_strides(inputs[0].type.shape),
            b_strides = broadcast_strides(inputs[1].type.shape);
    int64_t index[MAX_RANK] = {0}, at = 0;
    do {
        int32_t a = get_steps(&inputs[0], index_offset(shape.rank, index, &a_strides));
        int32_t b = get_steps(&inputs[1], index_offset(shape.rank, index, &b_strides));
        set_integer(
            outputs, at++,
            tine_narrow(tine_rescale_any(combine(&arithmetic, a, b), arithmetic.scale), arithmetic.output));
    } while (next_index(shape, index));
}

/* The residual connection of an int8 network, which has a kernel of its own. */
static bool is_plain_int8_sum(const Node *node, const BinaryArithmetic *arithmetic) {
    const Value *a = node->inputs[0], *b = node->inputs[1];
    return arithmetic->operation == ADD && arithmetic->scale.shift <= 0 &&
           same_shape(shape_of(a), shape_of(b)) && dtype_of(a) == I8 && dtype_of(b) == I8 &&
           dtype_of(node->outputs[0]) == I8;
}

static void lower_int8_sum(Lowering *lowering, const Node *node, const BinaryArithmetic *arithmetic) {
    static const Kernel kernel = {"sum_s8", "elementwise_s8.h", "map_s8.h", false};
    tine_format output = arithmetic->output;
    Step *step = call_on_dense_rows(lowering, &kernel, 2, (View){0});
    set_field(lowering, step, "add.a_zero_point", node->inputs[0]->type.quantization.zero_point);
    set_field(lowering, step, "add.b_zero_point", node->inputs[1]->type.quantization.zero_point);
    set_scale_field(lowering, step, "add.a_scale", arithmetic->a_scale);
    set_scale_field(lowering, step, "add.b_scale", arithmetic->b_scale);
    set_scale_field(lowering, step, "add.sum_scale", arithmetic->scale);
    set_output_field(lowering, step, "add.output",
                     (tine_output_s8){output.zero_point, output.min, output.max});
}

void set_binary_fields(Lowering *lowering, Step *step, const Node *node) {
    BinaryArithmetic arithmetic = binary_arithmetic(node);
    set_format_field(lowering, step, "a", format_of(node->inputs[0]->type));
    set_format_field(lowering, step, "b", format_of(node->inputs[1]->type));
    set_format_field(lowering, step, "output", arithmetic.output);
    set_field(lowering, step, "headroom", arithmetic.headroom);
    set_scale_field(lowering, step, "a_scale", arithmetic.a_scale);
    set_scale_field(lowering, step, "b_scale", arithmetic.b_scale);
    set_scale_field(lowering, step, "scale", arithmetic.scale);
}

static void lower_binary(Lowering *lowering, const Node *node) {
    static const Kernel kernel = {"binary_int", "binary_int.h", "vector_int.h", false};
    BinaryArithmetic arithmetic = binary_arithmetic(node);
    if (is_plain_int8_sum(node, &arithmetic)) {
        lower_int8_sum(lowering, node, &arithmetic);
        return;
    }
    Step *step = call_strided(lowering, &kernel, 2, (View){0});
    set_field(lowering, step, "operation", arithmetic.operation);
    set_binary_fields(lowering, step, node);
}

#define BINARY(operator_name)                                                               \
    {                                                                                       \
        .name = (operator_name), RESCALE_ATTRIBUTES, .required_inputs = 2, .max_inputs = 2, \
        .infer = infer_binary, .evaluate = evaluate_binary, .lower = lower_binary           \
    }

const Operator op_integer_add = BINARY("integer_add");
const Operator op_integer_sub = BINARY("integer_sub");
const Operator op_integer_minimum = BINARY("integer_minimum");
const Operator op_integer_maximum = BINARY("integer_maximum");
const Operator op_integer_mul = BINARY("integer_mul");
const Operator op_integer_div = BINARY("integer_div");

const Operator *integer_binary_for(const Operator *real) {
    int operation = operation_of(real);
    return operation < OPERATION_COUNT ? operations[operation].integer : NULL;
}
