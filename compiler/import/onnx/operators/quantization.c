/* Quantized models: conversions around float operators, and the operators that stand for such a group. */
#include "import/einsum.h"
#include "import/grids.h"
#include "import/indexing.h"
#include "import/onnx/operators/element_types.h"
#include "import/onnx/operators/layers.h"
#include "import/statistics.h"

#include <string.h>

/* Of the integers that it holds. */
static const OnnxElementType *element_type(OnnxCall *call, int index) {
    OnnxBinding binding = onnx_binding(call, index);
    onnx_expect(call, binding.value && dtype_of(binding.value) != F32 && dtype_of(binding.value) != BOOL);
    return binding.borrowed_type ? binding.borrowed_type : onnx_element_type_of(dtype_of(binding.value));
}

static Value *zero_point_input(OnnxCall *call, int index) {
    if (!onnx_has_input(call, index)) return scalar(call->graph, F32, 0);
    return cast(call->graph, onnx_numbers(call, index), F32);
}

/* From a scale and the zero point after it, still in the file's shapes. */
static Grid read_grid(OnnxCall *call, int scale, const OnnxElementType *type) {
    const DTypeInfo *info = dtype_info(type->dtype);
    Grid grid = {cast(call->graph, onnx_input(call, scale), F32),
                 zero_point_input(call, scale + 1),
                 type->dtype,
                 info->min,
                 info->max,
                 .may_centre = true};
    if (type->is_borrowed) {
        grid.least = type->is_signed ? -((int64_t)1 << (type->bits - 1)) : 0;
        grid.most = grid.least + ((int64_t)1 << type->bits) - 1;
    }
    return grid;
}

/* One number, or one per position along an axis of x, or one per block of positions. */
static Value *spread(OnnxCall *call, Value *numbers, const Value *x, int64_t axis, int64_t block) {
    Graph *graph = call->graph;
    if (count_of(numbers) == 1) return reshape(graph, numbers, (Shape){0});
    int along = onnx_resolve_axis(call, axis, rank_of(x));
    int64_t size = size_of(x, along);
    if (block) {
        onnx_expect(call,
                    same_shape(shape_of(numbers), shape_with(shape_of(x), along, divide_up(size, block))));
        return narrow(graph, repeat_axis(graph, numbers, along, block, false), along, 0, size);
    }
    onnx_expect(call, same_shape(shape_of(numbers), SHAPE(size)));
    while (rank_of(numbers) < rank_of(x) - along) numbers = insert_axis(graph, numbers, 1);
    return numbers;
}

static Grid spread_grid(OnnxCall *call, Grid grid, const Value *x, int64_t axis, int64_t block) {
    grid.scale = spread(call, grid.scale, x, axis, block);
    grid.zero_point = spread(call, grid.zero_point, x, axis, block);
    return grid;
}

static Grid stated_grid(OnnxCall *call, const Value *x, const OnnxElementType *type) {
    return spread_grid(call, read_grid(call, 1, type), x, onnx_int(call, "axis", 1),
                       onnx_size(call, "block_size", 0, 0));
}

static Value *import_quantize(OnnxCall *call) {
    Value *x = cast(call->graph, onnx_input(call, 0), F32);
    int64_t named = onnx_int(call, "output_dtype", 0);
    const OnnxElementType *type = onnx_has_input(call, 2) ? onnx_input_type(call, 2)
                                  : named                 ? onnx_element_type(call->cx, named)
                                                          : onnx_element_type_of(U8);
    onnx_expect(call,
                (type->is_borrowed || !is_float(type->dtype)) && type->dtype != BOOL && type->bits <= 16);
    bool saturates = onnx_flag(call, "saturate", true); /* integers always do */
    onnx_skip(call, "precision");
    Grid grid = stated_grid(call, x, type);
    if (is_float(type->dtype))
        return onnx_converted(call, add(call->graph, divide(call->graph, x, grid.scale), grid.zero_point),
                              type, saturates);
    OnnxBinding result = {quantize_to_grid(call->graph, x, &grid),
                          .borrowed_type = type->is_borrowed ? type : NULL};
    push(call->cx, &call->results, result);
    return NULL;
}

