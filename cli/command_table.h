/* The commands, for running them and for the help. */
#ifndef TINE_CLI_COMMAND_TABLE_H
#define TINE_CLI_COMMAND_TABLE_H

#include "options.h"

typedef struct {
    const char *name; /* one word, or "device" and another */
    int bit;
    void (*run)(Context *cx, const Options *options);
    const char *arguments, *summary;
    const char *examples[3]; /* what follows the name; the unused ones are NULL */
} CommandEntry;

/* Ends with a NULL name. */
extern const CommandEntry commands[];

/* The one that the first words name, or NULL. */
const CommandEntry *find_command(int count, char *const *words);
int words_in_name(const CommandEntry *command);
/* The words that may follow `group`, which is "" or "device ". */
Strings command_words(Context *cx, const char *group);

#endif
