/* Joining and padding. */
#ifndef TINE_OPS_CONCAT_H
#define TINE_OPS_CONCAT_H

#include "ir/graph.h"

typedef struct {
    int64_t axis;
} Concat;

typedef struct {
    Shape before, after; /* per axis; not negative */
    float value;
} Pad;

extern const Operator op_concat, op_pad;

/* Leaves out parts that are empty along the axis. */
Value *concat(Graph *graph, Value *const *parts, int count, int axis);

Value *pad(Graph *graph, Value *x, Pad padding);

typedef enum { PAD_ZEROS, PAD_REFLECT, PAD_REPLICATE, PAD_CIRCULAR } PadMode;

/* Negative amounts crop. */
Value *pad_axis(Graph *graph, Value *x, int axis, int64_t before, int64_t after, PadMode mode);

#endif
