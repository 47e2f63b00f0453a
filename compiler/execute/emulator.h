/* Running a built model under QEMU. */
#ifndef TINE_EXECUTE_EMULATOR_H
#define TINE_EXECUTE_EMULATOR_H

#include "base/process.h"
#include "execute/executable.h"

/* The target's own board if the program fits there, else a larger one that runs the same instructions; NULL
 * if the target has none. Fails if none is large enough. */
const Board *choose_board(const Program *program, const Target *target);

Allowance emulation_allowance(const Program *program);

/* The arguments that come before a program's path. The board and the plugin may be NULL. */
void add_emulator(Context *cx, Command *command, const Target *target, const Board *board,
                  const char *plugin);

/* Gives the command the arguments that run `path`, and a patience for `silent_calls` of the model. With a
 * `counts_path`, the emulator logs its counts there. */
void emulate(Command *command, const Executable *executable, const char *path, int64_t silent_calls,
             const char *counts_path);

#endif
