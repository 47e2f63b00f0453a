/* Selecting and replacing parts of tensors, by NumPy's rules. */
#ifndef TINE_IMPORT_INDEXING_H
#define TINE_IMPORT_INDEXING_H

#include "ops/index.h"
#include "ops/views.h"

/* I64 0, 1, ..., count - 1 */
Value *iota(Graph *graph, int64_t count);
/* The same along one axis of a tensor whose other sizes are 1. */
Value *iota_along(Graph *graph, int64_t count, int axis, int rank);

Value *flatten(Graph *graph, Value *x);
/* Makes one axis of those from `from` to `to`, exclusive. */
Value *merge_axes(Graph *graph, Value *x, int from, int to);
/* A scalar becomes a list of one. */
Value *at_least_1d(Graph *graph, Value *x);
/* One position of an axis, without that axis. */
Value *select_index(Graph *graph, Value *x, int axis, int64_t index);
/* Each position `count` times in a row, or, if `is_tiled`, the whole axis `count` times. */
Value *repeat_axis(Graph *graph, Value *x, int axis, int64_t count, bool is_tiled);
/* Moves each element `shift` positions on, round the end. */
Value *roll_axis(Graph *graph, Value *x, int axis, int64_t shift);
/* Surrounds x with a number. Negative amounts crop. None is larger in size than MAX_ELEMENTS. */
Value *pad_or_crop(Graph *graph, Value *x, Shape before, Shape after, double number);
/* Zeroes each matrix on one side of the diagonal that an I64 `offset` selects. */
Value *triangle(Graph *graph, Value *x, Value *offset, bool keeps_upper);

/* x, with `part` where `slice` would read. */
Value *write_slice(Graph *graph, Value *x, Slice range, Value *part);
/* x, with `block` from the position `start` on. */
Value *write_block(Graph *graph, Value *x, Shape start, Value *block);

/* I64 [count, rank] */
Value *nonzero_positions(Graph *graph, const Tensor *mask);

/* As I64, with negative ones counted from the end. */
Value *wrap_indices(Graph *graph, Value *indices, int64_t size);

/* x[indices], with an index tensor or NULL for each of the first axes. Negative indices wrap. */
Value *read_indexed(Graph *graph, Value *x, const Values *indices);
/* x after x[indices] = updates, or += if it accumulates. The updates broadcast. */
Value *write_indexed(Graph *graph, Value *x, const Values *indices, Value *updates, bool accumulate);

/* Like `gather` and `scatter`, but the indices may be smaller than x, and than the updates, on any axis. */
Value *gather_elements(Graph *graph, Value *x, Value *indices, int axis);
Value *scatter_elements(Graph *graph, Value *x, Value *indices, Value *updates, Scatter attributes);

#endif
