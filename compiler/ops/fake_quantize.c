#include "ops/fake_quantize.h"

#include "ops/checks.h"
#include "ops/elementwise.h"
#include "ops/rounding.h"

static void infer_fake_quantize(Context *cx, Node *node) {
    require(cx, node, dtype_of(node->inputs[0]) == F32, "floats");
    require(cx, node, is_integer_data(encoded_type(faked_encoding(node), (Shape){0})),
            "an encoding in int8 or symmetric int16");
    node->outputs[0]->type = node->inputs[0]->type;
}

static void evaluate_fake_quantize(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    (void)cx;
    Encoding encoding = faked_encoding(node);
    const float *x = inputs->data;
    float *y = outputs->data;
    for (int64_t i = 0, count = tensor_count(outputs); i < count; i++)
        y[i] = dequantize_number(quantize_number(x[i], encoding), encoding.quantization);
}

const Operator op_fake_quantize = {
    .name = "fake_quantize",
    ATTRIBUTES(FakeQuantize, ATTRIBUTE(FakeQuantize, output, ENCODING)),
    .required_inputs = 1,
    .max_inputs = 1,
    .elementwise = &(const Elementwise){.arity = 1},
    .infer = infer_fake_quantize,
    .evaluate = evaluate_fake_quantize,
};

Value *fake_quantize(Graph *graph, Value *x, Encoding encoding) {
    return APPLY(graph, &op_fake_quantize, &(FakeQuantize){encoding}, x);
}

Value *spell_out_fake_quantize(Graph *graph, Node *node) {
    const DTypeInfo *stored = dtype_info(faked_encoding(node).dtype);
    Quantization quantization = faked_encoding(node).quantization;
    Value *steps =
        unary(graph, &op_round, with_number(graph, &op_mul, node->inputs[0], 1 / quantization.scale));
    steps = clamp(graph, steps, (double)(stored->min - quantization.zero_point),
                  (double)(stored->max - quantization.zero_point));
    return with_number(graph, &op_mul, steps, quantization.scale);
}
