/* Conversions to, from and between encodings. */
#include "base/arithmetic.h"
#include "hifi/rules.h"
#include "lower/strided.h"
#include "ops/checks.h"
#include "ops/integer_product.h"
#include "ops/quantized.h"
#include "program/rows.h"

static Step *lower_quantize(Lowering *lowering, const Node *node) {
    enum { LONGEST_RUN = 256, BYTES_PER_ELEMENT = 8 };
    Type output = node->outputs[0]->type;
    bool is_divided = node->op == &op_quantize_away;
    int64_t run = clamp_to(lowering->block_bytes / BYTES_PER_ELEMENT, 1,
                           min_of(LONGEST_RUN, shape_count(output.shape)));
    Step *step =
        call_on_dense_rows(lowering, named_kernel(lowering, "hifi_quantize.h", "quantize"), 1, (View){0});
    step->role = ROLE_CONVERT;
    add_whole_operand(lowering->cx, step, scratch(lowering, F32, 2 * run));
    set_field(lowering, step, "run", run);
    set_field(lowering, step, "is_divided", is_divided);
    set_float_field(lowering, step, "factor",
                    is_divided ? output.quantization.scale : 1.0F / output.quantization.scale);
    set_format_field(lowering, step, "output", format_of(output));
    return step;
}

const Rule quantize_rule = {NULL, lower_quantize};

static Step *lower_dequantize(Lowering *lowering, const Node *node) {
    Type input = node->inputs[0]->type;
    Step *step = call_on_dense_rows(
        lowering, typed_kernel(lowering, "hifi_rows.h", "dequantize", input.dtype), 1, (View){0});
    step->role = ROLE_CONVERT;
    set_float_field(lowering, step, "factor", input.quantization.scale);
    set_format_field(lowering, step, "input", format_of(input));
    return step;
}

const Rule dequantize_rule = {NULL, lower_dequantize};

/* A ReLU, mostly. */
static bool only_clamps(const Node *node) {
    return same_encoding(encoding_of(node->inputs[0]->type), encoding_of(node->outputs[0]->type));
}

static tine_scale ratio_of(const Node *node) {
    return fixed_scale((double)node->inputs[0]->type.quantization.scale /
                       node->outputs[0]->type.quantization.scale);
}

/* The library has no headroom and no clamp, which may or may not change a result. */
static bool agrees_on_every_input(Context *cx, const Node *node) {
    tine_format from = format_of(node->inputs[0]->type), to = format_of(node->outputs[0]->type);
    tine_scale ratio = ratio_of(node);
    Shape shape = SHAPE(from.max - from.min + 1);
    Tensor inputs = new_tensor(cx, with_shape(node->inputs[0]->type, shape));
    Tensor results = new_tensor(cx, with_shape(node->outputs[0]->type, shape));
    for (int32_t x = from.min; x <= from.max; x++) set_integer(&inputs, x - from.min, x);
    node->op->evaluate(cx, node, &inputs, &results);
    bool agrees = can_rescale(greatest_steps(inputs.type), ratio);
    for (int64_t i = 0; agrees && i < shape.dims[0]; i++)
        agrees = get_integer(&results, i) ==
                 tine_narrow(tine_rescale(get_steps(&inputs, i), ratio.multiplier, ratio.shift), to);
    release_tensor(cx, &inputs);
    release_tensor(cx, &results);
    return agrees;
}

static const char *requantize_obstacle(const Lowering *lowering, const Node *node) {
    if (dtype_of(node->inputs[0]) == I8 && dtype_of(node->outputs[0]) == I16)
        return "it has no form that mixes int8 and int16";
    if (lowering->program->is_retrainable) return "it might round otherwise with retrained scales";
    return only_clamps(node) || agrees_on_every_input(lowering->cx, node)
               ? NULL
               : "it would round some input otherwise";
}

static Step *lower_requantize(Lowering *lowering, const Node *node) {
    const Rescale *rescale = node->attributes;
    Type input = node->inputs[0]->type;
    const char *name = only_clamps(node)                      ? "clamp"
                       : input.dtype == rescale->output.dtype ? "requantize"
                                                              : "narrow";
    Step *step =
        call_on_dense_rows(lowering, typed_kernel(lowering, "hifi_rows.h", name, input.dtype), 1, (View){0});
    set_format_field(lowering, step, "input", format_of(input));
    set_format_field(lowering, step, "output", clamped_format(rescale->output, rescale->low, rescale->high));
    set_scale_field(lowering, step, "scale", ratio_of(node));
    return step;
}

const Rule requantize_rule = {requantize_obstacle, lower_requantize};
