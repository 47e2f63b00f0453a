#include "base/table.h"

#include <string.h>

typedef struct TableEntry {
    const char *key;
    void *value;
} Entry;

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t count) {
    uint64_t hash = seed ^ 0xcbf29ce484222325U; /* FNV-1a */
    for (size_t i = 0; i < count; i++) hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3U;
    return hash;
}

static Entry *find_entry(const Table *table, const char *key) {
    for (size_t at = hash_bytes(0, key, strlen(key));; at++) {
        Entry *entry = &table->entries[at & (table->capacity - 1)];
        if (!entry->key || strcmp(entry->key, key) == 0) return entry;
    }
}

static void grow(Table *table) {
    Table grown = *table;
    grown.capacity = table->capacity ? 2 * table->capacity : 16;
    grown.entries = NEW_ARRAY(table->cx, Entry, grown.capacity);
    for (size_t i = 0; i < table->capacity; i++)
        if (table->entries[i].key) *find_entry(&grown, table->entries[i].key) = table->entries[i];
    *table = grown;
}

void *table_get(const Table *table, const char *key) {
    return table->count ? find_entry(table, key)->value : NULL;
}

void table_set(Table *table, const char *key, void *value) {
    if (2 * table->count >= table->capacity) grow(table);
    Entry *entry = find_entry(table, key);
    table->count += !entry->key;
    *entry = (Entry){key, value};
}
