/* Convolutions, dense layers, matrix products and pooling. */
#include "base/arithmetic.h"
#include "import/einsum.h"
#include "import/formulas.h"
#include "import/tflite/builtins/builtins.h"
#include "import/tflite/integers.h"
#include "import/tflite/weights.h"
#include "ir/evaluate.h"
#include "ops/linear_layer.h"
#include "ops/matmul.h"
#include "ops/pool.h"
#include "ops/views.h"

#include <math.h>

/* The options of all windows start alike. Widths come before heights. */
enum { PADDING, STRIDE_WIDTH };
enum { SAME, VALID };
enum { NO_FIELD = -1 };

static Shape height_and_width(const Call *call, int width_field, int fallback) {
    Shape pair = SHAPE(int_option(call, width_field + 1, fallback), int_option(call, width_field, fallback));
    expect_builtin(call, pair.dims[0] > 0 && pair.dims[1] > 0, "positive strides and window sizes");
    return pair;
}

static Window window_over(const Call *call, Shape image, Shape size, int dilation_field) {
    expect_builtin(call, image.rank == 4, "an image of four axes");
    int padding = byte_option(call, PADDING);
    expect_builtin(call, padding == SAME || padding == VALID, "SAME or VALID padding");
    Window window = plain_window(2);
    window.stride = height_and_width(call, STRIDE_WIDTH, 0);
    if (dilation_field != NO_FIELD) window.dilation = height_and_width(call, dilation_field, 1);
    for (int axis = 0; axis < 2 && padding == SAME; axis++) {
        int64_t length = image.dims[axis + 1], stride = window.stride.dims[axis];
        int64_t reach = (size.dims[axis] - 1) * window.dilation.dims[axis] + 1;
        int64_t total = max_of((divide_up(length, stride) - 1) * stride + reach - length, 0);
        window.before.dims[axis] = total / 2;
        window.after.dims[axis] = total - total / 2;
    }
    return window;
}

static Shape filter_size(const Call *call, const LayerParts *parts) {
    const Value *weights = parts->inputs[LINEAR_WEIGHTS];
    expect_builtin(call, rank_of(weights) == 4 && count_of(weights) > 0,
                   "weights of four axes, none of them empty");
    return SHAPE(size_of(weights, 1), size_of(weights, 2));
}

static Value *convolution(const Call *call, LayerOperands operands) {
    LayerParts parts = layer_parts(call, operands);
    const Value *x = parts.inputs[LINEAR_X];
    parts.attributes.window =
        window_over(call, shape_of(x), filter_size(call, &parts), operands.activation + 1);
    parts.attributes.groups = size_of(x, -1) / size_of(parts.inputs[LINEAR_WEIGHTS], -1);
    return finish_layer(call->graph, &op_conv, parts);
}

static Value *import_conv(Call *call) {
    return convolution(call, (LayerOperands){0, 1, 2, .output_axis = 0, .activation = 3});
}

static Value *import_depthwise_conv(Call *call) {
    return convolution(call, (LayerOperands){0, 1, 2, .output_axis = 3, .activation = 4});
}

/* The padding is that of the convolution from the result back to the input. */
static Value *import_transpose_conv(Call *call) {
    Graph *graph = call->graph;
    LayerParts parts = layer_parts(call, (LayerOperands){2, 1, 3, .output_axis = 0, .activation = 3});
    Shape result = known_list(call, 0), size = filter_size(call, &parts),
          image = shape_of(parts.inputs[LINEAR_X]);
    check_shape(call->cx, result);
    expect_builtin(call, image.rank == 4, "an image of four axes");
    Window *window = &parts.attributes.window;
    *window = window_over(call, result, size, NO_FIELD);
    for (int axis = 0; axis < 2; axis++)
        window->after.dims[axis] = (image.dims[axis + 1] - 1) * window->stride.dims[axis] + size.dims[axis] -
                                   window->before.dims[axis] - result.dims[axis + 1];
    parts.inputs[LINEAR_WEIGHTS] = swap_axes(graph, parts.inputs[LINEAR_WEIGHTS], 0, 3);
    return transposed_layer(graph, parts.inputs, parts.attributes);
}

/* With a single scale for the weights, TFLite multiplies it by the input's in float. */
static void multiply_scales_in_float(const Call *call, LayerParts *parts) {
    Value **inputs = parts->inputs;
    Encoding input = encoding_of(inputs[LINEAR_X]->type);
    if (input.quantization.scale == 0 || operand_record(call, 1)->scales.count != 1) return;
    inputs[LINEAR_SCALES] = times(call->graph, inputs[LINEAR_SCALES], input.quantization.scale);
    input.quantization.scale = 1;
    inputs[LINEAR_X] = reinterpret(call->graph, inputs[LINEAR_X], input);
}

