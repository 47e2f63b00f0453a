/* An .npz, or tensors from torch.save. */
#ifndef TINE_FORMATS_TENSOR_ARCHIVE_H
#define TINE_FORMATS_TENSOR_ARCHIVE_H

#include "base/tensor.h"

/* In order. Tensors that torch.save has without a key are called "". */
NamedTensors read_tensor_archive(Context *cx, const char *path);

#endif
