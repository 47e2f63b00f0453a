#include "import/onnx/tensors.h"

#include "base/arithmetic.h"
#include "base/files.h"
#include "base/text.h"
#include "formats/protobuf.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Those without bits are only named. */
static const OnnxElementType element_types[] = {
    [1] = {"float", F32, .bits = 32},
    [2] = {"uint8", U8, .bits = 8},
    [3] = {"int8", I8, .bits = 8},
    [4] = {"uint16", I32, 16, .is_borrowed = true},
    [5] = {"int16", I16, .bits = 16},
    [6] = {"int32", I32, .bits = 32},
    [7] = {"int64", I64, .bits = 64},
    [8] = {.name = "string"},
    [9] = {"bool", BOOL, .bits = 8},
    [10] = {"float16", F16, .bits = 16},
    [11] = {"double", F64, .bits = 64},
    [12] = {"uint32", I64, 32, .is_borrowed = true},
    [13] = {.name = "uint64"},
    [14] = {.name = "complex64"},
    [15] = {.name = "complex128"},
    [16] = {"bfloat16", BF16, .bits = 16},
    [17] = {"float8e4m3fn", F32, 8, .is_borrowed = true, .small_float = {3, -6, 448, SPECIALS_NAN_LAST}},
    [18] = {"float8e4m3fnuz", F32, 8, .is_borrowed = true,
            .small_float = {3, -7, 240, SPECIALS_NAN_FOR_MINUS_ZERO}},
    [19] = {"float8e5m2", F32, 8, .is_borrowed = true, .small_float = {2, -14, 57344, SPECIALS_IEEE}},
    [20] = {"float8e5m2fnuz", F32, 8, .is_borrowed = true,
            .small_float = {2, -15, 57344, SPECIALS_NAN_FOR_MINUS_ZERO}},
    [21] = {"uint4", U8, 4, .is_borrowed = true},
    [22] = {"int4", I8, 4, .is_borrowed = true, .is_signed = true},
    [23] = {"float4e2m1", F32, 4, .is_borrowed = true, .small_float = {1, 0, 6, SPECIALS_NONE}},
    [24] = {.name = "float8e8m0"},
    [25] = {"uint2", U8, 2, .is_borrowed = true},
    [26] = {"int2", I8, 2, .is_borrowed = true, .is_signed = true},
};

static _Noreturn void refuse_type(Context *cx, const char *name) {
    fail(cx, "Tine does not compute in the element type %s; use float, bool, uint8 or a signed integer",
         name);
}

const OnnxElementType *onnx_element_type(Context *cx, int64_t number) {
    if (number < 1 || number >= COUNT_OF(element_types)) refuse_type(cx, format(cx, "%" PRId64, number));
    if (!element_types[number].bits) refuse_type(cx, element_types[number].name);
    return &element_types[number];
}

const OnnxElementType *onnx_element_type_of(DType dtype) {
    const OnnxElementType *type = element_types;
    while (!type->bits || type->is_borrowed || type->dtype != dtype) type++;
    return type;
}

DType onnx_computed_dtype(Context *cx, const OnnxElementType *type) {
    if (type->is_borrowed) refuse_type(cx, type->name);
    return onnx_held_dtype(type);
}

typedef struct {
    Shape shape;
    int64_t element_type;
    Bytes raw;
    Vector(WireField) lists; /* of numbers, in place of raw bytes */
    bool is_external;
    const char *location, *offset;
} Record;

enum { DIMS = 1, TYPE, FLOATS = 4, INTS, LONGS = 7, RAW = 9, DOUBLES, UNSIGNED, EXTERNAL = 13, IS_EXTERNAL };

static void read_external_entry(Record *record, Cursor message) {
    enum { KEY = 1, VALUE };
    const char *key = "", *value = "";
    for (WireField field; next_wire_field(&message, &field);) {
        if (field.number == KEY) key = wire_string(field);
        if (field.number == VALUE) value = wire_string(field);
    }
    if (same_string(key, "location")) record->location = value;
    if (same_string(key, "offset")) record->offset = value;
}

static void read_dims(Shape *shape, WireField field) {
    for (Cursor sizes = wire_numbers(field, WIRE_VARINT); cursor_left(&sizes);)
        *shape = shape_append(sizes.cx, *shape, (int64_t)take_wire_number(&sizes, WIRE_VARINT));
}

