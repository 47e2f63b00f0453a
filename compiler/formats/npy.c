/* NumPy's .npy and .npz files. */
#include "formats/npy.h"

#include "base/files.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define MAGIC "\x93NUMPY"
enum { MAGIC_BYTES = sizeof MAGIC - 1, HEADER_ALIGNMENT = 64 };

/* NumPy has no bfloat16. */
static const char *const type_codes[DTYPE_COUNT] = {
    [F32] = "f4", [I8] = "i1",   [U8] = "u1",  [I16] = "i2", [I32] = "i4",
    [I64] = "i8", [BOOL] = "b1", [F16] = "f2", [F64] = "f8",
};

/* The header is a Python dictionary: {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), } */
typedef struct {
    Context *cx;
    const char *name, *text;
} Header;

static _Noreturn void fail_damaged(const Header *header) {
    fail(header->cx, "%s has a damaged header; save it again with numpy.save", header->name);
}

static const char *skip_spaces(const char *text) { return text + strspn(text, " "); }

static const char *header_field(const Header *header, const char *key) {
    const char *quoted = format(header->cx, "'%s':", key), *found = strstr(header->text, quoted);
    if (!found) fail_damaged(header);
    return skip_spaces(found + strlen(quoted));
}

typedef struct {
    const char *code;
    DType dtype; /* of the same size, or of each part */
} Element;

static Element header_element(const Header *header) {
    static const Element borrowed[] = {{"u2", I16}, {"u4", I32}, {"u8", I64}, {"c8", F32}, {"c16", F64}};
    const char *description = header_field(header, "descr");
    bool has_order = description[0] == '\'' && description[1] && strchr("<>|=", description[1]);
    for (int i = 0; has_order && i < DTYPE_COUNT + COUNT_OF(borrowed); i++) {
        Element element = i < DTYPE_COUNT ? (Element){type_codes[i], (DType)i} : borrowed[i - DTYPE_COUNT];
        if (element.code && starts_with(description + 2, format(header->cx, "%s'", element.code)))
            return element;
    }
    fail(header->cx, "%s has the element type %.*s, which Tine does not read; convert it to float32 or int64",
         header->name, (int)strcspn(description, ",\n"), description);
}

static Shape header_shape(const Header *header) {
    const char *text = header_field(header, "shape");
    if (*text++ != '(') fail_damaged(header);
    Shape shape = {0};
    while (*(text = skip_spaces(text)) != ')') {
        char *end;
        int64_t size = strtoll(text, &end, 10);
        if (end == text || size < 0) fail_damaged(header);
        shape = shape_append(header->cx, shape, size);
        text = end + (*end == ',');
    }
    check_shape(header->cx, shape);
    return shape;
}

static Header read_header(Cursor *cursor) {
    if (!bytes_start_with(cursor->bytes, MAGIC))
        fail(cursor->cx, "%s is not a NumPy array; save it with numpy.save", cursor->name);
    int version = cursor_take(cursor, MAGIC_BYTES + 2)[MAGIC_BYTES];
    if (version < 1 || version > 3)
        fail(cursor->cx, "%s has .npy version %d; save it as version 1 to 3", cursor->name, version);
    uint64_t length = cursor_little_endian(cursor, version == 1 ? 2 : 4);
    const char *text = (const char *)cursor_take(cursor, length);
    return (Header){cursor->cx, cursor->name, copy_string(cursor->cx, text, length)};
}

/* With pairs, the last axis is the two parts of a complex number, which stay together. */
static Strides fortran_strides(Shape shape, bool has_pairs) {
    Strides strides = {0};
    for (int axis = 0; axis < shape.rank; axis++)
        strides.of[axis] = shape_product(shape, 0, axis) * (has_pairs ? 2 : 1);
    if (has_pairs) strides.of[shape.rank - 1] = 1;
    return strides;
}

static Tensor widen_unsigned(Context *cx, Tensor stored, const char *name) {
    Tensor wide = new_tensor(cx, plain_type(I64, stored.type.shape));
    uint64_t mask = UINT64_MAX >> (64 - 8 * dtype_size(stored.type.dtype));
    for (int64_t i = 0; i < tensor_count(&wide); i++) {
        uint64_t number = (uint64_t)get_integer(&stored, i) & mask;
        if (number > INT64_MAX)
            fail(cx, "%s holds %" PRIu64 ", which is beyond int64; scale it down", name, number);
        set_integer(&wide, i, (int64_t)number);
    }
    release_tensor(cx, &stored);
    return wide;
}