static Value *import_dequantize(OnnxCall *call) {
    const OnnxElementType *type = onnx_input_type(call, 0);
    Value *stored = onnx_binding(call, 0).value;
    Grid grid = stated_grid(call, stored, type);
    int64_t named = onnx_int(call, "output_dtype", 0);
    if (named) call->gives_halves = onnx_element_type(call->cx, named)->dtype == F16;
    if (onnx_binding(call, 1).is_half && !grid.scale->is_constant)
        grid.scale = unary(call->graph, &op_to_single, grid.scale);
    grid.gives_halves = call->gives_halves;
    return (is_float(type->dtype) ? scale_from_grid : dequantize_from_grid)(call->graph, stored, &grid);
}

static Value *import_dynamic_quantize(OnnxCall *call) {
    Graph *graph = call->graph;
    Value *x = onnx_input(call, 0), *all = flatten(graph, x);
    Value *low =
        with_number(graph, &op_minimum, remove_axis(graph, total(graph, &op_reduce_min, all, 1), 0), 0);
    Value *high =
        with_number(graph, &op_maximum, remove_axis(graph, total(graph, &op_reduce_max, all, 1), 0), 0);
    Value *scale = with_number(graph, &op_div, subtract(graph, high, low), UINT8_MAX);
    scale = replace_with(graph, with_number(graph, &op_equal, scale, 0), scale, 1);
    Value *zero_point =
        clamp(graph, unary(graph, &op_round, divide(graph, negate(graph, low), scale)), 0, UINT8_MAX);
    onnx_give(call, quantize_to_grid(graph, x, &(Grid){scale, zero_point, U8, .most = UINT8_MAX}));
    onnx_give(call, scale);
    return cast(graph, zero_point, U8);
}

/* The real numbers of an input that its scale and zero point follow. Those may run along `axis`. */
static Value *real_input(OnnxCall *call, int index, int axis) {
    Grid grid = read_grid(call, index + 1, element_type(call, index));
    Value *stored = onnx_binding(call, index).value;
    grid = spread_grid(call, grid, stored, axis, 0);
    return dequantize_from_grid(call->graph, stored, &grid);
}

/* Without a zero point, it has the type of the input `like`. */
static Value *quantized_result(OnnxCall *call, Value *real, int scale, int like) {
    Grid grid =
        read_grid(call, scale, element_type(call, onnx_has_input(call, scale + 1) ? scale + 1 : like));
    onnx_expect(call,
                count_of(grid.scale) == 1 && count_of(grid.zero_point) == 1 && dtype_size(grid.stored) <= 2);
    grid = spread_grid(call, grid, real, 0, 0);
    return quantize_to_grid(call->graph, real, &grid);
}

/* The inputs of quantized products. */
enum { A = 0, A_SCALE, B = 3, B_SCALE, RESULT_SCALE = 6, CONV_BIAS = 8, GEMM_BIAS = 6, GEMM_RESULT_SCALE };

/* It is stored in units of the product of both scales. */
static Value *real_bias(OnnxCall *call, int index) {
    Graph *graph = call->graph;
    if (!onnx_has_input(call, index)) return NULL;
    Value *unit = multiply(graph, onnx_input(call, A_SCALE), onnx_input(call, B_SCALE));
    return multiply(graph, cast(graph, onnx_input(call, index), F32), unit);
}

static Value *import_quantized_conv(OnnxCall *call) {
    Value *x = real_input(call, A, 0), *weights = real_input(call, B, 0);
    return quantized_result(call, onnx_convolve(call, x, weights, real_bias(call, CONV_BIAS)), RESULT_SCALE,
                            A);
}

/* A batch of matrices may have other scales for each, in a shape that broadcasts. */
static Value *real_matrices(OnnxCall *call, int index, int axis) {
    Grid grid = read_grid(call, index + 1, element_type(call, index));
    if (rank_of(grid.scale) < 2 || count_of(grid.scale) == 1) return real_input(call, index, axis);
    return dequantize_from_grid(call->graph, onnx_binding(call, index).value, &grid);
}

static Value *import_quantized_matmul(OnnxCall *call) {
    Value *a = real_matrices(call, A, -2), *b = real_matrices(call, B, -1);
    return quantized_result(call, matrix_product(call->graph, a, b), RESULT_SCALE, A);
}

