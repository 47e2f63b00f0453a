/* Steps that run in tiles through the stage, a buffer in the fastest pool. runtime/tiler.h runs them. */
#ifndef TINE_PROGRAM_TILING_H
#define TINE_PROGRAM_TILING_H

#include "../../runtime/tiler.h"
#include "program/program.h"

struct Tiling {
    tine_tiling plan;
    tine_route routes[TINE_DMA_CHANNELS];
    int operands[TINE_DMA_CHANNELS]; /* by route */
};

/* The route that the operand takes, or -1 if the kernel finds it in place. */
int route_of(const Step *step, int operand);
int64_t tile_count(const Step *step);
/* The operand that a step in bands writes. An earlier one with the same view is only read. */
int written_operand(const Step *step);
bool touches_only_fastest_pool(const Program *program, const Step *step);

#endif
