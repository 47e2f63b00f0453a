/* The attributes that convolutions and pooling share. */
#ifndef TINE_IMPORT_ONNX_OPERATORS_WINDOWS_H
#define TINE_IMPORT_ONNX_OPERATORS_WINDOWS_H

#include "import/onnx/call.h"
#include "ops/window.h"

/* Those after the batch and the channels. */
static inline Shape spatial_sizes(const Value *x) { return shape_remove(shape_remove(shape_of(x), 0), 0); }

typedef enum { ONNX_STATED, ONNX_VALID, ONNX_SAME_UPPER, ONNX_SAME_LOWER } OnnxPadding;

OnnxPadding onnx_padding(OnnxCall *call);
/* From `strides`, `dilations` and `pads` alone. */
Window onnx_stated_window(OnnxCall *call, int spatial_rank);
/* With the padding that `auto_pad` asks for. */
Window onnx_window(OnnxCall *call, Shape input, Shape kernel);

#endif
