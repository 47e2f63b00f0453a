/* tine: compiles trained models into plain C. */
#include "base/interrupts.h"
#include "help.h"
#include "suggestion.h"
#include "terminal.h"
#include "worker.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_DONE, EXIT_FAILED, EXIT_USAGE };

typedef struct {
    Context *cx;
    int count;
    char **words;
    const CommandEntry *command; /* NULL if the words name none */
    int status;                  /* if it fails now */
} Invocation;

static bool asks_for_help(const char *word) {
    return same_string(word, "--help") || same_string(word, "-h") || same_string(word, "help");
}

static void run_named_command(Invocation *call) {
    const CommandEntry *command = call->command;
    int used = words_in_name(command);
    Options options =
        parse_options(call->cx, command->bit, command->name, call->count - used, call->words + used);
    call->status = EXIT_FAILED;
    if (options.wants_help)
        print_command_help(call->cx, command);
    else
        command->run(call->cx, &options);
}

/* The last three serve the installation and the Python package, and are not for scripts. */
static void run_other_request(const Invocation *call) {
    Context *cx = call->cx;
    const char *group = call->count && same_string(call->words[0], "device") ? "device " : "";
    int used = *group ? 2 : 1;
    const char *word = call->count >= used ? call->words[used - 1] : "";
    const CommandEntry *topic = find_command(call->count - 1, call->words + 1);
    if (asks_for_help(word) && topic)
        print_command_help(cx, topic);
    else if (asks_for_help(word))
        print_usage(stdout, group);
    else if (same_string(word, "--version"))
        printf("tine %s\n", TINE_VERSION);
    else if (same_string(word, "--man-page"))
        print_man_page();
    else if (same_string(word, "--complete"))
        print_completions(cx, call->count - used, call->words + used);
    else if (same_string(word, "--worker"))
        work(cx);
    else if (*word)
        fail(cx, "there is no command '%s%s'%s", group, word, suggestion(cx, word, command_words(cx, group)));
    else
        print_usage(stderr, group), fail(cx, "name a command");
}

static void invoke(void *argument) {
    Invocation *call = argument;
    show_progress(call->cx);
    if (call->command)
        run_named_command(call);
    else
        run_other_request(call);
    call->status = EXIT_FAILED;
    if (fflush(stdout) || ferror(stdout))
        fail(call->cx, "cannot write to standard output: %s", strerror(errno));
}

int main(int argc, char **argv) {
    /* A damaged file must end in a message, not in the machine swapping. */
    size_t memory = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    bool is_worker = argc > 1 && same_string(argv[1], "--worker");
    Invocation call = {context_create(memory / 4 * 3, is_worker ? NULL : print_note), argc - 1, argv + 1,
                       find_command(argc - 1, argv + 1), EXIT_USAGE};
    if (!call.cx) {
        print_error("out of memory");
        return EXIT_FAILED;
    }
    clean_up_on_interrupts();
    if (attempt(call.cx, invoke, &call)) call.status = EXIT_DONE;
    if (call.status == EXIT_USAGE && starts_with(last_error(call.cx), "out of memory"))
        call.status = EXIT_FAILED;
    fflush(stdout);
    char advice[4096];
    (void)snprintf(advice, sizeof advice, "%.4000s (see `tine %s%s--help`)", last_error(call.cx),
                   call.command ? call.command->name : "", call.command ? " " : "");
    if (call.status != EXIT_DONE) print_error(call.status == EXIT_USAGE ? advice : last_error(call.cx));
    context_destroy(call.cx);
    return call.status;
}
