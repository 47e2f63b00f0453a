#include "ops/svdf.h"

#include "ir/evaluate.h"
#include "ops/checks.h"
#include "ops/row_products.h"

#include <math.h>

typedef struct {
    int64_t batch, memory, rank, units;
    tine_scale to_state, to_output;
} Layer;

static bool has_small_sums(Context *cx, Value *const *inputs) {
    Tensor taps = constant_tensor(cx, inputs[SVDF_TAPS]), bias = constant_tensor(cx, inputs[SVDF_BIAS]);
    double largest_step = dtype_of(inputs[SVDF_STATE]) == I8 ? UINT8_MAX : -INT16_MIN;
    for (int64_t unit = 0, units = tensor_count(&bias); unit < units; unit++) {
        double sum = fabs(get_real(&bias, unit));
        for (int64_t at = unit; at < tensor_count(&taps); at += units)
            sum += largest_step * fabs(get_real(&taps, at));
        if (sum > 0x1p30) return false;
    }
    return true;
}

const char *svdf_needs(Context *cx, Value *const *inputs, Svdf attributes) {
    const Value *x = inputs[SVDF_X], *state = inputs[SVDF_STATE];
    if (rank_of(x) != 2 || rank_of(state) != 4 || count_of(state) == 0 ||
        size_of(state, 0) != size_of(x, 0) || !is_integer_data(state->type))
        return "a quantized state for each row";
    if (!is_row_product(x, inputs[SVDF_WEIGHTS], size_of(state, 2) * size_of(state, 3)) ||
        !is_plain_constant(inputs[SVDF_TAPS], I16, shape_remove(shape_of(state), 0)) ||
        !is_plain_constant(inputs[SVDF_BIAS], I32, SHAPE(size_of(state, 3))))
        return "int8 data, and constant weights, taps and bias that fit it";
    if (!(attributes.weight_scale > 0 && attributes.tap_scale > 0) || attributes.output.dtype != I8)
        return "positive scales, and an int8 result";
    return has_small_sums(cx, inputs) ? NULL : "sums that fit in 30 bits";
}

static void infer_svdf(Context *cx, Node *node) {
    const Svdf *attributes = node->attributes;
    const char *needs = svdf_needs(cx, node->inputs, *attributes);
    require(cx, node, !needs, needs);
    const Value *state = node->inputs[SVDF_STATE];
    node->outputs[0]->type =
        quantized_type(cx, node, SHAPE(size_of(state, 0), size_of(state, 3)), attributes->output);
    node->outputs[1]->type = state->type;
}

/* TFLite computes the factors in float32. */
static Layer layer_of(const Node *node) {
    const Svdf *attributes = node->attributes;
    const int64_t *dims = node->inputs[SVDF_STATE]->type.shape.dims;
    float input = node->inputs[SVDF_X]->type.quantization.scale;
    float state = node->inputs[SVDF_STATE]->type.quantization.scale;
    return (Layer){dims[0],
                   dims[1],
                   dims[2],
                   dims[3],
                   fixed_scale(input * attributes->weight_scale / state),
                   fixed_scale(state * attributes->tap_scale / attributes->output.quantization.scale)};
}

static void evaluate_svdf(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    (void)cx;
    Layer layer = layer_of(node);
    int64_t filters = layer.rank * layer.units, length = layer.memory * filters;
    for (int64_t row = 0; row < layer.batch; row++) {
        int64_t first = row * length, newest = first + length - filters;
        for (int64_t at = first; at < newest; at++)
            set_steps(&outputs[1], at, get_steps(&inputs[SVDF_STATE], at + filters));
        for (int64_t filter = 0; filter < filters; filter++)
            set_steps(&outputs[1], newest + filter,
                      tine_rescale_any(row_sum(&inputs[SVDF_X], row, &inputs[SVDF_WEIGHTS], filter),
                                       layer.to_state));
        for (int64_t unit = 0; unit < layer.units; unit++) {
            int32_t sum = get_steps(&inputs[SVDF_BIAS], unit);
            for (int64_t at = unit; at < length; at += layer.units)
                sum += get_steps(&outputs[1], first + at) * get_steps(&inputs[SVDF_TAPS], at);
            set_steps(outputs, row * layer.units + unit, tine_rescale_any(sum, layer.to_output));
        }
    }
}

static void lower_svdf(Lowering *lowering, const Node *node) {
    static const Kernel kernel = {"svdf_int", "svdf_int.h", "gemm_s16.h", false};
    Value *const *inputs = node->inputs;
    Layer layer = layer_of(node);
    int64_t features = size_of(inputs[SVDF_X], 1), filters = layer.rank * layer.units;
    View x = input_rows(lowering, inputs[SVDF_X], DENSE),
         old_state = input_rows(lowering, inputs[SVDF_STATE], DENSE);
    View weights = row_weights(lowering, inputs[SVDF_WEIGHTS]);
    View taps = input_rows(lowering, inputs[SVDF_TAPS], DENSE),
         bias = input_rows(lowering, inputs[SVDF_BIAS], DENSE);
    View output = result_rows(lowering, node->outputs[0], DENSE);
    if (old_state.buffer != x.buffer) reuse_operand(lowering, node->outputs[1], old_state);
    View new_state = result_rows(lowering, node->outputs[1], DENSE);
    View patch = row_patch(lowering, features), sums = row_sums(lowering, filters);

    Step *step =
        CALL(lowering, &kernel, NO_ROWS, x, old_state, weights, taps, bias, output, new_state, patch, sums);
    set_field(lowering, step, "batch", layer.batch);
    set_field(lowering, step, "memory", layer.memory);
    set_field(lowering, step, "rank", layer.rank);
    set_field(lowering, step, "units", layer.units);
    set_row_product_field(lowering, step, "features", inputs[SVDF_X], filters);
    set_format_field(lowering, step, "state", format_of(new_state.type));
    set_format_field(lowering, step, "output", format_of(output.type));
    set_scale_field(lowering, step, "to_state", layer.to_state);
    set_scale_field(lowering, step, "to_output", layer.to_output);
    step->macs = layer.batch * filters * (features + layer.memory);
}

const Operator op_svdf = {
    .name = "svdf",
    ATTRIBUTES(Svdf, ATTRIBUTE(Svdf, weight_scale, FLOAT), ATTRIBUTE(Svdf, tap_scale, FLOAT),
               ATTRIBUTE(Svdf, output, ENCODING)),
    .required_inputs = SVDF_INPUT_COUNT,
    .max_inputs = SVDF_INPUT_COUNT,
    .extra_outputs = 1,
    .infer = infer_svdf,
    .evaluate = evaluate_svdf,
    .lower = lower_svdf,
};
