/* Running an ONNX graph's nodes on graph values. */
#ifndef TINE_IMPORT_ONNX_INTERPRET_H
#define TINE_IMPORT_ONNX_INTERPRET_H

#include "import/model.h"
#include "import/onnx/call.h"

/* A node was refused since this value is not constant. */
typedef struct {
    Value *value;
    int problem; /* its place in the model's list */
} OnnxUnknown;

typedef struct {
    Vector(OnnxBinding) outputs;
    Vector(OnnxUnknown) unknowns;
} OnnxOutcome;

/* Builds on the model's inputs, and adds the file's operators and problems to it. */
OnnxOutcome interpret_onnx(Model *model, const OnnxFile *file, const ImportOptions *options);

#endif