static Value *import_quantized_gemm(OnnxCall *call) {
    Value *a = real_input(call, A, 0), *b = real_input(call, B, !onnx_flag(call, "transB", false));
    Value *bias = real_bias(call, GEMM_BIAS);
    Value *y = onnx_gemm(call, a, b, bias ? times(call->graph, bias, onnx_float(call, "alpha", 1)) : NULL);
    return onnx_has_input(call, GEMM_RESULT_SCALE) ? quantized_result(call, y, GEMM_RESULT_SCALE, A) : y;
}

static OnnxBinding *new_binding(Context *cx, Value *value) {
    return duplicate(cx, &(OnnxBinding){.value = value}, 1, sizeof(OnnxBinding));
}

/* Runs the float operator that the name holds, as "QLinearAdd" does "Add", on the call's attributes. */
static Value *run_float_form(const OnnxCall *call, Values inputs, int opset) {
    OnnxCall inner = *call;
    inner.row = find_onnx_operator(strstr(call->row->name, "QLinear") + strlen("QLinear"));
    inner.opset = opset;
    inner.inputs.items = NEW_ARRAY(call->cx, OnnxBinding *, inputs.count);
    inner.inputs.count = inputs.count;
    inner.input_was_read = NEW_ARRAY(call->cx, bool, inputs.count);
    for (int i = 0; i < inputs.count; i++) inner.inputs.items[i] = new_binding(call->cx, inputs.items[i]);
    Value *last = inner.row->import(&inner);
    return inner.results.count ? inner.results.items[0].value : last;
}

/* The variant is the number of operands. */
static Value *import_quantized_form(OnnxCall *call) {
    enum { PLAIN_OPSET = 13 };
    if (onnx_flag(call, "channels_last", false)) onnx_refuse(call, "channels_last");
    Values inputs = {0};
    for (int i = 0; i < call->row->variant; i++) push(call->cx, &inputs, real_input(call, 3 * i, 0));
    int opset = (int)onnx_size(call, "opset", PLAIN_OPSET, 1);
    /* QLinearSoftmax takes the last axis by default, whichever opset it names. */
    Value *y = run_float_form(call, inputs, onnx_has(call, "axis") ? opset : PLAIN_OPSET);
    return quantized_result(call, y, 3 * inputs.count, 0);
}

static Value *import_quantized_concat(OnnxCall *call) {
    Values parts = {0};
    for (int i = 2; i < call->inputs.count; i += 3) push(call->cx, &parts, real_input(call, i, 0));
    return quantized_result(call, run_float_form(call, parts, call->opset), 0, 2);
}

static Value *import_quantized_where(OnnxCall *call) {
    Value *if_true = real_input(call, 1, 0), *if_false = real_input(call, 4, 0);
    return quantized_result(call, where(call->graph, onnx_input(call, 0), if_true, if_false), 7, 1);
}

/* Its weights are [directions, features, gates], with a grid per direction or per column. The activations,
 * which ONNX Runtime rounds anew at each step, stay float. */
static Value *import_dynamic_lstm(OnnxCall *call) {
    enum { INPUT_WEIGHTS = 1, HIDDEN_WEIGHTS, FIRST_SCALE = 8 };
    Graph *graph = call->graph;
    for (int index = INPUT_WEIGHTS; index <= HIDDEN_WEIGHTS; index++) {
        Grid grid = read_grid(call, FIRST_SCALE + 2 * (index - INPUT_WEIGHTS), element_type(call, index));
        Value *stored = onnx_input(call, index);
        onnx_expect(call, rank_of(stored) == 3);
        Shape columns = SHAPE(size_of(stored, 0), 1, rank_of(grid.scale) == 2 ? size_of(stored, 2) : 1);
        grid.scale = reshape(graph, grid.scale, columns);
        grid.zero_point = reshape(graph, grid.zero_point, columns);
        call->inputs.items[index] =
            new_binding(call->cx, swap_axes(graph, dequantize_from_grid(graph, stored, &grid), 1, 2));
    }
    call->row = find_onnx_operator("LSTM");
    return call->row->import(call);
}

/* Products with I32 results run in the float kernels, which sum this many products of bytes exactly. */
enum { EXACT_TERMS = 256 };
/* With more, a window of 3 by 3 would go to Winograd's method, which rounds. */
enum { PLAIN_CHANNELS = 15 };

