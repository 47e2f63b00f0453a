/* Products of tensors of any element type. */
#ifndef TINE_IMPORT_EINSUM_H
#define TINE_IMPORT_EINSUM_H

#include "ir/graph.h"

/* As numpy.matmul: either may be a vector. */
Value *matrix_product(Graph *graph, Value *a, Value *b);

/* As numpy.einsum, for operands of one type. They are contracted from left to right. */
Value *einsum(Graph *graph, const char *equation, Value *const *operands, int count);

/* The elements whose position along `second` exceeds that along `first` by `offset`, as a new last axis in
 * place of the two. It is a chain of views. */
Value *diagonal(Graph *graph, Value *x, int first, int second, int64_t offset);

#endif
