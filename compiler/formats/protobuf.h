/* The wire format of Protocol Buffers. A message is a cursor over its bytes; the caller knows the schema, and
 * limits how deeply it descends. */
#ifndef TINE_FORMATS_PROTOBUF_H
#define TINE_FORMATS_PROTOBUF_H

#include "base/cursor.h"

typedef enum { WIRE_VARINT = 0, WIRE_FIXED64 = 1, WIRE_BYTES = 2, WIRE_FIXED32 = 5 } WireType;

typedef struct {
    uint64_t number;
    WireType type;
    Cursor payload; /* without the tag and the length */
} WireField;

/* False at the end of the message. */
bool next_wire_field(Cursor *message, WireField *field);

/* These fail if the field has another wire type. */
int64_t wire_integer(WireField field);
Cursor wire_bytes(WireField field);
const char *wire_string(WireField field);

/* The numbers in one occurrence of a repeated field, packed or not. Take them while any bytes are left. */
Cursor wire_numbers(WireField field, WireType type);
uint64_t take_wire_number(Cursor *numbers, WireType type);
float take_wire_float(Cursor *numbers);

_Noreturn void fail_as_damaged(const Cursor *message, const char *what);

#endif
