/* Operators that show a tensor's elements in another arrangement. They cost nothing unless a user needs them
 * dense. Axes are not negative here or in any other builder. A builder that would change nothing returns its
 * input. */
#ifndef TINE_OPS_VIEWS_H
#define TINE_OPS_VIEWS_H

#include "ir/graph.h"

typedef struct {
    Shape shape;
} TargetShape;

typedef struct {
    Shape order; /* axis i of the result is axis order.dims[i] of the input */
} Transpose;

typedef struct {
    int64_t axis, start, count, step; /* the step may be negative */
} Slice;

typedef struct {
    int64_t axis, size, step;
} Frames;

extern const Operator op_reshape, op_broadcast; /* TargetShape; a broadcast keeps the rank */
extern const Operator op_transpose, op_slice, op_frames;

Value *reshape(Graph *graph, Value *x, Shape shape);
Value *insert_axis(Graph *graph, Value *x, int axis);
Value *remove_axis(Graph *graph, Value *x, int axis);
/* Adds leading axes of size 1. */
Value *raise_rank(Graph *graph, Value *x, int rank);
/* Raises the rank too. */
Value *broadcast(Graph *graph, Value *x, Shape shape);
/* One number at every position. */
Value *filled(Graph *graph, DType dtype, Shape shape, double number);

Value *transpose(Graph *graph, Value *x, Shape order);
Value *swap_axes(Graph *graph, Value *x, int a, int b);
Value *move_axis(Graph *graph, Value *x, int from, int to);
Shape identity_order(int rank);
Shape inverse_order(Shape order);
/* The list's entries in that order. */
Shape permute(Shape list, Shape order);

Value *slice(Graph *graph, Value *x, Slice range);
Value *narrow(Graph *graph, Value *x, int axis, int64_t start, int64_t count);
Value *flip(Graph *graph, Value *x, int axis);

/* Windows of `size` every `step`: the axis then counts the windows, and a new last axis runs inside one. */
Value *frames(Graph *graph, Value *x, Frames windows);

#endif
