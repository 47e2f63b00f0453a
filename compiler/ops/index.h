/* Reading and writing at computed positions along one axis. Indices are I64 and lie in [0, size): importers
 * resolve negative ones. One out of range touches no memory, and the call reports it. */
#ifndef TINE_OPS_INDEX_H
#define TINE_OPS_INDEX_H

#include "ir/graph.h"

typedef struct {
    int64_t axis;
} Gather;

typedef struct {
    int64_t axis;
    bool accumulate; /* add instead of replacing; F32 and I64 only */
} Scatter;

/* (x, indices). `take` has a list of indices, each of which selects a whole slice. `gather` has an index per
 * element of the result, whose shape differs from x's only along the axis. */
extern const Operator op_take, op_gather;

/* (x, indices, updates): x with the updates written where take or gather would read. The last write wins. */
extern const Operator op_put, op_scatter;

/* The builders cast the indices. `take` also accepts any rank of them, which replaces the axis. */
Value *take(Graph *graph, Value *x, Value *indices, int axis);
Value *gather(Graph *graph, Value *x, Value *indices, int axis);
Value *put(Graph *graph, Value *x, Value *indices, Value *updates, Scatter attributes);
Value *scatter(Graph *graph, Value *x, Value *indices, Value *updates, Scatter attributes);

#endif
