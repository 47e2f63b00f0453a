/* Help, the man page and the shell's completions, which all come from the same two tables. */
#ifndef TINE_CLI_HELP_H
#define TINE_CLI_HELP_H

#include "command_table.h"

/* Of the commands whose names start with `group`. */
void print_usage(FILE *stream, const char *group);
void print_command_help(Context *cx, const CommandEntry *command);

void print_man_page(void);

/* What the last of these words may become, one a line. Nothing means that it is a file's name. */
void print_completions(Context *cx, int count, char *const *words);

#endif
