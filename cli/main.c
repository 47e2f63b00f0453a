/* tine: compiles trained models into plain C. */
#include "commands.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_DONE, EXIT_FAILED, EXIT_USAGE };

typedef struct {
    const char *name;
    int bit;
    void (*run)(Context *cx, const Options *options);
    const char *arguments, *summary;
} CommandEntry;

static const CommandEntry commands[] = {
    {"compile", COMPILE, compile_command, "MODEL -o DIR",
     "write a self-contained folder of C, and print what it costs"},
    {"run", RUN, run_command, "MODEL -i FILE... [-o FILE]", "compile, build and run on the target"},
    {"verify", VERIFY, verify_command, "MODEL [-i FILE...]",
     "compare with the answers in the file, or with the evaluator"},
    {"bench", BENCH, bench_command, "MODEL [-i FILE...]",
     "measure time or instructions, in all and per layer"},
    {"inspect", INSPECT, inspect_command, "MODEL",
     "show inputs, outputs, state, operators and what cannot compile"},
    {"targets", TARGETS, targets_command, "", "list the targets, their tools and how far each is tested"},
    {"device ping", QUERY, device_ping_command, "", "see whether the resident firmware answers"},
    {"device status", QUERY, device_status_command, "", "show its pools and models"},
    {"device log", QUERY, device_log_command, "", "show its last loads and errors"},
    {"device load", LOAD, device_load_command, "FILE", "load a module or weights, and print the handle"},
    {"device unload", UNLOAD, device_unload_command, "HANDLE", "unload a model or weights"},
    {"device infer", INFER, device_infer_command, "HANDLE -i FILE...", "run a loaded model"},
    {"device reset", RESET, device_reset_command, "[HANDLE]",
     "restore a model's initial state, or unload everything"},
    {"device serve", SERVE, device_serve_command, "", "run the firmware here, natively or under QEMU"},
    {"device sources", SOURCES, device_sources_command, "-o DIR", "write its C, for your own firmware"},
};

typedef struct {
    Context *cx;
    const CommandEntry *command;
    int word_count;
    char **words;
    Options options;
} Invocation;

/* Of the commands whose names start with `group`. */
static void print_usage(FILE *stream, const char *group) {
    enum { SUMMARY_COLUMN = 43 };
    if (!*group)
        fprintf(stream, "Tine compiles a PyTorch model, saved by torch.export.save, into plain C.\n\n");
    for (int i = 0; i < COUNT_OF(commands); i++) {
        if (!starts_with(commands[i].name, group)) continue;
        int width = fprintf(stream, "  tine %-7s %s", commands[i].name, commands[i].arguments);
        fprintf(stream, "%*s%s\n", SUMMARY_COLUMN - width, "", commands[i].summary);
    }
    fprintf(stream, "\n`tine COMMAND --help` lists a command's options.\n");
}

static void print_note(const char *message) { fprintf(stderr, "tine: note: %s\n", message); }

static void parse(void *argument) {
    Invocation *call = argument;
    call->options =
        parse_options(call->cx, call->command->bit, call->command->name, call->word_count, call->words);
}

static void execute(void *argument) {
    const Invocation *call = argument;
    const CommandEntry *command = call->command;
    if (call->options.wants_help) {
        printf("tine %s %s\n%s\n\n", command->name, command->arguments, command->summary);
        print_option_help(stdout, command->bit);
    } else {
        command->run(call->cx, &call->options);
    }
    if (fflush(stdout) || ferror(stdout))
        fail(call->cx, "cannot write to standard output: %s", strerror(errno));
}

static int invoke(const CommandEntry *command, int word_count, char **words) {
    /* A damaged file must end in a message, not in the machine swapping. */
    size_t memory = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    Invocation call = {.cx = context_create(memory / 4 * 3, print_note),
                       .command = command,
                       .word_count = word_count,
                       .words = words};
    if (!call.cx) return EXIT_FAILED;
    int status = !attempt(call.cx, parse, &call)     ? EXIT_USAGE
                 : !attempt(call.cx, execute, &call) ? EXIT_FAILED
                                                     : EXIT_DONE;
    fflush(stdout);
    if (status == EXIT_FAILED) fprintf(stderr, "tine: %s\n", last_error(call.cx));
    if (status == EXIT_USAGE)
        fprintf(stderr, "tine: %s (see `tine %s --help`)\n", last_error(call.cx), command->name);
    context_destroy(call.cx);
    return status;
}

int main(int argc, char **argv) {
    const char *group = argc > 1 && same_string(argv[1], "device") ? "device " : "";
    int used = *group ? 3 : 2;
    const char *name = argc >= used ? argv[used - 1] : "";
    for (int i = 0; i < COUNT_OF(commands); i++)
        if (starts_with(commands[i].name, group) && same_string(name, commands[i].name + strlen(group)))
            return invoke(&commands[i], argc - used, argv + used);
    if (same_string(name, "--version")) {
        printf("tine %s\n", TINE_VERSION);
        return EXIT_DONE;
    }
    bool wants_help = same_string(name, "--help") || same_string(name, "-h") || same_string(name, "help");
    if (argc >= used && !wants_help) fprintf(stderr, "tine: there is no command '%s%s'\n\n", group, name);
    print_usage(wants_help ? stdout : stderr, group);
    return wants_help ? EXIT_DONE : EXIT_USAGE;
}
