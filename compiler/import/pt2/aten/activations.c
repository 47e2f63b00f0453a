/* Activations, softmax and dropout. */
#include "import/pt2/aten/aten.h"

#include "import/indexing.h"
#include "ops/normalize.h"
#include "ops/reduce.h"

#include <math.h>

static Value *relu6(Graph *graph, Value *x) { return clamp(graph, x, 0, 6); }

static Value *import_hardtanh(Call *call) {
    return clamp(call->graph, self(call), real_or(call, "min_val", -1), real_or(call, "max_val", 1));
}

static Value *import_leaky_relu(Call *call) {
    Value *x = self(call);
    return leaky_relu(call->graph, x, scalar(call->graph, F32, real_or(call, "negative_slope", 0.01)));
}

static Value *import_rrelu(Call *call) {
    if (flag_or(call, "training", false)) refuse_training(call);
    Value *x = self(call);
    return leaky_relu(
        call->graph, x,
        scalar(call->graph, F32, (real_or(call, "lower", 1.0 / 8) + real_or(call, "upper", 1.0 / 3)) / 2));
}

static Value *import_prelu(Call *call) {
    Value *x = self(call), *slopes = tensor_argument(call, "weight");
    return leaky_relu(call->graph, x, per_channel(call, slopes, rank_of(x)));
}

static Value *import_elu(Call *call) {
    Value *y = elu(call->graph, self(call), real_or(call, "alpha", 1), real_or(call, "input_scale", 1));
    return times(call->graph, y, real_or(call, "scale", 1));
}

static Value *import_celu(Call *call) {
    double alpha = real_or(call, "alpha", 1);
    return elu(call->graph, self(call), alpha, 1 / alpha);
}

static Value *selu(Graph *graph, Value *x) {
    return times(graph, elu(graph, x, 1.6732632423543772, 1), 1.0507009873554805);
}

static Value *import_gelu(Call *call) {
    bool uses_tanh = choice_argument(call, "approximate", (const char *[]){"none", "tanh", NULL});
    return unary(call->graph, uses_tanh ? &op_gelu_tanh : &op_gelu, self(call));
}

static Value *import_softplus(Call *call) {
    return softplus(call->graph, self(call), real_or(call, "beta", 1), real_or(call, "threshold", 20));
}

static Value *import_threshold(Call *call) {
    Value *x = self(call), *is_cut = binary(call->graph, &op_less_equal, x, promoted(call, "threshold"));
    return where(call->graph, is_cut, promoted(call, "value"), x);
}

static Value *import_hardshrink(Call *call) {
    Graph *graph = call->graph;
    Value *x = self(call);
    return replace_with(
        graph, with_number(graph, &op_less_equal, absolute(graph, x), real_or(call, "lambd", 0.5)), x, 0);
}

static Value *import_softshrink(Call *call) {
    Value *x = self(call);
    double limit = real_or(call, "lambd", 0.5);
    return subtract(call->graph, x, clamp(call->graph, x, -limit, limit));
}

static Value *import_glu(Call *call) {
    Graph *graph = call->graph;
    Value *x = at_least_1d(graph, self(call));
    int axis = axis_or(call, "dim", -1, rank_of(x));
    int64_t half = size_of(x, axis) / 2;
    Value *gate = unary(graph, &op_sigmoid, narrow(graph, x, axis, half, half));
    return multiply(graph, narrow(graph, x, axis, 0, half), gate);
}

/* The variant gives zeros, not NaN, where everything is masked with -inf. */
static Value *import_softmax(Call *call) {
    Graph *graph = call->graph;
    Value *x = at_least_1d(graph, promoted(call, "self"));
    int axis = axis_or(call, "dim", -1, rank_of(x));
    skip_argument(call, "half_to_float"); /* everything is F32 here */
    Value *y = softmax(graph, call->row->op, x, axis);
    if (!call->row->variant) return y;
    return replace_with(
        graph, with_number(graph, &op_equal, reduce(graph, &op_reduce_max, x, 1 << axis), -INFINITY), y, 0);
}

static Value *import_dropout(Call *call) {
    bool is_training = flag_or(call, "train", true);
    if (real_argument(call, "p") != 0 && is_training) refuse_training(call);
    return self(call);
}

const AtenOperator aten_activations[] = {
    ATEN("relu", import_formula, .formula = relu),
    ATEN("relu6", import_formula, .formula = relu6),
    ATEN("hardtanh", import_hardtanh),
    ATEN("leaky_relu", import_leaky_relu),
    ATEN("rrelu", import_rrelu),
    ATEN("prelu", import_prelu),
    ATEN("elu", import_elu),
    ATEN("celu", import_celu),
    ATEN("selu", import_formula, .formula = selu),
    ATEN("gelu", import_gelu),
    ATEN("softplus", import_softplus),
    ATEN("mish", import_formula, .formula = mish),
    ATEN("hardsigmoid", import_formula, .formula = hard_sigmoid),
    ATEN("hardswish", import_formula, .formula = hard_swish),
    ATEN("log_sigmoid", import_formula, .formula = log_sigmoid),
    ATEN("log_sigmoid_forward", import_formula, .formula = log_sigmoid),
    ATEN("threshold", import_threshold),
    ATEN("hardshrink", import_hardshrink),
    ATEN("softshrink", import_softshrink),
    ATEN("glu", import_glu),
    ATEN("softmax", import_softmax, .op = &op_softmax),
    ATEN("_softmax", import_softmax, .op = &op_softmax),
    ATEN("_safe_softmax", import_softmax, .op = &op_softmax, .variant = true),
    ATEN("log_softmax", import_softmax, .op = &op_log_softmax),
    ATEN("_log_softmax", import_softmax, .op = &op_log_softmax),
    ATEN("dropout", import_dropout, VIEW),
    ATEN("feature_dropout", import_dropout, VIEW),
    ATEN("alpha_dropout", import_dropout, VIEW),
    ATEN("feature_alpha_dropout", import_dropout, VIEW),
    ATEN("native_dropout", import_dropout),
    {0},
};
