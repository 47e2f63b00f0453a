/* Where a planned buffer lies. */
#ifndef TINE_PROGRAM_SPACES_H
#define TINE_PROGRAM_SPACES_H

#include "program/program.h"

static inline bool is_constant_buffer(const Buffer *buffer) {
    return buffer->storage == IN_WEIGHTS || is_resident(buffer);
}

bool is_in_fastest_pool(const Program *program, const Buffer *buffer);

/* A space is what has one base address in a call: the weights, the state, each pool, input and output. */
enum { WEIGHTS_SPACE, STATE_SPACE, FIRST_POOL_SPACE };
int space_count(const Program *program);
int space_of(const Program *program, const Buffer *buffer);
size_t offset_in_space(const Buffer *buffer);

#endif
