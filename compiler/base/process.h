/* Other programs. They start directly, never through a shell. */
#ifndef TINE_BASE_PROCESS_H
#define TINE_BASE_PROCESS_H

#include "base/vector.h"

/* A descriptor of ours, and the number that it has in the process. */
typedef struct {
    int ours, theirs;
} Handover;

typedef struct {
    Strings arguments;       /* the first is the program */
    const char *input_path;  /* NULL for none */
    const char *output_path; /* NULL to join the errors */
    const char *errors_path;
    const char *setting; /* NAME=VALUE for its environment; may be NULL */
    /* The processor seconds for which it may add nothing to `output_path`; 0 for no limit. The
     * environment's TINE_PATIENCE replaces a limit. */
    double patience;
    bool converses;               /* through `tell` and `hear`, instead of the input and output paths */
    Vector(Handover) descriptors; /* they overrule the paths */
} Command;

/* The list ends with NULL. */
void add_arguments(Context *cx, Command *command, const char *const *words);
#define ADD_ARGUMENTS(cx, command, ...) \
    add_arguments((cx), (command), (const char *const[]){__VA_ARGS__, NULL})

typedef struct Process Process;

/* Its path, searching PATH; NULL if there is none. */
const char *find_program(Context *cx, const char *name);

/* These seconds, unless they are 0 or TINE_PATIENCE replaces them. */
double chosen_patience(Context *cx, double patience);

/* A process that is still running when the context is destroyed is killed. */
Process *start_process(Context *cx, const Command *command);
/* Ends a conversation, and the process with it. */
void stop_process(Context *cx, Process *process);
/* They wait for all of the bytes, and return false if the process has stopped. */
bool tell(Process *process, const void *data, size_t size);
bool hear(Process *process, void *data, size_t size);
/* Waits. Unless it exited with 0 and in time, fails with `activity`, how it ended and the start of its
 * errors. */
void finish_process(Context *cx, Process *process, const char *activity);

#endif
