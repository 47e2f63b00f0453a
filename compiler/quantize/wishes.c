#include "quantize/wishes.h"

#include "ir/evaluate.h"
#include "ops/attention.h"
#include "ops/elementwise.h"
#include "ops/quantized.h"

#include <math.h>

static bool has_given(const Statistics *statistics) { return statistics->given.quantization.scale != 0; }

Encoding wished_encoding(const Wish *wish, DType dtype) {
    if (has_given(&wish->statistics)) return wish->statistics.given;
    Range range = dtype == I16 ? wish->statistics.for_int16 : wish->statistics.for_int8;
    return range_encoding(range.low, range.high, dtype);
}

DType output_dtype(const Recipe *recipe, const Wish *wishes, const Node *node, int output) {
    bool is_wide = choice_of(recipe, node)->format == FORMAT_INT16 || node->op->wide_outputs >> output & 1;
    return is_wide || wishes[node->outputs[output]->id].wants_wide ? I16 : I8;
}

static bool has_bit(unsigned bits, int input) { return input < 32 && bits >> input & 1; }

/* The positive number by which a node scales its first input, or 0. */
static float gain_of(Context *cx, const Node *node) {
    double number;
    if ((node->op != &op_mul && node->op != &op_div) || !uniform_constant(cx, node->inputs[1], &number))
        return 0;
    float gain = (float)(node->op == &op_mul ? number : 1 / number);
    return gain > 0 && isnormal(gain) ? gain : 0;
}

/* Of an input, given that of the node's result. */
static float logit_gain_of(Context *cx, const Node *node, int input, float of_result) {
    const Operator *op = node->op;
    if (has_bit(op->logit_inputs, input)) return 1;
    if (op->is_view || op == &op_add || op == &op_where || (op == &op_sub && input == 0)) return of_result;
    return input == 0 && of_result > 0 ? of_result * gain_of(cx, node) : 0;
}

static void pass_on_wishes(const Recipe *recipe, Wish *wishes, const Node *node) {
    const Operator *op = node->op;
    Wish own = wishes[node->outputs[0]->id];
    Choice choice = *choice_of(recipe, node);
    bool has_form = op->integer_use != INTEGER_NEVER || (op->elementwise && !op->elementwise->is_predicate);
    bool insists = op->integer_use == INTEGER_ALWAYS || choice.is_pinned;
    bool is_integer = op->is_view
                          ? own.wants_integer
                          : has_form && is_integer_format(choice.format) && (insists || own.wants_integer);
    for (int i = 0; i < node->input_count; i++) {
        if (!node->inputs[i]) continue;
        Wish *wish = &wishes[node->inputs[i]->id];
        wish->wants_integer |= is_integer;
        wish->wants_wide |= op->integer_use == INTEGER_SAME_SCALE ? own.wants_wide
                                                                  : is_integer && has_bit(op->wide_inputs, i);
        wish->is_read_wide |= op->is_view ? own.is_read_wide : choice.format != FORMAT_INT8;
        wish->hides_keys |= (op == &op_attention && i == ATTENTION_MASK) || (own.hides_keys && op->is_view);
        float gain = logit_gain_of(recipe->graph->cx, node, i, own.logit_gain);
        if (gain > 0 && (wish->logit_gain == 0 || gain < wish->logit_gain)) wish->logit_gain = gain;
    }
}

static void make_room_for_mask(Statistics *statistics, float logit_gain) {
    enum { NEGLIGIBLE = 12, BELOW_ANY_SCORE = -4096 }; /* in logits */
    Range range = statistics->unmasked;
    range.low = range.low == range.high ? BELOW_ANY_SCORE : range.low - NEGLIGIBLE / logit_gain;
    statistics->for_int8 = statistics->for_int16 = range;
    statistics->is_known = true;
}

/* A small factor lifts masked scores above MASKED_LOGIT, so the product takes its range from them. */
static void scale_masked_range(Context *cx, Wish *wishes, const Node *node) {
    const Statistics *scores = &wishes[node->inputs[0]->id].statistics;
    Wish *product = &wishes[node->outputs[0]->id];
    float gain = product->logit_gain > 0 && scores->has_masked ? gain_of(cx, node) : 0;
    if (gain == 0 || product->statistics.has_masked) return;
    product->statistics.for_int8 = product->statistics.for_int16 =
        (Range){gain * scores->for_int8.low, gain * scores->for_int8.high};
}

/* A state is kept exactly as its next value is computed, so that it is never rounded again. */
static void settle_state(const Recipe *recipe, Wish *wishes, const State *state) {
    const Value *source = state->next;
    while (source->producer && source->producer->op->is_view) source = source->producer->inputs[0];
    Wish *kept = &wishes[state->current->id], *made = &wishes[source->id];
    const Node *maker = source->producer;
    if (!kept->wants_integer || !kept->statistics.is_known || !made->statistics.is_known) return;
    if (maker && !is_integer_format(choice_of(recipe, maker)->format)) return;

    DType dtype = maker                ? output_dtype(recipe, wishes, maker, source != maker->outputs[0])
                  : kept->is_read_wide ? I16
                                       : I8;
    made->statistics.for_int8 = join_ranges(made->statistics.for_int8, kept->statistics.for_int8);
    made->statistics.for_int16 = join_ranges(made->statistics.for_int16, kept->statistics.for_int16);
    kept->statistics.given = made->statistics.given = wished_encoding(made, kept->wants_wide ? I16 : dtype);
}

