/* Static tensor shapes, and a way to walk them. */
#ifndef TINE_BASE_SHAPE_H
#define TINE_BASE_SHAPE_H

#include "base/context.h"

enum { MAX_RANK = 8 };

/* Kernels count in 32 bits. */
#define MAX_ELEMENTS INT32_MAX

typedef struct {
    int rank;
    int64_t dims[MAX_RANK];
} Shape;

/* Steps between neighbours along each axis, in elements. */
typedef struct {
    int64_t of[MAX_RANK];
} Strides;

#define SHAPE(...) ((Shape){COUNT_OF(((int64_t[]){__VA_ARGS__})), {__VA_ARGS__}})

/* Fails on a negative size or too many elements. Other functions assume that it has passed. */
void check_shape(Context *cx, Shape shape);

int64_t shape_count(Shape shape);
/* The product of the sizes of axes `from` to `to`, exclusive. */
int64_t shape_product(Shape shape, int from, int to);
bool same_shape(Shape a, Shape b);
/* "[1,3,64,64]" */
const char *shape_text(Context *cx, Shape shape);

Shape shape_with(Shape shape, int axis, int64_t size);
Shape shape_insert(Context *cx, Shape shape, int axis, int64_t size);
Shape shape_append(Context *cx, Shape shape, int64_t size);
Shape shape_remove(Shape shape, int axis);
/* NumPy's rule; fails if the shapes do not fit. */
Shape broadcast_shapes(Context *cx, Shape a, Shape b);

Strides dense_strides(Shape shape);
/* Dense, but 0 along axes of size 1. */
Strides broadcast_strides(Shape shape);
/* Finds strides that show the same memory in another shape; false if that needs a copy. */
bool reshape_strides(Shape from, Strides strides, Shape to, Strides *result);

/* Steps a zero-initialised index in row-major order; false after the last. */
bool next_index(Shape shape, int64_t index[MAX_RANK]);
int64_t index_offset(int rank, const int64_t index[MAX_RANK], const Strides *strides);

#endif
