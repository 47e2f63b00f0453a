/* Pooling over one to three axes, beyond what the core operators do by themselves. */
#ifndef TINE_IMPORT_POOLING_H
#define TINE_IMPORT_POOLING_H

#include "ops/pool.h"

/* These take channels-last floats. `pooling` is max_pool or average_pool. */
Value *run_pool(Graph *graph, Value *(*pooling)(Graph *, Value *, Pool), Value *x, Pool pool);
Value *sum_pool(Graph *graph, Value *x, Pool pool);
/* An average that counts as zeros all the padding before the pixels, and `counted_after` of that behind. */
Value *padded_average_pool(Graph *graph, Value *x, Pool pool, Shape counted_after);

/* The elements of every window, copied. That serves any element type, uneven windows and the positions. */
typedef struct {
    Value *positions; /* [windows..., taps], row-major in one image */
    Value *values;    /* [..., windows..., taps] */
} Candidates;

/* `counts` has the number of windows along each of x's last axes. Without a pool, they are adaptive. */
Candidates list_candidates(Graph *graph, Value *x, Shape counts, const Pool *pool);
Value *largest_candidates(Graph *graph, Candidates candidates);
Value *positions_of_largest(Graph *graph, Candidates candidates);

#endif