static bool is_fixed_clamp(const Node *node) {
    for (int i = 1; i < node->input_count; i++)
        if (node->inputs[i] && !node->inputs[i]->is_constant) return false;
    return node->op == &op_clamp;
}

/* The part of a concatenation, or what a clamp is going to cut anyway. */
static bool lends_range(const Node *node, int input) {
    if (node->inputs[input]->uses != 1) return false;
    return node->op->locate || is_fixed_clamp(node);
}

static void lend_ranges(const Recipe *recipe, Wish *wishes, const Node *node) {
    const Statistics *lender = &wishes[node->outputs[0]->id].statistics;
    if (!lender->is_known || !(node->op->is_view || is_integer_format(choice_of(recipe, node)->format)))
        return;
    for (int i = 0; i < node->input_count; i++) {
        if (!node->inputs[i] || !lends_range(node, i)) continue;
        Statistics *borrower = &wishes[node->inputs[i]->id].statistics;
        if (has_given(borrower) || !(borrower->is_known || has_given(lender))) continue;
        wishes[node->inputs[i]->id].is_cut = node->op == &op_clamp || wishes[node->outputs[0]->id].is_cut;
        borrower->is_known = true;
        borrower->for_int8 = lender->for_int8;
        borrower->for_int16 = lender->for_int16;
        borrower->given = lender->given;
    }
}

/* How near to zero one end of an input's range can come while the function stays within the tolerance. */
static float end_of_flat(const Elementwise *function, float end, double tolerance) {
    enum { PROBES = 1024 };
    double x = end, outermost = function->real(&x);
    int probe = PROBES;
    for (; probe > 1; probe--) {
        x = (double)end * (probe - 1) / PROBES;
        if (!(fabs(function->real(&x) - outermost) <= tolerance)) break;
    }
    return (float)((double)end * probe / PROBES);
}

static bool cut_range(Range *input, const Elementwise *function, Range output, DType dtype) {
    double tolerance = range_encoding(output.low, output.high, dtype).quantization.scale / 8.0;
    Range whole = *input;
    *input =
        (Range){end_of_flat(function, whole.low, tolerance), end_of_flat(function, whole.high, tolerance)};
    return input->low != whole.low || input->high != whole.high;
}

/* Steps are not spent where the one user is flat, as a GELU is far below zero and a sigmoid at both ends. */
static void cut_flat_ends(const Recipe *recipe, Wish *wishes, const Node *node) {
    const Operator *op = node->op;
    bool saturates =
        op == &op_gelu || op == &op_gelu_tanh || op == &op_silu || op == &op_sigmoid || op == &op_tanh;
    if (!saturates || node->inputs[0]->uses != 1 || !is_integer_format(choice_of(recipe, node)->format))
        return;
    Wish *input = &wishes[node->inputs[0]->id];
    const Statistics *output = &wishes[node->outputs[0]->id].statistics;
    if (!output->is_known || !input->statistics.is_known || has_given(&input->statistics)) return;
    input->is_cut |= cut_range(&input->statistics.for_int8, op->elementwise, output->for_int8,
                               output_dtype(recipe, wishes, node, 0));
    input->is_cut |= cut_range(&input->statistics.for_int16, op->elementwise, output->for_int16, I16);
}

Wish *find_wishes(Context *cx, const Recipe *recipe) {
    const Graph *graph = recipe->graph;
    Wish *wishes = NEW_ARRAY(cx, Wish, graph->value_count);
    for (int i = 0; i < graph->outputs.count; i++)
        wishes[graph->outputs.items[i].value->id].wants_integer = true;
    for (int i = 0; i < graph->states.count; i++)
        wishes[graph->states.items[i].next->id].wants_integer = true;
    for (int i = graph->nodes.count - 1; i >= 0; i--) pass_on_wishes(recipe, wishes, graph->nodes.items[i]);

    for (int id = 0; id < graph->value_count; id++) {
        wishes[id].statistics = recipe->statistics[id];
        bool varies = wishes[id].statistics.unmasked.low < wishes[id].statistics.unmasked.high;
        if (wishes[id].logit_gain > 0 && wishes[id].statistics.has_masked)
            make_room_for_mask(&wishes[id].statistics, wishes[id].logit_gain);
        else if (wishes[id].hides_keys && varies)
            make_room_for_mask(&wishes[id].statistics, 1);
    }
    for (int i = 0; i < graph->nodes.count; i++) scale_masked_range(cx, wishes, graph->nodes.items[i]);
    for (int i = 0; i < graph->states.count; i++) settle_state(recipe, wishes, &graph->states.items[i]);
    for (int i = graph->nodes.count - 1; i >= 0; i--) {
        lend_ranges(recipe, wishes, graph->nodes.items[i]);
        cut_flat_ends(recipe, wishes, graph->nodes.items[i]);
    }
    return wishes;
}
