/* FlatBuffers, read in place. Every offset and count is checked against the file before it is used. Fields go
 * by their position in the schema, where a union takes two. */
#ifndef TINE_FORMATS_FLATBUFFER_H
#define TINE_FORMATS_FLATBUFFER_H

#include "base/cursor.h"

/* An absent table has no fields, so all of them read as their defaults. */
typedef struct {
    const Cursor *file;
    size_t start; /* 0 if absent */
} FlatTable;

/* An absent vector is empty. */
typedef struct {
    const Cursor *file;
    size_t start;
    int count, item_size;
} FlatVector;

FlatTable flat_root(Context *cx, Bytes bytes, const char *name);

/* A signed number of 1 to 8 bytes. */
int64_t flat_integer(FlatTable table, int field, int size, int64_t fallback);
float flat_float(FlatTable table, int field, float fallback);
FlatTable flat_table(FlatTable table, int field);
FlatVector flat_vector(FlatTable table, int field, int item_size);
FlatVector flat_tables(FlatTable table, int field);
/* A copy, with control characters replaced so that it is safe to print. Empty if absent. */
const char *flat_string(FlatTable table, int field);

/* These fail on an index out of range, since indices come from the file too. */
int64_t flat_integer_at(FlatVector vector, int64_t index);
float flat_float_at(FlatVector vector, int64_t index);
FlatTable flat_table_at(FlatVector vector, int64_t index);

Bytes flat_bytes(FlatVector vector);
/* Bytes by their position in the file. */
Bytes flat_range(FlatTable any, uint64_t start, uint64_t size);

#endif
