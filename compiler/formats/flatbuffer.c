#include "formats/flatbuffer.h"

#include "base/text.h"

#include <limits.h>
#include <string.h>

enum { OFFSET_SIZE = 4, SLOT_SIZE = 2, HEADER_SLOTS = 2 };

_Noreturn static void damaged(const Cursor *file, const char *fault) {
    fail(file->cx, "%s is cut off or damaged (%s); copy or convert it again", file->name, fault);
}

static const uint8_t *bytes_at(const Cursor *file, uint64_t start, uint64_t size) {
    if (start > file->bytes.size || size > file->bytes.size - start)
        damaged(file, "an offset or a count reaches past its end");
    return file->bytes.data + start;
}

static uint64_t unsigned_at(const Cursor *file, uint64_t start, int size) {
    Cursor number = {file->cx, {bytes_at(file, start, (uint64_t)size), (size_t)size}, file->name, 0};
    return cursor_little_endian(&number, size);
}

static int64_t signed_at(const Cursor *file, uint64_t start, int size) {
    uint64_t sign = (uint64_t)1 << (8 * size - 1);
    return (int64_t)((unsigned_at(file, start, size) ^ sign) - sign);
}

static float float_at(const Cursor *file, uint64_t start) {
    uint32_t bits = (uint32_t)unsigned_at(file, start, sizeof bits);
    float number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

/* Offsets only point forwards, so no chain of them is a circle. */
static size_t follow(const Cursor *file, size_t start) {
    uint64_t offset = unsigned_at(file, start, OFFSET_SIZE);
    if (offset < OFFSET_SIZE) damaged(file, "an offset points at itself");
    bytes_at(file, start + offset, OFFSET_SIZE);
    return start + offset;
}

/* 0 if the field is absent. */
static size_t field_start(FlatTable table, int field) {
    if (!table.start) return 0;
    uint64_t slots = table.start - (uint64_t)signed_at(table.file, table.start, OFFSET_SIZE);
    uint64_t slot = (uint64_t)SLOT_SIZE * (HEADER_SLOTS + field);
    if (slot + SLOT_SIZE > unsigned_at(table.file, slots, SLOT_SIZE)) return 0;
    uint64_t offset = unsigned_at(table.file, slots + slot, SLOT_SIZE);
    return offset ? table.start + offset : 0;
}

FlatTable flat_root(Context *cx, Bytes bytes, const char *name) {
    Cursor *file = NEW(cx, Cursor);
    *file = (Cursor){cx, bytes, name, 0};
    return (FlatTable){file, follow(file, 0)};
}

int64_t flat_integer(FlatTable table, int field, int size, int64_t fallback) {
    size_t start = field_start(table, field);
    return start ? signed_at(table.file, start, size) : fallback;
}

float flat_float(FlatTable table, int field, float fallback) {
    size_t start = field_start(table, field);
    return start ? float_at(table.file, start) : fallback;
}

FlatTable flat_table(FlatTable table, int field) {
    size_t start = field_start(table, field);
    return (FlatTable){table.file, start ? follow(table.file, start) : 0};
}

FlatVector flat_vector(FlatTable table, int field, int item_size) {
    size_t start = flat_table(table, field).start;
    if (!start) return (FlatVector){table.file, 0, 0, item_size};
    uint64_t count = unsigned_at(table.file, start, OFFSET_SIZE);
    bytes_at(table.file, start + OFFSET_SIZE, count * (uint64_t)item_size);
    if (count > INT_MAX) damaged(table.file, "a list is too long");
    return (FlatVector){table.file, start + OFFSET_SIZE, (int)count, item_size};
}

FlatVector flat_tables(FlatTable table, int field) { return flat_vector(table, field, OFFSET_SIZE); }

const char *flat_string(FlatTable table, int field) {
    Bytes bytes = flat_bytes(flat_vector(table, field, 1));
    char *string = copy_string(table.file->cx, (const char *)bytes.data, bytes.size);
    for (size_t i = 0; i < bytes.size; i++)
        if (bytes.data[i] < ' ') string[i] = '?';
    return string;
}

static size_t item_start(FlatVector vector, int64_t index) {
    if (index < 0 || index >= vector.count) damaged(vector.file, "an index lies outside its list");
    return vector.start + (size_t)index * (size_t)vector.item_size;
}

int64_t flat_integer_at(FlatVector vector, int64_t index) {
    return signed_at(vector.file, item_start(vector, index), vector.item_size);
}

float flat_float_at(FlatVector vector, int64_t index) {
    return float_at(vector.file, item_start(vector, index));
}

FlatTable flat_table_at(FlatVector vector, int64_t index) {
    return (FlatTable){vector.file, follow(vector.file, item_start(vector, index))};
}

Bytes flat_bytes(FlatVector vector) {
    return (Bytes){vector.file->bytes.data + vector.start, (size_t)vector.count * (size_t)vector.item_size};
}

Bytes flat_range(FlatTable any, uint64_t start, uint64_t size) {
    return (Bytes){bytes_at(any.file, start, size), size};
}
