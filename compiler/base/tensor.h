/* Element types, and dense row-major tensors in the compiler's memory. */
#ifndef TINE_BASE_TENSOR_H
#define TINE_BASE_TENSOR_H

#include "base/shape.h"
#include "base/vector.h"

/* BF16 and F64 occur only in files: graphs compute them as F32. So they do F16, until quantize/half.h. */
typedef enum { F32, I8, U8, I16, I32, I64, BOOL, F16, BF16, F64, DTYPE_COUNT } DType;

typedef struct {
    const char *name, *c_type;
    int size;
    bool is_float;
    int64_t min, max; /* of integers */
} DTypeInfo;

const DTypeInfo *dtype_info(DType dtype);
static inline int dtype_size(DType dtype) { return dtype_info(dtype)->size; }
static inline bool is_float(DType dtype) { return dtype_info(dtype)->is_float; }

/* real = scale * (stored - zero_point). A scale of 0 means that the numbers stand for themselves. */
typedef struct {
    float scale;
    int32_t zero_point;
} Quantization;

typedef struct {
    DType dtype;
    Shape shape;
    Quantization quantization;
} Type;

static inline Type plain_type(DType dtype, Shape shape) { return (Type){.dtype = dtype, .shape = shape}; }
static inline bool is_quantized(Type type) { return type.quantization.scale != 0; }
bool same_quantization(Quantization a, Quantization b);
bool same_type(Type a, Type b);
size_t type_bytes(Type type);
/* "f32[1,512]", or "i8[1,512](0.02,-128)" with scale and zero point */
const char *type_text(Context *cx, Type type);

/* How real numbers are stored as integers: a quantized type without its shape. */
typedef struct {
    DType dtype;
    Quantization quantization;
} Encoding;

static inline Encoding encoding_of(Type type) { return (Encoding){type.dtype, type.quantization}; }
static inline Type encoded_type(Encoding encoding, Shape shape) {
    return (Type){encoding.dtype, shape, encoding.quantization};
}
static inline bool same_encoding(Encoding a, Encoding b) {
    return a.dtype == b.dtype && same_quantization(a.quantization, b.quantization);
}

/* The float32 product with the reciprocal scale, rounded with ties to even and saturated. NaN gives the
 * least number. */
int32_t quantize_number(float real, Encoding encoding);
float dequantize_number(int64_t stored, Quantization quantization);

typedef struct {
    Type type;
    void *data; /* a whole allocation, which one tensor owns */
} Tensor;

typedef struct {
    const char *name;
    Tensor tensor;
} NamedTensor;

typedef Vector(NamedTensor) NamedTensors;

/* Zeroed. */
Tensor new_tensor(Context *cx, Type type);
Tensor copy_tensor(Context *cx, Tensor tensor);
void release_tensor(Context *cx, Tensor *tensor);
static inline int64_t tensor_count(const Tensor *tensor) { return shape_count(tensor->type.shape); }

/* Elements as stored, whatever the type. Setting converts as a C cast would, but a real number that is out
 * of range or NaN saturates to 64 bits first. */
double get_real(const Tensor *tensor, int64_t index);
int64_t get_integer(const Tensor *tensor, int64_t index);
void set_real(Tensor *tensor, int64_t index, double value);
void set_integer(Tensor *tensor, int64_t index, int64_t value);

/* The real numbers that a tensor stands for: itself, unless it is quantized or F16. */
Tensor real_numbers(Context *cx, const Tensor *tensor);
Tensor quantize_tensor(Context *cx, const Tensor *real, Encoding encoding);

/* Always a copy. */
Tensor convert_tensor(Context *cx, const Tensor *tensor, DType dtype);

/* Fills `result` from strided memory of its element type. The caller has checked the bounds. */
void gather_strided(Tensor *result, const void *first, Strides strides);

#endif
