/* An entry is its contents and their digest. It takes its name when it is whole, and readers copy it, so
 * concurrent runs need no lock. */
#include "execute/cache.h"

#include "base/files.h"
#include "base/process.h"
#include "base/text.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SUFFIX ".tine-build"
static const int64_t CAPACITY = (int64_t)1 << 30;

static const char *setting(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

/* NULL if there is to be none. */
static const char *cache_folder(Context *cx) {
    if (setting("TINE_CACHE"))
        return same_string(setting("TINE_CACHE"), "off") ? NULL : setting("TINE_CACHE");
    if (setting("XDG_CACHE_HOME")) return path_join(cx, setting("XDG_CACHE_HOME"), "tine");
    return setting("HOME") ? path_join(cx, setting("HOME"), ".cache/tine") : NULL;
}

/* Its programs get run, so nobody else may have put them there. */
static bool is_private(const char *folder) {
    struct stat status;
    return folder && stat(folder, &status) == 0 && status.st_uid == geteuid() &&
           !(status.st_mode & (S_IWGRP | S_IWOTH));
}

bool has_cache(Context *cx) {
    const char *folder = cache_folder(cx);
    if (!folder || !path_exists(folder) || is_private(folder)) return folder != NULL;
    note(cx, "builds are not cached, since others may write to %s; chmod go-w it, or set TINE_CACHE", folder);
    return false;
}

typedef struct {
    Context *cx;
    const char *folder, *path;
    Bytes contents;
} Entry;

static Entry entry_for(Context *cx, const char *key) {
    const char *folder = cache_folder(cx);
    return (Entry){cx, folder, path_join(cx, folder, format(cx, "%s" SUFFIX, key)), {0}};
}

static const char *seal_of(Context *cx, Bytes contents) {
    Digest *digest = new_digest(cx);
    digest_bytes(digest, contents.data, contents.size);
    return digest_text(digest);
}

static void read_entry(void *argument) {
    Entry *entry = argument;
    Bytes file = read_file(entry->cx, entry->path);
    if (file.size < DIGEST_DIGITS) return;
    Bytes contents = {file.data, file.size - DIGEST_DIGITS};
    if (memcmp(contents.data + contents.size, seal_of(entry->cx, contents), DIGEST_DIGITS) != 0) return;
    entry->contents = contents;
    utimensat(AT_FDCWD, entry->path, NULL, 0);
}

Bytes recall(Context *cx, const char *key) {
    Entry entry = entry_for(cx, key);
    if (is_private(entry.folder)) attempt(cx, read_entry, &entry);
    return entry.contents;
}

typedef struct {
    const char *path;
    int64_t bytes, last_use;
} Resident;

static int compare_uses(const void *a, const void *b) {
    int64_t first = ((const Resident *)a)->last_use, second = ((const Resident *)b)->last_use;
    return (first > second) - (first < second);
}

/* The drafts of killed runs count too. Other files are not ours to remove. */
static void make_room(Context *cx, const char *folder, int64_t bytes) {
    Strings paths = list_folder(cx, folder);
    Vector(Resident) residents = {0};
    for (int i = 0; i < paths.count; i++) {
        struct stat status;
        if (!strstr(path_name(paths.items[i]), SUFFIX) || stat(paths.items[i], &status) != 0) continue;
        push(cx, &residents, (Resident){paths.items[i], status.st_size, status.st_mtime});
        bytes += status.st_size;
    }
    if (bytes <= CAPACITY || residents.count == 0) return;
    qsort(residents.items, (size_t)residents.count, sizeof(Resident), compare_uses);
    for (int i = 0; i < residents.count && bytes > CAPACITY; i++)
        if (unlink(residents.items[i].path) == 0) bytes -= residents.items[i].bytes;
}

static void write_entry(void *argument) {
    const Entry *entry = argument;
    Context *cx = entry->cx;
    if (!path_exists(entry->folder)) {
        make_folders(cx, entry->folder);
        chmod(entry->folder, S_IRWXU);
    }
    make_room(cx, entry->folder, (int64_t)entry->contents.size);
    NewFile *file = new_file(cx, entry->path);
    new_file_write(file, entry->contents.data, entry->contents.size);
    new_file_write(file, seal_of(cx, entry->contents), DIGEST_DIGITS);
    new_file_commit(file);
}

void remember(Context *cx, const char *key, Bytes contents) {
    Entry entry = entry_for(cx, key);
    entry.contents = contents;
    if ((int64_t)contents.size <= CAPACITY / 2) attempt(cx, write_entry, &entry);
}

bool recall_file(Context *cx, const char *key, const char *path) {
    Bytes contents = key ? recall(cx, key) : (Bytes){0};
    if (!contents.data) return false;
    write_file(cx, path, contents.data, contents.size);
    release(cx, (void *)contents.data, contents.size + DIGEST_DIGITS + 1);
    return chmod(path, S_IRWXU) == 0;
}

void remember_file(Context *cx, const char *key, const char *path) {
    if (!key) return;
    Bytes contents = read_file(cx, path);
    remember(cx, key, contents);
    release(cx, (void *)contents.data, contents.size + 1);
}

void digest_tool(Context *cx, Digest *digest, const char *name) {
    const char *path = find_program(cx, name);
    struct stat status;
    if (!path || stat(path, &status) != 0) return;
    int64_t identity[] = {(int64_t)status.st_ino, status.st_size, status.st_mtime, status.st_ctime};
    digest_string(digest, path);
    digest_bytes(digest, identity, sizeof identity);
}
