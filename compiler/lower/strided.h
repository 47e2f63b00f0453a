/* Calls of elementwise kernels, on the current node. */
#ifndef TINE_LOWER_STRIDED_H
#define TINE_LOWER_STRIDED_H

#include "lower/lowering.h"

/* Calls kernel(layer, rows, a, [b,] [table,] result) on the current node's first one or two inputs, which
 * broadcast to its result, and sets the field `shape`. The result may replace an input. `table` is absent if
 * it has no buffer. */
Step *call_strided(Lowering *lowering, const Kernel *kernel, int inputs, View table);

/* The same for a kernel that takes dense rows of tensors of one shape, one long row if it can. It sets the
 * fields `columns`, `a_stride`, `b_stride` and `out_stride`. */
Step *call_on_dense_rows(Lowering *lowering, const Kernel *kernel, int inputs, View table);

#endif