/* Input 0 or 1, less its zero point. */
static Value *centred_input(OnnxCall *call, int index, int axis) {
    Value *x = onnx_input(call, index), *zero_point = zero_point_input(call, index + 2);
    onnx_expect(call, dtype_size(dtype_of(x)) == 1 && count_of(x) > 0 && rank_of(x) > 0);
    if (rank_of(zero_point) < 2) zero_point = spread(call, zero_point, x, axis, 0);
    return subtract(call->graph, cast(call->graph, x, F32), zero_point);
}

static Value *add_exactly(Graph *graph, Value *sum, Value *part) {
    part = cast(graph, part, I32);
    return sum ? add(graph, sum, part) : part;
}

static Value *import_integer_matmul(OnnxCall *call) {
    Graph *graph = call->graph;
    Value *a = centred_input(call, 0, -2), *b = centred_input(call, 1, -1), *sum = NULL;
    int columns = rank_of(a) - 1, rows = (int)max_of(rank_of(b) - 2, 0);
    int64_t depth = size_of(a, columns);
    onnx_expect(call, size_of(b, rows) == depth);
    for (int64_t first = 0; first < depth; first += EXACT_TERMS) {
        int64_t count = min_of(depth - first, EXACT_TERMS);
        Value *left = narrow(graph, a, columns, first, count), *right = narrow(graph, b, rows, first, count);
        sum = add_exactly(graph, sum, matrix_product(graph, left, right));
    }
    return sum;
}

static Value *import_integer_conv(OnnxCall *call) {
    Graph *graph = call->graph;
    Value *x = centred_input(call, 0, 0), *weights = centred_input(call, 1, 0), *sum = NULL;
    onnx_expect(call, rank_of(x) >= 3 && rank_of(weights) >= 3 && count_of(weights) > 0);
    int64_t depth = size_of(weights, 1), groups = onnx_size(call, "group", 1, 1);
    int64_t channels_at_once = EXACT_TERMS / shape_product(shape_of(weights), 2, rank_of(weights));
    if (rank_of(weights) == 4 && size_of(weights, 2) == 3 && size_of(weights, 3) == 3)
        channels_at_once = PLAIN_CHANNELS;
    if (channels_at_once == 0)
        onnx_refuse(call, format(call->cx, "integer windows of over %d taps", EXACT_TERMS));
    x = reshape(graph, x, shape_insert(call->cx, shape_with(shape_of(x), 1, depth), 1, groups));
    for (int64_t first = 0; first < depth; first += channels_at_once) {
        int64_t count = min_of(depth - first, channels_at_once);
        Value *part = merge_axes(graph, narrow(graph, x, 2, first, count), 1, 3);
        sum =
            add_exactly(graph, sum, onnx_convolve(call, part, narrow(graph, weights, 1, first, count), NULL));
    }
    return sum;
}

const OnnxOperator onnx_quantization[] = {
    ONNX("ConvInteger", import_integer_conv),
    ONNX("DequantizeLinear", import_dequantize),
    ONNX("DynamicQuantizeLinear", import_dynamic_quantize),
    ONNX("MatMulInteger", import_integer_matmul),
    ONNX("QLinearConv", import_quantized_conv),
    ONNX("QLinearMatMul", import_quantized_matmul),
    ONNX("QuantizeLinear", import_quantize),
    ONNX("com.microsoft.DequantizeLinear", import_dequantize),
    ONNX("com.microsoft.DynamicQuantizeLSTM", import_dynamic_lstm),
    ONNX("com.microsoft.QGemm", import_quantized_gemm),
    ONNX("com.microsoft.QLinearAdd", import_quantized_form, .variant = 2),
    ONNX("com.microsoft.QLinearAveragePool", import_quantized_form, .variant = 1),
    ONNX("com.microsoft.QLinearConcat", import_quantized_concat),
    ONNX("com.microsoft.QLinearGlobalAveragePool", import_quantized_form, .variant = 1),
    ONNX("com.microsoft.QLinearLeakyRelu", import_quantized_form, .variant = 1),
    ONNX("com.microsoft.QLinearMul", import_quantized_form, .variant = 2),
    ONNX("com.microsoft.QLinearSigmoid", import_quantized_form, .variant = 1),
    ONNX("com.microsoft.QLinearSoftmax", import_quantized_form, .variant = 1),
    ONNX("com.microsoft.QLinearWhere", import_quantized_where),
    ONNX("com.microsoft.QuantizeLinear", import_quantize),
    {0},
};
