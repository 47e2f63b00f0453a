/* A temporary folder, and the commands that build programs for a target in it. */
#ifndef TINE_EXECUTE_WORKSHOP_H
#define TINE_EXECUTE_WORKSHOP_H

#include "base/process.h"
#include "target/target.h"

typedef struct {
    Context *cx;
    const Target *target;
    const char *folder;
} Workshop;

const char *in_workshop(Workshop shop, const char *name);
/* These return the file's path. */
const char *put_file(Workshop shop, const char *name, const char *text);
const char *put_runtime_file(Workshop shop, const char *folder, const char *name);
/* A folder of the runtime. Returns a line that includes each of its C files. */
const char *put_runtime_folder(Workshop shop, const char *folder);

/* Commands that make the file `product` in the folder. */
Command tool_command(Workshop shop, const Tool *tool, const char *product);
Command compiler_command(Workshop shop, const char *product, const char *optimisation);
/* The board, whose linker script must be in the folder, may be NULL. It takes the user's flags. */
Command linker_command(Workshop shop, const char *product, const Board *board);
/* TINE_CFLAGS adds flags of the user's, such as a sanitizer, to native builds. */
const char *user_flags(const Target *target);
void add_user_flags(Workshop shop, Command *command);

#endif
