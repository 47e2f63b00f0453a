/* The meaning of convolution and dense layers. */
#include "ops/checks.h"
#include "ops/elementwise.h"
#include "ops/linear_layer.h"

#include <math.h>

LinearLayer linear_layer(Context *cx, const Node *node) {
    const Linear *linear = node->attributes;
    const Value *x = node->inputs[LINEAR_X], *weights = node->inputs[LINEAR_WEIGHTS];
    LinearLayer layer = {.matrix = weights_matrix(weights, linear->groups), .channels = size_of(weights, -1)};
    if (node->op == &op_conv) {
        Shape size = shape_remove(shape_remove(shape_of(weights), rank_of(weights) - 1), 0);
        layer.geometry = window_geometry(cx, shape_of(x), size, &linear->window);
    } else {
        int64_t rows = shape_product(shape_of(x), 0, rank_of(x) - 1);
        layer.geometry = (Geometry){1, {rows, rows, 1, 1, 1, 0}, {1, 1, 1, 1, 1, 0}};
    }
    return layer;
}

tine_scale channel_scale(const Node *node, float weight_scale) {
    double input = node->inputs[LINEAR_X]->type.quantization.scale;
    return fixed_scale(input * weight_scale / ((const Linear *)node->attributes)->output.quantization.scale);
}

tine_format linear_format(const Node *node) {
    const Linear *linear = node->attributes;
    return clamped_format(linear->output, linear->low, linear->high);
}

static bool is_constant_of(const Value *value, DType dtype) {
    return value && value->is_constant && dtype_of(value) == dtype;
}

LinearForm linear_form(const Node *node) {
    if (is_quantized(node->inputs[LINEAR_X]->type))
        return is_constant_of(node->inputs[LINEAR_BIAS], I64) ? LINEAR_WIDE : LINEAR_NARROW;
    return node->inputs[LINEAR_SCALES] ? LINEAR_W8 : LINEAR_FLOAT;
}

bool is_layer_activation(const Operator *op) {
    return op == &op_silu || op == &op_sigmoid || op == &op_tanh || op == &op_gelu || op == &op_gelu_tanh;
}

static bool is_absent_or(const Value *value, DType dtype) { return !value || dtype_of(value) == dtype; }

static Type result_type(Context *cx, const Node *node, Shape shape) {
    Value *const *inputs = node->inputs;
    LinearForm form = linear_form(node);
    DType floats = form == LINEAR_FLOAT && dtype_of(inputs[LINEAR_X]) == F16 ? F16 : F32;
    const Operator *activation = ((const Linear *)node->attributes)->activation;
    require(cx, node, !activation || (floats == F16 && is_layer_activation(activation)),
            "FP16 if it has an activation, which is silu, sigmoid, tanh, gelu or gelu_tanh");
    require(cx, node,
            form == LINEAR_FLOAT
                ? dtype_of(inputs[LINEAR_WEIGHTS]) == floats
                : is_constant_of(inputs[LINEAR_WEIGHTS], I8) && !is_quantized(inputs[LINEAR_WEIGHTS]->type) &&
                      is_constant_of(inputs[LINEAR_SCALES], F32),
            "float weights and a float input, or constant plain int8 weights with their scales");
    if (!is_integer_form(form)) {
        require(cx, node,
                dtype_of(inputs[LINEAR_X]) == floats && is_absent_or(inputs[LINEAR_BIAS], floats) &&
                    is_absent_or(inputs[LINEAR_RESIDUAL], floats),
                "float inputs");
        return plain_type(floats, shape);
    }
    Encoding output = ((const Linear *)node->attributes)->output;
    bool is_int8 = dtype_of(inputs[LINEAR_X]) == I8 && output.dtype == I8;
    require_integer_data(cx, node, inputs[LINEAR_X]);
    Type type = quantized_type(cx, node, shape, output);
    require(cx, node, form == LINEAR_WIDE || (is_int8 && is_constant_of(inputs[LINEAR_BIAS], I32)),
            "a constant int64 bias, or an int32 one from int8 to int8");
    require(cx, node, !inputs[LINEAR_RESIDUAL], "no residual");
    return type;
}

static void infer_linear(Context *cx, Node *node) {
    const Linear *linear = node->attributes;
    const Value *x = node->inputs[LINEAR_X], *weights = node->inputs[LINEAR_WEIGHTS];
    bool is_dense = node->op == &op_dense;
    require(cx, node,
            rank_of(x) > 0 && (is_dense ? rank_of(weights) == 2 : rank_of(weights) > 2) &&
                count_of(weights) > 0,
            "weights of the right rank, with elements");
    int64_t outputs = size_of(weights, 0), groups = linear->groups;
    require(cx, node,
            groups >= 1 && groups <= (is_dense ? 1 : outputs) && outputs % groups == 0 &&
                size_of(x, -1) == groups * size_of(weights, -1),
            "channels that fit the weights and groups");
    require(cx, node, linear->low <= linear->high, "a clamp whose bounds are in order");

    Geometry geometry = linear_layer(cx, node).geometry;
    Shape shape = is_dense ? shape_with(shape_of(x), rank_of(x) - 1, outputs)
                           : window_output_shape(shape_of(x), &geometry, outputs);
    require(cx, node,
            has_shape(node->inputs[LINEAR_BIAS], SHAPE(outputs)) &&
                has_shape(node->inputs[LINEAR_SCALES], SHAPE(outputs)) &&
                has_shape(node->inputs[LINEAR_RESIDUAL], shape),
            "a bias per output channel, and a residual of the result's shape");
    node->outputs[0]->type = result_type(cx, node, shape);
}

static const Linear unclamped = {.groups = 1, .low = -INFINITY, .high = INFINITY};

static double filter_terms(const Node *node) {
    return (double)shape_product(shape_of(node->inputs[1]), 1, rank_of(node->inputs[1]));
}

#define LINEAR_OPERATOR(operator_name, ...)                                                                \
    .name = (operator_name),                                                                               \
    ATTRIBUTES(Linear, __VA_ARGS__ ATTRIBUTE(Linear, low, FLOAT), ATTRIBUTE(Linear, high, FLOAT),          \
               ATTRIBUTE(Linear, output, ENCODING), ATTRIBUTE(Linear, activation, OPERATOR)),              \
    .defaults = &unclamped, .required_inputs = 2, .max_inputs = LINEAR_INPUT_COUNT, .infer = infer_linear, \
    .evaluate = evaluate_linear, .terms = filter_terms, .lower = lower_linear, .half_use = HALF_ALWAYS,    \
    .integer_use = INTEGER_ALWAYS, .has_weights = true, .quantize = quantize_linear

const Operator op_conv = {
    LINEAR_OPERATOR("conv", WINDOW_ATTRIBUTES(Linear), ATTRIBUTE(Linear, groups, INT), )};
const Operator op_dense = {LINEAR_OPERATOR("dense", )};

Value *dense(Graph *graph, Value *x, Value *weights, Value *bias) {
    return APPLY(graph, &op_dense, &unclamped, x, weights, bias);
}

Value *conv(Graph *graph, Value *x, Value *weights, Value *bias, Window window, int64_t groups) {
    Linear linear = unclamped;
    linear.window = window;
    linear.groups = groups;
    return APPLY(graph, &op_conv, &linear, x, weights, bias);
}
