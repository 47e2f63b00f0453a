#include "formats/ti_tensors.h"

#include "base/files.h"

#include <inttypes.h>

#define MAGIC "TMVT"
enum { VERSION = 1, MOST_TENSORS = 256 };
enum { SIGNED, UNSIGNED, FLOAT };

static const struct {
    DType dtype;
    uint64_t code;
} types[] = {{I8, SIGNED},     {I16, SIGNED}, {I32, SIGNED}, {I64, SIGNED}, {U8, UNSIGNED},
             {BOOL, UNSIGNED}, {F16, FLOAT},  {F32, FLOAT},  {F64, FLOAT}};

bool looks_like_ti_tensors(Bytes start) { return bytes_start_with(start, MAGIC); }

static DType read_type(Cursor *cursor, const char *path) {
    uint64_t code = cursor_little_endian(cursor, 4), bits = cursor_little_endian(cursor, 4);
    for (int i = 0; i < COUNT_OF(types); i++)
        if (types[i].code == code && (uint64_t)dtype_size(types[i].dtype) * 8 == bits) return types[i].dtype;
    fail(cursor->cx,
         "%s has a tensor of type %" PRIu64 " with %" PRIu64
         " bits, which Tine does not read; save it as floats or signed integers",
         path, code, bits);
}

static Tensor read_tensor(Cursor *cursor, const char *path) {
    Context *cx = cursor->cx;
    uint64_t rank = cursor_little_endian(cursor, 4);
    if (rank > MAX_RANK)
        fail(cx, "%s has a tensor of %" PRIu64 " axes, and %d are the most; is it damaged?", path, rank,
             MAX_RANK);
    Shape shape = {.rank = (int)rank};
    for (int i = 0; i < shape.rank; i++) shape.dims[i] = (int64_t)cursor_little_endian(cursor, 8);
    check_shape(cx, shape);
    Type type = plain_type(read_type(cursor, path), shape);
    uint64_t bytes = cursor_little_endian(cursor, 8);
    if (bytes != type_bytes(type))
        fail(cx, "%s has %" PRIu64 " bytes for a tensor of %s; it is damaged, so write it again", path, bytes,
             type_text(cx, type));
    return (Tensor){type, duplicate(cx, cursor_take(cursor, type_bytes(type)), type_bytes(type), 1)};
}

TensorList read_ti_tensors(Context *cx, const char *path) {
    Cursor cursor = {cx, read_file(cx, path), path, 0};
    cursor_take(&cursor, sizeof MAGIC - 1);
    uint64_t version = cursor_little_endian(&cursor, 4), count = cursor_little_endian(&cursor, 4);
    if (version != VERSION)
        fail(cx, "%s is of version %" PRIu64 " of TI's format, and Tine reads 1; give an .npz", path,
             version);
    TensorList tensors = {0};
    for (uint64_t i = 0; i < count; i++) {
        Tensor tensor = read_tensor(&cursor, path);
        push(cx, &tensors, tensor);
    }
    if (cursor_left(&cursor))
        fail(cx, "%s goes on after its last tensor; it is damaged, so write it again", path);
    return tensors;
}

static void put(NewFile *file, uint64_t number, int bytes) {
    for (int i = 0; i < bytes; i++) new_file_write(file, &(uint8_t){(uint8_t)(number >> 8 * i)}, 1);
}

void write_ti_tensors(Context *cx, const char *path, const NamedTensors *tensors) {
    if (tensors->count > MOST_TENSORS)
        fail(cx, "TI's runtime reads %d tensors at most; name an .npz", MOST_TENSORS);
    NewFile *file = new_file(cx, path);
    new_file_write(file, MAGIC, sizeof MAGIC - 1);
    put(file, VERSION, 4);
    put(file, (uint64_t)tensors->count, 4);
    for (int i = 0; i < tensors->count; i++) {
        Type type = tensors->items[i].tensor.type;
        put(file, (uint64_t)type.shape.rank, 4);
        for (int axis = 0; axis < type.shape.rank; axis++) put(file, (uint64_t)type.shape.dims[axis], 8);
        int row = 0;
        while (types[row].dtype != type.dtype) row++;
        put(file, types[row].code, 4);
        put(file, 8 * (uint64_t)dtype_size(type.dtype), 4);
        put(file, type_bytes(type), 8);
        new_file_write(file, tensors->items[i].tensor.data, type_bytes(type));
    }
    new_file_commit(file);
}
