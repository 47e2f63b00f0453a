/* The conversions that PT2E quantization puts around float operators. */
#include "import/grids.h"
#include "import/pt2/aten/aten.h"
#include "ops/views.h"

enum { PER_TENSOR, PER_CHANNEL };

static Value *grid_parameter(Call *call, const char *name) {
    if (!has_argument(call, name)) return scalar(call->graph, F32, 0);
    Value *parameter = operand(call, name, F32);
    if (call->row->variant == PER_TENSOR) return reshape(call->graph, parameter, (Shape){0});
    int rank = self_rank(call);
    return per_channel(call, parameter, rank + 1 - axis_or(call, "axis", 0, rank));
}

static Grid read_grid(Call *call, DType stored) {
    expect(call, has_argument(call, "scale|scales") && !is_float(stored));
    Grid grid = {.scale = grid_parameter(call, "scale|scales"),
                 .zero_point = grid_parameter(call, "zero_point|zero_points"),
                 .stored = stored,
                 .least = integer_argument(call, "quant_min"),
                 .most = integer_argument(call, "quant_max")};
    expect(call, dtype_info(stored)->min <= grid.least && grid.least <= grid.most &&
                     grid.most <= dtype_info(stored)->max);
    skip_argument(call, "out_dtype");
    return grid;
}

static Value *import_quantize(Call *call) {
    Grid grid = read_grid(call, result_dtype(call));
    return quantize_to_grid(call->graph, operand(call, "self", F32), &grid);
}

static Value *import_dequantize(Call *call) {
    Value *stored = self(call);
    Grid grid = read_grid(call, dtype_of(stored));
    return dequantize_from_grid(call->graph, stored, &grid);
}

const AtenOperator aten_quantization[] = {
    {"quantized_decomposed.quantize_per_tensor", import_quantize, .variant = PER_TENSOR},
    {"quantized_decomposed.quantize_per_channel", import_quantize, .variant = PER_CHANNEL},
    {"quantized_decomposed.dequantize_per_tensor", import_dequantize, .variant = PER_TENSOR},
    {"quantized_decomposed.dequantize_per_channel", import_dequantize, .variant = PER_CHANNEL},
    {0},
};
