#include "program/tiling.h"

#include "base/arithmetic.h"
#include "program/rows.h"
#include "program/spaces.h"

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

bool touches_only_fastest_pool(const Program *program, const Step *step) {
    for (int i = 0; step->subgraph && i < step->subgraph->tensors.count; i++)
        if (step->subgraph->tensors.items[i].stored) return false;
    for (int i = 0; i < step->operands.count; i++) {
        const Buffer *buffer = step->operands.items[i].buffer;
        if (buffer && route_of(step, i) < 0 && !is_in_fastest_pool(program, buffer)) return false;
    }
    return true;
}
