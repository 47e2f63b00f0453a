#include "base/tensor.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

const DTypeInfo *dtype_info(DType dtype) {
    static const DTypeInfo infos[DTYPE_COUNT] = {
        [F32] = {"f32", "float", 4, true, 0, 0},
        [I8] = {"i8", "int8_t", 1, false, INT8_MIN, INT8_MAX},
        [U8] = {"u8", "uint8_t", 1, false, 0, UINT8_MAX},
        [I16] = {"i16", "int16_t", 2, false, INT16_MIN, INT16_MAX},
        [I32] = {"i32", "int32_t", 4, false, INT32_MIN, INT32_MAX},
        [I64] = {"i64", "int64_t", 8, false, INT64_MIN, INT64_MAX},
        [BOOL] = {"bool", "uint8_t", 1, false, 0, 1},
        [F16] = {"f16", "tine_f16", 2, true, 0, 0},
        [BF16] = {"bf16", NULL, 2, true, 0, 0},
        [F64] = {"f64", NULL, 8, true, 0, 0},
    };
    return &infos[dtype];
}

bool same_quantization(Quantization a, Quantization b) {
    return a.scale == b.scale && a.zero_point == b.zero_point;
}

bool same_type(Type a, Type b) {
    return a.dtype == b.dtype && same_shape(a.shape, b.shape) &&
           same_quantization(a.quantization, b.quantization);
}

size_t type_bytes(Type type) { return (size_t)(shape_count(type.shape) * dtype_size(type.dtype)); }

const char *type_text(Context *cx, Type type) {
    const char *plain = format(cx, "%s%s", dtype_info(type.dtype)->name, shape_text(cx, type.shape));
    if (!is_quantized(type)) return plain;
    return format(cx, "%s(%s,%d)", plain, format_float(cx, type.quantization.scale),
                  type.quantization.zero_point);
}

Tensor new_tensor(Context *cx, Type type) {
    check_shape(cx, type.shape);
    return (Tensor){type, allocate(cx, type_bytes(type), 1)};
}

Tensor copy_tensor(Context *cx, Tensor tensor) {
    return (Tensor){tensor.type, duplicate(cx, tensor.data, type_bytes(tensor.type), 1)};
}

void release_tensor(Context *cx, Tensor *tensor) {
    release(cx, tensor->data, type_bytes(tensor->type));
    tensor->data = NULL;
}

/* The two 16-bit formats differ only in where the exponent ends. */
static int fraction_bits(DType dtype) { return dtype == F16 ? 10 : 7; }

static double decode_half(uint16_t bits, int width) {
    int top = 0x7fff >> width, exponent = (bits & 0x7fff) >> width, fraction = bits & ((1 << width) - 1);
    double magnitude =
        ldexp(fraction + (exponent ? 1 << width : 0), (exponent ? exponent : 1) - top / 2 - width);
    if (exponent == top) magnitude = fraction ? NAN : INFINITY;
    return bits & 0x8000 ? -magnitude : magnitude;
}

static uint16_t encode_half(double value, int width) {
    int top = 0x7fff >> width, least = 1 - top / 2;
    if (isnan(value)) return 0x7fff;
    int exponent = (int)fmin(fmax(logb(value), least), top);
    double bits = ((exponent - least) << width) + nearbyint(ldexp(fabs(value), width - exponent));
    return (uint16_t)((int)fmin(bits, top << width) | (signbit(value) ? 0x8000 : 0));
}

static int64_t saturate(double value) {
    if (!(value > (double)INT64_MIN)) return INT64_MIN;
    return value >= (double)INT64_MAX ? INT64_MAX : (int64_t)value;
}

static double get_float(const Tensor *tensor, int64_t index) {
    switch (tensor->type.dtype) {
    case F32: return ((const float *)tensor->data)[index];
    case F64: return ((const double *)tensor->data)[index];
    default: return decode_half(((const uint16_t *)tensor->data)[index], fraction_bits(tensor->type.dtype));
    }
}

int64_t get_integer(const Tensor *tensor, int64_t index) {
    switch (tensor->type.dtype) {
    case I8: return ((const int8_t *)tensor->data)[index];
    case U8: return ((const uint8_t *)tensor->data)[index];
    case BOOL: return ((const uint8_t *)tensor->data)[index] != 0;
    case I16: return ((const int16_t *)tensor->data)[index];
    case I32: return ((const int32_t *)tensor->data)[index];
    case I64: return ((const int64_t *)tensor->data)[index];
    default: return saturate(get_float(tensor, index));
    }
}

