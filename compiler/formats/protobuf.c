#include "formats/protobuf.h"

#include "base/text.h"

#include <string.h>

void fail_as_damaged(const Cursor *message, const char *what) {
    fail(message->cx, "%s is damaged: %s; copy or save it again", message->name, what);
}

static uint64_t take_varint(Cursor *cursor) {
    uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
        uint8_t byte = *cursor_take(cursor, 1);
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (!(byte & 0x80)) return value;
    }
    fail_as_damaged(cursor, "a number has more than 64 bits");
}

uint64_t take_wire_number(Cursor *numbers, WireType type) {
    if (type == WIRE_VARINT) return take_varint(numbers);
    return cursor_little_endian(numbers, type == WIRE_FIXED32 ? 4 : 8);
}

float take_wire_float(Cursor *numbers) {
    uint32_t bits = (uint32_t)take_wire_number(numbers, WIRE_FIXED32);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

bool next_wire_field(Cursor *message, WireField *field) {
    if (cursor_left(message) == 0) return false;
    uint64_t tag = take_varint(message);
    WireType type = (WireType)(tag & 7);
    bool is_number = type == WIRE_VARINT || type == WIRE_FIXED32 || type == WIRE_FIXED64;
    if (tag >> 3 == 0 || !(is_number || type == WIRE_BYTES))
        fail_as_damaged(message, "a field is of no known kind");
    uint64_t length = is_number ? 0 : take_varint(message);
    size_t start = message->position;
    if (is_number) take_wire_number(message, type);
    cursor_take(message, length);
    Bytes payload = {message->bytes.data + start, message->position - start};
    *field = (WireField){tag >> 3, type, {message->cx, payload, message->name, 0}};
    return true;
}

static Cursor payload_of(WireField field, WireType type) {
    if (field.type != type) fail_as_damaged(&field.payload, "a field holds the wrong kind of value");
    return field.payload;
}

int64_t wire_integer(WireField field) {
    Cursor payload = payload_of(field, WIRE_VARINT);
    return (int64_t)take_varint(&payload);
}

Cursor wire_bytes(WireField field) { return payload_of(field, WIRE_BYTES); }

const char *wire_string(WireField field) {
    Bytes bytes = wire_bytes(field).bytes;
    return copy_string(field.payload.cx, (const char *)bytes.data, bytes.size);
}

Cursor wire_numbers(WireField field, WireType type) {
    return field.type == WIRE_BYTES ? field.payload : payload_of(field, type);
}
