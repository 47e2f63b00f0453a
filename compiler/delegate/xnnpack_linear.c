/* Convolution and dense layers. */
#include "base/text.h"
#include "delegate/xnnpack_rules.h"
#include "ir/evaluate.h"
#include "ops/checks.h"
#include "ops/elementwise.h"
#include "ops/linear_layer.h"

#include <math.h>
#include <string.h>

static const char *narrow_refusal(Context *cx, const Node *node) {
    Tensor weights = constant_tensor(cx, node->inputs[LINEAR_WEIGHTS]);
    if (memchr(weights.data, (uint8_t)INT8_MIN, type_bytes(weights.type)))
        return "a weight is -128, which XNNPACK's int8 kernels do not allow for";
    Tensor scales = constant_tensor(cx, node->inputs[LINEAR_SCALES]);
    float input = node->inputs[LINEAR_X]->type.quantization.scale;
    for (int64_t i = 0; i < tensor_count(&scales); i++) {
        float scale = (float)get_real(&scales, i);
        if (!isnormal(scale) || !isnormal(input * scale) ||
            !is_usable_ratio(input * scale / node->outputs[0]->type.quantization.scale, -32))
            return UNUSABLE_SCALES;
    }
    return NULL;
}

static const char *linear_refusal(Context *cx, const Node *node) {
    const Linear *linear = node->attributes;
    const Value *bias = node->inputs[LINEAR_BIAS];
    if (!node->inputs[LINEAR_WEIGHTS]->is_constant || (bias && !bias->is_constant))
        return "its weights are computed, and XNNPACK packs them at init";
    if (node->inputs[LINEAR_X]->is_constant) return "its input is a constant";
    if (linear->activation && linear->activation != &op_silu && linear->activation != &op_sigmoid)
        return format(cx, "it is fused with %s, which this XNNPACK lacks", linear->activation->name);
    LinearForm form = linear_form(node);
    if (form == LINEAR_W8) return "XNNPACK has no layer with int8 weights and float activations";
    if (form == LINEAR_WIDE) return "its sums need 64 bits, and XNNPACK's have 32";
    const char *refusal = form == LINEAR_NARROW ? narrow_refusal(cx, node) : NULL;
    return refusal ? refusal : bounds_refusal(node->outputs[0]->type, linear->low, linear->high);
}

/* Layers may share a constant and differ in its shape or scales, so each gets a tensor of its own. */
static int parameter(Builder *builder, const Node *node, int input, Shape shape, float scale_factor) {
    Value *value = node->inputs[input], *scales = node->inputs[LINEAR_SCALES];
    if (!value) return NO_TENSOR;
    int number = new_tensor_number(builder, with_shape(value->type, shape));
    tensor_at(builder, number)->constant = elements_of(builder, value);
    if (!scales) return number;
    const float *own = elements_of(builder, scales);
    float *scaled = NEW_ARRAY(builder->cx, float, shape.dims[0]);
    for (int64_t i = 0; i < shape.dims[0]; i++) scaled[i] = own[i] * scale_factor;
    tensor_at(builder, number)->scales = scaled;
    return number;
}

static Operation *define_convolution(Builder *builder, const Node *node, const LinearLayer *layer,
                                     int result) {
    const Linear *linear = node->attributes;
    const Geometry *geometry = &layer->geometry;
    int64_t channels = size_of(node->outputs[0], -1);
    int x = input_image(builder, node, geometry);
    int weights = parameter(builder, node, LINEAR_WEIGHTS,
                            SHAPE(channels, geometry->y.size, geometry->x.size, layer->channels), 1);
    int bias = parameter(builder, node, LINEAR_BIAS, SHAPE(channels),
                         node->inputs[LINEAR_X]->type.quantization.scale);
    Operation *operation = DEFINE(builder, "convolution_2d", result, x, weights, bias);
    set_window(builder, operation, geometry, true);
    set_integer_setting(builder, operation, "groups", linear->groups);
    set_integer_setting(builder, operation, "group_input_channels", layer->channels);
    set_integer_setting(builder, operation, "group_output_channels", channels / linear->groups);
    return operation;
}

static Operation *define_fully_connected(Builder *builder, const Node *node, int result) {
    int x = tensor_of(builder, node->inputs[LINEAR_X]);
    int weights = tensor_of(builder, node->inputs[LINEAR_WEIGHTS]);
    int bias = tensor_of(builder, node->inputs[LINEAR_BIAS]);
    return DEFINE(builder, "fully_connected", result, x, weights, bias);
}

static void define_activation(Builder *builder, const Operator *activation, int x, int result) {
    if (activation == &op_silu)
        define_silu(builder, x, result);
    else
        DEFINE(builder, "sigmoid", result, x);
}

/* What follows the product, where XNNPACK cannot make that part of it. */
static void define_layer_ending(Builder *builder, const Node *node, int sums, int result) {
    const Linear *linear = node->attributes;
    Value *residual = node->inputs[LINEAR_RESIDUAL];
    Type type = tensor_at(builder, sums)->type;
    bool is_clamped = isfinite(linear->low) || isfinite(linear->high);
    int activated = sums;
    if (linear->activation) {
        activated = residual || is_clamped ? new_tensor_number(builder, type) : result;
        define_activation(builder, linear->activation, sums, activated);
    }
    if (residual) {
        int addend = input_as(builder, residual, type.shape);
        set_bounds(builder, DEFINE(builder, "add2", result, activated, addend), linear->low, linear->high);
    } else if (is_clamped) {
        set_bounds(builder, DEFINE(builder, "clamp", result, activated), linear->low, linear->high);
    }
}

/* XNNPACK's dense layer has neither FP16 nor a scale per channel, but its convolution has both. */
static const char *translate_linear(Builder *builder, const Node *node, const XnnpackRule *rule) {
    (void)rule;
    const char *refusal = linear_refusal(builder->cx, node);
    if (refusal) return refusal;
    const Linear *linear = node->attributes;
    Value *output = node->outputs[0];
    LinearLayer layer = linear_layer(builder->cx, node);
    bool is_plain_dense = node->op == &op_dense && dtype_of(output) == F32;
    bool has_ending = linear->activation || node->inputs[LINEAR_RESIDUAL];
    Shape shape = is_plain_dense ? shape_of(output) : output_image_shape(node, &layer.geometry);
    int result = output_as(builder, output, shape);
    int sums = has_ending ? new_tensor_number(builder, with_shape(output->type, shape)) : result;
    Operation *product = is_plain_dense ? define_fully_connected(builder, node, sums)
                                        : define_convolution(builder, node, &layer, sums);
    set_bounds(builder, product, has_ending ? -INFINITY : linear->low, has_ending ? INFINITY : linear->high);
    if (has_ending) define_layer_ending(builder, node, sums, result);
    deliver(builder, result, output);
    return NULL;
}

const XnnpackRule xnnpack_linear[] = {
    {&op_conv, translate_linear, NULL},
    {&op_dense, translate_linear, NULL},
    {0},
};
