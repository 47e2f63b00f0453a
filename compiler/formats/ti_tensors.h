/* The input.bin and output.bin of TI's DSP runtime: tensors in order, without names. */
#ifndef TINE_FORMATS_TI_TENSORS_H
#define TINE_FORMATS_TI_TENSORS_H

#include "base/cursor.h"
#include "base/tensor.h"

typedef Vector(Tensor) TensorList;

bool looks_like_ti_tensors(Bytes start);
TensorList read_ti_tensors(Context *cx, const char *path);
/* Booleans become bytes, since the format has no type for them. */
void write_ti_tensors(Context *cx, const char *path, const NamedTensors *tensors);

#endif
