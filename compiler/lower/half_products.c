#include "lower/half_products.h"

#include "base/arithmetic.h"
#include "base/text.h"
#include "lower/gemm.h"

#include <math.h>

/* `count` panels, each `width` wide, that hold `columns` columns apiece from column `first` on. */
static void copy_panels(Lowering *lowering, View matrices, View packed, int64_t first, int64_t count,
                        int64_t columns, int64_t width) {
    const int64_t *dims = matrices.type.shape.dims, *strides = matrices.strides.of;
    Type type = plain_type(F16, SHAPE(dims[0], count, dims[1], columns));
    View from = {matrices.buffer,
                 matrices.offset + first * strides[2],
                 type,
                 {{strides[0], columns * strides[2], strides[1], strides[2]}}};
    View to = {packed.buffer,
               first * dims[1],
               type,
               {{shape_count(packed.type.shape) / dims[0], width * dims[1], width, 1}}};
    copy_view(lowering, from, to);
}

View half_panels(Lowering *lowering, View matrices) {
    const Packing *packing = &lowering->isa->f16;
    const int64_t *dims = matrices.type.shape.dims, panel = packing->panel, rest = dims[2] % panel;
    View packed = scratch(lowering, F16, dims[0] * dims[1] * round_up(dims[2], packing->granule));
    copy_panels(lowering, matrices, packed, 0, dims[2] / panel, panel, panel);
    copy_panels(lowering, matrices, packed, dims[2] - rest, 1, rest, round_up(rest, packing->granule));
    return packed;
}

View half_weights(Lowering *lowering, Value *weights, int64_t groups) {
    if (weights->is_constant) return packed_weights(lowering, weights, groups, &lowering->isa->f16);
    Matrix matrix = weights_matrix(weights, groups);
    Shape shape = SHAPE(groups, matrix.columns, matrix.depth);
    View rows;
    if (!reshape_view(input_view(lowering, weights), shape, &rows))
        reshape_view(input_rows(lowering, weights, DENSE), shape, &rows);
    return half_panels(lowering, transpose_view(rows, SHAPE(0, 2, 1)));
}

HalfFinish plain_finish(int64_t output_stride) {
    return (HalfFinish){output_stride, 0, -INFINITY, INFINITY, NULL};
}

void set_finish_fields(Lowering *lowering, Step *step, const char *prefix, const char *function,
                       HalfFinish finish) {
    Context *cx = lowering->cx;
    set_struct_field(lowering, step, format(cx, "%sfinish", prefix), "output_stride residual_stride",
                     SHAPE(finish.output_stride, finish.residual_stride));
    set_float_field(lowering, step, format(cx, "%sfinish.low", prefix), finish.low);
    set_float_field(lowering, step, format(cx, "%sfinish.high", prefix), finish.high);
    set_symbol_field(
        lowering, step, format(cx, "%sapply", prefix),
        format(cx, "tine_%s_%s_f16", function, finish.activation ? finish.activation->name : "linear"));
}

HalfGemm half_gemm(const Lowering *lowering, int64_t rows, int64_t depth, int64_t columns, int64_t a_stride,
                   HalfFinish finish) {
    const Packing *packing = &lowering->isa->f16;
    int64_t sums =
        packing->panel * dtype_size(F32) / dtype_size(packing->patch); /* of a row, in patch elements */
    return (HalfGemm){depth, columns, a_stride, block_rows(lowering, packing, rows, depth + sums), finish};
}

void set_half_gemm_field(Lowering *lowering, Step *step, const char *name, HalfGemm gemm) {
    set_struct_field(lowering, step, name, "depth columns a_stride block",
                     SHAPE(gemm.depth, gemm.columns, gemm.a_stride, gemm.block));
    set_finish_fields(lowering, step, format(lowering->cx, "%s.", name), "finish", gemm.finish);
}

int64_t half_scratch_count(const Lowering *lowering, HalfGemm gemm, bool gathers) {
    const Packing *packing = &lowering->isa->f16;
    int64_t patch_bytes =
        gathers || packing->patch != F16 ? gemm.block * gemm.depth * dtype_size(packing->patch) : 0;
    return gemm.block * packing->panel + divide_up(patch_bytes, dtype_size(F32));
}
