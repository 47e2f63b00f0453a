/* Recovers layer norm and RMS norm from their formulas, and folds a gain and a bias into them. */
#include "ops/elementwise.h"
#include "ops/normalize.h"
#include "ops/reduce.h"
#include "ops/views.h"
#include "passes/match.h"
#include "passes/pipeline.h"
#include "passes/product.h"

#include <assert.h>
#include <math.h>

/* A value that is factor * mean(of) over the axes. */
typedef struct {
    Value *of;
    int64_t axes;
    double factor;
} Average;

static bool as_average(Graph *graph, Value *value, Average *average) {
    double factor = 1;
    if (as_scaling(graph, value->producer, &factor)) value = value->producer->inputs[0];
    const Node *node = made_by(value, &op_sum) ? value->producer : made_by(value, &op_mean);
    if (!node || dtype_of(value) != F32) return false;
    if (node->op == &op_sum) factor *= (double)count_of(node->inputs[0]) / (double)count_of(value);
    bool is_one = fabs(factor - 1) < 0x1p-22; /* 1 / n was rounded to a float */
    *average = (Average){node->inputs[0], ATTRIBUTES_OF(Reduce, node).axes, is_one ? 1 : factor};
    return factor > 0;
}

/* The x of x - mean(x), or NULL. */
static Value *uncentred(Graph *graph, const Value *value, int64_t axes) {
    const Node *node = made_by(value, &op_sub);
    Average average;
    if (!node || !as_average(graph, node->inputs[1], &average)) return NULL;
    return average.of == node->inputs[0] && average.axes == axes && average.factor == 1 ? average.of : NULL;
}

/* NULL unless the axes are a single one, or the last ones. */
static Value *norm_over(Graph *graph, const Operator *op, Value *x, int64_t axes, float epsilon) {
    int first = 0, last = rank_of(x) - 1;
    while (first < last && !(axes >> first & 1)) first++;
    if (axes == 1 << first)
        return move_axis(graph, norm(graph, op, move_axis(graph, x, first, last), NULL, NULL, epsilon), last,
                         first);
    if (axes != (2 << last) - (1 << first)) return NULL;
    Shape rows = shape_with(shape_of(x), first, shape_product(shape_of(x), first, last + 1));
    rows.rank = first + 1;
    return reshape(graph, norm(graph, op, reshape(graph, x, rows), NULL, NULL, epsilon), shape_of(x));
}

/* x / sqrt(spread) as a norm times `factor`, if the spread is an average of x's squares plus a number. */
static Value *as_norm(Graph *graph, Value *x, Value *spread, double *factor) {
    assert(x);
    double epsilon = 0;
    if (has_constant_operand(spread->producer, &op_add) &&
        as_number(graph, spread->producer->inputs[1], &epsilon))
        spread = spread->producer->inputs[0];
    Average average;
    if (!as_average(graph, spread, &average) || !(epsilon >= 0) || isinf(epsilon)) return NULL;
    const Node *square = made_by(average.of, &op_mul);
    if (!square || square->inputs[0] != x || square->inputs[1] != x) return NULL;
    *factor = 1 / sqrt(average.factor);
    Value *source = uncentred(graph, x, average.axes);
    return norm_over(graph, source ? &op_layer_norm : &op_rms_norm, source ? source : x, average.axes,
                     (float)(epsilon / average.factor));
}

/* A node whose result is the product, times the reciprocal square root of `spread` in place of factor `root`.
 */
static Value *join_norm(Graph *graph, const Node *node, Product product, int root, Value *spread) {
    for (int x = 0; x < product.count; x++) {
        double factor;
        Value *normalised = as_norm(graph, product.factors[x], spread, &factor);
        if (!normalised) continue;
        product.coefficient *= factor;
        return join_factors(graph, node, product, root, x, normalised);
    }
    return NULL;
}

static Value *recover_from_product(Graph *graph, Node *node) {
    Product product = as_product(graph, node);
    Value *result = NULL;
    for (int i = 0; i < product.count && !result; i++) {
        const Node *root = solely_made_by(product.factors[i], &op_rsqrt);
        if (root) result = join_norm(graph, node, product, i, root->inputs[0]);
    }
    return result;
}

static Value *recover_from_quotient(Graph *graph, Node *node) {
    const Node *root = solely_made_by(node->inputs[1], &op_sqrt),
               *top = solely_made_by(node->inputs[0], &op_mul);
    if (!root) return NULL;
    Product product = top ? as_product(graph, top) : (Product){1, {node->inputs[0]}, 1};
    return join_norm(graph, node, product, product.count, root->inputs[0]);
}

static const Rule rules[] = {{&op_mul, recover_from_product}, {&op_div, recover_from_quotient}, {0}};

void recover_norms(Graph *graph) { REWRITE(graph, SIMPLE_RULES, rules); }

/* A product or sum with a constant along the normalised axis. */
static Value *fold_into_norm(Graph *graph, Node *node) {
    Value *x = node->inputs[0];
    const Node *inner = made_by(x, &op_rms_norm) ? x->producer : made_by(x, &op_layer_norm);
    if (!inner || x->uses > 1 || !has_constant_operand(node, node->op)) return NULL;
    Value *operand = along_last_axis(graph, node->inputs[1], x);
    Value *gain = inner->inputs[NORM_GAIN], *bias = inner->inputs[NORM_BIAS];
    if (!operand || !all_finite(graph, operand)) return NULL;
    if ((gain && !gain->is_constant) || (bias && !bias->is_constant)) return NULL;
    if (node->op == &op_mul) gain = gain ? multiply(graph, gain, operand) : operand;
    if (bias || node->op == &op_add) bias = bias ? binary(graph, node->op, bias, operand) : operand;
    graph->origin = inner->origin;
    return norm(graph, inner->op, inner->inputs[NORM_X], gain, bias, ATTRIBUTES_OF(Norm, inner).epsilon);
}

const Rule norm_operand_rules[] = {{&op_mul, fold_into_norm}, {&op_add, fold_into_norm}, {0}};
