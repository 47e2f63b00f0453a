/* ONNX's operators. Each has one row, for all its versions, in its family's file. */
#ifndef TINE_IMPORT_ONNX_OPERATORS_OPERATORS_H
#define TINE_IMPORT_ONNX_OPERATORS_OPERATORS_H

#include "base/arithmetic.h"
#include "base/text.h"
#include "import/formulas.h"
#include "import/onnx/call.h"
#include "ops/concat.h"
#include "ops/views.h"

typedef struct OnnxOperator {
    const char *name; /* "Conv", or with its domain: "com.microsoft.QLinearAdd" */
    /* Returns the last result, or NULL after giving them all. */
    Value *(*import)(OnnxCall *call);
    /* For handlers that serve several rows: */
    int variant;
    const Operator *op;
    Value *(*formula)(Graph *graph, Value *x);
    Value *(*combine)(Graph *graph, Value *a, Value *b);
} OnnxOperator;

#define ONNX(onnx_name, ...) \
    { .name = (onnx_name), .import = __VA_ARGS__ }

/* Each ends with a row without a name. */
extern const OnnxOperator onnx_fourier[], onnx_layers[], onnx_quantization[], onnx_recurrent[], onnx_slices[],
    onnx_views[];
extern const OnnxOperator onnx_activations[], onnx_arithmetic[], onnx_attention[], onnx_casts[],
    onnx_creation[], onnx_indices[], onnx_norms[], onnx_pooling[], onnx_reductions[], onnx_resizing[];

/* The handler of rows that have only a formula. */
Value *import_onnx_formula(OnnxCall *call);

Value *onnx_softplus(Graph *graph, Value *x);
Value *onnx_softsign(Graph *graph, Value *x);

/* NULL if there is none. */
const OnnxOperator *find_onnx_operator(const char *name);

/* Why an operator has no row, and what to do. */
const char *reason_for_onnx_refusal(const OnnxNode *node);

#endif
