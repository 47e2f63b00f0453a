#include "import/onnx/operators/gate_activations.h"

#include "import/onnx/operators/operators.h"

#include <math.h>
#include <strings.h>

/* NAN stands for a parameter that has no default. */
static const struct {
    const char *name;
    int parameter_count;
    float alpha, beta;
} functions[] = {
    [GATE_SIGMOID] = {.name = "Sigmoid"},
    [GATE_TANH] = {.name = "Tanh"},
    [GATE_RELU] = {.name = "Relu"},
    [GATE_SOFTSIGN] = {.name = "Softsign"},
    [GATE_SOFTPLUS] = {.name = "Softplus"},
    [GATE_LEAKY_RELU] = {"LeakyRelu", 1, .alpha = 0.01F},
    [GATE_THRESHOLDED_RELU] = {"ThresholdedRelu", 1, .alpha = 1},
    [GATE_ELU] = {"Elu", 1, .alpha = 1},
    [GATE_HARD_SIGMOID] = {"HardSigmoid", 2, 0.2F, 0.5F},
    [GATE_AFFINE] = {"Affine", 2, NAN, NAN},
    [GATE_SCALED_TANH] = {"ScaledTanh", 2, NAN, NAN},
};

static GateFunction function_named(const OnnxCall *call, const char *name) {
    for (int i = 0; i < COUNT_OF(functions); i++)
        if (strcasecmp(name, functions[i].name) == 0) return (GateFunction)i;
    fail(call->cx, "Tine does not support the activation %s; use Sigmoid, Tanh or Relu", name);
}

/* Only the functions that have a parameter take a number from its list. */
GateActivation onnx_gate_activation(OnnxCall *call, int position, GateFunction usual) {
    OnnxFloats alphas = onnx_floats(call, "activation_alpha"), betas = onnx_floats(call, "activation_beta");
    const OnnxAttribute *named = onnx_attribute(call, "activations", ONNX_STRINGS);
    if (!named) return (GateActivation){.function = usual};
    onnx_expect(call, position < named->strings.count);
    int alphas_taken = 0, betas_taken = 0;
    for (int i = 0; i < position; i++) {
        int count = functions[function_named(call, named->strings.items[i])].parameter_count;
        alphas_taken += count >= 1;
        betas_taken += count == 2;
    }
    GateFunction function = function_named(call, named->strings.items[position]);
    float alpha = alphas_taken < alphas.count ? alphas.items[alphas_taken] : functions[function].alpha;
    float beta = betas_taken < betas.count ? betas.items[betas_taken] : functions[function].beta;
    if (isnan(alpha) || isnan(beta))
        fail(call->cx, "the activation %s has no defaults; give it `activation_alpha` and `activation_beta`",
             functions[function].name);
    return (GateActivation){function, alpha, beta};
}

Value *activate_gate(Graph *graph, GateActivation activation, Value *x) {
    double alpha = activation.alpha, beta = activation.beta;
    switch (activation.function) {
    case GATE_SIGMOID: return unary(graph, &op_sigmoid, x);
    case GATE_TANH: return unary(graph, &op_tanh, x);
    case GATE_RELU: return relu(graph, x);
    case GATE_SOFTSIGN: return onnx_softsign(graph, x);
    case GATE_SOFTPLUS: return onnx_softplus(graph, x);
    case GATE_LEAKY_RELU: return leaky_relu(graph, x, scalar(graph, F32, alpha));
    case GATE_THRESHOLDED_RELU: return replace_with(graph, is_below(graph, x, alpha), x, 0);
    case GATE_ELU: return elu(graph, x, alpha, 1);
    case GATE_HARD_SIGMOID: return clamp(graph, plus(graph, times(graph, x, alpha), beta), 0, 1);
    case GATE_AFFINE: return plus(graph, times(graph, x, alpha), beta);
    case GATE_SCALED_TANH: break;
    }
    return times(graph, unary(graph, &op_tanh, times(graph, x, beta)), alpha);
}
