/* Activations and softmax. */
#include "import/onnx/operators/operators.h"

#include "import/indexing.h"
#include "import/statistics.h"
#include "ops/normalize.h"

static Value *import_leaky_relu(OnnxCall *call) {
    Value *slope = scalar(call->graph, F32, onnx_float(call, "alpha", 0.01F));
    return leaky_relu(call->graph, onnx_input(call, 0), slope);
}

static Value *import_prelu(OnnxCall *call) {
    Value *x = onnx_input(call, 0);
    return leaky_relu(call->graph, x, onnx_input(call, 1));
}

static Value *import_thresholded_relu(OnnxCall *call) {
    Value *x = onnx_input(call, 0);
    return keep_or(call->graph, is_above(call->graph, x, onnx_float(call, "alpha", 1)), x, 0);
}

/* The variant is CELU. */
static Value *import_elu(OnnxCall *call) {
    double alpha = onnx_float(call, "alpha", 1);
    return elu(call->graph, onnx_input(call, 0), alpha, call->row->variant ? 1 / alpha : 1);
}

static Value *import_selu(OnnxCall *call) {
    Value *y = elu(call->graph, onnx_input(call, 0), onnx_float(call, "alpha", 1.6732632F), 1);
    return times(call->graph, y, onnx_float(call, "gamma", 1.0507010F));
}

static Value *import_hard_sigmoid(OnnxCall *call) {
    Graph *graph = call->graph;
    Value *scaled = times(graph, onnx_input(call, 0), onnx_float(call, "alpha", 0.2F));
    return clamp(graph, plus(graph, scaled, onnx_float(call, "beta", 0.5F)), 0, 1);
}

/* The variant multiplies by a second input. */
static Value *gated(OnnxCall *call, Value *y) {
    return call->row->variant ? multiply(call->graph, y, onnx_input(call, 1)) : y;
}

static Value *import_gelu(OnnxCall *call) {
    bool uses_tanh = onnx_choice(call, "approximate", (const char *[]){"none", "tanh", NULL});
    return gated(call, unary(call->graph, uses_tanh ? &op_gelu_tanh : &op_gelu, onnx_input(call, 0)));
}

static Value *import_swish(OnnxCall *call) {
    Graph *graph = call->graph;
    Value *x = onnx_input(call, 0), *scaled = times(graph, x, onnx_float(call, "alpha", 1));
    return gated(call, multiply(graph, x, unary(graph, &op_sigmoid, scaled)));
}

static Value *import_shrink(OnnxCall *call) {
    Graph *graph = call->graph;
    Value *x = cast(graph, onnx_input(call, 0), F32);
    double limit = onnx_float(call, "lambd", 0.5F), bias = onnx_float(call, "bias", 0);
    Value *is_high = is_above(graph, x, limit), *high = keep_or(graph, is_high, plus(graph, x, -bias), 0);
    Value *is_low = is_below(graph, x, -limit);
    return cast(graph, where(graph, is_low, plus(graph, x, bias), high), dtype_of(onnx_input(call, 0)));
}

/* From 20 on, a float cannot tell it from x. */
Value *onnx_softplus(Graph *graph, Value *x) { return softplus(graph, x, 1, 20); }

Value *onnx_softsign(Graph *graph, Value *x) { return divide(graph, x, plus(graph, absolute(graph, x), 1)); }

static Value *hardmax(Graph *graph, Value *x, int axis) {
    Value *best = extreme_position(graph, x, axis, false);
    return cast(graph, binary(graph, &op_equal, best, iota_along(graph, size_of(x, axis), axis, rank_of(x))),
                F32);
}

/* Until opset 13, these work on all the axes from `axis` on as one. Hardmax has no core operator. */
static Value *import_softmax(OnnxCall *call) {
    Graph *graph = call->graph;
    Value *x = onnx_input(call, 0);
    bool flattens = call->opset < 13;
    int axis = onnx_axis(call, flattens ? 1 : -1, rank_of(x));
    Value *rows = flattens ? merge_axes(graph, x, axis, rank_of(x)) : x;
    return reshape(graph,
                   call->row->op ? softmax(graph, call->row->op, rows, axis) : hardmax(graph, rows, axis),
                   shape_of(x));
}

const OnnxOperator onnx_activations[] = {
    ONNX("Relu", import_onnx_formula, .formula = relu),
    ONNX("LeakyRelu", import_leaky_relu),
    ONNX("PRelu", import_prelu),
    ONNX("ThresholdedRelu", import_thresholded_relu),
    ONNX("Elu", import_elu),
    ONNX("Celu", import_elu, .variant = true),
    ONNX("Selu", import_selu),
    ONNX("HardSigmoid", import_hard_sigmoid),
    ONNX("HardSwish", import_onnx_formula, .formula = hard_swish),
    ONNX("Gelu", import_gelu),
    ONNX("GeGLU", import_gelu, .variant = true),
    ONNX("Swish", import_swish),
    ONNX("SwiGLU", import_swish, .variant = true),
    ONNX("Mish", import_onnx_formula, .formula = mish),
    ONNX("Shrink", import_shrink),
    ONNX("Softplus", import_onnx_formula, .formula = onnx_softplus),
    ONNX("Softsign", import_onnx_formula, .formula = onnx_softsign),
    ONNX("Softmax", import_softmax, .op = &op_softmax),
    ONNX("LogSoftmax", import_softmax, .op = &op_log_softmax),
    ONNX("Hardmax", import_softmax),
    {0},
};
