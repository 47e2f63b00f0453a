/* NumPy's .npy and .npz files. */
#ifndef TINE_FORMATS_NPY_H
#define TINE_FORMATS_NPY_H

#include "base/tensor.h"
#include "formats/zip.h"

/* Either byte order, C or Fortran order. Unsigned numbers above 8 bits become I64, and complex ones get a
 * last axis of 2. `name` is for messages. */
Tensor parse_npy(Context *cx, Bytes bytes, const char *name);
/* In the archive's order, stored or compressed; names lose their ".npy". */
NamedTensors read_npz(Context *cx, const Zip *zip);

void write_npy(Context *cx, const char *path, const Tensor *tensor);
void write_npz(Context *cx, const char *path, const NamedTensors *tensors);

static inline bool looks_like_npy(Bytes start) { return bytes_start_with(start, "\x93NUMPY"); }
/* Without data if there is none of that name. */
Tensor find_array(const NamedTensors *arrays, const char *name);

#endif
