/* Shortcuts in arithmetic that may move a result's last bit, or the sign of a zero. It is left alone on
 * the way to anything that would magnify that, as floor(x / 49) does. */
#include "ops/concat.h"
#include "ops/elementwise.h"
#include "ops/index.h"
#include "ops/reduce.h"
#include "ops/views.h"
#include "passes/match.h"
#include "passes/pipeline.h"

#include <math.h>

/* Factors in this range cannot make an ordinary number overflow or vanish by changing places. */
static bool is_moderate(double number) { return fabs(number) >= 0x1p-32 && fabs(number) <= 0x1p32; }

static Value *division_is_product(Graph *graph, Node *node) {
    if (dtype_of(node->inputs[1]) != F32 || !all_elements(graph, node->inputs[1], is_moderate)) return NULL;
    return multiply(graph, node->inputs[0], divide(graph, scalar(graph, F32, 1), node->inputs[1]));
}

static bool is_moderate_scaling(Graph *graph, const Node *node) {
    return has_constant_operand(node, &op_mul) && all_elements(graph, node->inputs[1], is_moderate);
}

static Value *merge_factors(Graph *graph, Node *node) {
    const Node *inner = solely_made_by(node->inputs[0], &op_mul);
    if (!inner || !is_moderate_scaling(graph, inner) || !is_moderate_scaling(graph, node)) return NULL;
    Value *both = multiply(graph, inner->inputs[1], node->inputs[1]);
    if (count_of(both) > count_of(inner->inputs[1]) + count_of(node->inputs[1])) return NULL;
    return multiply(graph, inner->inputs[0], both);
}

/* A power spectrum is often written as the square of a magnitude. */
static Value *cancel_root(Graph *graph, Node *node) {
    if (node->inputs[0] != node->inputs[1]) return NULL;
    const Node *view = made_by(node->inputs[0], &op_reshape);
    const Node *root = made_by(view ? view->inputs[0] : node->inputs[0], &op_sqrt);
    if (!root || !is_never_negative(graph, root->inputs[0])) return NULL;
    return reshape(graph, root->inputs[0], shape_of(node->outputs[0]));
}

static Value *square_magnitude(Graph *graph, Node *node) {
    const Node *magnitude = node->inputs[0] == node->inputs[1] ? made_by(node->inputs[0], &op_hypot) : NULL;
    if (!magnitude) return NULL;
    Value *first = multiply(graph, magnitude->inputs[0], magnitude->inputs[0]);
    return add(graph, first, multiply(graph, magnitude->inputs[1], magnitude->inputs[1]));
}

static Value *drop_zero(Graph *graph, Node *node) {
    return has_constant_operand(node, &op_add) && equals_number(graph, node->inputs[1], 0) ? node->inputs[0]
                                                                                           : NULL;
}

static const Rule rules[] = {
    {&op_div, division_is_product}, {&op_mul, merge_factors}, {&op_mul, cancel_root},
    {&op_mul, square_magnitude},    {&op_add, drop_zero},     {0},
};

static bool is_one_of(const Operator *op, const Operator *const *list) {
    while (*list && *list != op) list++;
    return *list;
}

/* What the users of a value need of it. */
enum { NEEDS_LAST_BIT = 1, NEEDS_ZERO_SIGN = 2 };

static int needs_of_input(const Node *node, int index, int needs_of_result) {
    static const Operator *const jump[] = {&op_floor,     &op_ceil,  &op_round, &op_trunc,
                                           &op_sign,      &op_cast,  &op_fmod,  &op_remainder,
                                           &op_floor_div, &op_top_k, NULL};
    static const Operator *const see_sign[] = {&op_atan2, &op_copysign,  &op_rsqrt,
                                               &op_pow,   &op_floor_div, NULL};
    static const Operator *const pass_on[] = {&op_concat, &op_pad,        &op_take,       &op_gather,
                                              &op_put,    &op_scatter,    &op_sum,        &op_running_sum,
                                              &op_mean,   &op_reduce_max, &op_reduce_min, NULL};
    const Operator *op = node->op;
    int needs = op->elementwise || op->is_view || is_one_of(op, pass_on) ? needs_of_result : 0;
    if (is_one_of(op, jump) || (op->elementwise && op->elementwise->is_predicate)) needs |= NEEDS_LAST_BIT;
    if (is_one_of(op, see_sign) || (op == &op_div && index == 1)) needs |= NEEDS_ZERO_SIGN;
    return needs;
}

typedef struct {
    uint8_t *needs; /* by value id */
    int value_count;
    int current; /* the needs of the node that the new ones stand for */
} Needs;

static Value *visit(Graph *graph, Node *node, void *data) {
    Needs *table = data;
    if (node->outputs[0]->id < table->value_count) table->current = table->needs[node->outputs[0]->id];
    int harm = node->op == &op_add ? NEEDS_ZERO_SIGN : NEEDS_LAST_BIT;
    return table->current & harm ? NULL : apply_rules(graph, node, rules);
}

void merge_scales(Graph *graph) {
    Needs table = {NEW_ARRAY(graph->cx, uint8_t, graph->value_count), graph->value_count, 0};
    for (int i = graph->nodes.count - 1; i >= 0; i--) {
        const Node *node = graph->nodes.items[i];
        for (int j = 0; j < node->input_count; j++)
            if (node->inputs[j])
                table.needs[node->inputs[j]->id] |=
                    (uint8_t)needs_of_input(node, j, table.needs[node->outputs[0]->id]);
    }
    if (sweep(graph, visit, &table)) REWRITE(graph, SIMPLE_RULES);
}
