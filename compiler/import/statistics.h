/* Reductions that are compositions. `axes` has a bit per axis, and results keep those axes with size 1. */
#ifndef TINE_IMPORT_STATISTICS_H
#define TINE_IMPORT_STATISTICS_H

#include "ops/reduce.h"

static inline int64_t all_axes(int rank) { return ((int64_t)1 << rank) - 1; }
int64_t axis_bits(Shape axes);
/* How many elements go into each result. */
int64_t reduced_count(const Value *x, int64_t axes);
/* Removes the axes, which have size 1. */
Value *drop_axes(Graph *graph, Value *x, int64_t axes);

/* `reduce`, which also gives the sum, the product and the mean of no elements. */
Value *total(Graph *graph, const Operator *op, Value *x, int64_t axes);
/* Divides by the count less `correction`. */
Value *variance(Graph *graph, Value *x, int64_t axes, double correction);
Value *log_sum_exp(Graph *graph, Value *x, int64_t axes);
/* The order may be 0, negative or infinite. */
Value *vector_norm(Graph *graph, Value *x, int64_t axes, double order);
/* Of the first among equals. One NaN is both the largest and the smallest of a list. */
Value *extreme_position(Graph *graph, Value *x, int axis, bool smallest);

Value *reciprocal_deviation(Graph *graph, Value *variances, double epsilon);

/* x * gain + bias. Either may be NULL. */
typedef struct {
    Value *gain, *bias;
} Affine;

/* A batch norm as one multiplication and one addition, with factors that fold into constants. */
Affine standardising_affine(Graph *graph, Value *means, Value *variances, double epsilon, Affine learned);

#endif
