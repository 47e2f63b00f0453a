#include "delegate/xnnpack_rules.h"

#include "ops/checks.h"

#include <math.h>

Operation *define_operation(Builder *builder, const char *name, const int *inputs, int input_count,
                            int output) {
    Operation *operation = new_operation(builder, name);
    for (int i = 0; i < input_count; i++) push(builder->cx, &operation->inputs, inputs[i]);
    push(builder->cx, &operation->outputs, output);
    return operation;
}

void set_bounds(const Builder *builder, Operation *operation, float low, float high) {
    push(builder->cx, &operation->settings, real_setting(builder->cx, "output_min", low));
    push(builder->cx, &operation->settings, real_setting(builder->cx, "output_max", high));
}

/* As XNNPACK rounds it. */
static float stored_bound(float bound, Quantization quantization) {
    return rintf(
        fminf(fmaxf(bound / quantization.scale + (float)quantization.zero_point, INT8_MIN), INT8_MAX));
}

const char *bounds_refusal(Type result, float low, float high) {
    if (is_quantized(result))
        low = stored_bound(low, result.quantization), high = stored_bound(high, result.quantization);
    return low < high ? NULL : "XNNPACK needs a lower bound that is below the upper one";
}

void define_silu(Builder *builder, int x, int result) {
    int gate = new_tensor_number(builder, tensor_at(builder, x)->type);
    DEFINE(builder, "sigmoid", gate, x);
    set_bounds(builder, DEFINE(builder, "multiply2", result, x, gate), -INFINITY, INFINITY);
}

void define_copy(Builder *builder, int from, int to) {
    Shape shape = tensor_at(builder, to)->type.shape;
    Operation *operation = DEFINE(builder, "static_reshape", to, from);
    set_integer_setting(builder, operation, "num_dims", shape.rank);
    push(builder->cx, &operation->settings, list_setting(builder->cx, "new_shape", shape));
}

int output_as(Builder *builder, Value *value, Shape shape) {
    return same_shape(shape, shape_of(value)) ? tensor_of(builder, value)
                                              : new_tensor_number(builder, with_shape(value->type, shape));
}

int input_as(Builder *builder, Value *value, Shape shape) {
    int own = tensor_of(builder, value), shaped = output_as(builder, value, shape);
    if (shaped != own) define_copy(builder, own, shaped);
    return shaped;
}

void deliver(Builder *builder, int tensor, Value *value) {
    if (!has_tensor(builder, value) && same_shape(tensor_at(builder, tensor)->type.shape, shape_of(value)))
        set_tensor_of(builder, value, tensor);
    else if (tensor_of(builder, value) != tensor)
        define_copy(builder, tensor, tensor_of(builder, value));
}

bool is_usable_ratio(float ratio, int least_exponent) {
    return ratio >= ldexpf(1, least_exponent) && ratio < 256;
}

void set_integer_setting(const Builder *builder, Operation *operation, const char *name, int64_t number) {
    push(builder->cx, &operation->settings, integer_setting(builder->cx, name, number));
}

static int64_t padding_after(WindowAxis axis) {
    int64_t reach = (axis.output - 1) * axis.stride + (axis.size - 1) * axis.dilation + 1;
    return reach > axis.before + axis.input ? reach - axis.before - axis.input : 0;
}

bool reaches_padding(const Geometry *geometry) {
    return geometry->y.before || geometry->x.before || padding_after(geometry->y) ||
           padding_after(geometry->x);
}

void set_window(const Builder *builder, Operation *operation, const Geometry *geometry, bool dilates) {
    WindowAxis y = geometry->y, x = geometry->x;
    const struct {
        const char *name;
        int64_t number;
    } settings[] = {
        {"top", y.before},
        {"right", padding_after(x)},
        {"bottom", padding_after(y)},
        {"left", x.before},
        {"height", y.size},
        {"width", x.size},
        {"stride_height", y.stride},
        {"stride_width", x.stride},
        {"dilation_height", y.dilation},
        {"dilation_width", x.dilation},
    };
    for (int i = 0; i < COUNT_OF(settings) - (dilates ? 0 : 2); i++)
        set_integer_setting(builder, operation, settings[i].name, settings[i].number);
}

int input_image(Builder *builder, const Node *node, const Geometry *geometry) {
    Value *x = node->inputs[0];
    return input_as(builder, x, SHAPE(geometry->batch, geometry->y.input, geometry->x.input, size_of(x, -1)));
}

Shape output_image_shape(const Node *node, const Geometry *geometry) {
    return SHAPE(geometry->batch, geometry->y.output, geometry->x.output, size_of(node->outputs[0], -1));
}
