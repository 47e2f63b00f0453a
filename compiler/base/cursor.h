/* Bounds-checked reading of bytes that come from a file. */
#ifndef TINE_BASE_CURSOR_H
#define TINE_BASE_CURSOR_H

#include "base/context.h"

typedef struct {
    const uint8_t *data;
    size_t size;
} Bytes;

typedef struct {
    Context *cx;
    Bytes bytes;
    const char *name; /* what is being read, for messages */
    size_t position;
} Cursor;

static inline size_t cursor_left(const Cursor *cursor) { return cursor->bytes.size - cursor->position; }

/* These fail if too few bytes are left. */
const uint8_t *cursor_take(Cursor *cursor, uint64_t count);
uint64_t cursor_little_endian(Cursor *cursor, int byte_count);

bool bytes_start_with(Bytes bytes, const char *magic);

#endif
