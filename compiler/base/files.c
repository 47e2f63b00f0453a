#include "base/files.h"

#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static _Noreturn void fail_to(Context *cx, const char *action, const char *path) {
    fail(cx, "cannot %s %s: %s", action, path, strerror(errno));
}

static size_t file_size(Context *cx, const char *path) {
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

static void discard_new_file(void *resource) {
    NewFile *file = resource;
    if (file->stream) (void)fclose(file->stream);
    if (file->temporary_path) unlink(file->temporary_path);
}

NewFile *new_file(Context *cx, const char *path) {
    NewFile *file = NEW(cx, NewFile);
    *file = (NewFile){.cx = cx, .path = path};
    defer(cx, discard_new_file, file);
    struct stat status;
    bool is_special = stat(path, &status) == 0 && !S_ISREG(status.st_mode); /* such as /dev/null */
    const char *temporary_path = is_special ? NULL : format(cx, "%s.%ld.part", path, (long)getpid());
    file->stream = is_special ? fopen(path, "wb") : fopen(temporary_path, "wbx");
    if (!file->stream) fail_to(cx, "write", path);
    file->temporary_path = temporary_path;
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

void new_file_commit(NewFile *file) {
    new_file_close(file);
    if (file->temporary_path && rename(file->temporary_path, file->path))
        fail_to(file->cx, "write", file->path);
    file->temporary_path = NULL;
}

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
        if (mkdir(parent, 0777)) fail_to(cx, "create the folder", parent);
        defer(cx, remove_if_empty, parent);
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
    if (paths.count) qsort(paths.items, (size_t)paths.count, sizeof(char *), compare_strings);
    return paths;
}

static void add_files(Context *cx, Strings *files, const char *path, int depth) {
    enum { MAX_DEPTH = 8 }; /* links may form a loop */
    if (!is_folder(path)) {
        push(cx, files, path);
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

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *position) {
    (void)status, (void)kind, (void)position;
    return remove(path);
}

static void remove_tree(void *path) { nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS); }

/* A process that removes a folder when its pipe closes, which happens even after Ctrl-C or a crash. */
typedef struct {
    pid_t id;
    int pipe;
} Janitor;

static _Noreturn void be_janitor(char *path, int pipe_end) {
    setsid(); /* out of reach of signals for the terminal's job */
    char byte;
    while (read(pipe_end, &byte, 1) < 0 && errno == EINTR) continue;
    remove_tree(path);
    _exit(0);
}

static void dismiss_janitor(void *resource) {
    const Janitor *janitor = resource;
    if (janitor->id > 0 && kill(janitor->id, SIGKILL) == 0) waitpid(janitor->id, NULL, 0);
    close(janitor->pipe);
}

static void start_janitor(Context *cx, char *path) {
    Janitor *janitor = NEW(cx, Janitor);
    int ends[2];
    if (pipe(ends)) return;
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    *janitor = (Janitor){fork(), ends[1]};
    if (janitor->id == 0) close(ends[1]), be_janitor(path, ends[0]);
    close(ends[0]);
    defer(cx, dismiss_janitor, janitor);
}

const char *temporary_folder(Context *cx) {
    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent) parent = "/tmp";
    char *path = format(cx, "%s/tine-XXXXXX", parent);
    if (!mkdtemp(path))
        fail(cx, "cannot create a folder in %s: %s; set TMPDIR to a writable one", parent, strerror(errno));
    defer(cx, remove_tree, path);
    start_janitor(cx, path);
    return path;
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
