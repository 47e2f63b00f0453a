/* The functions that a recurrent layer applies to its gates. */
#ifndef TINE_IMPORT_ONNX_OPERATORS_GATE_ACTIVATIONS_H
#define TINE_IMPORT_ONNX_OPERATORS_GATE_ACTIVATIONS_H

#include "import/onnx/call.h"

typedef enum {
    GATE_SIGMOID,
    GATE_TANH,
    GATE_RELU,
    GATE_SOFTSIGN,
    GATE_SOFTPLUS,
    GATE_LEAKY_RELU,
    GATE_THRESHOLDED_RELU,
    GATE_ELU,
    GATE_HARD_SIGMOID,
    GATE_AFFINE,
    GATE_SCALED_TANH,
} GateFunction;

typedef struct {
    GateFunction function;
    float alpha, beta;
} GateActivation;

/* The one at this position of the attribute `activations`, or `usual` if there is no such attribute. */
GateActivation onnx_gate_activation(OnnxCall *call, int position, GateFunction usual);

Value *activate_gate(Graph *graph, GateActivation activation, Value *x);

#endif
