#include "ops/running_sum.h"

#include "ops/rounding.h"
#include "ops/window.h"
#include "program/rows.h"

Step *lower_running_sum(Lowering *lowering, View x, int64_t lines, View result) {
    static const Kernel adding = {"running_sum_int", "running_sum_int.h", "vector_int.h", false};
    static const Kernel finishing = {"finish_sum_int", "running_sum_int.h", NULL, false};
    int last = x.type.shape.rank - 1;
    int64_t channels = x.type.shape.dims[last];
    View sums = scratch(lowering, I32, channels);
    Step *step = CALL(lowering, &adding, shape_product(x.type.shape, 0, last), x, sums);
    set_field(lowering, step, "channels", channels);
    set_field(lowering, step, "stride", step->rows > 1 ? row_stride(x, last) : channels);
    set_format_field(lowering, step, "input", format_of(x.type));
    allow_bands(lowering->cx, step, lines);
    step->row_uses[0] = rows_of_pixels(x, 1);
    step->row_uses[1].writes = true;

    step = CALL(lowering, &finishing, NO_ROWS, sums, result);
    set_field(lowering, step, "channels", channels);
    set_format_field(lowering, step, "output", format_of(result.type));
    return step;
}
