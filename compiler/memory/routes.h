/* Which operands of a step pass through the stage, and in what pieces. */
#ifndef TINE_MEMORY_ROUTES_H
#define TINE_MEMORY_ROUTES_H

#include "program/tiling.h"

/* Fills in all but the bands and the slots, for a program that has a plan. With a `width`, it is an estimate
 * for the step as it would be in slices of so many channels. False if some operand has no route. */
bool route_operands(const Program *program, const Step *step, int64_t width, Tiling *tiling);
/* The same for only the weights of a product; the step runs as one tile. */
bool route_weights(const Program *program, const Step *step, Tiling *tiling);

/* The most that a band of so many rows moves, and the slot that holds it. */
int64_t piece_bytes(const tine_route *route, int64_t band);
int64_t slot_bytes(const Program *program, const tine_route *route, int64_t band);

#endif
