/* NumPy's .npy and .npz files. */
#ifndef TINE_FORMATS_NPY_H
#define TINE_FORMATS_NPY_H

#include "base/cursor.h"
#include "base/tensor.h"

/* Either byte order, C or Fortran order. `name` is for messages. */
Tensor parse_npy(Context *cx, Bytes bytes, const char *name);
/* In the archive's order, stored or compressed; names lose their ".npy". */
NamedTensors read_npz(Context *cx, const char *path);

void write_npy(Context *cx, const char *path, const Tensor *tensor);
void write_npz(Context *cx, const char *path, const NamedTensors *tensors);

static inline bool looks_like_npy(Bytes start) { return bytes_start_with(start, "\x93NUMPY"); }
/* Without data if there is none of that name. */
Tensor find_array(const NamedTensors *arrays, const char *name);

#endif
