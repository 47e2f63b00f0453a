/* Giving an input's shape to numbers that have none of their own. Each returns an array with that shape, or
 * with one more leading axis for samples. */
#ifndef TINE_DATA_SHAPING_H
#define TINE_DATA_SHAPING_H

#include "base/cursor.h"
#include "data/reading.h"
#include "ir/graph.h"

/* From [rows, columns]. Along a `time_axis`, the array is as long as the table. */
Tensor shape_table(Context *cx, Tensor table, const Port *port, int time_axis, const char *name);

/* From little-endian elements without a header. */
Tensor shape_bytes(Context *cx, Bytes bytes, const Port *port, const Reading *reading, const char *name);

#endif