static Value *import_fully_connected(Call *call) {
    enum { ACTIVATION, WEIGHTS_FORMAT, KEEPS_AXES };
    if (byte_option(call, WEIGHTS_FORMAT)) refuse_builtin(call, "shuffled weights");
    LayerParts parts =
        layer_parts(call, (LayerOperands){0, 1, 2, .output_axis = 0, .activation = ACTIVATION});
    Value **x = &parts.inputs[LINEAR_X];
    int64_t depth = size_of(parts.inputs[LINEAR_WEIGHTS], -1);
    expect_builtin(call, depth > 0, "weights that are not empty");
    if (!byte_option(call, KEEPS_AXES)) *x = reshape(call->graph, *x, SHAPE(count_of(*x) / depth, depth));
    multiply_scales_in_float(call, &parts);
    return finish_layer(call->graph, &op_dense, parts);
}

static Value *matrices(const Call *call, int index, bool is_integer) {
    Value *x = is_integer ? operand_at(call, index) : real_operand(call, index);
    expect_builtin(call, rank_of(x) >= 2, "matrices");
    return byte_option(call, index) ? swap_axes(call->graph, x, rank_of(x) - 2, rank_of(x) - 1) : x;
}

/* For an int32 result, TFLite multiplies the stored numbers and applies no scale or zero point. */
static Value *stored_product(const Call *call) {
    Graph *graph = call->graph;
    Value *factors[2];
    for (int i = 0; i < 2; i++) factors[i] = cast(graph, stored_numbers(graph, matrices(call, i, true)), I32);
    return matrix_product(graph, factors[0], factors[1]);
}

static Value *import_batch_matmul(Call *call) {
    enum { TRANSPOSES_RIGHT = 1 };
    Graph *graph = call->graph;
    const FileTensor *right = operand_record(call, 1);
    if (result_record(call, 0)->type.dtype == I32 && operand_record(call, 0)->type.dtype == I8 &&
        right->type.dtype == I8 && dtype_of(operand_at(call, 1)) == I8)
        return stored_product(call);
    bool is_integer = is_integer_call(call) && is_quantized(operand_at(call, 1)->type);
    if (right->data.size && right->type.shape.rank == 2 && right->type.quantization.zero_point == 0 &&
        right->type.dtype == I8) {
        LayerParts parts =
            layer_parts(call, (LayerOperands){0, 1, 2, !byte_option(call, TRANSPOSES_RIGHT), NO_FIELD});
        parts.inputs[LINEAR_X] = matrices(call, 0, is_quantized(parts.inputs[LINEAR_X]->type));
        multiply_scales_in_float(call, &parts);
        return finish_layer(graph, &op_dense, parts);
    }
    Value *a = matrices(call, 0, is_integer), *b = matrices(call, 1, is_integer);
    if (!is_integer) return matmul(graph, a, b);
    /* The same product of the scales in float. */
    Encoding left = encoding_of(a->type), unit = encoding_of(b->type);
    left.quantization.scale *= unit.quantization.scale;
    unit.quantization.scale = 1;
    a = reinterpret(graph, a, left);
    return integer_matmul(graph, a, reinterpret(graph, b, unit), result_encoding(call));
}

enum { POOL_WIDTH = 3, POOL_ACTIVATION = 5 };

static Pool pool_over(const Call *call, const Value *x) {
    Shape size = height_and_width(call, POOL_WIDTH, 0);
    return (Pool){size, window_over(call, shape_of(x), size, NO_FIELD)};
}

/* Larger than the kernel takes. The mean of the stored numbers rounds the same way. */
static Value *large_integer_average(Graph *graph, Value *x, Pool pool) {
    Value *mean = average_pool(graph, cast(graph, stored_numbers(graph, x), F32), pool);
    return reinterpret(graph, cast(graph, round_away(graph, mean), dtype_of(x)), encoding_of(x->type));
}

static Value *import_pool(Call *call) {
    Graph *graph = call->graph;
    Value *x = operand_at(call, 0);
    Pool pool = pool_over(call, x);
    if (!is_integer_call(call))
        return activate(call, APPLY(graph, call->row->op, &pool, real_operand(call, 0)), POOL_ACTIVATION);
    Rescale bounds = fused_clamp(call, POOL_ACTIVATION);
    bool is_large = call->row->op == &op_average_pool && shape_count(pool.size) > MAX_INTEGER_AVERAGE_TAPS;
    Value *pooled = is_large ? large_integer_average(graph, x, pool) : APPLY(graph, call->row->op, &pool, x);
    pooled = reinterpret(graph, pooled, bounds.output);
    return byte_option(call, POOL_ACTIVATION) ? APPLY(graph, &op_requantize, &bounds, pooled) : pooled;
}

static Value *import_l2_pool(Call *call) {
    Graph *graph = call->graph;
    Value *x = real_operand(call, 0);
    return activate(call, square_root(graph, average_pool(graph, square(graph, x), pool_over(call, x))),
                    POOL_ACTIVATION);
}

const Builtin tflite_layers[] = {
    {"AVERAGE_POOL_2D", import_pool, .op = &op_average_pool},
    {"BATCH_MATMUL", .import = import_batch_matmul},
    {"CONV_2D", .import = import_conv},
    {"DEPTHWISE_CONV_2D", .import = import_depthwise_conv},
    {"FULLY_CONNECTED", .import = import_fully_connected},
    {"L2_POOL_2D", .import = import_l2_pool},
    {"MAX_POOL_2D", import_pool, .op = &op_max_pool},
    {"TRANSPOSE_CONV", .import = import_transpose_conv},
    {0},
};
