/* Chooses the tiles in which layers pass through the stage. All of this needs a drafted plan. */
#ifndef TINE_MEMORY_TILES_H
#define TINE_MEMORY_TILES_H

#include "program/tiling.h"

/* A stage that is larger than this helps no layer. */
int64_t ample_stage_bytes(const Program *program);

/* For a program without slices. Sets, by the id of each layer's result, how many channels its slices should
 * have, or 0 for all. Returns an estimate of the cycles that go to anything but arithmetic. */
double choose_slices(const Program *program, int64_t *widths);

/* Gives the steps their tilings. A step in slices cannot run without one; if there is no room for it, it
 * gets none, and the result is false. */
bool tile_steps(Program *program);

/* Replays one call's transfers with the runtime's own code, and asserts, without the planner's help, that
 * kernels find the right bytes in the stage, and that nothing is touched in flight or lost. */
Traffic check_transfers(const Program *program);

#endif
