#include "passes/product.h"

#include "ops/elementwise.h"
#include "ops/views.h"
#include "passes/match.h"

#include <math.h>

bool as_scaling(Graph *graph, const Node *node, double *factor) {
    if (!has_constant_operand(node, &op_mul) && !has_constant_operand(node, &op_div)) return false;
    if (dtype_of(node->inputs[1]) != F32 || !as_number(graph, node->inputs[1], factor)) return false;
    if (node->op == &op_div) *factor = 1 / *factor;
    return isnormal((float)*factor);
}

Product as_product(Graph *graph, const Node *node) {
    Product product = {1, {node->inputs[0], node->inputs[1]}, 2};
    for (int i = 0, splits = 2; i < product.count;) {
        const Node *inner = solely_made_by(product.factors[i], &op_mul);
        double number;
        if (as_number(graph, product.factors[i], &number) &&
            isnormal((float)(product.coefficient * number))) {
            product.coefficient *= number;
            product.factors[i] = product.factors[--product.count];
        } else if (inner && splits++ < MOST_FACTORS) {
            product.factors[i] = inner->inputs[0];
            product.factors[product.count++] = inner->inputs[1];
        } else {
            i++;
        }
    }
    return product;
}

Value *join_factors(Graph *graph, const Node *node, Product product, int first, int second, Value *joined) {
    for (int i = 0; i < product.count; i++)
        if (i != first && i != second) joined = multiply(graph, joined, product.factors[i]);
    joined = with_number(graph, &op_mul, joined, product.coefficient);
    return broadcast(graph, joined, shape_of(node->outputs[0]));
}
