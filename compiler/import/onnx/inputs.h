/* A model's inputs: their sizes, and those that are constant, as the options and the samples decide. */
#ifndef TINE_IMPORT_ONNX_INPUTS_H
#define TINE_IMPORT_ONNX_INPUTS_H

#include "import/onnx/file.h"
#include "import/ports.h"

typedef struct {
    const OnnxDeclaration *declared;
    InputChoice choice;
    Tensor fixed; /* taken from the samples; without data until then */
    Value *value; /* in the latest graph; NULL if it was refused */
} OnnxInput;

typedef struct {
    Context *cx;
    const ImportOptions *options;
    Vector(OnnxInput) list;
    Vector(const Tensor *) samples; /* per file, an array for each input; without data where it has none */
    bool has_read_samples, has_loose_arrays;
} OnnxInputs;

/* Leaves out those that have an initializer. */
OnnxInputs list_onnx_inputs(Context *cx, const OnnxGraph *body, const ImportOptions *options);

/* Adds a port, or a problem, for each. */
void define_onnx_inputs(Model *model, OnnxInputs *inputs);

/* For a value that must be constant and is not. Returns true if the samples fix the inputs that it depends
 * on, so that the graph should be built again. Otherwise it completes the problem's reason with the remedy.
 */
bool fix_from_samples(OnnxInputs *inputs, const Graph *graph, Value *unknown, Problem *problem);

#endif
