/* Functions of single elements, and conversions. */
#include "delegate/xnnpack_rules.h"
#include "ir/evaluate.h"
#include "ops/elementwise.h"
#include "ops/integer_binary.h"
#include "ops/views.h"

#include <math.h>

static const char *translate_unary(Builder *builder, const Node *node, const XnnpackRule *rule) {
    int x = tensor_of(builder, node->inputs[0]);
    DEFINE(builder, rule->text, tensor_of(builder, node->outputs[0]), x);
    return NULL;
}

static const char *translate_silu(Builder *builder, const Node *node, const XnnpackRule *rule) {
    (void)rule;
    int x = tensor_of(builder, node->inputs[0]);
    define_silu(builder, x, tensor_of(builder, node->outputs[0]));
    return NULL;
}

/* XNNPACK broadcasts by itself, so a constant need not be stored in full if the other operand is. */
static int operand(Builder *builder, const Node *node, int index) {
    Value *value = node->inputs[index];
    const Value *other = node->inputs[1 - index];
    const Node *view = value->is_constant ? value->producer : NULL;
    bool other_is_full = same_shape(shape_of(other), shape_of(node->outputs[0]));
    return tensor_of(builder, view && view->op == &op_broadcast && other_is_full ? view->inputs[0] : value);
}

static Operation *define_binary(Builder *builder, const Node *node, const char *name) {
    int a = operand(builder, node, 0), b = operand(builder, node, 1);
    return DEFINE(builder, name, tensor_of(builder, node->outputs[0]), a, b);
}

static const char *translate_extremum(Builder *builder, const Node *node, const XnnpackRule *rule) {
    define_binary(builder, node, rule->text);
    return NULL;
}

static const char *translate_arithmetic(Builder *builder, const Node *node, const XnnpackRule *rule) {
    set_bounds(builder, define_binary(builder, node, rule->text), -INFINITY, INFINITY);
    return NULL;
}

static const char *translate_integer_arithmetic(Builder *builder, const Node *node, const XnnpackRule *rule) {
    const Rescale *rescale = node->attributes;
    float a = node->inputs[0]->type.quantization.scale, b = node->inputs[1]->type.quantization.scale;
    float result = rescale->output.quantization.scale;
    bool is_usable = node->op == &op_integer_mul
                         ? is_usable_ratio(a * b / result, -16)
                         : is_usable_ratio(a / result, -10) && is_usable_ratio(b / result, -10);
    if (!is_usable) return UNUSABLE_SCALES;
    set_bounds(builder, define_binary(builder, node, rule->text), rescale->low, rescale->high);
    return bounds_refusal(node->outputs[0]->type, rescale->low, rescale->high);
}

static const char *translate_clamp(Builder *builder, const Node *node, const XnnpackRule *rule) {
    double low, high;
    if (!uniform_constant(builder->cx, node->inputs[1], &low) ||
        !uniform_constant(builder->cx, node->inputs[2], &high) ||
        !same_shape(shape_of(node->inputs[0]), shape_of(node->outputs[0])))
        return "XNNPACK clamps only between two fixed numbers";
    int x = tensor_of(builder, node->inputs[0]);
    set_bounds(builder, DEFINE(builder, rule->text, tensor_of(builder, node->outputs[0]), x), (float)low,
               (float)high);
    return bounds_refusal(node->outputs[0]->type, (float)low, (float)high);
}

/* All floats in a partition have one width. */
static const char *translate_cast(Builder *builder, const Node *node, const XnnpackRule *rule) {
    (void)rule;
    deliver(builder, tensor_of(builder, node->inputs[0]), node->outputs[0]);
    return NULL;
}

static int new_floats(Builder *builder, const Node *node) {
    return new_tensor_number(builder, plain_type(F32, shape_of(node->outputs[0])));
}

static int dequantized_input(Builder *builder, const Node *node) {
    int x = tensor_of(builder, node->inputs[0]), real = new_floats(builder, node);
    DEFINE(builder, "convert", real, x);
    return real;
}

