/* The float layers, for the operators that are their quantized forms. */
#ifndef TINE_IMPORT_ONNX_OPERATORS_LAYERS_H
#define TINE_IMPORT_ONNX_OPERATORS_LAYERS_H

#include "import/onnx/operators/operators.h"

/* These read the call's attributes. The bias and the addend may be NULL. */
Value *onnx_convolve(OnnxCall *call, Value *x, Value *weights, Value *bias);
/* alpha * a * b + addend */
Value *onnx_gemm(OnnxCall *call, Value *a, Value *b, Value *addend);

#endif
