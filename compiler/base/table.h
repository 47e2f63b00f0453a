/* A hash table from strings to pointers. */
#ifndef TINE_BASE_TABLE_H
#define TINE_BASE_TABLE_H

#include "base/context.h"

/* Start one with `Table table = {.cx = cx}`. Keys are not copied. */
typedef struct {
    Context *cx;
    struct TableEntry *entries;
    size_t count, capacity;
} Table;

/* NULL if the key is absent. */
void *table_get(const Table *table, const char *key);
void table_set(Table *table, const char *key, void *value);

/* To hash several pieces, pass each result as the next seed. */
uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t count);

#endif
