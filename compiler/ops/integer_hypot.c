/* The integer form of `hypot`. docs/arithmetic.md states its arithmetic. */
#include "../../runtime/kernels/fixed_math.h"
#include "base/arithmetic.h"
#include "lower/strided.h"
#include "ops/checks.h"
#include "ops/integer_product.h"
#include "ops/spectrum.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    tine_scale legs[2], output;
} Scales;

/* Both legs are counted in 2^-14 of the coarser one's step. */
static Scales scales_of(const Node *node) {
    double a = node->inputs[0]->type.quantization.scale, b = node->inputs[1]->type.quantization.scale;
    double unit = ldexp(fmax(a, b), -14);
    return (Scales){{fixed_scale(a / unit), fixed_scale(b / unit)},
                    fixed_scale(M_SQRT2 * unit / node->outputs[0]->type.quantization.scale)};
}

static void infer_magnitude(Context *cx, Node *node) {
    const Value *a = node->inputs[0], *b = node->inputs[1];
    require_integer_data(cx, node, a);
    require_integer_data(cx, node, b);
    require(cx, node, rank_of(a) == rank_of(b), "inputs of one rank");
    Shape shape = broadcast_shapes(cx, shape_of(a), shape_of(b));
    node->outputs[0]->type =
        quantized_type(cx, node, shape, ((const IntegerHypot *)node->attributes)->output);
}

/* Over sqrt(2). */
static int32_t length_of(int32_t a, int32_t b) {
    int32_t room = 30 - tine_bit_length((uint32_t)max_of(a, b));
    int32_t power = tine_multiply_high(a << room, a << room) + tine_multiply_high(b << room, b << room);
    return tine_fixed_root(power) >> room;
}

static void evaluate_magnitude(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    (void)cx;
    Scales scales = scales_of(node);
    Shape shape = outputs->type.shape;
    Strides strides[] = {broadcast_strides(inputs[0].type.shape), broadcast_strides(inputs[1].type.shape)};
    int64_t index[MAX_RANK] = {0};
    for (int64_t i = 0, count = shape_count(shape); i < count; i++, next_index(shape, index)) {
        int32_t legs[2];
        for (int j = 0; j < 2; j++)
            legs[j] = tine_rescale_any(
                abs(get_steps(&inputs[j], index_offset(shape.rank, index, &strides[j]))), scales.legs[j]);
        set_steps(outputs, i, tine_rescale_any(length_of(legs[0], legs[1]), scales.output));
    }
}

static void lower_magnitude(Lowering *lowering, const Node *node) {
    static const Kernel kernel = {"magnitude_int", "magnitude_int.h", "vector_int.h", false};
    Scales scales = scales_of(node);
    Step *step = call_strided(lowering, &kernel, 2, (View){0});
    set_format_field(lowering, step, "formats.a", format_of(node->inputs[0]->type));
    set_format_field(lowering, step, "formats.b", format_of(node->inputs[1]->type));
    set_format_field(lowering, step, "formats.out", format_of(node->outputs[0]->type));
    set_scale_field(lowering, step, "scales.a", scales.legs[0]);
    set_scale_field(lowering, step, "scales.b", scales.legs[1]);
    set_scale_field(lowering, step, "scales.out", scales.output);
}

const Operator op_integer_hypot = {
    .name = "integer_hypot",
    ATTRIBUTES(IntegerHypot, ATTRIBUTE(IntegerHypot, output, ENCODING)),
    .required_inputs = 2,
    .max_inputs = 2,
    .infer = infer_magnitude,
    .evaluate = evaluate_magnitude,
    .lower = lower_magnitude,
};

Value *quantize_hypot(Graph *graph, const Node *node, const IntegerRequest *request) {
    (void)node;
    Value *legs[2];
    if (!quantize_operands(graph, request->inputs, 2, legs)) return NULL;
    return APPLY(graph, &op_integer_hypot, &(IntegerHypot){request->outputs[0]}, legs[0], legs[1]);
}
