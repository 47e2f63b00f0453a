/* Recovers attention from two products round a softmax, and simplifies its operands. */
#include "ops/attention.h"
#include "ir/evaluate.h"
#include "ops/elementwise.h"
#include "ops/matmul.h"
#include "ops/normalize.h"
#include "ops/reduce.h"
#include "ops/views.h"
#include "passes/match.h"
#include "passes/pipeline.h"
#include "passes/product.h"

#include <math.h>

enum { SEARCH_DEPTH = 8 };

/* A score this low gets no weight beside an ordinary one. */
static const double NEGLIGIBLE = -1e6;
/* Adding an ordinary score to this does not change it. */
static const double ABSORBING = -1e30;

/* The value without the reshapes that only lead to it, or NULL if anything else sees one of them. */
static Value *sole_source(Value *value) {
    while (value->uses == 1 && only_reshapes(value->producer)) value = value->producer->inputs[0];
    return value->uses == 1 ? value : NULL;
}

/* The guard for fully masked rows */

static bool negates(Graph *graph, const Node *node) {
    if (node->op == &op_xor)
        return dtype_of(node->inputs[0]) == BOOL && equals_number(graph, node->inputs[1], 1);
    return node->op == &op_equal && equals_number(graph, node->inputs[1], 0);
}

/* Follows a truth value back through negations and changes of type, and notes whether they turn it round. */
static const Node *source_of_truth(Graph *graph, const Value *value, bool *negated) {
    const Node *node = value->producer;
    for (; node; node = node->inputs[0]->producer) {
        if (negates(graph, node))
            *negated = !*negated;
        else if (node->op != &op_cast &&
                 !(node->op == &op_not_equal && equals_number(graph, node->inputs[1], 0)))
            break;
    }
    return node;
}

static bool tests_for_masked_rows(Graph *graph, const Value *condition, const Value *scores) {
    bool negated = false;
    const Node *row = source_of_truth(graph, condition, &negated);
    if (!row || row->op != (negated ? &op_reduce_max : &op_reduce_min)) return false;
    if (ATTRIBUTES_OF(Reduce, row).axes != 1 << (rank_of(scores) - 1)) return false;
    const Node *test = source_of_truth(graph, row->inputs[0], &negated);
    return has_constant_operand(test, negated ? &op_not_equal : &op_equal) && test->inputs[0] == scores &&
           equals_number(graph, test->inputs[1], -INFINITY);
}

/* The scores of a softmax that only this value uses, with or without the guard; else NULL. */
static Value *scores_behind(Graph *graph, Value *weights) {
    weights = sole_source(weights);
    const Node *guard = made_by(weights, &op_where);
    const Node *node = solely_made_by(guard ? guard->inputs[2] : weights, &op_softmax);
    if (!node || node->inputs[0]->uses != (guard ? 2 : 1)) return NULL;
    if (!guard) return node->inputs[0];
    bool is_guard = equals_number(graph, guard->inputs[1], 0) &&
                    count_of(weights) == count_of(node->inputs[0]) &&
                    tests_for_masked_rows(graph, guard->inputs[0], node->inputs[0]);
    return is_guard ? node->inputs[0] : NULL;
}

/* Scores */

/* scale * product + mask, as [batch, heads, queries, keys] */
typedef struct {
    Shape shape;
    const Node *product;
    double scale;
    Value *mask;
    bool takes_no_more_masks;
} Scores;

static void add_to_mask(Graph *graph, Scores *scores, const Node *user, Value *term) {
    Shape from = shape_of(user->outputs[0]);
    Value *shaped = reshape_operand(graph, term, from, scores->shape);
    if (!shaped) shaped = reshape(graph, broadcast(graph, term, from), scores->shape);
    shaped = with_number(graph, &op_mul, shaped, scores->scale);
    scores->mask = scores->mask ? add(graph, scores->mask, shaped) : shaped;
}

static bool every_row_has(Graph *graph, Value *condition, bool wanted) {
    if (!condition->is_constant) return false;
    Value *best = reduce(graph, wanted ? &op_reduce_max : &op_reduce_min, cast(graph, condition, F32),
                         1 << (rank_of(condition) - 1));
    return equals_number(graph, best, wanted);
}

/* Whether `where` with its operand `filler` acts like adding that: it absorbs any score, or no row is all
 * fillers. */
static bool fills_like_mask(Graph *graph, const Node *node, int filler, Scores *scores) {
    double number;
    if (!as_number(graph, node->inputs[filler], &number) || scores->scale <= 0) return false;
    if (fmax(number, number * scores->scale) <= ABSORBING) {
        scores->takes_no_more_masks |= isfinite(number); /* it would replace one below it, not add to that */
        return true;
    }
    scores->takes_no_more_masks = true;
    return number * scores->scale <= NEGLIGIBLE && !scores->mask &&
           size_of(node->outputs[0], -1) == scores->shape.dims[3] &&
           every_row_has(graph, node->inputs[0], filler == 2);
}

