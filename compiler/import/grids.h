/* The conversions between real numbers and integers in a model that was quantized elsewhere. Where integer
 * kernels can compute on the grid, a conversion there and back becomes one rounding (ops/fake_quantize.h). */
#ifndef TINE_IMPORT_GRIDS_H
#define TINE_IMPORT_GRIDS_H

#include "ir/graph.h"

typedef struct {
    Value *scale, *zero_point; /* F32, shaped to broadcast */
    DType stored;
    int64_t least, most; /* it may use only part of its type, as those of 7 bits or of -127 to 127 do */
    bool may_centre;     /* 16 bits with a zero point, which no kernel has, may become symmetric and a little
                            coarser */
    bool gives_halves;   /* when dequantized, unless integer kernels take it */
} Grid;

Value *quantize_to_grid(Graph *graph, Value *real, const Grid *grid);
Value *dequantize_from_grid(Graph *graph, Value *stored, const Grid *grid);
/* The same in plain arithmetic, which is all that stored floats can have. */
Value *scale_from_grid(Graph *graph, Value *stored, const Grid *grid);

#endif
