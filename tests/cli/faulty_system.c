/* Preloaded into Tine, this spoils one call: the FAULT_AT'th of the kind FAULT. It then creates the file that
 * FAULT_MARK names, so that a test knows when it has been through them all. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for RTLD_NEXT */

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name): glibc's */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);

static int strikes(const char *kind, int error) {
    static long calls;
    const char *wanted = getenv("FAULT"), *at = getenv("FAULT_AT"), *mark = getenv("FAULT_MARK");
    if (!wanted || !at || !mark || strcmp(wanted, kind) != 0 || ++calls != strtol(at, NULL, 10)) return 0;
    close(open(mark, O_WRONLY | O_CREAT, 0600));
    errno = error;
    return 1;
}

#ifndef SANITIZED /* which has an allocator of its own */
void *malloc(size_t size) { return strikes("memory", ENOMEM) ? NULL : __libc_malloc(size); }
void *calloc(size_t count, size_t size) {
    return strikes("memory", ENOMEM) ? NULL : __libc_calloc(count, size);
}
void *realloc(void *memory, size_t size) {
    return strikes("memory", ENOMEM) ? NULL : __libc_realloc(memory, size);
}
#endif

FILE *fopen(const char *path, const char *mode) {
    FILE *(*real)(const char *, const char *) =
        (FILE * (*)(const char *, const char *)) dlsym(RTLD_NEXT, "fopen");
    if (*mode != 'w') return real(path, mode);
    if (strikes("interrupt", 0)) (void)raise(SIGINT);
    if (strikes("read-only", EROFS)) return NULL;
    FILE *stream = real(path, mode);
    if (stream && strikes("full", 0)) dup2(open("/dev/full", O_WRONLY), fileno(stream));
    return stream;
}
/* NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name) */