static bool match_scores(Graph *graph, const Node *node, Scores *scores, int depth);

static bool match_operand(Graph *graph, const Node *node, int index, Scores *scores, int depth) {
    const Value *value = node->inputs[index];
    return count_of(value) == shape_count(scores->shape) &&
           match_scores(graph, value->producer, scores, depth - 1);
}

/* What the node adds to its other operand, if `index` is the one that masks; else NULL. */
static Value *masking_term(Graph *graph, const Node *node, int index, Scores *scores) {
    if (node->op == &op_add) return node->inputs[index];
    if (!fills_like_mask(graph, node, index, scores)) return NULL;
    Value *zero = scalar(graph, F32, 0), *filler = node->inputs[index];
    return where(graph, node->inputs[0], index == 1 ? filler : zero, index == 1 ? zero : filler);
}

/* The last two operands of `add` or `where` are the scores and the mask, in either order. */
static bool match_masking(Graph *graph, const Node *node, Scores *scores, int depth) {
    int last = node->input_count - 1;
    /* Asked first, because a failed try leaves uses of its term behind. */
    bool is_unshared[] = {node->inputs[last - 1]->uses == 1, node->inputs[last]->uses == 1};
    for (int swap = 0; swap < 2 && !scores->takes_no_more_masks; swap++) {
        Scores tried = *scores;
        if (!is_unshared[swap]) continue;
        Value *term = masking_term(graph, node, last - swap, &tried);
        if (!term) continue;
        add_to_mask(graph, &tried, node, term);
        if (!match_operand(graph, node, last - !swap, &tried, depth)) continue;
        *scores = tried;
        return true;
    }
    return false;
}

static bool match_scores(Graph *graph, const Node *node, Scores *scores, int depth) {
    double factor = 1;
    if (!node || depth == 0) return false;
    if (node->op == &op_add || node->op == &op_where) return match_masking(graph, node, scores, depth);
    if (only_reshapes(node) || as_scaling(graph, node, &factor)) {
        scores->scale *= factor;
        return node->inputs[0]->uses == 1 && match_operand(graph, node, 0, scores, depth);
    }
    scores->product = node;
    return node->op == &op_matmul && size_of(node->outputs[0], -2) == scores->shape.dims[2] &&
           size_of(node->outputs[0], -1) == scores->shape.dims[3];
}

static Value *as_heads(Graph *graph, Value *x, Shape scores) {
    return reshape(graph, x, SHAPE(scores.dims[0], scores.dims[1], size_of(x, -2), size_of(x, -1)));
}

static Value *transposed(Graph *graph, Value *matrices) {
    return swap_axes(graph, matrices, rank_of(matrices) - 2, rank_of(matrices) - 1);
}

/* The product of the two as attention, or NULL. */
static Value *as_attention(Graph *graph, Value *weights, Value *values) {
    Value *logits = scores_behind(graph, weights);
    if (!logits || size_of(logits, -1) != size_of(weights, -1)) return NULL;
    int64_t queries = size_of(weights, -2), keys = size_of(weights, -1);
    int64_t heads = rank_of(logits) > 2 && size_of(logits, -2) == queries ? size_of(logits, -3) : 1;
    Scores scores = {SHAPE(count_of(weights) / (heads * queries * keys), heads, queries, keys), .scale = 1};
    if (!match_scores(graph, logits->producer, &scores, SEARCH_DEPTH) || !isnormal((float)scores.scale))
        return NULL;
    Value *query = as_heads(graph, scores.product->inputs[0], scores.shape);
    Value *key = as_heads(graph, transposed(graph, scores.product->inputs[1]), scores.shape);
    Value *result = attention(graph, query, key, as_heads(graph, values, scores.shape), scores.mask,
                              (Attention){.scale = (float)scores.scale});
    return reshape(graph, result, shape_with(shape_of(weights), rank_of(weights) - 1, size_of(values, -1)));
}

static Value *recover(Graph *graph, Node *node) {
    return as_attention(graph, node->inputs[0], node->inputs[1]);
}

/* Channels-first models write values' * weights'. */
static Value *recover_transposed(Graph *graph, Node *node) {
    const Node *moved = solely_made_by(sole_source(node->inputs[1]), &op_transpose);
    if (!moved) return NULL;
    Value *weights = moved->inputs[0], *columns = node->inputs[1];
    Shape order = ATTRIBUTES_OF(Transpose, moved).order;
    if (fixed_axes(order) != order.rank - 2 || size_of(weights, -1) != size_of(columns, -2) ||
        size_of(weights, -2) != size_of(columns, -1))
        return NULL;
    Value *result = as_attention(graph, weights, transposed(graph, node->inputs[0]));
    return result ? reshape(graph, transposed(graph, result), shape_of(node->outputs[0])) : NULL;
}