double get_real(const Tensor *tensor, int64_t index) {
    return is_float(tensor->type.dtype) ? get_float(tensor, index) : (double)get_integer(tensor, index);
}

static void set_float(Tensor *tensor, int64_t index, double value) {
    switch (tensor->type.dtype) {
    case F32: ((float *)tensor->data)[index] = (float)value; break;
    case F64: ((double *)tensor->data)[index] = value; break;
    default: ((uint16_t *)tensor->data)[index] = encode_half(value, fraction_bits(tensor->type.dtype));
    }
}

void set_integer(Tensor *tensor, int64_t index, int64_t value) {
    switch (tensor->type.dtype) {
    case I8:
    case U8: ((uint8_t *)tensor->data)[index] = (uint8_t)value; break;
    case BOOL: ((uint8_t *)tensor->data)[index] = value != 0; break;
    case I16: ((int16_t *)tensor->data)[index] = (int16_t)value; break;
    case I32: ((int32_t *)tensor->data)[index] = (int32_t)value; break;
    case I64: ((int64_t *)tensor->data)[index] = value; break;
    default: set_float(tensor, index, (double)value);
    }
}

void set_real(Tensor *tensor, int64_t index, double value) {
    if (is_float(tensor->type.dtype))
        set_float(tensor, index, value);
    else
        set_integer(tensor, index, tensor->type.dtype == BOOL ? value != 0 : saturate(value));
}

Tensor convert_tensor(Context *cx, const Tensor *tensor, DType dtype) {
    Tensor result = new_tensor(cx, plain_type(dtype, tensor->type.shape));
    int64_t count = tensor_count(tensor);
    for (int64_t i = 0; i < count; i++) {
        if (is_float(tensor->type.dtype))
            set_real(&result, i, get_float(tensor, i));
        else
            set_integer(&result, i, get_integer(tensor, i));
    }
    return result;
}

int32_t quantize_number(float real, Encoding encoding) {
    const DTypeInfo *info = dtype_info(encoding.dtype);
    double stored =
        (double)rintf(real * (1.0F / encoding.quantization.scale)) + encoding.quantization.zero_point;
    return (int32_t)(stored > (double)info->max   ? info->max
                     : stored > (double)info->min ? (int64_t)stored
                                                  : info->min);
}

float dequantize_number(int64_t stored, Quantization quantization) {
    return (float)((double)stored - quantization.zero_point) * quantization.scale;
}

Tensor real_numbers(Context *cx, const Tensor *tensor) {
    if (tensor->type.dtype == F16) return convert_tensor(cx, tensor, F32);
    if (!is_quantized(tensor->type)) return *tensor;
    Tensor real = new_tensor(cx, plain_type(F32, tensor->type.shape));
    for (int64_t i = 0, count = tensor_count(tensor); i < count; i++)
        ((float *)real.data)[i] = dequantize_number(get_integer(tensor, i), tensor->type.quantization);
    return real;
}

Tensor quantize_tensor(Context *cx, const Tensor *real, Encoding encoding) {
    Tensor stored = new_tensor(cx, encoded_type(encoding, real->type.shape));
    for (int64_t i = 0, count = tensor_count(real); i < count; i++)
        set_integer(&stored, i, quantize_number((float)get_real(real, i), encoding));
    return stored;
}

static void gather_row(char *to, const char *from, int64_t count, int64_t stride, int size) {
    if (stride == 1)
        memcpy(to, from, (size_t)(count * size));
    else if (size == 4) /* a constant size makes the copy one instruction; weights come this way */
        for (int64_t i = 0; i < count; i++) memcpy(to + i * 4, from + i * stride * 4, 4);
    else
        for (int64_t i = 0; i < count; i++) memcpy(to + i * size, from + i * stride * size, (size_t)size);
}

void gather_strided(Tensor *result, const void *first, Strides strides) {
    Shape rows = result->type.shape;
    if (shape_count(rows) == 0) return;
    int size = dtype_size(result->type.dtype);
    int64_t length = 1, stride = 1, index[MAX_RANK] = {0};
    while (rows.rank > 0 && length == 1) {
        length = rows.dims[--rows.rank];
        stride = strides.of[rows.rank];
    }
    char *to = result->data;
    do {
        gather_row(to, (const char *)first + index_offset(rows.rank, index, &strides) * size, length, stride,
                   size);
        to += length * size;
    } while (next_index(rows, index));
}
