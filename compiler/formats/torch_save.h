/* Tensors as PyTorch stores them: views of raw storages in a zip archive, which torch.save describes in a
 * pickle. */
#ifndef TINE_FORMATS_TORCH_SAVE_H
#define TINE_FORMATS_TORCH_SAVE_H

#include "base/tensor.h"
#include "formats/zip.h"

typedef struct {
    const char *name, *storage_class; /* "float32", "torch.FloatStorage" */
    int code;                         /* in an exported program's JSON */
    DType dtype;                      /* of each part, if it is complex */
    bool is_complex;
} ScalarType;

/* NULL if Tine has no such type. */
const ScalarType *find_scalar_type(int64_t code);

/* Where a tensor's elements lie in its storage. A complex number counts as one. */
typedef struct {
    const ScalarType *scalar;
    Shape shape;
    Strides strides;
    int64_t offset;
} Layout;

/* Whether the strides are these along every axis that has neighbours. */
bool has_strides(const Layout *layout, Strides strides);
/* Whether every element lies within a storage of that many. */
bool fits_storage(Context *cx, const Layout *layout, int64_t capacity);

typedef struct {
    const char *name; /* its key in a dictionary, "" if it is the whole pickle, else NULL */
    const Zip *zip;
    const char *storage; /* the entry */
    Layout layout;
    bool has_lost_key; /* it lies deeper in a dictionary, or in one that is not the whole pickle */
} StoredTensor;

typedef Vector(StoredTensor) StoredTensors;

/* The tensors in an archive from torch.save, in order, however they are nested. */
StoredTensors list_saved_tensors(Context *cx, const Zip *zip);

/* Keeps the last shared storage, which is usually wanted again. Start one with `{.cx = cx}`. */
typedef struct {
    Context *cx;
    StoredTensor owner;
    Bytes bytes;
} StorageCache;

/* Dense, and in the file's element type. Complex numbers get a last axis of 2. */
Tensor load_tensor(StorageCache *cache, const StoredTensor *stored);
void clear_storage_cache(StorageCache *cache);

bool same_storage(const StoredTensor *a, const StoredTensor *b);

/* Fails on an archive that a big-endian machine wrote. */
void require_little_endian(Context *cx, const Zip *zip);

#endif