/* Operands */

static Value *rebuild_with(Graph *graph, const Node *node, int index, Value *input, Attention attributes) {
    Value *inputs[ATTENTION_INPUT_COUNT];
    for (int i = 0; i < ATTENTION_INPUT_COUNT; i++) inputs[i] = i == index ? input : node->inputs[i];
    return add_node(graph, &op_attention, inputs, ATTENTION_INPUT_COUNT, &attributes)->outputs[0];
}

/* The value without a scaling that lies under its views, or NULL. */
static Value *unscaled(Graph *graph, const Value *value, double *factor, int depth) {
    const Node *node = value->producer;
    if (!node || value->uses > 1 || depth == 0) return NULL;
    if (as_scaling(graph, node, factor)) return node->inputs[0];
    Value *x = node->op->is_view ? unscaled(graph, node->inputs[0], factor, depth - 1) : NULL;
    return x ? with_input(graph, node, 0, x) : NULL;
}

static Value *absorb_scale(Graph *graph, Node *node) {
    for (int i = ATTENTION_QUERY; i <= ATTENTION_KEY; i++) {
        Attention attributes = ATTRIBUTES_OF(Attention, node);
        double factor = 0;
        Value *x = unscaled(graph, node->inputs[i], &factor, SEARCH_DEPTH);
        attributes.scale = (float)(attributes.scale * factor);
        if (x && isnormal(attributes.scale)) return rebuild_with(graph, node, i, x, attributes);
    }
    return NULL;
}

static bool is_causal_mask(Graph *graph, Value *mask, int64_t queries, int64_t keys) {
    if (!mask->is_constant || size_of(mask, 2) != queries || size_of(mask, 3) != keys) return false;
    Tensor tensor = constant_tensor(graph->cx, mask);
    for (int64_t i = 0; i < tensor_count(&tensor); i++) {
        double entry = get_real(&tensor, i);
        if (!(i % keys <= i / keys % queries ? entry == 0 : entry <= NEGLIGIBLE)) return false;
    }
    return true;
}

static Value *simplify_mask(Graph *graph, Node *node) {
    Attention attributes = ATTRIBUTES_OF(Attention, node);
    Value *mask = node->inputs[ATTENTION_MASK];
    if (!mask) return NULL;
    if (made_by(mask, &op_broadcast)) return with_input(graph, node, ATTENTION_MASK, skip_broadcast(mask));
    if (equals_number(graph, mask, 0)) return with_input(graph, node, ATTENTION_MASK, NULL);
    if (!is_causal_mask(graph, mask, size_of(node->inputs[ATTENTION_QUERY], 2),
                        size_of(node->inputs[ATTENTION_KEY], 2)))
        return NULL;
    attributes.causal = true;
    return rebuild_with(graph, node, ATTENTION_MASK, NULL, attributes);
}

/* Keys or values from before each head was repeated for its group, or NULL. */
static Value *unrepeated(Graph *graph, Value *heads) {
    Value *repeated = skip_reshapes(heads), *core = skip_broadcast(repeated);
    Shape shape = shape_of(heads);
    int64_t group = count_of(repeated) / count_of(core);
    if (group == 1 || shape.dims[1] % group != 0) return NULL;
    Shape split = SHAPE(shape.dims[0], shape.dims[1] / group, group, shape.dims[2], shape.dims[3]);
    core = reshape_operand(graph, core, shape_of(repeated), split);
    return core && size_of(core, 2) == 1 ? remove_axis(graph, core, 2) : NULL;
}

static Value *share_key_heads(Graph *graph, Node *node) {
    Value *key = unrepeated(graph, node->inputs[ATTENTION_KEY]);
    Value *value = unrepeated(graph, node->inputs[ATTENTION_VALUE]);
    if (!key || !value || size_of(key, 1) != size_of(value, 1)) return NULL;
    return attention(graph, node->inputs[ATTENTION_QUERY], key, value, node->inputs[ATTENTION_MASK],
                     ATTRIBUTES_OF(Attention, node));
}

const Rule attention_operand_rules[] = {
    {&op_attention, absorb_scale},
    {&op_attention, simplify_mask},
    {&op_attention, share_key_heads},
    {0},
};

static const Rule rules[] = {{&op_matmul, recover}, {&op_matmul, recover_transposed}, {0}};

void recover_attention(Graph *graph) { REWRITE(graph, SIMPLE_RULES, rules, attention_operand_rules); }
