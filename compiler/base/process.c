#include "base/process.h"

#include "base/files.h"
#include "base/interrupts.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): only glibc declares it */

struct Process {
    pid_t id; /* 0 once it has ended */
    const char *program, *output_path, *errors_path;
    double patience;
    int channel; /* of a conversation; else -1 */
};

void add_arguments(Context *cx, Command *command, const char *const *words) {
    for (; *words; words++) push(cx, &command->arguments, *words);
}

static bool is_program(const char *path) { return access(path, X_OK) == 0 && !is_folder(path); }

const char *find_program(Context *cx, const char *name) {
    if (strchr(name, '/')) return is_program(name) ? name : NULL;
    const char *folders = getenv("PATH");
    for (const char *rest = folders ? folders : "/usr/bin:/bin"; *rest;) {
        size_t length = strcspn(rest, ":");
        const char *path = path_join(cx, length ? copy_string(cx, rest, length) : ".", name);
        if (is_program(path)) return path;
        rest += length + (rest[length] == ':');
    }
    return NULL;
}

static void kill_process(void *resource) {
    const Process *process = resource;
    if (process->id > 0 && kill(process->id, SIGKILL) == 0) waitpid(process->id, NULL, 0);
}

/* The exec family takes strings that it promises not to change, but without const. */
static char **exec_list(Context *cx, Strings strings) {
    char **list = NEW_ARRAY(cx, char *, strings.count + 1);
    if (strings.count) memcpy(list, strings.items, (size_t)strings.count * sizeof *list);
    return list;
}

double chosen_patience(Context *cx, double patience) {
    const char *wish = getenv("TINE_PATIENCE");
    if (patience <= 0 || !wish || !*wish) return patience;
    char *end;
    double seconds = strtod(wish, &end);
    if (*end || !(seconds > 0))
        fail(cx, "TINE_PATIENCE is '%s'; set it to a number of seconds above 0", wish);
    return seconds;
}

static void close_channel(void *resource) { close(((const Process *)resource)->channel); }

/* Returns the process's end. Unlike a pipe, a socket can be written without a signal once that is closed. */
static int open_channel(Context *cx, Process *process, posix_spawn_file_actions_t *actions) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) {
        posix_spawn_file_actions_destroy(actions);
        fail(cx, "cannot connect to %s: %s", process->program, strerror(errno));
    }
    process->channel = ends[0];
    defer(cx, close_channel, process);
    posix_spawn_file_actions_addclose(actions, ends[0]);
    posix_spawn_file_actions_adddup2(actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(actions, ends[1], STDOUT_FILENO);
    return ends[1];
}

void stop_process(Context *cx, Process *process) {
    kill_process(process);
    process->id = 0;
    finish_early(cx, process);
}

bool tell(Process *process, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t moved = send(process->channel, (const char *)data + done, size - done, MSG_NOSIGNAL);
        if (moved < 0 && errno != EINTR) return false;
        if (moved > 0) done += (size_t)moved;
    }
    return true;
}

bool hear(Process *process, void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t moved = recv(process->channel, (char *)data + done, size - done, 0);
        if (moved == 0 || (moved < 0 && errno != EINTR)) return false;
        if (moved > 0) done += (size_t)moved;
    }
    return true;
}

/* Returns 0 or an error's number. An interrupt waits for the id, without which it would leave the child
 * running. */
static int spawn(Process *process, const posix_spawn_file_actions_t *actions, char **arguments,
                 char **settings) {
    posix_spawnattr_t attributes;
    int error = posix_spawnattr_init(&attributes);
    if (error) return error;
    sigset_t held = hold_interrupts();
    posix_spawnattr_setsigmask(&attributes, &held);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    pid_t id;
    error = posix_spawnp(&id, process->program, actions, &attributes, arguments, settings);
    if (!error) process->id = id;
    resume_interrupts(&held);
    posix_spawnattr_destroy(&attributes);
    return error;
}

