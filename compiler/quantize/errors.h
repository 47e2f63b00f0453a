/* What a recipe costs in accuracy, by the reference evaluator. */
#ifndef TINE_QUANTIZE_ERRORS_H
#define TINE_QUANTIZE_ERRORS_H

#include "base/difference.h"
#include "quantize/recipe.h"

/* Samples of real numbers, with the float graph's outputs for each. */
typedef struct {
    Dataset samples;
    Tensor **outputs;
} Reference;

Reference float_reference(Graph *graph, Dataset samples);

/* The ratio of signal to noise of the worst float output, in dB. */
double output_decibels(const Recipe *recipe, const Reference *reference);

typedef struct {
    const Node *node;       /* of the float graph */
    Origin origin;          /* of the node that gives its result in the quantized graph, */
    const Operator *op;     /* which may stand for several */
    DType dtype;            /* that it gives */
    Difference local;       /* from inputs that are right, but for their own rounding */
    Difference accumulated; /* as it really runs */
} LayerError;

typedef Vector(LayerError) LayerErrors;

/* For each layer that has a result of its own in the quantized graph, in order. */
LayerErrors layer_errors(const Recipe *recipe, Dataset samples);

#endif
