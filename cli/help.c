#include "help.h"

#include "option_table.h"
#include "terminal.h"

#define PURPOSE "compiles a PyTorch, ONNX or TFLite model into plain C for a DSP or microcontroller"

void print_usage(FILE *stream, const char *group) {
    enum { SUMMARY_COLUMN = 43 };
    if (!*group) fprintf(stream, "Tine " PURPOSE ".\n\n");
    for (const CommandEntry *command = commands; command->name; command++) {
        if (!starts_with(command->name, group)) continue;
        int width = fprintf(stream, "  tine %-7s %s", command->name, command->arguments);
        fprintf(stream, "%*s%s\n", SUMMARY_COLUMN - width, "", command->summary);
    }
    if (!*group) fprintf(stream, "\nFor example: tine %s %s\n", commands->name, commands->examples[1]);
    fprintf(stream, "\n`tine COMMAND --help` lists a command's options, with examples.\n");
}

void print_command_help(Context *cx, const CommandEntry *command) {
    enum { HELP_COLUMN = 31 };
    printf("tine %s %s\n%s\n", command->name, command->arguments, command->summary);
    const char *topic = NULL;
    for (const Option *option = known_options; option->name; option++) {
        if (option->topic) topic = option->topic;
        if (!(option->commands & command->bit)) continue;
        if (topic) print_styled(stdout, BOLD, format(cx, "\n%s:\n", topic));
        topic = NULL;
        int width = printf("  %s %s", option->name, option->argument ? option->argument : "");
        printf("%*s%s\n", HELP_COLUMN - width, "", option->help);
    }
    print_styled(stdout, BOLD, "\nExamples:\n");
    for (int i = 0; i < COUNT_OF(command->examples) && command->examples[i]; i++)
        printf("  tine %s %s\n", command->name, command->examples[i]);
}

/* The mark before the text keeps a leading dot or quote from being a request. */
static void print_roff(const char *opening, const char *text) {
    printf("%s\\&", opening);
    for (const char *c = text; *c; c++) printf(*c == '-' ? "\\%c" : "%c", *c);
}

static void print_man_option(const Option *option) {
    print_roff(".TP\n\\fB", option->name);
    if (option->alias) print_roff("\\fR, \\fB", option->alias);
    print_roff("\\fI ", option->argument ? option->argument : "");
    print_roff("\\fR\n", option->help);
    const char *separator = "\n.br\n(";
    for (const CommandEntry *command = commands; command->name; command++)
        if (option->commands & command->bit) print_roff(separator, command->name), separator = ", ";
    printf(")\n");
}

void print_man_page(void) {
    static const char *const variables[][2] = {
        {"CC", "the host's C compiler"},
        {"NO_COLOR", "turns colour off"},
        {"TINE_CACHE", "the folder of cached builds, or off (default: ~/.cache/tine)"},
        {"TINE_CFLAGS", "more flags for native builds"},
        {"TINE_DEVICE", "the port for tine device"},
        {"TINE_PATIENCE", "the seconds after which an emulator or a device counts as hung"},
        {"TMPDIR", "where programs are built"}};
    printf(".TH TINE 1 \"\" \"Tine " TINE_VERSION "\"\n.nh\n.ad l\n.SH NAME\ntine \\- " PURPOSE
           "\n.SH COMMANDS\n");
    for (const CommandEntry *command = commands; command->name; command++) {
        print_roff(".TP\n\\fBtine ", command->name);
        print_roff("\\fR ", command->arguments);
        print_roff("\n", command->summary);
        putchar('\n');
    }
    printf(".SH OPTIONS\n");
    for (const Option *option = known_options; option->name; option++) {
        if (option->topic) printf(".SS %s\n", option->topic);
        print_man_option(option);
    }
    printf(".SH EXAMPLES\n.nf\n");
    for (const CommandEntry *command = commands; command->name && command->examples[1]; command++) {
        print_roff("tine ", command->name);
        print_roff(" ", command->examples[1]);
        putchar('\n');
    }
    printf(".fi\n.SH ENVIRONMENT\n");
    for (int i = 0; i < COUNT_OF(variables); i++)
        printf(".TP\n.B %s\n%s\n", variables[i][0], variables[i][1]);
    printf(
        ".SH EXIT STATUS\n0 when done, 1 if the model, the data or the check failed, and 2 for wrong usage.\n"
        ".SH SEE ALSO\nThe manual, in share/doc/tine of the installation.\n");
}

void print_completions(Context *cx, int count, char *const *words) {
    if (count == 0) return;
    const char *start = words[count - 1];
    const CommandEntry *command = find_command(count - 1, words);
    Strings choices = {0};
    if (count == 1)
        choices = command_words(cx, "");
    else if (count == 2 && same_string(words[0], "device"))
        choices = command_words(cx, "device ");
    else if (command && *start == '-')
        choices = option_names(cx, command->bit);
    else if (command)
        choices = option_values(cx, command->bit, words[count - 2]);
    for (int i = 0; i < choices.count; i++)
        if (starts_with(choices.items[i], start)) puts(choices.items[i]);
}