Process *start_process(Context *cx, const Command *command) {
    Strings environment = {0};
    const char *setting = command->setting;
    if (setting) push(cx, &environment, setting);
    for (char **entry = environ; *entry; entry++)
        if (!setting || strncmp(*entry, setting, strcspn(setting, "=") + 1) != 0)
            push(cx, &environment, *entry);
    char **arguments = exec_list(cx, command->arguments), **settings = exec_list(cx, environment);
    Process *process = NEW(cx, Process);
    *process = (Process){0,
                         command->arguments.items[0],
                         command->output_path,
                         command->errors_path,
                         command->converses ? 0 : chosen_patience(cx, command->patience),
                         -1};
    defer_past_interrupts(cx, kill_process, process);

    enum { CREATE = O_WRONLY | O_CREAT | O_TRUNC };
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO,
                                     command->input_path ? command->input_path : "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, command->errors_path, CREATE, 0600);
    if (command->output_path)
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, command->output_path, CREATE, 0600);
    else
        posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    for (int i = 0; i < command->descriptors.count; i++)
        posix_spawn_file_actions_adddup2(&actions, command->descriptors.items[i].ours,
                                         command->descriptors.items[i].theirs);
    int far_end = command->converses ? open_channel(cx, process, &actions) : -1;
    int error = spawn(process, &actions, arguments, settings);
    posix_spawn_file_actions_destroy(&actions);
    if (far_end >= 0) close(far_end);
    if (error) fail(cx, "cannot start %s: %s", process->program, strerror(error));
    return process;
}

/* 0 if it cannot be told. */
static double processor_seconds(pid_t id) {
    clockid_t clock;
    struct timespec time;
    if (clock_getcpuclockid(id, &clock) != 0 || clock_gettime(clock, &time) != 0) return 0;
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static off_t output_bytes(const Process *process) {
    struct stat file;
    return stat(process->output_path, &file) == 0 ? file.st_size : 0;
}

/* Returns whether it ended before the patience did. Processor time does not grow with the machine's load. A
 * tenth of each pause counts in any case, so that a process that sleeps for ever is given up too. */
static bool wait_for(Context *cx, const Process *process, const char *activity, int *status) {
    enum { PAUSE_NANOSECONDS = 5 * 1000 * 1000 };
    const double least_charge = PAUSE_NANOSECONDS / 1e9 / 10;
    double used = 0, silence = 0;
    bool has_limit = process->patience > 0;
    for (off_t written = 0; !has_limit || silence <= process->patience;) {
        pid_t ended = waitpid(process->id, status, has_limit || wants_progress(cx) ? WNOHANG : 0);
        if (ended > 0) return true;
        if (ended < 0 && errno == EINTR) continue;
        if (ended < 0) fail(cx, "lost track of %s: %s", process->program, strerror(errno));
        nanosleep(&(struct timespec){.tv_nsec = PAUSE_NANOSECONDS}, NULL);
        report_progress(cx, activity, 1, 0);
        if (!has_limit) continue;
        double now = fmax(used, processor_seconds(process->id));
        off_t bytes = output_bytes(process);
        silence = bytes == written ? silence + fmax(now - used, least_charge) : 0;
        used = now, written = bytes;
    }
    return false;
}

/* Without the warnings that the program starts with: QEMU has one for each board's unconnected network. */
static const char *first_errors(Context *cx, const Process *process) {
    enum { SHOWN_BYTES = 3000 };
    const char *errors = (const char *)read_file_start(cx, process->errors_path, SHOWN_BYTES).data;
    const char *warning = format(cx, "%s: warning: ", path_name(process->program));
    while (starts_with(errors, warning) && strchr(errors, '\n')) errors = strchr(errors, '\n') + 1;
    return errors;
}

void finish_process(Context *cx, Process *process, const char *activity) {
    int status = 0;
    report_progress(cx, activity, 0, 0);
    bool has_ended = wait_for(cx, process, activity, &status);
    report_progress(cx, activity, 1, 1);
    if (!has_ended) kill_process(process);
    process->id = 0;
    if (has_ended && WIFEXITED(status) && WEXITSTATUS(status) == 0) return;
    const char *ending =
        !has_ended
            ? format(cx,
                     "seems to hang: it gave no answer in %.3g s of work; TINE_PATIENCE=SECONDS allows more",
                     process->patience)
        : WIFEXITED(status) ? format(cx, "exited with status %d", WEXITSTATUS(status))
                            : format(cx, "was ended by a signal (%s)", strsignal(WTERMSIG(status)));
    const char *errors = first_errors(cx, process);
    fail(cx, "%s failed: %s %s%s%s", activity, path_name(process->program), ending, *errors ? "\n" : "",
         errors);
}
