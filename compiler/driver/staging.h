/* --dma: how much of the fastest pool becomes the stage, and which layers are lowered in slices. */
#ifndef TINE_DRIVER_STAGING_H
#define TINE_DRIVER_STAGING_H

#include "driver/budget.h"

/* With a drafted plan, and the tilings for that plan. */
Program *tiled_program(Graph *graph, const Isa *isa, bool optimise, const MemoryOptions *options);

#endif
