/* A layer's weights and bias, from any of the forms that files have to those of ops/linear.h. */
#ifndef TINE_IMPORT_TFLITE_WEIGHTS_H
#define TINE_IMPORT_TFLITE_WEIGHTS_H

#include "import/tflite/call.h"
#include "ops/linear.h"

/* Where an operator has what. */
typedef struct {
    int x, weights, bias; /* among its inputs */
    int output_axis;      /* of the weights; it becomes the first */
    int activation;       /* among its options */
} LayerOperands;

/* Everything but the window and the groups. The form is integer if the operands and the result are, w8 if
 * only the weights are, and otherwise float. */
typedef struct {
    Value *inputs[LINEAR_INPUT_COUNT];
    Linear attributes;
} LayerParts;

LayerParts layer_parts(const Call *call, LayerOperands operands);

/* As a list of floats, or NULL if that operand is absent. */
Value *real_bias(const Call *call, int index);

/* The node, with 64-bit sums if 32 bits could overflow. */
Value *finish_layer(Graph *graph, const Operator *op, LayerParts parts);

#endif
