#include "lower/gemm.h"

#include "base/arithmetic.h"
#include "base/text.h"

#include <math.h>

Gemm plain_gemm(int64_t depth, int64_t columns, int64_t a_stride, int64_t b_stride, int64_t c_stride) {
    return (Gemm){depth, columns, a_stride, b_stride, c_stride, 0, -INFINITY, INFINITY};
}

void set_gemm_field(Lowering *lowering, Step *step, const char *name, Gemm gemm) {
    Context *cx = lowering->cx;
    set_field(lowering, step, format(cx, "%s.depth", name), gemm.depth);
    set_field(lowering, step, format(cx, "%s.columns", name), gemm.columns);
    set_struct_field(lowering, step, format(cx, "%s.strides", name), "a b c residual",
                     SHAPE(gemm.a_stride, gemm.b_stride, gemm.c_stride, gemm.residual_stride));
    set_float_field(lowering, step, format(cx, "%s.low", name), gemm.low);
    set_float_field(lowering, step, format(cx, "%s.high", name), gemm.high);
}

int64_t block_rows(const Lowering *lowering, const Packing *packing, int64_t rows, int64_t depth) {
    enum { AMPLE_ROWS = 64, AMPLE_TILES = 16 }; /* by then, loading the weights costs next to nothing */
    int64_t ample = max_of(AMPLE_TILES, AMPLE_ROWS / packing->tile_rows);
    int64_t tile_bytes = packing->tile_rows * depth * dtype_size(packing->patch);
    int64_t most = clamp_to(lowering->block_bytes / tile_bytes, 1, ample) * packing->tile_rows;
    return min_of(rows, round_up(divide_up(rows, divide_up(rows, most)), packing->tile_rows));
}
