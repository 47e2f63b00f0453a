#include "base/cursor.h"

#include <string.h>

const uint8_t *cursor_take(Cursor *cursor, uint64_t count) {
    if (count > cursor_left(cursor))
        fail(cursor->cx, "%s ends too early: it is cut off or damaged; copy or save it again", cursor->name);
    cursor->position += count;
    return cursor->bytes.data + cursor->position - count;
}

uint64_t cursor_little_endian(Cursor *cursor, int byte_count) {
    const uint8_t *bytes = cursor_take(cursor, (uint64_t)byte_count);
    uint64_t value = 0;
    for (int i = 0; i < byte_count; i++) value |= (uint64_t)bytes[i] << (8 * i);
    return value;
}

bool bytes_start_with(Bytes bytes, const char *magic) {
    size_t length = strlen(magic);
    return bytes.size >= length && memcmp(bytes.data, magic, length) == 0;
}
