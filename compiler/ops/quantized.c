/* Conversions to, from and between encodings. */
#include "ops/quantized.h"

#include "ir/evaluate.h"
#include "lower/strided.h"
#include "ops/checks.h"
#include "ops/elementwise.h"
#include "ops/rounding.h"
#include "ops/views.h"

#include <math.h>
#include <string.h>

const Rescale no_clamp = {.low = -INFINITY, .high = INFINITY};

static Encoding output_of(const Node *node) { return ((const Rescale *)node->attributes)->output; }

static Value *apply_rescale(Graph *graph, const Operator *op, Value *x, Encoding output) {
    return APPLY(graph, op, &((Rescale){output, -INFINITY, INFINITY}), x);
}

static void lower_conversion(Lowering *lowering, const Kernel kernels[2], Type integers, float factor) {
    Step *step = call_on_dense_rows(lowering, &kernels[integers.dtype == I16], 1, (View){0});
    step->role = ROLE_CONVERT;
    set_float_field(lowering, step, "factor", factor);
    if (integers.dtype == I8) set_field(lowering, step, "zero_point", integers.quantization.zero_point);
}

/* quantize */

static void infer_quantize(Context *cx, Node *node) {
    require(cx, node, dtype_of(node->inputs[0]) == F32, "floats");
    node->outputs[0]->type = quantized_type(cx, node, shape_of(node->inputs[0]), output_of(node));
}

static void evaluate_quantize(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    (void)cx;
    for (int64_t i = 0, count = tensor_count(outputs); i < count; i++)
        set_integer(outputs, i, quantize_number((float)get_real(inputs, i), output_of(node)));
}

static void lower_quantize(Lowering *lowering, const Node *node) {
    static const Kernel kernels[] = {{"quantize_s8", "quantize.h", "convert_s8.h", false},
                                     {"quantize_s16", "quantize_s16.h", "convert_s16.h", false}};
    lower_conversion(lowering, kernels, node->outputs[0]->type, 1.0F / output_of(node).quantization.scale);
}

#define CONVERSION(operator_name, verb)                                                    \
    .name = (operator_name), .required_inputs = 1, .max_inputs = 1, .infer = infer_##verb, \
    .evaluate = evaluate_##verb, .lower = lower_##verb

const Operator op_quantize = {CONVERSION("quantize", quantize), OUTPUT_ATTRIBUTE};

Value *quantize(Graph *graph, Value *x, Encoding output) {
    const Node *spread = x->is_constant ? made_by(x, &op_broadcast) : NULL;
    if (spread) return broadcast(graph, quantize(graph, spread->inputs[0], output), shape_of(x));
    return apply_rescale(graph, &op_quantize, x, output);
}

static void evaluate_quantize_away(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    (void)cx;
    Encoding in_steps = output_of(node);
    in_steps.quantization.scale = 1;
    for (int64_t i = 0, count = tensor_count(outputs); i < count; i++)
        set_integer(outputs, i,
                    quantize_number(roundf((float)get_real(inputs, i) / output_of(node).quantization.scale),
                                    in_steps));
}

static void lower_quantize_away(Lowering *lowering, const Node *node) {
    static const Kernel kernel = {"quantize_away", "quantize_away.h", "vector.h", false};
    Step *step = call_on_dense_rows(lowering, &kernel, 1, (View){0});
    step->role = ROLE_CONVERT;
    set_float_field(lowering, step, "scale", output_of(node).quantization.scale);
    set_format_field(lowering, step, "output", format_of(node->outputs[0]->type));
}

const Operator op_quantize_away = {
    .name = "quantize_away",
    OUTPUT_ATTRIBUTE,
    .required_inputs = 1,
    .max_inputs = 1,
    .infer = infer_quantize,
    .evaluate = evaluate_quantize_away,
    .lower = lower_quantize_away,
};

Value *quantize_away(Graph *graph, Value *x, Encoding output) {
    return apply_rescale(graph, &op_quantize_away, x, output);
}

Encoding range_encoding(float low, float high, DType dtype) {
    double step = dtype == I16 ? fmaxf(high, -low) / (double)INT16_MAX : ((double)high - low) / UINT8_MAX;
    if (step == 0) step = 1.0 / (double)dtype_info(dtype)->max; /* any scale holds a tensor of zeros */
    float scale = (float)fmax(step, 1e-30);
    int32_t zero_point = dtype == I16 ? 0 : INT8_MIN + (int32_t)fmin(round(-low / (double)scale), UINT8_MAX);
    return (Encoding){dtype, {scale, zero_point}};
}

Value *quantize_constant(Graph *graph, Value *real, DType dtype) {
    const Node *spread = made_by(real, &op_broadcast);
    Tensor numbers = constant_tensor(graph->cx, spread ? spread->inputs[0] : real);
    float low = 0, high = 0;
    for (int64_t i = 0, count = tensor_count(&numbers); i < count; i++) {
        float number = ((const float *)numbers.data)[i];
        if (!isfinite(number)) return NULL;
        low = number < low ? number : low;
        high = number > high ? number : high;
    }
    return quantize(graph, real, range_encoding(low, high, dtype));
}