/* XNNPACK converts only to and from floats. */
static const char *translate_requantize(Builder *builder, const Node *node, const XnnpackRule *rule) {
    (void)rule;
    const Rescale *rescale = node->attributes;
    int real = dequantized_input(builder, node);
    if (isfinite(rescale->low) || isfinite(rescale->high)) {
        int unbounded = real;
        real = new_floats(builder, node);
        set_bounds(builder, DEFINE(builder, "clamp", real, unbounded), rescale->low, rescale->high);
    }
    DEFINE(builder, "convert", tensor_of(builder, node->outputs[0]), real);
    return bounds_refusal(node->outputs[0]->type, rescale->low, rescale->high);
}

static double sigmoid(double x) { return 1 / (1 + exp(-x)); }
static double silu(double x) { return x * sigmoid(x); }
static double hardswish(double x) { return x * fmin(fmax(x + 3, 0), 6) / 6; }

/* Whether each entry is a nearest step to the function's value, give or take a float's rounding. */
static bool is_table_of(Context *cx, const Node *node, double (*function)(double)) {
    const double tolerance = 0.501;
    Tensor table = constant_tensor(cx, node->inputs[1]);
    Quantization input = node->inputs[0]->type.quantization, output = table.type.quantization;
    for (int i = 0; i < table_size(I8); i++) {
        double steps =
            function(dequantize_number(table_point(I8, i), input)) / output.scale + output.zero_point;
        if (fabs(fmin(fmax(steps, INT8_MIN), INT8_MAX) - (double)get_integer(&table, i)) > tolerance)
            return false;
    }
    return true;
}

/* XNNPACK takes no tables. It computes the functions that it knows in float, between two conversions. */
static const char *translate_lookup(Builder *builder, const Node *node, const XnnpackRule *rule) {
    (void)rule;
    static const struct {
        double (*function)(double);
        const char *name;
    } known[] = {{silu, NULL}, {sigmoid, "sigmoid"}, {hardswish, "hardswish"}};
    for (int i = 0; i < COUNT_OF(known); i++) {
        if (!is_table_of(builder->cx, node, known[i].function)) continue;
        int x = dequantized_input(builder, node), result = new_floats(builder, node);
        if (known[i].name)
            DEFINE(builder, known[i].name, result, x);
        else
            define_silu(builder, x, result);
        DEFINE(builder, "convert", tensor_of(builder, node->outputs[0]), result);
        return NULL;
    }
    return "XNNPACK takes no tables, and this one is not SiLU, sigmoid or hardswish";
}

const XnnpackRule xnnpack_elementwise[] = {
    {&op_abs, translate_unary, "abs"},
    {&op_neg, translate_unary, "negate"},
    {&op_floor, translate_unary, "floor"},
    {&op_ceil, translate_unary, "ceiling"},
    {&op_round, translate_unary, "bankers_rounding"},
    {&op_sqrt, translate_unary, "square_root"},
    {&op_sigmoid, translate_unary, "sigmoid"},
    {&op_silu, translate_silu, NULL},
    {&op_clamp, translate_clamp, "clamp"},
    {&op_add, translate_arithmetic, "add2"},
    {&op_sub, translate_arithmetic, "subtract"},
    {&op_mul, translate_arithmetic, "multiply2"},
    {&op_div, translate_arithmetic, "divide"},
    {&op_minimum, translate_extremum, "minimum2"},
    {&op_maximum, translate_extremum, "maximum2"},
    {&op_integer_add, translate_integer_arithmetic, "add2"},
    {&op_integer_sub, translate_integer_arithmetic, "subtract"},
    {&op_integer_mul, translate_integer_arithmetic, "multiply2"},
    {&op_cast, translate_cast, NULL},
    {&op_quantize, translate_unary, "convert"},
    {&op_quantize_away, translate_unary, "convert"},
    {&op_dequantize, translate_unary, "convert"},
    {&op_requantize, translate_requantize, NULL},
    {&op_lookup, translate_lookup, NULL},
    {0},
};
