/* Pooling, softmax, and operators that move data. */
#include "delegate/xnnpack_rules.h"
#include "ops/checks.h"
#include "ops/concat.h"
#include "ops/integer_reduce.h"
#include "ops/normalize.h"
#include "ops/pool.h"
#include "ops/reduce.h"
#include "ops/views.h"

#include <math.h>

static const char *define_global_average(Builder *builder, const Node *node, Shape image) {
    Value *x = node->inputs[0], *output = node->outputs[0];
    if (is_quantized(x->type) &&
        !is_usable_ratio(x->type.quantization.scale / output->type.quantization.scale, -8))
        return UNUSABLE_SCALES;
    int input = input_as(builder, x, image);
    int result = output_as(builder, output, SHAPE(image.dims[0], 1, 1, image.dims[3]));
    set_bounds(builder, DEFINE(builder, "global_average_pooling_2d", result, input), -INFINITY, INFINITY);
    deliver(builder, result, output);
    return NULL;
}

static const char *translate_pool(Builder *builder, const Node *node, const XnnpackRule *rule) {
    const Pool *pool = node->attributes;
    Value *x = node->inputs[0];
    Geometry geometry = window_geometry(builder->cx, shape_of(x), pool->size, &pool->window);
    WindowAxis rows = geometry.y, columns = geometry.x;
    bool is_average = node->op == &op_average_pool, is_dilated = rows.dilation > 1 || columns.dilation > 1;
    if (window_taps(&geometry) == 1) return "XNNPACK does not pool over a single pixel";
    if (is_dilated && is_average) return "XNNPACK has no dilated average";
    if (is_dilated && reaches_padding(&geometry))
        return "XNNPACK pads a dilated window with pixels that it skips";
    if (is_average && !reaches_padding(&geometry) && rows.size == rows.input && columns.size == columns.input)
        return define_global_average(builder, node,
                                     SHAPE(geometry.batch, rows.input, columns.input, size_of(x, -1)));
    if (is_average && is_quantized(x->type)) return "in int8, XNNPACK averages only whole images";
    int input = input_image(builder, node, &geometry);
    int result = output_as(builder, node->outputs[0], output_image_shape(node, &geometry));
    Operation *operation = DEFINE(builder, rule->text, result, input);
    set_window(builder, operation, &geometry, !is_average);
    set_bounds(builder, operation, -INFINITY, INFINITY);
    deliver(builder, result, node->outputs[0]);
    return NULL;
}

static const char *translate_mean(Builder *builder, const Node *node, const XnnpackRule *rule) {
    (void)rule;
    Shape shape = shape_of(node->inputs[0]), order = identity_order(shape.rank);
    AxisSplit split = node->op == &op_mean ? group_reduced_axes(node, &order) : split_at(shape, 1);
    if (split.inner == 1 || !same_shape(order, identity_order(shape.rank)))
        return "XNNPACK averages only over neighbouring axes before the channels";
    bool is_image = shape.rank == 4 && shape.dims[0] == split.outer && shape.dims[3] == split.inner;
    return define_global_average(builder, node,
                                 is_image ? shape : SHAPE(split.outer, split.size, 1, split.inner));
}

static const char *translate_softmax(Builder *builder, const Node *node, const XnnpackRule *rule) {
    int x = tensor_of(builder, node->inputs[0]);
    DEFINE(builder, rule->text, tensor_of(builder, node->outputs[0]), x);
    return NULL;
}

static const char *translate_pad(Builder *builder, const Node *node, const XnnpackRule *rule) {
    Context *cx = builder->cx;
    const Pad *padding = node->attributes;
    int x = tensor_of(builder, node->inputs[0]);
    Operation *operation = DEFINE(builder, rule->text, tensor_of(builder, node->outputs[0]), x);
    push(cx, &operation->settings, list_setting(cx, "pre_paddings", padding->before));
    push(cx, &operation->settings, list_setting(cx, "post_paddings", padding->after));
    push(cx, &operation->settings, real_setting(cx, "padding_value", padding->value));
    return NULL;
}

static const char *translate_reshape(Builder *builder, const Node *node, const XnnpackRule *rule) {
    (void)rule;
    deliver(builder, tensor_of(builder, node->inputs[0]), node->outputs[0]);
    return NULL;
}

static const char *refuse(Builder *builder, const Node *node, const XnnpackRule *rule) {
    (void)builder, (void)node;
    return rule->text;
}

const XnnpackRule xnnpack_layers[] = {
    {&op_max_pool, translate_pool, "max_pooling_2d"},
    {&op_average_pool, translate_pool, "average_pooling_2d"},
    {&op_mean, translate_mean, NULL},
    {&op_integer_mean, translate_mean, NULL},
    {&op_softmax, translate_softmax, "softmax"},
    {&op_pad, translate_pad, "static_constant_pad"},
    {&op_reshape, translate_reshape, NULL},
    {&op_concat, refuse, "this XNNPACK cannot concatenate"},
    {&op_slice, refuse, "this XNNPACK cannot slice or split"},
    {&op_transpose, refuse, "this XNNPACK cannot transpose"},
    {&op_broadcast, refuse, "this XNNPACK cannot repeat elements, as upsampling to the nearest does"},
    {0},
};
