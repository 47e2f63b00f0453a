/* Zip archives, through libzip. */
#include "formats/zip.h"

#include "base/bounds.h"
#include "base/files.h"
#include "base/text.h"

#include <errno.h>
#include <string.h>
#include <zip.h>

struct Zip {
    Context *cx;
    const char *label;
    zip_t *archive;
};

bool looks_like_zip(Bytes start) {
    return bytes_start_with(start, "PK\3\4") || bytes_start_with(start, "PK\5\6");
}

static _Noreturn void fail_damaged(Context *cx, const char *label, const char *detail) {
    if (errno == ENOMEM) fail(cx, "out of memory while reading %s", label);
    fail(cx, "%s is cut off or damaged (%s); copy or save it again", label, detail);
}

static void discard_archive(void *archive) { zip_discard(archive); }
static void free_source(void *source) { zip_source_free(source); }

/* No entry is read beyond the size that it states. */
static void check_inflation(Context *cx, zip_t *archive, size_t stored, const char *label) {
    double inflated = 0;
    zip_stat_t status;
    for (zip_int64_t i = zip_get_num_entries(archive, 0); i-- > 0;)
        if (zip_stat_index(archive, (zip_uint64_t)i, 0, &status) == 0) inflated += (double)status.size;
    if (inflated > MAX_INFLATED_BYTES && inflated > (double)stored * MAX_INFLATION)
        fail(cx, "%s would inflate to %.0f MB, over %d times its size; if it is sound, save it uncompressed",
             label, inflated / (1 << 20), MAX_INFLATION);
}

/* The archive takes the source over. */
static Zip *open_source(Context *cx, zip_source_t *source, size_t size, const char *label) {
    if (!source) fail(cx, "out of memory while opening %s", label);
    zip_t *archive = zip_open_from_source(source, ZIP_RDONLY, NULL);
    if (!archive) {
        zip_source_free(source);
        fail_damaged(cx, label, "its list of contents cannot be read");
    }
    defer(cx, discard_archive, archive);
    check_inflation(cx, archive, size, label);
    return duplicate(cx, &(Zip){cx, label, archive}, 1, sizeof(Zip));
}

Zip *open_zip(Context *cx, const char *path) {
    Bytes start = read_file_start(cx, path, 4);
    if (start.size == 0) fail(cx, "%s is empty; copy or save it again", path);
    if (!looks_like_zip(start)) fail(cx, "%s is not a zip archive; check the file's name", path);
    size_t size = file_size(cx, path);
    return open_source(cx, zip_source_file_create(path, 0, -1, NULL), size, path);
}

Zip *open_zip_bytes(Context *cx, Bytes bytes, const char *name) {
    if (!looks_like_zip(bytes)) fail_damaged(cx, name, "it is not a zip archive");
    return open_source(cx, zip_source_buffer_create(bytes.data, bytes.size, 0, NULL), bytes.size, name);
}

void close_zip(Zip *zip) { finish_early(zip->cx, zip->archive); }

const char *zip_label(const Zip *zip) { return zip->label; }

Strings entry_names(const Zip *zip) {
    Strings names = {0};
    zip_int64_t count = zip_get_num_entries(zip->archive, 0);
    for (zip_int64_t i = 0; i < count; i++) {
        const char *name = zip_get_name(zip->archive, (zip_uint64_t)i, 0);
        if (!name) fail_damaged(zip->cx, zip->label, "an entry has no name");
        push(zip->cx, &names, name);
    }
    return names;
}

const char *find_entry(const Zip *zip, const char *name) {
    Strings names = entry_names(zip);
    for (int i = 0; i < names.count; i++) {
        const char *entry = names.items[i], *slash = strchr(entry, '/');
        if (same_string(entry, name) || (slash && same_string(slash + 1, name))) return entry;
    }
    return NULL;
}

size_t entry_size(const Zip *zip, const char *entry) {
    zip_stat_t status;
    if (zip_stat(zip->archive, entry, 0, &status) || status.size >= SIZE_MAX / 2)
        fail_damaged(zip->cx, zip->label, format(zip->cx, "it lacks %s", entry));
    return (size_t)status.size;
}

/* libzip compares the checksum when a read meets the end, hence the attempt at one byte more. */
static bool read_exactly(zip_file_t *file, void *buffer, size_t size) {
    char extra;
    return (size == 0 || zip_fread(file, buffer, size) == (zip_int64_t)size) &&
           zip_fread(file, &extra, 1) == 0;
}

void read_entry_into(const Zip *zip, const char *entry, void *buffer) {
    size_t size = entry_size(zip, entry);
    zip_file_t *file = zip_fopen(zip->archive, entry, 0);
    if (!file)
        fail_damaged(zip->cx, zip->label, format(zip->cx, "%s: %s", entry, zip_strerror(zip->archive)));
    bool is_whole = read_exactly(file, buffer, size);
    if (zip_fclose(file) || !is_whole)
        fail_damaged(zip->cx, zip->label, format(zip->cx, "%s has the wrong size or checksum", entry));
}

Bytes read_entry(const Zip *zip, const char *entry) {
    size_t size = entry_size(zip, entry);
    uint8_t *data = allocate(zip->cx, size, 1);
    read_entry_into(zip, entry, data);
    return (Bytes){data, size};
}

void release_entry(Context *cx, Bytes bytes) { release(cx, (void *)bytes.data, bytes.size); }

static bool add_entry(zip_t *archive, const ZipEntry *entry) {
    const time_t year_2000 = 946728000;
    zip_source_t *source = zip_source_buffer(archive, entry->bytes.data, entry->bytes.size, 0);
    zip_int64_t index = source ? zip_file_add(archive, entry->name, source, ZIP_FL_ENC_GUESS) : -1;
    if (index < 0) zip_source_free(source);
    return index >= 0 && !zip_set_file_compression(archive, (zip_uint64_t)index, ZIP_CM_STORE, 0) &&
           !zip_file_set_mtime(archive, (zip_uint64_t)index, year_2000, 0);
}

static bool pack_entries(zip_source_t *memory, const ZipEntry *entries, int count) {
    zip_t *archive = zip_open_from_source(memory, ZIP_TRUNCATE, NULL);
    if (!archive) return false;
    zip_source_keep(memory); /* closing the archive gives up one reference */
    bool is_packed = true;
    for (int i = 0; i < count && is_packed; i++) is_packed = add_entry(archive, &entries[i]);
    if (is_packed && zip_close(archive) == 0) return true;
    zip_discard(archive);
    return false;
}

void write_zip(Context *cx, const char *path, const ZipEntry *entries, int count) {
    static const char no_entries[22] = "PK\5\6"; /* which libzip declines to write */
    if (count == 0) {
        write_file(cx, path, no_entries, sizeof no_entries);
        return;
    }
    zip_source_t *memory = zip_source_buffer_create(NULL, 0, 0, NULL);
    defer(cx, free_source, memory);
    if (!memory || !pack_entries(memory, entries, count) || zip_source_open(memory))
        fail(cx, "cannot write %s: two entries have the same name, or memory ran out", path);
    NewFile *file = new_file(cx, path);
    char block[16384];
    zip_int64_t size;
    while ((size = zip_source_read(memory, block, sizeof block)) > 0)
        new_file_write(file, block, (size_t)size);
    if (size < 0) fail(cx, "cannot write %s: out of memory", path);
    new_file_commit(file);
}
