/* Temporary folders that go even if the process is killed. */
#include "base/files.h"
#include "base/interrupts.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *position) {
    (void)status, (void)kind, (void)position;
    return remove(path);
}

static void remove_tree(void *path) { nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS); }

/* A process that removes a folder when a byte comes down its pipe, or when that closes after a crash. */
typedef struct {
    pid_t id;
    int ends[2];
} Janitor;

static _Noreturn void be_janitor(const Janitor *janitor, char *path) {
    setsid(); /* out of reach of signals for the terminal's job */
    close(janitor->ends[1]);
    char byte;
    while (read(janitor->ends[0], &byte, 1) < 0 && errno == EINTR) continue;
    remove_tree(path);
    _exit(0);
}

static void call_janitor(void *resource) {
    const Janitor *janitor = resource;
    if (janitor->id == 0) return;
    if (janitor->id > 0 && write(janitor->ends[1], "", 1) == 1) waitpid(janitor->id, NULL, 0);
    close(janitor->ends[0]);
    close(janitor->ends[1]);
}

static void start_janitor(Janitor *janitor, char *path) {
    if (pipe(janitor->ends)) return;
    fcntl(janitor->ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(janitor->ends[1], F_SETFD, FD_CLOEXEC);
    janitor->id = fork();
    if (janitor->id == 0) be_janitor(janitor, path);
}

const char *temporary_folder(Context *cx) {
    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent) parent = "/tmp";
    if (strpbrk(parent, "\"\\,%\n")) /* which the assembler, QEMU and lld give a meaning in a path */
        fail(cx, "TMPDIR has a quote, a backslash, a comma, a %% or a newline; set it to a plainer folder");
    char *path = format(cx, "%s%s/tine-XXXXXX", *parent == '/' ? "" : "./", parent);
    Janitor *janitor = NEW(cx, Janitor);
    defer_past_interrupts(cx, call_janitor, janitor);
    sigset_t held = hold_interrupts();
    int error = mkdtemp(path) ? 0 : errno;
    if (!error) start_janitor(janitor, path);
    resume_interrupts(&held);
    if (error)
        fail(cx, "cannot create a folder in %s: %s; set TMPDIR to a writable one", parent, strerror(error));
    if (janitor->id <= 0) defer(cx, remove_tree, path);
    return path;
}
