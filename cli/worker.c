#include "worker.h"

#include "base/interrupts.h"
#include "command_table.h"
#include "execute/runner.h"
#include "preparation.h"
#include "report.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    Context *cx;
    Vector(char *) words; /* of the request */
    int notes_told;
    Options options;
    Compilation compilation;
    Executable executable;
    LiveRun run;
    Tensor *inputs;
} Worker;

/* NULL at the end of the input. */
static char *read_word(Context *cx) {
    Text word = {.cx = cx};
    int c;
    while ((c = getchar()) > 0) append_bytes(&word, &(char){(char)c}, 1);
    return c == EOF ? NULL : format(cx, "%s", text_string(&word));
}

static bool read_request(Worker *worker) {
    const char *count = read_word(worker->cx);
    worker->words.count = 0;
    for (long left = count ? strtol(count, NULL, 10) : 0; left > 0; left--) {
        char *word = read_word(worker->cx);
        if (!word) return false;
        push(worker->cx, &worker->words, word);
    }
    return worker->words.count > 0;
}

static void answer(Worker *worker, const char *error) {
    JsonWriter json = {0};
    if (error) putchar('\n'); /* after whatever it cut short */
    write_open(&json, NULL, '{');
    write_string(&json, "error", error);
    write_open(&json, "notes", '[');
    while (worker->notes_told < note_count(worker->cx))
        write_string(&json, NULL, note_at(worker->cx, worker->notes_told++));
    write_close(&json, ']');
    write_close(&json, '}');
}

static bool serve(Worker *worker, void (*request)(void *)) {
    bool is_done = attempt(worker->cx, request, worker);
    answer(worker, is_done ? NULL : last_error(worker->cx));
    return is_done;
}

static void load(void *argument) {
    Worker *worker = argument;
    Options *options = &worker->options;
    *options = parse_options(worker->cx, WORKER, "compile", worker->words.count - 1, worker->words.items + 1);
    worker->compilation = compiled_model(worker->cx, options);
    options->compiled = &worker->compilation;
    write_costs(&(JsonWriter){0}, &worker->compilation, &options->compile.emit, NULL);
}

static void start(void *argument) {
    Worker *worker = argument;
    Context *cx = worker->cx;
    const Program *program = worker->compilation.program;
    if (worker->run.process) stop_live_run(&worker->run);
    worker->run.process = NULL;
    if (!worker->inputs) {
        Options running = amend_options(cx, &worker->options, RUN, "run", 0, NULL);
        worker->executable = new_executable(program, &running.compile.emit);
        worker->inputs = NEW_ARRAY(cx, Tensor, program->inputs.count);
        for (int i = 0; i < program->inputs.count; i++)
            worker->inputs[i] = new_tensor(cx, program->inputs.items[i].type);
    }
    const char *library = build_library(&worker->executable);
    if (!library) worker->run = start_live_run(&worker->executable);
    JsonWriter json = {0};
    write_open(&json, NULL, '{');
    write_string(&json, "library", library);
    write_close(&json, '}');
}

static void call(void *argument) {
    Worker *worker = argument;
    if (!worker->run.process || worker->words.count != 2)
        fail(worker->cx, "start the model before calling it");
    for (int i = 0; i < worker->compilation.program->inputs.count; i++) {
        size_t bytes = type_bytes(worker->inputs[i].type);
        if (fread(worker->inputs[i].data, 1, bytes, stdin) != bytes)
            fail(worker->cx, "the inputs end too early");
    }
    call_live(&worker->run, worker->inputs, (Cue){.ending = strtoll(worker->words.items[1], NULL, 10)});
}

static void send_outputs(const Worker *worker) {
    for (int i = 0; i < worker->compilation.program->outputs.count; i++)
        fwrite(worker->run.outputs[i].data, 1, type_bytes(worker->run.outputs[i].type), stdout);
}

static void run_command_on_model(void *argument) {
    const Worker *worker = argument;
    const CommandEntry *command = find_command(1, worker->words.items);
    if (!command || !(command->bit & (COMPILE | VERIFY | BENCH)))
        fail(worker->cx, "there is no request '%s'", worker->words.items[0]);
    Options options = amend_options(worker->cx, &worker->options, command->bit, command->name,
                                    worker->words.count - 1, worker->words.items + 1);
    command->run(worker->cx, &options);
}

/* A context gives nothing back before its end, so a command gets a copy of the process. */
static void serve_in_child(Worker *worker) {
    pid_t child = fork();
    if (child == 0) {
        disown_cleanups(worker->cx);
        serve(worker, run_command_on_model);
        fflush(stdout);
        context_destroy(worker->cx);
        _exit(0);
    }
    int status = 0;
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    if (child < 0) answer(worker, format(worker->cx, "cannot start a process: %s", strerror(errno)));
    if (status)
        fail(worker->cx, "a command was killed or has crashed"); /* it may have answered, or begun to */
}

void work(Context *cx) {
    Worker *worker = duplicate(cx, &(Worker){.cx = cx}, 1, sizeof *worker);
    if (!read_request(worker) || !serve(worker, load)) return;
    while (fflush(stdout) == 0 && read_request(worker)) {
        if (same_string(worker->words.items[0], "start"))
            serve(worker, start);
        else if (!same_string(worker->words.items[0], "call"))
            serve_in_child(worker);
        else if (serve(worker, call))
            send_outputs(worker);
    }
}