/* dequantize */

static void infer_dequantize(Context *cx, Node *node) {
    require_integer_data(cx, node, node->inputs[0]);
    node->outputs[0]->type = plain_type(F32, shape_of(node->inputs[0]));
}

static void evaluate_dequantize(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    (void)cx, (void)node;
    for (int64_t i = 0, count = tensor_count(outputs); i < count; i++)
        set_real(outputs, i, dequantize_number(get_integer(inputs, i), inputs->type.quantization));
}

static void lower_dequantize(Lowering *lowering, const Node *node) {
    static const Kernel kernels[] = {{"dequantize_s8", "quantize.h", "convert_s8.h", false},
                                     {"dequantize_s16", "quantize_s16.h", "convert_s16.h", false}};
    lower_conversion(lowering, kernels, node->inputs[0]->type, node->inputs[0]->type.quantization.scale);
}

const Operator op_dequantize = {CONVERSION("dequantize", dequantize)};

Value *dequantize(Graph *graph, Value *x) { return APPLY(graph, &op_dequantize, NULL, x); }

/* requantize */

enum { REQUANTIZE_HEADROOM = 8 };

static void infer_requantize(Context *cx, Node *node) {
    const Rescale *rescale = node->attributes;
    require_integer_data(cx, node, node->inputs[0]);
    require(cx, node, rescale->low <= rescale->high, "a clamp whose bounds are in order");
    node->outputs[0]->type = quantized_type(cx, node, shape_of(node->inputs[0]), rescale->output);
}

static tine_scale requantize_scale(const Node *node) {
    double ratio = (double)node->inputs[0]->type.quantization.scale / output_of(node).quantization.scale;
    return fixed_scale(ldexp(ratio, -REQUANTIZE_HEADROOM));
}

static tine_format requantize_format(const Node *node) {
    const Rescale *rescale = node->attributes;
    return clamped_format(rescale->output, rescale->low, rescale->high);
}

static void evaluate_requantize(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    (void)cx;
    tine_scale scale = requantize_scale(node);
    tine_format format = requantize_format(node);
    for (int64_t i = 0, count = tensor_count(outputs); i < count; i++)
        set_integer(
            outputs, i,
            tine_narrow(tine_rescale_any(get_steps(inputs, i) * (1 << REQUANTIZE_HEADROOM), scale), format));
}

static void lower_requantize(Lowering *lowering, const Node *node) {
    static const Kernel kernel = {"requantize_int", "unary_int.h", "vector_int.h", false};
    Step *step = call_strided(lowering, &kernel, 1, (View){0});
    set_format_field(lowering, step, "input", format_of(node->inputs[0]->type));
    set_format_field(lowering, step, "output", requantize_format(node));
    set_scale_field(lowering, step, "scale", requantize_scale(node));
}

const Operator op_requantize = {CONVERSION("requantize", requantize), RESCALE_ATTRIBUTES};

Value *requantize(Graph *graph, Value *x, Encoding output) {
    if (!is_quantized(x->type)) return quantize(graph, x, output);
    bool is_needless = same_encoding(encoding_of(x->type), output) && !graph->is_retrainable;
    return is_needless ? x : apply_rescale(graph, &op_requantize, x, output);
}

/* reinterpret */

static void infer_reinterpret(Context *cx, Node *node) {
    DType from = dtype_of(node->inputs[0]), to = output_of(node).dtype;
    require(cx, node, from != F32 && to != F32 && to != BOOL && dtype_size(from) == dtype_size(to),
            "integers of one size");
    node->outputs[0]->type = encoded_type(output_of(node), shape_of(node->inputs[0]));
}

static void evaluate_reinterpret(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    (void)cx, (void)node;
    memcpy(outputs->data, inputs->data, type_bytes(inputs->type));
}

static void lower_reinterpret(Lowering *lowering, const Node *node) {
    View view = input_view(lowering, node->inputs[0]);
    view.type = node->outputs[0]->type;
    bind_view(lowering, node->outputs[0], view);
}

static bool locate_reinterpret(const Node *node, int input, const View *result, View *part) {
    *part = *result;
    part->type = node->inputs[input]->type;
    return true;
}

const Operator op_reinterpret = {CONVERSION("reinterpret", reinterpret), OUTPUT_ATTRIBUTE, .is_view = true,
                                 .locate = locate_reinterpret};

Value *reinterpret(Graph *graph, Value *x, Encoding output) {
    return same_encoding(encoding_of(x->type), output) ? x : apply_rescale(graph, &op_reinterpret, x, output);
}

Value *stored_numbers(Graph *graph, Value *x) {
    return reinterpret(graph, x, (Encoding){.dtype = dtype_of(x)});
}

Value *flip_sign_bit(Graph *graph, Value *x) {
    bool is_signed = dtype_of(x) == I8;
    Encoding flipped = {is_signed ? U8 : I8, x->type.quantization};
    flipped.quantization.zero_point += is_signed ? 128 : -128;
    return reinterpret(
        graph, with_number(graph, &op_xor, stored_numbers(graph, x), is_signed ? INT8_MIN : 128), flipped);
}
