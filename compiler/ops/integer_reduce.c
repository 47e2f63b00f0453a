#include "ops/integer_reduce.h"

#include "base/arithmetic.h"
#include "ops/quantized.h"
#include "ops/reduce.h"
#include "ops/running_sum.h"
#include "ops/views.h"

#include <math.h>

enum { MAX_WIDE_SHIFT = 14 };

static tine_scale total_scale(const Operator *op, Type input, Encoding output) {
    double count = op == &op_integer_mean ? (double)input.shape.dims[1] : 1;
    return fixed_scale(input.quantization.scale / (output.quantization.scale * count));
}

static bool is_total(const Node *node) { return node->op == &op_integer_mean || node->op == &op_integer_sum; }

/* As in TFLite, a mean divides the multiplier of the sum, and truncates. */
tine_scale narrow_total_scale(const Node *node) {
    Type input = node->inputs[0]->type;
    tine_scale scale = total_scale(&op_integer_sum, input, encoding_of(node->outputs[0]->type));
    int64_t count = node->op == &op_integer_mean ? input.shape.dims[1] : 1;
    int shift = (int)min_of(tine_bit_length((uint32_t)count) - 1, 30 + scale.shift);
    return (tine_scale){(int32_t)(((int64_t)scale.multiplier << shift) / count), scale.shift - shift};
}

bool is_narrow_total(const Node *node) {
    const Value *x = node->inputs[0];
    return can_rescale((dtype_of(x) == I8 ? UINT8_MAX : -INT16_MIN) * size_of(x, 1),
                       narrow_total_scale(node));
}

static tine_scale scale_of(const Node *node) {
    if (is_narrow_total(node)) return narrow_total_scale(node);
    return total_scale(node->op, node->inputs[0]->type, encoding_of(node->outputs[0]->type));
}

static void infer_reduction(Context *cx, Node *node) {
    const Value *x = node->inputs[0];
    require_integer_data(cx, node, x);
    require(cx, node, rank_of(x) == 3 && size_of(x, 1) > 0, "a middle axis of three, with elements");
    Encoding output = is_total(node) ? ((const Rescale *)node->attributes)->output : encoding_of(x->type);
    node->outputs[0]->type = quantized_type(cx, node, shape_with(shape_of(x), 1, 1), output);
    require(cx, node, !is_total(node) || total_scale(node->op, x->type, output).shift <= MAX_WIDE_SHIFT,
            "an output scale not far below its input's");
}

static void evaluate_reduction(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    (void)cx;
    AxisSplit split = split_at(inputs->type.shape, 1);
    tine_scale scale = scale_of(node);
    bool narrow = is_narrow_total(node);
    for (int64_t i = 0; i < split.outer * split.inner; i++) {
        int64_t sum = 0, greatest = INT32_MIN, least = INT32_MAX;
        for (int64_t k = 0; k < split.size; k++) {
            int32_t steps =
                get_steps(inputs, (i / split.inner * split.size + k) * split.inner + i % split.inner);
            sum += steps;
            greatest = max_of(greatest, steps);
            least = min_of(least, steps);
        }
        if (!is_total(node))
            set_steps(outputs, i, (int32_t)(node->op == &op_integer_max ? greatest : least));
        else if (narrow)
            set_steps(outputs, i, tine_rescale((int32_t)sum, scale.multiplier, scale.shift));
        else
            set_steps(outputs, i, tine_rescale_wide(sum, scale.multiplier, scale.shift));
    }
}

static void lower_narrow_total(Lowering *lowering, const Node *node, View x, View output) {
    static const Kernel kernel = {"reduce_mean_s8", "pool_s8.h", "reduce_s8.h", false};
    AxisSplit split = split_at(x.type.shape, 1);
    Step *step = CALL(lowering, &kernel, NO_ROWS, x, output);
    set_field(lowering, step, "batch", split.outer);
    set_field(lowering, step, "mean.count", split.size);
    set_field(lowering, step, "mean.channels", split.inner);
    set_field(lowering, step, "mean.stride", split.inner);
    set_field(lowering, step, "mean.bias", -split.size * x.type.quantization.zero_point);
    set_scale_field(lowering, step, "mean.scale", scale_of(node));
    set_output_field(lowering, step, "mean.output", output_s8(encoding_of(output.type), -INFINITY, INFINITY));
}

