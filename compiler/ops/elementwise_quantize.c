#include "ops/elementwise_quantize.h"

#include "ir/evaluate.h"
#include "ops/checks.h"
#include "ops/elementwise.h"
#include "ops/integer_binary.h"

#include <math.h>

/* A mask only has to reach far below the scores. Its own -inf or -1e9 would leave them no precision. */
static Value *bound_mask(Graph *graph, Value *addend, Encoding sum) {
    double span = (double)(dtype_info(sum.dtype)->max - dtype_info(sum.dtype)->min) * sum.quantization.scale;
    Tensor numbers = constant_tensor(graph->cx, addend);
    for (int64_t i = 0; i < count_of(addend); i++)
        if (get_real(&numbers, i) <= fmin(-64 * span, MASKED_LOGIT))
            return clamp(graph, addend, -2 * span, INFINITY);
    return addend;
}

/* A constant that is repeated costs little, so it gets 16 bits. */
static Value *constant_operand(Graph *graph, const Node *node, Value *real, Encoding output) {
    if (node->op == &op_add || (node->op == &op_sub && node->inputs[0]->is_constant))
        real = bound_mask(graph, real, output);
    if (node->op == &op_maximum ||
        node->op == &op_minimum) /* a huge "no bound" would set the operands' scale */
        real = clamp(graph, real, dequantize_number(dtype_info(output.dtype)->min, output.quantization),
                     dequantize_number(dtype_info(output.dtype)->max, output.quantization));
    return quantize_constant(graph, real, count_of(real) < count_of(node->outputs[0]) ? I16 : output.dtype);
}

Value *quantize_binary(Graph *graph, const Node *node, const IntegerRequest *request) {
    Value *operands[2] = {request->inputs[0], request->inputs[1]};
    const Operator *op = integer_binary_for(node->op);
    if (node->op == &op_div && operands[1]->is_constant) { /* rounding would ruin the smallest divisors */
        op = &op_integer_mul;
        operands[1] = divide(graph, scalar(graph, F32, 1), operands[1]);
    }
    for (int i = 0; i < 2; i++) {
        if (operands[i]->is_constant)
            operands[i] = constant_operand(graph, node, operands[i], request->outputs[0]);
        if (!operands[i]) return NULL;
    }
    Rescale rescale = {request->outputs[0], -INFINITY, INFINITY};
    return add_node(graph, op, operands, 2, &rescale)->outputs[0];
}

Value *quantize_where(Graph *graph, const Node *node, const IntegerRequest *request) {
    (void)node;
    Encoding output = request->outputs[0];
    Value *if_true = stored_numbers(graph, requantize(graph, request->inputs[1], output));
    Value *if_false = stored_numbers(graph, requantize(graph, request->inputs[2], output));
    return reinterpret(graph, where(graph, request->inputs[0], if_true, if_false), output);
}

/* It joins the arithmetic before it, if nothing else reads that. */
Value *quantize_clamp(Graph *graph, const Node *node, const IntegerRequest *request) {
    Value *x = request->inputs[0];
    double low, high;
    if (x->is_constant || !uniform_constant(graph->cx, request->inputs[1], &low) ||
        !uniform_constant(graph->cx, request->inputs[2], &high) || low > high ||
        !has_shape(x, shape_of(node->outputs[0])))
        return NULL;
    Rescale rescale = {request->outputs[0], (float)low, (float)high};
    const Node *before = x->producer, *original = node->inputs[0]->producer;
    if (before && original && node->inputs[0]->uses == 1 && before->op == integer_binary_for(original->op))
        return add_node(graph, before->op, before->inputs, 2, &rescale)->outputs[0];
    return APPLY(graph, &op_requantize, &rescale, x);
}
