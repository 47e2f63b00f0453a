/* Identities of elementwise operators that hold for every operand, NaN and infinity included. */
#include "ops/elementwise.h"
#include "ops/views.h"
#include "passes/match.h"
#include "passes/pipeline.h"

#include <math.h>

/* A value as the node's result, whose other operands may have widened it. */
static Value *as_result(Graph *graph, const Node *node, Value *value) {
    return broadcast(graph, value, shape_of(node->outputs[0]));
}

static Value *broadcast_afterwards(Graph *graph, Node *node) {
    if (!node->op->elementwise) return NULL;
    Value *inputs[MOST_OPERANDS];
    bool found = false;
    for (int i = 0; i < node->input_count; i++) {
        inputs[i] = skip_broadcast(node->inputs[i]);
        found |= inputs[i] != node->inputs[i];
    }
    return found ? as_result(graph, node, rebuild_node(graph, node, inputs)->outputs[0]) : NULL;
}

static Value *move_constant_right(Graph *graph, Node *node) {
    return node->inputs[0]->is_constant ? binary(graph, node->op, node->inputs[1], node->inputs[0]) : NULL;
}

static Value *subtraction_is_addition(Graph *graph, Node *node) {
    if (!node->inputs[1]->is_constant || dtype_of(node->inputs[1]) != F32) return NULL;
    return add(graph, node->inputs[0], unary(graph, &op_neg, node->inputs[1]));
}

/* As in scores - 1e9 * hidden. Quantization knows masks as numbers far below zero. */
static Value *subtracted_mask_is_added(Graph *graph, Node *node) {
    const Node *mask = made_by(node->inputs[1], &op_mul);
    double factor;
    if (!mask || dtype_of(node->inputs[1]) != F32 || !as_number(graph, mask->inputs[1], &factor) ||
        !(-fabs(factor) <= MASKED_LOGIT))
        return NULL;
    return add(graph, node->inputs[0], with_input(graph, mask, 1, unary(graph, &op_neg, mask->inputs[1])));
}

static Value *drop_one(Graph *graph, Node *node) {
    return equals_number(graph, node->inputs[1], 1) ? as_result(graph, node, node->inputs[0]) : NULL;
}

/* Adding a float zero changes -0; scales.c knows where that matters. */
static Value *drop_integer_zero(Graph *graph, Node *node) {
    bool is_idle = dtype_of(node->inputs[1]) != F32 && equals_number(graph, node->inputs[1], 0);
    return is_idle ? as_result(graph, node, node->inputs[0]) : NULL;
}

static bool is_power_of_two(double number) {
    int exponent;
    return fabs(frexp(number, &exponent)) == 0.5 && isnormal((float)(1 / number));
}

static Value *exact_division_is_product(Graph *graph, Node *node) {
    if (dtype_of(node->inputs[1]) != F32 || !all_elements(graph, node->inputs[1], is_power_of_two))
        return NULL;
    return multiply(graph, node->inputs[0], divide(graph, scalar(graph, F32, 1), node->inputs[1]));
}

static Value *reciprocal_root(Graph *graph, Node *node) {
    const Node *root = solely_made_by(node->inputs[1], &op_sqrt);
    if (!root || !equals_number(graph, node->inputs[0], 1)) return NULL;
    return as_result(graph, node, unary(graph, &op_rsqrt, root->inputs[0]));
}

static Value *small_power(Graph *graph, Value *x, double exponent) {
    if (exponent == 1) return x;
    if (exponent == 2) return multiply(graph, x, x);
    if (exponent == 3) return multiply(graph, multiply(graph, x, x), x);
    if (exponent == 4) return small_power(graph, multiply(graph, x, x), 2);
    if (dtype_of(x) != F32) return NULL;
    if (exponent == -1) return divide(graph, scalar(graph, F32, 1), x);
    /* A root differs from the power at -0 and -inf. */
    if (fabs(exponent) != 0.5 || !is_never_negative(graph, x)) return NULL;
    return unary(graph, exponent > 0 ? &op_sqrt : &op_rsqrt, x);
}

static Value *expand_power(Graph *graph, Node *node) {
    double exponent;
    if (!as_number(graph, node->inputs[1], &exponent)) return NULL;
    Value *power = small_power(graph, node->inputs[0], exponent);
    return power ? as_result(graph, node, power) : NULL;
}

static Value *merge_clamps(Graph *graph, Node *node) {
    Bounds first, second;
    Value *x = node->inputs[0];
    if (!as_clamp(graph, node, &second)) return NULL;
    if (second.low == -INFINITY && second.high == INFINITY) return x;
    if (x->uses > 1 || !as_clamp(graph, x->producer, &first)) return NULL;
    Bounds both = chain_bounds(first, second);
    return clamp(graph, x->producer->inputs[0], both.low, both.high);
}

/* Negating twice, and `xor` twice with the same operand. */
static Value *cancel_pair(Graph *graph, Node *node) {
    const Node *inner = made_by(node->inputs[0], node->op);
    if (!inner || (node->input_count == 2 && inner->inputs[1] != node->inputs[1])) return NULL;
    return as_result(graph, node, inner->inputs[0]);
}

static Value *choose_branch(Graph *graph, Node *node) {
    double condition = 1;
    if (node->inputs[1] != node->inputs[2] && !as_number(graph, node->inputs[0], &condition)) return NULL;
    return as_result(graph, node, node->inputs[condition != 0 ? 1 : 2]);
}

static bool holds_all_of(DType wide, DType narrow) {
    if (is_float(wide)) return dtype_size(narrow) < dtype_size(wide);
    const DTypeInfo *a = dtype_info(wide), *b = dtype_info(narrow);
    return !is_float(narrow) && a->min <= b->min && a->max >= b->max;
}

static Value *drop_cast(Graph *graph, Node *node) {
    (void)graph;
    Value *x = node->inputs[0];
    if (made_by(x, &op_cast) && holds_all_of(dtype_of(x), dtype_of(x->producer->inputs[0])) &&
        dtype_of(x) != dtype_of(node->outputs[0]))
        x = x->producer->inputs[0];
    return same_type(x->type, node->outputs[0]->type) ? x : NULL;
}

const Rule arithmetic_rules[] = {
    {NULL, broadcast_afterwards},
    {&op_add, move_constant_right},
    {&op_mul, move_constant_right},
    {&op_minimum, move_constant_right},
    {&op_maximum, move_constant_right},
    {&op_sub, subtraction_is_addition},
    {&op_sub, subtracted_mask_is_added},
    {&op_add, drop_integer_zero},
    {&op_sub, drop_integer_zero},
    {&op_mul, drop_one},
    {&op_div, drop_one},
    {&op_div, exact_division_is_product},
    {&op_div, reciprocal_root},
    {&op_pow, expand_power},
    {&op_clamp, merge_clamps},
    {&op_minimum, merge_clamps},
    {&op_maximum, merge_clamps},
    {&op_neg, cancel_pair},
    {&op_xor, cancel_pair},
    {&op_where, choose_branch},
    {&op_cast, drop_cast},
    {0},
};
