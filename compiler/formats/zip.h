/* Zip archives. Every read checks the entry's size and checksum. */
#ifndef TINE_FORMATS_ZIP_H
#define TINE_FORMATS_ZIP_H

#include "base/cursor.h"
#include "base/vector.h"

typedef struct Zip Zip;

/* From the first 4 bytes of a file. */
bool looks_like_zip(Bytes start);

/* An archive stays open until it is closed, or its context is destroyed. */
Zip *open_zip(Context *cx, const char *path);
void close_zip(Zip *zip);
/* The bytes must outlive the last read. `name` is for messages. */
Zip *open_zip_bytes(Context *cx, Bytes bytes, const char *name);

const char *zip_label(const Zip *zip);
/* In the archive's order. */
Strings entry_names(const Zip *zip);
/* The first entry that is called `name`, at the top or inside one folder; NULL if there is none. */
const char *find_entry(const Zip *zip, const char *name);

size_t entry_size(const Zip *zip, const char *entry);
/* `buffer` has room for `entry_size` bytes. */
void read_entry_into(const Zip *zip, const char *entry, void *buffer);
/* The bytes are one allocation, which `release_entry` gives back. */
Bytes read_entry(const Zip *zip, const char *entry);
void release_entry(Context *cx, Bytes bytes);

typedef struct {
    const char *name;
    Bytes bytes;
} ZipEntry;

/* Uncompressed, and with a fixed date. */
void write_zip(Context *cx, const char *path, const ZipEntry *entries, int count);

#endif
