#include "program/spaces.h"

static bool is_terminal(const Buffer *buffer) {
    return buffer->storage == IN_INPUT || buffer->storage == IN_OUTPUT;
}

bool is_in_fastest_pool(const Program *program, const Buffer *buffer) {
    return buffer->pool == 0 &&
           (buffer->storage == IN_ARENA || (is_terminal(buffer) && program->io_in_arena));
}

int space_count(const Program *program) {
    return FIRST_POOL_SPACE + program->pools.count + program->inputs.count + program->outputs.count;
}

int space_of(const Program *program, const Buffer *buffer) {
    if (buffer->storage == IN_WEIGHTS) return WEIGHTS_SPACE;
    if (buffer->storage == IN_STATE) return STATE_SPACE;
    if (buffer->storage == IN_ARENA) return FIRST_POOL_SPACE + buffer->pool;
    int first = FIRST_POOL_SPACE + program->pools.count;
    return first + (buffer->storage == IN_OUTPUT ? program->inputs.count : 0) + buffer->port;
}

size_t offset_in_space(const Buffer *buffer) { return is_terminal(buffer) ? 0 : buffer->offset; }