static void swap_byte_order(Tensor *tensor) {
    int size = dtype_size(tensor->type.dtype);
    uint8_t *element = tensor->data;
    for (int64_t left = tensor_count(tensor); left > 0; left--, element += size) {
        for (int i = 0; i < size / 2; i++) {
            uint8_t byte = element[i];
            element[i] = element[size - 1 - i];
            element[size - 1 - i] = byte;
        }
    }
}

Tensor parse_npy(Context *cx, Bytes bytes, const char *name) {
    Cursor cursor = {.cx = cx, .bytes = bytes, .name = name};
    Header header = read_header(&cursor);
    Element element = header_element(&header);
    Type type = plain_type(element.dtype, header_shape(&header));
    bool is_complex = *element.code == 'c';
    if (is_complex) check_shape(cx, type.shape = shape_append(cx, type.shape, 2));
    bool is_fortran = starts_with(header_field(&header, "fortran_order"), "True");
    const uint8_t *elements = cursor_take(&cursor, type_bytes(type));
    if (cursor_left(&cursor))
        fail(cx, "%s goes on after its array; stack several, and call numpy.save once", name);
    Tensor tensor = new_tensor(cx, type);
    gather_strided(&tensor, elements,
                   is_fortran ? fortran_strides(type.shape, is_complex) : dense_strides(type.shape));
    if (header_field(&header, "descr")[1] == '>') swap_byte_order(&tensor);
    return *element.code == 'u' && element.dtype != U8 ? widen_unsigned(cx, tensor, name) : tensor;
}

NamedTensors read_npz(Context *cx, const Zip *zip) {
    const char *path = zip_label(zip);
    Strings entries = entry_names(zip);
    NamedTensors tensors = {0};
    for (int i = 0; i < entries.count; i++) {
        const char *entry = entries.items[i];
        if (!ends_with(entry, ".npy"))
            fail(cx, "%s holds %s, which is not a NumPy array; save it with numpy.savez", path, entry);
        const char *name = copy_string(cx, entry, strlen(entry) - strlen(".npy"));
        Bytes bytes = read_entry(zip, entry);
        Tensor tensor = parse_npy(cx, bytes, format(cx, "%s in %s", name, path));
        release_entry(cx, bytes);
        push(cx, &tensors, (NamedTensor){name, tensor});
    }
    return tensors;
}

static Text header_text(Context *cx, Type type) {
    Text text = {.cx = cx};
    append(&text, "{'descr': '%c%s', 'fortran_order': False, 'shape': (",
           dtype_size(type.dtype) == 1 ? '|' : '<', type_codes[type.dtype]);
    for (int axis = 0; axis < type.shape.rank; axis++) append(&text, "%" PRId64 ",", type.shape.dims[axis]);
    append(&text, "), }");
    size_t used = MAGIC_BYTES + 4 + text.length + 1;
    append(&text, "%*s\n", (int)(-used % HEADER_ALIGNMENT), "");
    return text;
}

static Bytes encode_npy(Context *cx, Tensor tensor) {
    if (tensor.type.dtype == BF16) tensor = convert_tensor(cx, &tensor, F32);
    Text header = header_text(cx, tensor.type), file = {.cx = cx};
    const uint8_t version_and_length[] = {1, 0, header.length & 0xff, header.length >> 8};
    append_bytes(&file, MAGIC, MAGIC_BYTES);
    append_bytes(&file, version_and_length, sizeof version_and_length);
    append_bytes(&file, header.data, header.length);
    append_bytes(&file, tensor.data, type_bytes(tensor.type));
    return (Bytes){(const uint8_t *)file.data, file.length};
}

void write_npy(Context *cx, const char *path, const Tensor *tensor) {
    Bytes bytes = encode_npy(cx, *tensor);
    write_file(cx, path, bytes.data, bytes.size);
}

void write_npz(Context *cx, const char *path, const NamedTensors *tensors) {
    ZipEntry *entries = NEW_ARRAY(cx, ZipEntry, tensors->count);
    for (int i = 0; i < tensors->count; i++) {
        const NamedTensor *named = &tensors->items[i];
        entries[i] = (ZipEntry){format(cx, "%s.npy", named->name), encode_npy(cx, named->tensor)};
    }
    write_zip(cx, path, entries, tensors->count);
}

Tensor find_array(const NamedTensors *arrays, const char *name) {
    for (int i = arrays->count - 1; i >= 0; i--)
        if (same_string(arrays->items[i].name, name)) return arrays->items[i].tensor;
    return (Tensor){0};
}
