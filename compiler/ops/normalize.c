#include "ops/normalize.h"

#include "ops/checks.h"
#include "ops/normalizer.h"
#include "ops/views.h"

#include <math.h>

static void infer_rows(Context *cx, Node *node) {
    require_floats(cx, node);
    for (int i = 1; i < node->input_count; i++)
        require(cx, node, has_shape(node->inputs[i], SHAPE(size_of(node->inputs[0], -1))),
                "a gain and a bias per channel");
    node->outputs[0]->type = node->inputs[0]->type;
}

/* Each row is read in full before any of it is written, so the result may replace the input. */
Step *call_normalizer(Lowering *lowering, const Node *node, const Kernel *kernel, const View *others,
                      int count) {
    int last = rank_of(node->inputs[0]) - 1;
    View operands[NORM_INPUT_COUNT + 1] = {input_rows(lowering, node->inputs[0], last)};
    bool is_only_use = true;
    for (int i = 0; i < count; i++) {
        operands[i + 1] = others[i];
        is_only_use &= others[i].buffer != operands[0].buffer;
    }
    if (is_only_use) reuse_operand(lowering, node->outputs[0], operands[0]);
    View output = operands[count + 1] = result_rows(lowering, node->outputs[0], last);
    Step *step =
        call_kernel(lowering, kernel, shape_product(output.type.shape, 0, last), operands, count + 2);
    step->division.row_granule = 1;
    set_field(lowering, step, "columns", output.type.shape.dims[last]);
    set_field(lowering, step, "in_stride", row_stride(operands[0], last));
    set_field(lowering, step, "out_stride", row_stride(output, last));
    return step;
}

/* softmax */

static void evaluate_softmax(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    (void)cx;
    int64_t size = size_of(node->inputs[0], -1);
    for (int64_t first = 0, count = tensor_count(outputs); first < count; first += size) {
        const float *x = (const float *)inputs->data + first;
        double peak = -INFINITY, total = 0;
        for (int64_t i = 0; i < size; i++) peak = fmax(peak, x[i]);
        for (int64_t i = 0; i < size; i++) total += exp(x[i] - peak);
        for (int64_t i = 0; i < size; i++)
            set_real(outputs, first + i,
                     node->op == &op_softmax ? exp(x[i] - peak) / total : x[i] - peak - log(total));
    }
}

static void lower_softmax(Lowering *lowering, const Node *node) {
    static const Kernel plain[] = FLOAT_KERNELS("softmax", "softmax_float.h");
    static const Kernel logarithm[] = FLOAT_KERNELS("log_softmax", "softmax_float.h");
    call_normalizer(lowering, node, float_kernel(node->op == &op_softmax ? plain : logarithm, node), NULL, 0);
}

#define SOFTMAX(operator_name)                                                           \
    .name = (operator_name), .required_inputs = 1, .max_inputs = 1, .infer = infer_rows, \
    .evaluate = evaluate_softmax, .lower = lower_softmax, .half_use = HALF_FOLLOWS,      \
    .integer_use = INTEGER_OWN_SCALE, .logit_inputs = 1, .quantize = quantize_softmax

const Operator op_softmax = {SOFTMAX("softmax")};
const Operator op_log_softmax = {SOFTMAX("log_softmax")};

Value *softmax(Graph *graph, const Operator *op, Value *x, int axis) {
    if (count_of(x) == 0) return x;
    if (rank_of(x) == 0) return remove_axis(graph, APPLY(graph, op, NULL, insert_axis(graph, x, 0)), 0);
    int last = rank_of(x) - 1;
    return move_axis(graph, APPLY(graph, op, NULL, move_axis(graph, x, axis, last)), last, axis);
}

/* norms */

static float epsilon_of(const Node *node) { return ((const Norm *)node->attributes)->epsilon; }

static void evaluate_norm(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    (void)cx;
    const float *gain = inputs[NORM_GAIN].data, *bias = inputs[NORM_BIAS].data;
    int64_t size = size_of(node->inputs[0], -1);
    for (int64_t first = 0, count = tensor_count(outputs); first < count; first += size) {
        const float *x = (const float *)inputs->data + first;
        double sum = 0, squares = 0;
        for (int64_t i = 0; i < size; i++) sum += x[i];
        double mean = node->op == &op_layer_norm ? sum / (double)size : 0;
        for (int64_t i = 0; i < size; i++) squares += (x[i] - mean) * (x[i] - mean);
        double deviation = sqrt(squares / (double)size + epsilon_of(node));
        for (int64_t i = 0; i < size; i++)
            set_real(outputs, first + i,
                     (x[i] - mean) / deviation * (gain ? gain[i] : 1) + (bias ? bias[i] : 0));
    }
}

static void lower_norm(Lowering *lowering, const Node *node) {
    static const Kernel kernels[] = FLOAT_KERNELS("norm", "norm_float.h");
    View affine[] = {input_rows(lowering, node->inputs[NORM_GAIN], DENSE),
                     input_rows(lowering, node->inputs[NORM_BIAS], DENSE)};
    Step *step = call_normalizer(lowering, node, float_kernel(kernels, node), affine, COUNT_OF(affine));
    set_field(lowering, step, "is_centred", node->op == &op_layer_norm);
    set_float_field(lowering, step, "epsilon", epsilon_of(node));
}

#define NORM(operator_name)                                                                              \
    .name = (operator_name), ATTRIBUTES(Norm, ATTRIBUTE(Norm, epsilon, FLOAT)), .required_inputs = 1,    \
    .max_inputs = NORM_INPUT_COUNT, .infer = infer_rows, .evaluate = evaluate_norm, .lower = lower_norm, \
    .half_use = HALF_FOLLOWS, .integer_use = INTEGER_OWN_SCALE, .quantize = quantize_norm

const Operator op_layer_norm = {NORM("layer_norm")};
const Operator op_rms_norm = {NORM("rms_norm")};

Value *norm(Graph *graph, const Operator *op, Value *x, Value *gain, Value *bias, float epsilon) {
    return count_of(x) == 0 ? x : APPLY(graph, op, &(Norm){epsilon}, x, gain, bias);
}
