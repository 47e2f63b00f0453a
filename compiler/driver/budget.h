/* From the final graph to a planned program that fits the memory there is. */
#ifndef TINE_DRIVER_BUDGET_H
#define TINE_DRIVER_BUDGET_H

#include "memory/pins.h"

typedef struct {
    bool io_in_arena, uses_dma;
    int64_t ram; /* for arena, state, inputs and outputs; 0 for no limit */
    int threads; /* that each get scratch of their own; 0 without --threads */
    MemoryPools pools;
    PoolPins pins;
} MemoryOptions;

/* Gives up only as much speed as it must. Fails with the least size that works. */
Program *planned_program(Graph *graph, const Isa *isa, bool optimise, const MemoryOptions *options);

#endif
