/* Recovers sigmoid, SiLU, GELU and softmax from their formulas. */
#include "ops/elementwise.h"
#include "ops/normalize.h"
#include "ops/reduce.h"
#include "ops/views.h"
#include "passes/match.h"
#include "passes/pipeline.h"
#include "passes/product.h"

#include <math.h>

enum { TERMS = 4, POLYNOMIAL_DEPTH = 6 };

/* People write the constants of GELU with six digits or more. */
static const double TOLERANCE = 1e-5;

typedef struct {
    double of[TERMS]; /* by power */
} Polynomial;

static bool multiply_polynomials(Polynomial a, Polynomial b, Polynomial *product) {
    for (int i = 0; i < TERMS; i++) {
        for (int j = 0; j < TERMS; j++) {
            if (i + j < TERMS)
                product->of[i + j] += a.of[i] * b.of[j];
            else if (a.of[i] * b.of[j] != 0)
                return false;
        }
    }
    return true;
}

static bool as_polynomial(Graph *graph, Value *value, const Value *x, Polynomial *result, int depth) {
    *result = (Polynomial){{0, value == x}};
    if (value == x || as_number(graph, value, &result->of[0])) return true;
    const Node *node = value->producer;
    Polynomial a, b;
    if (!node || depth == 0 || (node->op != &op_add && node->op != &op_mul && node->op != &op_div))
        return false;
    if (!as_polynomial(graph, node->inputs[0], x, &a, depth - 1)) return false;
    *result = (Polynomial){0};
    if (node->op == &op_div) {
        b = (Polynomial){0};
        return as_scaling(graph, node, &b.of[0]) && multiply_polynomials(a, b, result);
    }
    if (!as_polynomial(graph, node->inputs[1], x, &b, depth - 1)) return false;
    if (node->op == &op_mul) return multiply_polynomials(a, b, result);
    for (int i = 0; i < TERMS; i++) result->of[i] = a.of[i] + b.of[i];
    return true;
}

static bool is_polynomial(Graph *graph, Value *value, const Value *x, Polynomial wanted) {
    Polynomial found;
    if (!as_polynomial(graph, value, x, &found, POLYNOMIAL_DEPTH)) return false;
    for (int i = 0; i < TERMS; i++)
        if (!(fabs(found.of[i] - wanted.of[i]) <= TOLERANCE * fabs(wanted.of[i]))) return false;
    return true;
}

/* activation(x) = x * (offset + slope * curve(argument(x))) */
typedef struct {
    const Operator *activation, *curve;
    double offset, slope;
    Polynomial argument;
} Gating;

#define ROOT_OF_2_OVER_PI (M_2_SQRTPI * M_SQRT1_2)

static const Gating gatings[] = {
    {&op_silu, &op_sigmoid, 0, 1, {{0, 1}}},
    {&op_gelu, &op_erf, 0.5, 0.5, {{0, M_SQRT1_2}}},
    {&op_gelu_tanh, &op_tanh, 0.5, 0.5, {{0, ROOT_OF_2_OVER_PI, 0, 0.044715 * ROOT_OF_2_OVER_PI}}},
};

/* The m for which `gate` is m times the gating's factor for x, or 0. */
static double multiple_of_gate(Graph *graph, const Gating *gating, Value *gate, const Value *x) {
    Value *curve = gate;
    for (int i = 0; i < POLYNOMIAL_DEPTH && curve->uses == 1 && curve->producer; i++)
        if (has_constant_operand(curve->producer, &op_add) || has_constant_operand(curve->producer, &op_mul))
            curve = curve->producer->inputs[0];
    const Node *node = solely_made_by(curve, gating->curve);
    Polynomial line;
    if (!node || !is_polynomial(graph, node->inputs[0], x, gating->argument)) return 0;
    if (!as_polynomial(graph, gate, curve, &line, POLYNOMIAL_DEPTH)) return 0;
    double multiple = line.of[1] / gating->slope;
    return isfinite(multiple) && line.of[0] == multiple * gating->offset ? multiple : 0;
}

static Value *recover_gating(Graph *graph, Node *node) {
    if (dtype_of(node->outputs[0]) != F32) return NULL;
    Product product = as_product(graph, node);
    for (const Gating *gating = gatings; gating < gatings + COUNT_OF(gatings); gating++) {
        for (int gate = 0; gate < product.count; gate++) {
            for (int x = 0; x < product.count; x++) {
                double multiple = multiple_of_gate(graph, gating, product.factors[gate], product.factors[x]);
                if (multiple == 0) continue;
                product.coefficient *= multiple;
                Value *activated = unary(graph, gating->activation, product.factors[x]);
                return join_factors(graph, node, product, gate, x, activated);
            }
        }
    }
    return NULL;
}

/* n / (1 + exp(-x)) */
static Value *recover_sigmoid(Graph *graph, Node *node) {
    const Node *sum = solely_made_by(node->inputs[1], &op_add);
    const Node *power = sum ? solely_made_by(sum->inputs[0], &op_exp) : NULL;
    const Node *negation = power ? made_by(power->inputs[0], &op_neg) : NULL;
    if (!negation || !equals_number(graph, sum->inputs[1], 1)) return NULL;
    Value *product = multiply(graph, node->inputs[0], unary(graph, &op_sigmoid, negation->inputs[0]));
    return broadcast(graph, product, shape_of(node->outputs[0]));
}

static bool reduces(const Node *node, const Value *x, int axis) {
    return node && node->inputs[0] == x && ATTRIBUTES_OF(Reduce, node).axes == 1 << axis;
}

/* The function of x, if `total` is the sum of exp(shifted) and `shifted` is x - max(x), along one axis.
 * Without the maximum, the formula overflows where softmax does not. */
static Value *as_softmax(Graph *graph, const Operator *op, const Value *shifted, const Value *total) {
    const Node *shift = made_by(shifted, &op_sub), *sum = solely_made_by(total, &op_sum);
    const Node *power = sum ? made_by(sum->inputs[0], &op_exp) : NULL;
    if (!shift || !power || power->inputs[0] != shifted) return NULL;
    Value *x = shift->inputs[0];
    for (int axis = 0; axis < rank_of(x); axis++)
        if (reduces(sum, sum->inputs[0], axis) && reduces(made_by(shift->inputs[1], &op_reduce_max), x, axis))
            return softmax(graph, op, x, axis);
    return NULL;
}

/* e / sum(e) with e = exp(shifted) */
static Value *recover_softmax(Graph *graph, Node *node) {
    const Node *power = made_by(node->inputs[0], &op_exp), *sum = made_by(node->inputs[1], &op_sum);
    if (!power || !sum || sum->inputs[0] != node->inputs[0] || node->inputs[0]->uses != 2) return NULL;
    return as_softmax(graph, &op_softmax, power->inputs[0], node->inputs[1]);
}

/* shifted - log(sum(exp(shifted))) */
static Value *recover_log_softmax(Graph *graph, Node *node) {
    const Node *logarithm = solely_made_by(node->inputs[1], &op_log);
    if (!logarithm || node->inputs[0]->uses != 2) return NULL;
    return as_softmax(graph, &op_log_softmax, node->inputs[0], logarithm->inputs[0]);
}

static const Rule rules[] = {
    {&op_div, recover_sigmoid},
    {&op_mul, recover_gating},
    {&op_div, recover_softmax},
    {&op_sub, recover_log_softmax},
    {0},
};

void recover_activations(Graph *graph) {
    REWRITE(graph, SIMPLE_RULES, rules);
    merge_scales(graph); /* the half in GELU may come after the part that was recognised */
}
