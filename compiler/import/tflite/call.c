#include "import/tflite/call.h"

#include "base/arithmetic.h"
#include "base/text.h"
#include "import/formulas.h"
#include "import/tflite/integers.h"
#include "import/tflite/variables.h"
#include "ir/evaluate.h"
#include "ops/rounding.h"

#include <inttypes.h>

void refuse_builtin(const Call *call, const char *what) {
    fail(call->cx, "Tine does not support %s; change the model, and convert it again", what);
}

Type held_type(const FileTensor *tensor) {
    Type type = tensor->type;
    if (type.dtype == U8 && is_quantized(type)) {
        type.dtype = I8;
        type.quantization.zero_point -= 128;
    }
    bool is_real =
        is_quantized(type) ? !is_integer_data(type) : is_float(type.dtype) || tensor->scales.count > 1;
    return is_real ? plain_type(F32, type.shape) : type;
}

Value *held_form(Graph *graph, Value *port) {
    if (!is_quantized(port->type) || is_integer_data(port->type)) return port;
    if (dtype_of(port) == U8) return flip_sign_bit(graph, port);
    Quantization quantization = port->type.quantization;
    Value *stored = cast(graph, stored_numbers(graph, port), F32);
    return times(graph, plus(graph, stored, -quantization.zero_point), quantization.scale);
}

Value *port_form(Graph *graph, Value *held, Type port) {
    if (!is_quantized(port)) return held;
    if (dtype_of(held) == F32)
        return reinterpret(graph, rounded_steps(graph, held, encoding_of(port)), encoding_of(port));
    return port.dtype == U8 ? flip_sign_bit(graph, held) : held;
}

static Tensor held_tensor(Context *cx, const FileTensor *record) {
    Tensor stored = stored_tensor(cx, record);
    Type type = held_type(record);
    if (type.dtype == stored.type.dtype) return (Tensor){type, stored.data};
    Tensor held = new_tensor(cx, type);
    for (int64_t i = 0, count = tensor_count(&held); i < count; i++)
        set_real(&held, i,
                 is_float(stored.type.dtype) ? get_real(&stored, i)
                 : type.dtype == I8
                     ? get_real(&stored, i) - 128
                     : dequantize_number(get_integer(&stored, i), element_quantization(record, i)));
    release_tensor(cx, &stored);
    return held;
}

static const FileTensor *usable_record(const Scope *scope, int tensor) {
    const FileTensor *record = &scope->subgraph->tensors.items[tensor];
    if (record->unsupported)
        fail(scope->importer->model->graph->cx,
             "Tine does not support %s; change the model, and convert it again", record->unsupported);
    return record;
}

Value *scope_value(Scope *scope, int tensor) {
    if (scope->values[tensor]) return scope->values[tensor];
    Graph *graph = scope->importer->model->graph;
    const FileTensor *record = usable_record(scope, tensor);
    if (record->is_variable)
        return variable_value(scope->importer, tensor_variable(scope->importer, record), held_type(record));
    if (!record->data.size && shape_count(record->type.shape) > 0)
        fail(graph->cx, "`%s` is read before it is written, so the file is damaged; convert it again",
             record->name);
    return scope->values[tensor] = constant(graph, held_tensor(graph->cx, record));
}

void set_scope_value(Scope *scope, int tensor, Value *value) {
    const FileTensor *record = &scope->subgraph->tensors.items[tensor];
    if (record->is_variable)
        assign_variable(scope->importer, tensor_variable(scope->importer, record), value);
    else
        scope->values[tensor] = value;
}

Value *conform_to(Graph *graph, Value *value, const FileTensor *tensor) {
    Type type = held_type(tensor);
    if (!is_quantized(type))
        return cast(graph,
                    !is_quantized(value->type) ? value
                    : type.dtype == F32        ? dequantize(graph, value)
                                               : stored_numbers(graph, value),
                    type.dtype);
    if (dtype_of(value) == F32) return quantize_away(graph, value, encoding_of(type));
    if (!is_quantized(value->type))
        return held_form(
            graph, reinterpret(graph, cast(graph, value, tensor->type.dtype), encoding_of(tensor->type)));
    return reinterpret(graph, value, encoding_of(type));
}

bool has_operand(const Call *call, int index) {
    return index < call->source->inputs.count && call->source->inputs.items[index] >= 0;
}

static int operand_tensor(const Call *call, int index) {
    if (!has_operand(call, index)) expect_builtin(call, false, format(call->cx, "an input %d", index));
    return call->source->inputs.items[index];
}

const FileTensor *operand_record(const Call *call, int index) {
    return usable_record(call->scope, operand_tensor(call, index));
}

const FileTensor *result_record(const Call *call, int index) {
    expect_builtin(call, index < call->source->outputs.count, "more outputs");
    return usable_record(call->scope, call->source->outputs.items[index]);
}

Value *operand_at(const Call *call, int index) {
    return scope_value(call->scope, operand_tensor(call, index));
}

Value *real_operand(const Call *call, int index) {
    Value *value = operand_at(call, index);
    return is_quantized(value->type) ? dequantize(call->graph, value) : value;
}

Encoding result_encoding(const Call *call) { return encoding_of(held_type(result_record(call, 0))); }

bool is_integer_call(const Call *call) {
    return is_quantized(operand_at(call, 0)->type) && result_encoding(call).quantization.scale != 0;
}

void give_result(Call *call, Value *result) { push(call->cx, &call->results, result); }

Tensor known_integers(const Call *call, int index) {
    Value *value = operand_at(call, index);
    if (!value->is_constant)
        fail(call->cx,
             "its input `%s` is computed at run time, and Tine needs fixed shapes; make it a constant",
             operand_record(call, index)->name);
    expect_builtin(call, dtype_of(value) != F32, "integers for sizes and axes");
    Tensor numbers = constant_tensor(call->cx, value);
    Tensor integers = convert_tensor(call->cx, &numbers, I64);
    /* Nothing real is beyond this, and sums and products of two stay within 64 bits. */
    for (int64_t i = 0; i < tensor_count(&integers); i++)
        set_integer(&integers, i, clamp_to(get_integer(&integers, i), INT32_MIN, INT32_MAX));
    return integers;
}

Shape known_list(const Call *call, int index) {
    Tensor numbers = known_integers(call, index);
    if (tensor_count(&numbers) > MAX_RANK) refuse_builtin(call, "more than 8 axes");
    Shape list = {.rank = (int)tensor_count(&numbers)};
    for (int i = 0; i < list.rank; i++) list.dims[i] = get_integer(&numbers, i);
    return list;
}

int64_t known_integer(const Call *call, int index) {
    Shape list = known_list(call, index);
    expect_builtin(call, list.rank == 1, "a single number");
    return list.dims[0];
}

int checked_axis(const Call *call, int64_t axis, int rank) {
    if (axis < -rank || axis >= rank)
        expect_builtin(call, false, format(call->cx, "one of %d axes, not axis %" PRId64, rank, axis));
    return (int)(axis < 0 ? axis + rank : axis);
}