/* An image's height, where its pixels were made one axis. */
static int64_t lines_behind(const Value *x) {
    const Value *image = made_by(x, &op_reshape) ? x->producer->inputs[0] : x;
    return rank_of(image) == 4 && size_of(x, 1) % size_of(image, 1) == 0 ? size_of(image, 1) : size_of(x, 1);
}

bool can_end_chain(const Node *node) {
    return is_total(node) && is_narrow_total(node) && size_of(node->inputs[0], 0) == 1 &&
           size_of(node->inputs[0], 2) > 1;
}

static void lower_reduction(Lowering *lowering, const Node *node) {
    static const Kernel total = {"total_int", "reduce_int.h", "vector_int.h", false};
    static const Kernel extreme = {"extreme_int", "reduce_int.h", "vector_int.h", false};
    View x = input_rows(lowering, node->inputs[0], DENSE),
         output = result_rows(lowering, node->outputs[0], DENSE);
    Shape shape = x.type.shape;
    if (lowering->keeps_lines && can_end_chain(node)) {
        Step *finish = lower_running_sum(lowering, x, lines_behind(node->inputs[0]), output);
        set_field(lowering, finish, "bias", -shape.dims[1] * x.type.quantization.zero_point);
        set_scale_field(lowering, finish, "scale", scale_of(node));
        return;
    }
    if (is_total(node) && is_narrow_total(node) && x.type.dtype == I8 && output.type.dtype == I8 &&
        x.type.shape.dims[2] > 1) {
        lower_narrow_total(lowering, node, x, output);
        return;
    }
    Step *step = CALL(lowering, is_total(node) ? &total : &extreme, x.type.shape.dims[0], x, output);
    set_field(lowering, step, "size", x.type.shape.dims[1]);
    set_field(lowering, step, "inner", x.type.shape.dims[2]);
    set_format_field(lowering, step, "input", format_of(x.type));
    set_format_field(lowering, step, "output", format_of(output.type));
    if (!is_total(node)) {
        set_field(lowering, step, "sign", node->op == &op_integer_max ? 1 : -1);
        return;
    }
    set_scale_field(lowering, step, "scale", scale_of(node));
    set_field(lowering, step, "is_narrow", is_narrow_total(node));
}

#define REDUCTION(operator_name)                                                              \
    .name = (operator_name), .required_inputs = 1, .max_inputs = 1, .infer = infer_reduction, \
    .evaluate = evaluate_reduction, .lower = lower_reduction

const Operator op_integer_mean = {REDUCTION("integer_mean"), OUTPUT_ATTRIBUTE};
const Operator op_integer_sum = {REDUCTION("integer_sum"), OUTPUT_ATTRIBUTE};
const Operator op_integer_max = {REDUCTION("integer_max")};
const Operator op_integer_min = {REDUCTION("integer_min")};

Value *quantize_reduction(Graph *graph, const Node *node, const IntegerRequest *request) {
    const Operator *op = node->op == &op_mean         ? &op_integer_mean
                         : node->op == &op_sum        ? &op_integer_sum
                         : node->op == &op_reduce_max ? &op_integer_max
                                                      : &op_integer_min;
    Shape order;
    AxisSplit split = group_reduced_axes(node, &order);
    Value *x = reshape(graph, transpose(graph, request->inputs[0], order),
                       SHAPE(split.outer, split.size, split.inner));
    Rescale rescale = {request->outputs[0], -INFINITY, INFINITY};
    if (op->attributes && total_scale(op, x->type, rescale.output).shift > MAX_WIDE_SHIFT) return NULL;
    return reshape(graph, APPLY(graph, op, &rescale, x), shape_of(node->outputs[0]));
}
