/* The file system. Every function fails with the path and the system's reason. */
#ifndef TINE_BASE_FILES_H
#define TINE_BASE_FILES_H

#include "base/cursor.h"
#include "base/vector.h"

#include <stdio.h>

size_t file_size(Context *cx, const char *path);
/* The whole file, followed by a zero byte. */
Bytes read_file(Context *cx, const char *path);
/* At most `limit` bytes from its start. */
Bytes read_file_start(Context *cx, const char *path, size_t limit);
/* Exactly `size` bytes from `offset`, and a zero byte. */
Bytes read_file_part(Context *cx, const char *path, size_t offset, size_t size);

/* For a file of any size, without keeping it. `take` must not fail. */
void read_in_pieces(Context *cx, const char *path, void (*take)(void *, Bytes), void *argument);

/* A file that takes its name only when committed, so that a failure leaves any earlier one whole. */
typedef struct {
    Context *cx;
    const char *path, *temporary_path;
    FILE *stream;
} NewFile;

NewFile *new_file(Context *cx, const char *path);
void new_file_write(NewFile *file, const void *data, size_t size);
/* Reports write errors, such as a full disk. Closing is optional; it lets several files succeed together. */
void new_file_close(NewFile *file);
void new_file_commit(NewFile *file);
/* None unless all could be written, and no interrupt comes between them. */
void commit_together(NewFile *const *files, int count);

/* From `new_file` to the commit in one. */
void write_file(Context *cx, const char *path, const void *data, size_t size);

bool path_exists(const char *path);
bool is_folder(const char *path);
/* Those that it creates are removed again if they are empty when the context is destroyed. */
void make_folders(Context *cx, const char *path);
/* The paths of a folder's entries, sorted, without hidden ones. */
Strings list_folder(Context *cx, const char *path);
/* The path itself, or if it is a folder the files in it and below it, in the same order. */
Strings files_under(Context *cx, const char *path);
/* A private folder that is removed with the context, or when the process dies. */
const char *temporary_folder(Context *cx);

const char *path_join(Context *cx, const char *folder, const char *name);
/* A file that `file` names relative to its own folder. NULL if the name, or a link, leads out of that. */
const char *path_beside(Context *cx, const char *file, const char *name);
const char *path_name(const char *path);
/* The name without its last extension. */
const char *path_stem(Context *cx, const char *path);
/* Such as "wav", in either case. */
bool has_extension(const char *path, const char *extension);

#endif
