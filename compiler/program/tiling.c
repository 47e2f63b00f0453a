#include "program/tiling.h"

#include "base/arithmetic.h"
#include "program/rows.h"

int route_of(const Step *step, int operand) {
    for (int i = 0; step->tiling && i < step->tiling->plan.route_count; i++)
        if (step->tiling->operands[i] == operand) return i;
    return -1;
}

int64_t tile_count(const Step *step) {
    const tine_tiling *plan = &step->tiling->plan;
    return divide_up(plan->rows, plan->band) * plan->slices;
}

int written_operand(const Step *step) {
    int operand = can_run_in_bands(step) ? step->operands.count - 1 : -1;
    while (operand >= 0 && !writes_operand(step, operand)) operand--;
    return operand;
}

static bool is_terminal(const Buffer *buffer) {
    return buffer->storage == IN_INPUT || buffer->storage == IN_OUTPUT;
}

bool is_in_fastest_pool(const Program *program, const Buffer *buffer) {
    return buffer->pool == 0 &&
           (buffer->storage == IN_ARENA || (is_terminal(buffer) && program->io_in_arena));
}

bool touches_only_fastest_pool(const Program *program, const Step *step) {
    for (int i = 0; step->subgraph && i < step->subgraph->tensors.count; i++)
        if (step->subgraph->tensors.items[i].stored) return false;
    for (int i = 0; i < step->operands.count; i++) {
        const Buffer *buffer = step->operands.items[i].buffer;
        if (buffer && route_of(step, i) < 0 && !is_in_fastest_pool(program, buffer)) return false;
    }
    return true;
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
