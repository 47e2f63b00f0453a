/* Pooling over channels-last tensors. Padding takes no part: an average divides by the pixels that it saw. */
#ifndef TINE_OPS_POOL_H
#define TINE_OPS_POOL_H

#include "ops/window.h"

typedef struct {
    Shape size; /* per spatial axis */
    Window window;
} Pool;

enum { MAX_INTEGER_AVERAGE_TAPS = 1024 };

extern const Operator op_max_pool, op_average_pool;

Geometry pool_geometry(Context *cx, const Node *node);
/* Whether it is a quantized average of a whole image, which can take that in bands of rows. */
bool is_running_average(Context *cx, const Node *node);

Value *max_pool(Graph *graph, Value *x, Pool pool);
Value *average_pool(Graph *graph, Value *x, Pool pool);

#endif