static Record read_record(Cursor message) {
    Record record = {.location = "", .offset = "0"};
    for (WireField field; next_wire_field(&message, &field);) {
        if (field.number == DIMS) read_dims(&record.shape, field);
        if (field.number == TYPE) record.element_type = wire_integer(field);
        if (field.number == RAW) record.raw = wire_bytes(field).bytes;
        if (field.number == EXTERNAL) read_external_entry(&record, wire_bytes(field));
        if (field.number == IS_EXTERNAL) record.is_external = wire_integer(field) != 0;
        if (field.number == FLOATS || field.number == INTS || field.number == LONGS ||
            field.number == DOUBLES || field.number == UNSIGNED)
            push(message.cx, &record.lists, field);
    }
    check_shape(message.cx, record.shape);
    return record;
}

static Bytes read_external(const Cursor *message, const Record *record, size_t size) {
    Context *cx = message->cx;
    char *end;
    errno = 0;
    long long offset = strtoll(record->offset, &end, 10);
    if (errno || *end || offset < 0) fail_as_damaged(message, "the offset of external data is no number");
    const char *path = path_beside(cx, message->name, record->location);
    if (!path)
        fail(cx, "the external data '%s' lies outside the model's folder; save it beside the model",
             record->location);
    return read_file_part(cx, path, (size_t)offset, size);
}

/* The bytes that `raw_data` would have held. A listed number stands for an element, or a byte of them. */
static Bytes join_lists(const Cursor *message, const Record *record, const OnnxElementType *type) {
    WireType wire = type->is_borrowed    ? WIRE_VARINT
                    : type->dtype == F32 ? WIRE_FIXED32
                    : type->dtype == F64 ? WIRE_FIXED64
                                         : WIRE_VARINT;
    Text raw = {.cx = message->cx};
    for (int i = 0; i < record->lists.count; i++) {
        for (Cursor numbers = wire_numbers(record->lists.items[i], wire); cursor_left(&numbers);) {
            uint64_t number = take_wire_number(&numbers, wire);
            append_bytes(&raw, &number, (size_t)divide_up(type->bits, 8));
        }
    }
    return (Bytes){(const uint8_t *)raw.data, raw.length};
}

static float decode_small_float(int code, const OnnxElementType *type) {
    const OnnxSmallFloat *layout = &type->small_float;
    int sign = 1 << (type->bits - 1), one = 1 << layout->fraction_bits;
    int exponent = code % sign / one, fraction = code % one;
    if (code == sign && layout->specials == SPECIALS_NAN_FOR_MINUS_ZERO) return NAN;
    float size = ldexpf((float)(exponent ? one + fraction : 2 * fraction),
                        exponent - 1 + layout->least_exponent - layout->fraction_bits);
    if (size > layout->largest) size = fraction == 0 ? INFINITY : NAN;
    return code & sign ? -size : size;
}

static void unpack(Tensor *tensor, Bytes raw, const OnnxElementType *type) {
    int64_t range = (int64_t)1 << type->bits;
    for (int64_t i = 0, count = tensor_count(tensor); i < count; i++) {
        uint32_t word = 0;
        memcpy(&word, raw.data + i * type->bits / 8, (size_t)divide_up(type->bits, 8));
        int64_t number = (word >> i * type->bits % 8) % range;
        if (is_float(type->dtype))
            set_real(tensor, i, decode_small_float((int)number, type));
        else
            set_integer(tensor, i, type->is_signed && number >= range / 2 ? number - range : number);
    }
}

OnnxTensor load_onnx_tensor(Cursor message) {
    Context *cx = message.cx;
    Record record = read_record(message);
    const OnnxElementType *type = onnx_element_type(cx, record.element_type);
    size_t size = (size_t)divide_up(shape_count(record.shape) * type->bits, 8);
    Bytes raw = record.is_external ? read_external(&message, &record, size)
                : record.raw.size  ? record.raw
                                   : join_lists(&message, &record, type);
    if (raw.size != size) fail_as_damaged(&message, "a tensor's data does not fit its shape");

    Tensor stored = new_tensor(cx, plain_type(type->dtype, record.shape));
    if (size && type->is_borrowed)
        unpack(&stored, raw, type);
    else if (size)
        memcpy(stored.data, raw.data, size);
    if (record.is_external) release(cx, (void *)raw.data, size + 1);
    if (type->dtype == F32 || !(is_float(type->dtype) || type->dtype == BOOL))
        return (OnnxTensor){stored, type};
    Tensor computed = convert_tensor(cx, &stored, onnx_computed_dtype(cx, type)); /* true becomes 1 */
    release_tensor(cx, &stored);
    return (OnnxTensor){computed, type};
}
