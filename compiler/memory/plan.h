/* Gives every byte of a program its address. */
#ifndef TINE_MEMORY_PLAN_H
#define TINE_MEMORY_PLAN_H

#include "program/program.h"

/* Sets the buffers' lifetimes and offsets, and the program's sizes. With `io_in_arena`, inputs and outputs
 * get places in the arena too, which other tensors use before and after. */
void plan_memory(Program *program, bool io_in_arena);

/* The same as a trial: pools may end up overfull, and nothing is checked. */
void draft_plan(Program *program, bool io_in_arena);
/* The first part of that, given `program->io_in_arena`. */
void find_lifetimes(Program *program);

/* The most bytes that are alive at once in the arena. It sets the lifetimes, and places nothing. */
int64_t peak_bytes(Program *program, bool io_in_arena);

/* The largest buffers that are in use when the plan holds the most: "the input x (4096 bytes), ..." */
const char *describe_peak(const Program *program);

static inline bool is_there_from_the_start(const Buffer *buffer) {
    return buffer->storage == IN_INPUT || is_resident(buffer);
}

/* Whether the buffer has a place in the arena. */
bool is_in_arena(const Program *program, const Buffer *buffer);

/* Asserts, without the planner's help, that every access is inside its buffer and that no two buffers are
 * in one place at one time. */
void check_plan(const Program *program);

#endif
