#include "base/files.h"

#include "base/interrupts.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

static _Noreturn void fail_to(Context *cx, const char *action, const char *path) {
    fail(cx, "cannot %s %s: %s", action, path, strerror(errno));
}

size_t file_size(Context *cx, const char *path) {
    struct stat status;
    if (stat(path, &status)) fail_to(cx, "read", path);
    if (S_ISDIR(status.st_mode)) fail(cx, "%s is a folder; name a file", path);
    if (!S_ISREG(status.st_mode)) fail(cx, "%s is a pipe or a device; save its contents to a file", path);
    return (size_t)status.st_size;
}

static Bytes read_bytes(Context *cx, const char *path, size_t offset, size_t size) {
    uint8_t *data = allocate(cx, size + 1, 1);
    FILE *stream = fopen(path, "rb");
    if (!stream) fail_to(cx, "read", path);
    bool failed = fseeko(stream, (off_t)offset, SEEK_SET);
    if (!failed) size = fread(data, 1, size, stream);
    failed |= ferror(stream);
    if (fclose(stream) || failed) fail_to(cx, "read", path);
    return (Bytes){data, size};
}

Bytes read_file_start(Context *cx, const char *path, size_t limit) {
    size_t size = file_size(cx, path);
    return read_bytes(cx, path, 0, size < limit ? size : limit);
}

Bytes read_file_part(Context *cx, const char *path, size_t offset, size_t size) {
    size_t whole = file_size(cx, path);
    if (offset > whole || size > whole - offset)
        fail(cx, "%s ends too early: it is cut off or damaged; copy or save it again", path);
    return read_bytes(cx, path, offset, size);
}

Bytes read_file(Context *cx, const char *path) { return read_file_start(cx, path, SIZE_MAX); }

void read_in_pieces(Context *cx, const char *path, void (*take)(void *, Bytes), void *argument) {
    uint8_t piece[1 << 16];
    file_size(cx, path);
    FILE *stream = fopen(path, "rb");
    if (!stream) fail_to(cx, "read", path);
    for (size_t size; (size = fread(piece, 1, sizeof piece, stream));) take(argument, (Bytes){piece, size});
    bool failed = ferror(stream);
    if (fclose(stream) || failed) fail_to(cx, "read", path);
}

static void abandon_stream(void *resource) {
    const NewFile *file = resource;
    if (file->stream) (void)fclose(file->stream);
}

static void remove_draft(void *resource) {
    const NewFile *file = resource;
    if (file->temporary_path) unlink(file->temporary_path);
}

NewFile *new_file(Context *cx, const char *path) {
    NewFile *file = NEW(cx, NewFile);
    *file = (NewFile){.cx = cx, .path = path};
    defer_past_interrupts(cx, remove_draft, file);
    defer(cx, abandon_stream, file);
    struct stat status;
    bool is_special = stat(path, &status) == 0 && !S_ISREG(status.st_mode); /* such as /dev/null */
    const char *temporary_path = is_special ? NULL : format(cx, "%s.%ld.part", path, (long)getpid());
    sigset_t held = hold_interrupts();
    if (!is_special && (file->stream = fopen(temporary_path, "wbx"))) file->temporary_path = temporary_path;
    resume_interrupts(&held);
    if (is_special) file->stream = fopen(path, "wb");
    if (!file->stream) fail_to(cx, "write", path);
    return file;
}

void new_file_write(NewFile *file, const void *data, size_t size) {
    if (size && fwrite(data, 1, size, file->stream) != size) fail_to(file->cx, "write", file->path);
}

void new_file_close(NewFile *file) {
    FILE *stream = file->stream;
    file->stream = NULL;
    if (stream && fclose(stream)) fail_to(file->cx, "write", file->path);
}

void commit_together(NewFile *const *files, int count) {
    for (int i = 0; i < count; i++) new_file_close(files[i]);
    sigset_t held = hold_interrupts();
    int done = 0;
    for (; done < count; done++) {
        if (files[done]->temporary_path && rename(files[done]->temporary_path, files[done]->path)) break;
        files[done]->temporary_path = NULL;
    }
    resume_interrupts(&held);
    if (done < count) fail_to(files[done]->cx, "write", files[done]->path);
}

void new_file_commit(NewFile *file) { commit_together(&file, 1); }

void write_file(Context *cx, const char *path, const void *data, size_t size) {
    NewFile *file = new_file(cx, path);
    new_file_write(file, data, size);
    new_file_commit(file);
}

bool path_exists(const char *path) { return access(path, F_OK) == 0; }

bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static void remove_if_empty(void *path) { rmdir(path); }

void make_folders(Context *cx, const char *path) {
    for (size_t end = 1; end <= strlen(path); end++) {
        if (path[end] && path[end] != '/') continue;
        char *parent = copy_string(cx, path, end);
        if (is_folder(parent)) continue;
        defer_past_interrupts(cx, remove_if_empty, parent);
        if (mkdir(parent, 0777) && !(errno == EEXIST && is_folder(parent)))
            fail_to(cx, "create the folder", parent);
    }
}

static int compare_strings(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void close_folder(void *folder) { closedir(folder); }

Strings list_folder(Context *cx, const char *path) {
    DIR *folder = opendir(path);
    if (!folder) fail_to(cx, "read the folder", path);
    defer(cx, close_folder, folder);
    Strings paths = {0};
    for (struct dirent *entry; (entry = readdir(folder));)
        if (entry->d_name[0] != '.') push(cx, &paths, path_join(cx, path, entry->d_name));
    finish_early(cx, folder);
    if (paths.count) qsort(paths.items, (size_t)paths.count, sizeof(char *), compare_strings);
    return paths;
}

static void add_files(Context *cx, Strings *files, const char *path, int depth) {
    enum { MAX_DEPTH = 8 }; /* links may form a loop */
    struct stat status;
    bool is_special = stat(path, &status) == 0 && !S_ISREG(status.st_mode);
    if (!is_folder(path)) {
        if (depth == 0 || !is_special) push(cx, files, path);
    } else if (depth < MAX_DEPTH) {
        Strings entries = list_folder(cx, path);
        for (int i = 0; i < entries.count; i++) add_files(cx, files, entries.items[i], depth + 1);
    }
}

Strings files_under(Context *cx, const char *path) {
    Strings files = {0};
    add_files(cx, &files, path, 0);
    return files;
}

const char *path_join(Context *cx, const char *folder, const char *name) {
    return format(cx, "%s%s%s", folder, ends_with(folder, "/") ? "" : "/", name);
}

static const char *resolve_links(Context *cx, const char *path) {
    char resolved[PATH_MAX];
    if (!realpath(path, resolved)) fail_to(cx, "read", path);
    return format(cx, "%s", resolved);
}

const char *path_beside(Context *cx, const char *file, const char *name) {
    if (*name == '/' || strstr(format(cx, "/%s/", name), "/../")) return NULL;
    const char *folder =
        path_name(file) == file ? "." : copy_string(cx, file, (size_t)(path_name(file) - file));
    const char *path = resolve_links(cx, path_join(cx, folder, name));
    return starts_with(path, path_join(cx, resolve_links(cx, folder), "")) ? path : NULL;
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_stem(Context *cx, const char *path) {
    const char *name = path_name(path), *dot = strrchr(name, '.');
    return dot && dot != name ? copy_string(cx, name, (size_t)(dot - name)) : name;
}

bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path_name(path), '.');
    return dot && strcasecmp(dot + 1, extension) == 0;
}
