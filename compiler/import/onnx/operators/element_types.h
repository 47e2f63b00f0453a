/* Computing on element types that Tine holds in wider ones, such as uint16 and the 8-bit floats. */
#ifndef TINE_IMPORT_ONNX_OPERATORS_ELEMENT_TYPES_H
#define TINE_IMPORT_ONNX_OPERATORS_ELEMENT_TYPES_H

#include "import/onnx/call.h"

/* An input that may be of such a type. */
Value *onnx_numbers(OnnxCall *call, int index);

/* The same, for a node that computes in float32 even if this input is of halves. */
Value *onnx_widened(OnnxCall *call, int index);

const OnnxElementType *onnx_input_type(OnnxCall *call, int index);

/* For a handler to return. Integers wrap round, and small floats are rounded. */
Value *onnx_converted(OnnxCall *call, Value *x, const OnnxElementType *type, bool saturates);
Value *onnx_like_first_input(OnnxCall *call, Value *result);
/* The same for the type that an attribute names, or else `fallback`. It may be F16, but not a borrowed one.
 */
Value *onnx_as_named_type(OnnxCall *call, Value *x, const char *attribute, DType fallback);

#endif
