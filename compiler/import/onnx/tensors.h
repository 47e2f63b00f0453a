/* ONNX's element types, and the tensors that a file stores. */
#ifndef TINE_IMPORT_ONNX_TENSORS_H
#define TINE_IMPORT_ONNX_TENSORS_H

#include "base/cursor.h"
#include "base/tensor.h"

/* A float of 8 bits or fewer. */
typedef struct {
    int fraction_bits, least_exponent; /* of normal numbers */
    float largest;
    enum { SPECIALS_NONE, SPECIALS_IEEE, SPECIALS_NAN_LAST, SPECIALS_NAN_FOR_MINUS_ZERO } specials;
} OnnxSmallFloat;

typedef struct {
    const char *name;
    DType dtype;      /* that holds its numbers */
    int bits;         /* in the file */
    bool is_borrowed; /* `dtype` is wider, so it can store quantized numbers but would not wrap as they do */
    bool is_signed;   /* of a borrowed one */
    OnnxSmallFloat small_float; /* of a borrowed one that F32 holds */
} OnnxElementType;

/* By its number in the file. Fails, naming it, if Tine has nothing that holds it. */
const OnnxElementType *onnx_element_type(Context *cx, int64_t number);
/* The standard one that is stored as `dtype`. */
const OnnxElementType *onnx_element_type_of(DType dtype);
/* F32 for all floats. Fails for a borrowed type. */
DType onnx_computed_dtype(Context *cx, const OnnxElementType *type);
/* The same, but it accepts a borrowed type. */
static inline DType onnx_held_dtype(const OnnxElementType *type) {
    return is_float(type->dtype) ? F32 : type->dtype;
}

typedef struct {
    Tensor tensor; /* floats are F32 */
    const OnnxElementType *type;
} OnnxTensor;

/* The cursor is over a TensorProto, and its name is the model's path, beside which external data lies. */
OnnxTensor load_onnx_tensor(Cursor message);

#endif
