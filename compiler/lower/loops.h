/* Elementwise nodes become generated loops, a connected group of them one loop. */
#ifndef TINE_LOWER_LOOPS_H
#define TINE_LOWER_LOOPS_H

#include "lower/lowering.h"

/* Whether the node, which may be NULL, casts F16 to F32. That costs a loop nothing. */
bool is_widening(const Node *node);

/* Sets Placement.loop for each value that need never be in memory. */
void group_elementwise(Lowering *lowering, const Graph *graph);

/* The `lower` of every elementwise operator. */
void lower_elementwise(Lowering *lowering, const Node *node);

/* Gives a loop's operands the fewest axes, at least one, with the best for vectors last. Returns whether the
 * first axis is one of lines, which can be computed in ranges. */
bool simplify_loop(const Lowering *lowering, Step *step);
/* Simplifies a generated loop, which takes a range of rows if the lowering keeps lines. */
void finish_loop(const Lowering *lowering, Step *step);

#endif
