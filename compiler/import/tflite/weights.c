#include "import/tflite/weights.h"

#include "base/arithmetic.h"
#include "import/tflite/integers.h"
#include "ir/evaluate.h"
#include "ops/elementwise.h"
#include "ops/linear_layer.h"
#include "ops/views.h"

#include <float.h>
#include <math.h>

/* Symmetric int8 weights. `stretch` is a channel's step over the file's: 1, unless it had to be rounded
 * again. */
typedef struct {
    Tensor numbers, scales;
    double *stretch;
} Filters;

static bool has_int8_weights(const FileTensor *record, int output_axis) {
    return record->data.size && dtype_size(record->type.dtype) == 1 && record->scales.count > 0 &&
           (record->scales.count == 1 || record->scale_axis == output_axis);
}

static Filters read_filters(const Call *call, const FileTensor *record, int output_axis) {
    Context *cx = call->cx;
    Tensor stored = stored_tensor(cx, record);
    Shape shape = stored.type.shape;
    int64_t channels = shape.dims[output_axis], inner = shape_product(shape, output_axis + 1, shape.rank);
    int64_t depth = tensor_count(&stored) / channels;
    Filters filters = {new_tensor(cx, plain_type(I8, shape)),
                       new_tensor(cx, plain_type(F32, SHAPE(channels))), NEW_ARRAY(cx, double, channels)};
    bool is_rerounded = false;
    for (int64_t channel = 0; channel < channels; channel++) {
        Quantization quantization = element_quantization(record, channel * inner);
        double stretch = 1;
        for (int64_t i = 0; i < depth; i++) {
            double steps = get_real(&stored, (i / inner * channels + channel) * inner + i % inner) -
                           quantization.zero_point;
            stretch = fmax(stretch, steps / (steps < 0 ? INT8_MIN : INT8_MAX));
        }
        for (int64_t i = 0; i < depth; i++) {
            int64_t at = (i / inner * channels + channel) * inner + i % inner;
            set_real(&filters.numbers, at,
                     round((get_real(&stored, at) - quantization.zero_point) / stretch));
        }
        set_real(&filters.scales, channel, fmax(quantization.scale * stretch, FLT_MIN));
        filters.stretch[channel] = stretch;
        is_rerounded |= stretch != 1;
    }
    call->scope->importer->rerounded_layers += is_rerounded;
    release_tensor(cx, &stored);
    return filters;
}

/* TFLite takes it to be in the units of the sums, whatever scale it states. */
static Value *integer_bias(const Call *call, LayerOperands operands, const Filters *filters, DType dtype) {
    Tensor bias = new_tensor(call->cx, plain_type(dtype, filters->scales.type.shape));
    if (!has_operand(call, operands.bias)) return constant(call->graph, bias);
    Tensor stored = stored_tensor(call->cx, operand_record(call, operands.bias));
    expect_builtin(call, tensor_count(&stored) == tensor_count(&bias), "a bias per output channel");
    for (int64_t i = 0; i < tensor_count(&bias); i++)
        set_real(&bias, i, round(get_real(&stored, i) / filters->stretch[i]));
    return constant(call->graph, bias);
}

Value *real_bias(const Call *call, int index) {
    if (!has_operand(call, index)) return NULL;
    Graph *graph = call->graph;
    Value *bias = real_operand(call, index);
    if (dtype_of(bias) != F32) {
        float scale = element_quantization(operand_record(call, index), 0).scale;
        expect_builtin(call, scale > 0, "a scale for its integer bias");
        bias = with_number(graph, &op_mul, cast(graph, bias, F32), scale);
    }
    return reshape(graph, bias, SHAPE(count_of(bias)));
}

static bool has_integer_bias(const Call *call, int index) {
    if (!has_operand(call, index)) return true;
    const FileTensor *record = operand_record(call, index);
    return record->data.size && (record->type.dtype == I32 || record->type.dtype == I64);
}

LayerParts layer_parts(const Call *call, LayerOperands operands) {
    Graph *graph = call->graph;
    const FileTensor *record = operand_record(call, operands.weights);
    expect_builtin(call,
                   record->type.shape.rank > operands.output_axis && shape_count(record->type.shape) > 0,
                   "weights of another shape");
    Rescale output = operands.activation < 0 ? clamp_on_steps(result_encoding(call), -INFINITY, INFINITY)
                                             : fused_clamp(call, operands.activation);
    LayerParts parts = {.attributes = {.groups = 1, .low = output.low, .high = output.high}};
    Value **inputs = parts.inputs, *x = operand_at(call, operands.x);
    bool is_int8 = has_int8_weights(record, operands.output_axis);
    bool is_integer = is_int8 && is_quantized(x->type) && output.output.quantization.scale != 0 &&
                      has_integer_bias(call, operands.bias);
    /* Whoever asks for a precision gets floats, which can be quantized in any way. */
    if (is_integer || (is_int8 && !call->scope->importer->options->wants_floats)) {
        Filters filters = read_filters(call, record, operands.output_axis);
        bool is_narrow =
            dtype_of(x) == I8 && output.output.dtype == I8 &&
            (!has_operand(call, operands.bias) || operand_record(call, operands.bias)->type.dtype == I32);
        if (is_integer) inputs[LINEAR_BIAS] = integer_bias(call, operands, &filters, is_narrow ? I32 : I64);
        inputs[LINEAR_WEIGHTS] = constant(graph, filters.numbers);
        inputs[LINEAR_SCALES] = constant(graph, filters.scales);
    } else {
        inputs[LINEAR_WEIGHTS] = real_operand(call, operands.weights);
    }
    inputs[LINEAR_WEIGHTS] = swap_axes(graph, inputs[LINEAR_WEIGHTS], 0, operands.output_axis);
    inputs[LINEAR_X] = is_integer ? x : real_operand(call, operands.x);
    if (is_integer)
        parts.attributes.output = output.output;
    else
        inputs[LINEAR_BIAS] = real_bias(call, operands.bias);
    return parts;
}

Value *finish_layer(Graph *graph, const Operator *op, LayerParts parts) {
    const Node *node = add_node(graph, op, parts.inputs, LINEAR_INPUT_COUNT, &parts.attributes);
    return with_safe_sums(graph, node);
}
