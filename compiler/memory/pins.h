/* The user's choice of pools for tensors and weights. */
#ifndef TINE_MEMORY_PINS_H
#define TINE_MEMORY_PINS_H

#include "program/program.h"

typedef struct {
    const char *name; /* of a module, an input or an output; "*" for every layer */
    const char *pool;
    bool is_for_weights; /* instead of the results and the scratch */
} PoolPin;

typedef Vector(PoolPin) PoolPins;

/* Of two pins on one buffer the later holds. Fails for a pin that finds nothing to hold. */
void apply_pins(Program *program, PoolPins pins, bool io_in_arena);

#endif
