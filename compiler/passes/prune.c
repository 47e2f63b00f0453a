/* Removes all-zero filters and the channels that they make constant.
 *
 * Values that must keep the same channels form a bundle: layers that mix all channels write and read it, and
 * depthwise layers, pooling and elementwise operators pass it on. A channel goes if every reader finds a
 * known number in it, which it can take into its bias. */
#include "ir/evaluate.h"
#include "ops/elementwise.h"
#include "ops/index.h"
#include "ops/integer_binary.h"
#include "ops/integer_reduce.h"
#include "ops/pool.h"
#include "ops/reduce.h"
#include "ops/rounding.h"
#include "ops/views.h"
#include "passes/known_channels.h"
#include "passes/match.h"
#include "passes/pipeline.h"

#include <math.h>

typedef struct Bundle {
    struct Bundle *parent; /* the one that it was merged into */
    int64_t width;
    bool *is_needed; /* per channel */
} Bundle;

typedef struct {
    Bundle *bundle; /* NULL if its channels are fixed */
    float *known;   /* per channel of the bundle: its one number, or NaN */
} Channels;

typedef struct {
    Graph *graph;
    Channels *of;       /* by value id */
    Channels *input_of; /* what the layer that makes the value reads */
    int value_count;
} Pruning;

/* Bundles */

static Bundle *root_of(Bundle *bundle) {
    for (; bundle && bundle->parent; bundle = bundle->parent)
        if (bundle->parent->parent) bundle->parent = bundle->parent->parent;
    return bundle;
}

static void need_all(Bundle *bundle) {
    bundle = root_of(bundle);
    for (int64_t c = 0; bundle && c < bundle->width; c++) bundle->is_needed[c] = true;
}

static void merge_bundles(Bundle *a, Bundle *b) {
    a = root_of(a);
    b = root_of(b);
    for (int64_t c = 0; c < a->width; c++) a->is_needed[c] |= b->is_needed[c];
    if (a != b) b->parent = a;
}

/* The bundle of a value whose last axis holds it once, or NULL. A flattened map holds it many times. */
static Bundle *whole_bundle(const Pruning *pruning, const Value *value) {
    Bundle *bundle = pruning->of[value->id].bundle;
    return bundle && bundle->width == size_of(value, -1) ? bundle : NULL;
}

/* Analysis: each function gives the channels of a node's result, or no bundle if it cannot pass them on. */

static bool mixes_all_channels(const Layer *layer) {
    return size_of(layer->inputs[LINEAR_WEIGHTS], -1) == size_of(layer->inputs[LINEAR_X], -1) &&
           layer->attributes.groups <= 1;
}

static Channels after_layer(Pruning *pruning, const Layer *layer) {
    Context *cx = pruning->graph->cx;
    const Value *x = layer->inputs[LINEAR_X], *result = layer->node->outputs[0];
    Channels input = pruning->of[x->id];
    int64_t width = size_of(result, -1);
    if (!mixes_all_channels(layer)) {
        bool is_depthwise =
            layer->attributes.groups == width && size_of(x, -1) == width && whole_bundle(pruning, x);
        return is_depthwise ? (Channels){input.bundle, known_after_layer(cx, layer, input.known)}
                            : (Channels){0};
    }
    pruning->input_of[result->id] = input;
    Bundle *read = root_of(input.bundle), *written = NEW(cx, Bundle);
    for (int64_t c = 0; read && c < read->width; c++)
        read->is_needed[c] |= input.known[c] != 0 && (isnan(input.known[c]) || is_padded(layer));
    if (layer->inputs[LINEAR_WEIGHTS]->uses > 1) need_all(read);
    *written = (Bundle){NULL, width, NEW_ARRAY(cx, bool, width)};
    if (layer->inputs[LINEAR_WEIGHTS]->uses > 1) need_all(written);
    return (Channels){written, known_after_layer(cx, layer, NULL)};
}

static double known_operand(const Pruning *pruning, Value *operand, int64_t channel) {
    if (!operand->is_constant)
        return whole_bundle(pruning, operand) && size_of(operand, -1) > 1
                   ? pruning->of[operand->id].known[channel]
                   : NAN;
    if (count_of(operand) != size_of(operand, -1)) return NAN;
    Tensor tensor = constant_tensor(pruning->graph->cx, operand);
    return get_real(&tensor, count_of(operand) > 1 ? channel : 0);
}

/* As with a zero filter, a product with zero is taken to be zero. */
static float known_result(const Pruning *pruning, const Node *node, int64_t channel) {
    double operands[MOST_OPERANDS];
    bool is_known = true;
    for (int i = 0; i < node->input_count; i++) {
        operands[i] = known_operand(pruning, node->inputs[i], channel);
        if (node->op == &op_mul && operands[i] == 0) return 0;
        is_known &= !isnan(operands[i]);
    }
    float result = is_known ? (float)node->op->elementwise->real(operands) : NAN;
    return isfinite(result) ? result : NAN;
}

/* The one bundle of the operands that have all channels, or NULL. */
static Bundle *join_operands(const Pruning *pruning, const Node *node) {
    Bundle *bundle = NULL;
    for (int i = 0; i < node->input_count; i++) {
        const Value *input = node->inputs[i];
        if (dtype_of(input) != F32 && !is_quantized(input->type)) return NULL;
        if (size_of(input, -1) == 1) need_all(pruning->of[input->id].bundle);
        if (input->is_constant || size_of(input, -1) == 1) continue;
        if (!whole_bundle(pruning, input)) return NULL;
        if (!bundle) bundle = whole_bundle(pruning, input);
        merge_bundles(bundle, whole_bundle(pruning, input));
    }
    return bundle;
}

static Channels after_elementwise(const Pruning *pruning, const Node *node) {
    Bundle *bundle = join_operands(pruning, node);
    float *known = bundle ? NEW_ARRAY(pruning->graph->cx, float, bundle->width) : NULL;
    for (int64_t c = 0; bundle && c < bundle->width; c++) known[c] = known_result(pruning, node, c);
    return (Channels){bundle, known};
}

static bool keeps_integer_channels_apart(const Operator *op) {
    return op == &op_lookup || op == &op_requantize || op == &op_reinterpret || op == &op_integer_add ||
           op == &op_integer_sub || op == &op_integer_mul || op == &op_integer_mean || op == &op_integer_max;
}

static Channels after_integer_node(const Pruning *pruning, const Node *node) {
    const float *known[MOST_OPERANDS] = {0};
    for (int i = 0; i < node->input_count; i++) {
        const Value *input = node->inputs[i];
        if (input->is_constant) continue;
        if (size_of(input, -1) == 1) return (Channels){0};
        known[i] = pruning->of[input->id].known;
    }
    Bundle *bundle = join_operands(pruning, node);
    return (Channels){
        bundle, bundle ? known_after_integer_node(pruning->graph->cx, node, known, bundle->width) : NULL};
}

/* Whether a channel that holds one number in the first operand holds the same in the result. */
static bool passes_channels_on(const Pruning *pruning, const Node *node) {
    const Value *x = node->inputs[0];
    const Bundle *bundle = pruning->of[x->id].bundle;
    if (node->op == &op_reshape) return bundle && size_of(node->outputs[0], -1) % bundle->width == 0;
    if (node->op == &op_max_pool || node->op == &op_average_pool)
        return always_sees_a_pixel(ATTRIBUTES_OF(Pool, node));
    if (node->op != &op_mean && node->op != &op_reduce_max) return false;
    return !(ATTRIBUTES_OF(Reduce, node).axes >> (rank_of(x) - 1));
}

static Channels after_node(Pruning *pruning, const Node *node) {
    const Value *result = node->outputs[0];
    Layer layer;
    bool is_integer = is_quantized(result->type);
    if (result->is_constant || (dtype_of(result) != F32 && !is_integer) || rank_of(result) == 0 ||
        count_of(result) == 0)
        return (Channels){0};
    if (as_any_layer(node, &layer) && (is_integer || is_plain(&layer))) return after_layer(pruning, &layer);
    if (is_integer_data(result->type) && keeps_integer_channels_apart(node->op))
        return after_integer_node(pruning, node);
    if (node->op->elementwise && node->op->elementwise->real && node->op != &op_cast)
        return after_elementwise(pruning, node);
    return passes_channels_on(pruning, node) ? pruning->of[node->inputs[0]->id] : (Channels){0};
}

static void analyse(Pruning *pruning) {
    const Graph *graph = pruning->graph;
    for (int i = 0; i < graph->nodes.count; i++) {
        const Node *node = graph->nodes.items[i];
        Channels channels = pruning->of[node->outputs[0]->id] = after_node(pruning, node);
        for (int j = 0; !channels.bundle && j < node->input_count; j++)
            if (node->inputs[j]) need_all(pruning->of[node->inputs[j]->id].bundle);
    }
    for (int i = 0; i < graph->outputs.count; i++)
        need_all(pruning->of[graph->outputs.items[i].value->id].bundle);
    for (int i = 0; i < graph->states.count; i++)
        need_all(pruning->of[graph->states.items[i].next->id].bundle);
}

/* Rewriting */

/* A bundle keeps at least one channel. */
static bool is_kept(Bundle *bundle, int64_t channel) {
    bool is_first_of_none = channel == 0;
    for (int64_t c = 0; is_first_of_none && c < bundle->width; c++) is_first_of_none = !bundle->is_needed[c];
    return bundle->is_needed[channel] || is_first_of_none;
}

static int64_t kept_count(Bundle *bundle) {
    int64_t count = 0;
    for (int64_t c = 0; c < bundle->width; c++) count += is_kept(bundle, c);
    return count;
}

static Bundle *if_shrinks(Bundle *bundle) {
    bundle = root_of(bundle);
    return bundle && kept_count(bundle) < bundle->width ? bundle : NULL;
}

/* A constant without the channels that go, along an axis that holds the bundle once or more. */
static Value *kept_part(Graph *graph, Value *value, int axis, Bundle *bundle) {
    if (!value || !bundle) return value;
    Vector(int64_t) kept = {0};
    for (int64_t i = 0; i < size_of(value, axis); i++)
        if (is_kept(bundle, i % bundle->width)) push(graph->cx, &kept, i);
    return take(graph, value, integer_list(graph, kept.items, kept.count), axis);
}

static void drop_input_channels(Graph *graph, Layer *layer, const float *known, Bundle *bundle) {
    Value *weights = layer->inputs[LINEAR_WEIGHTS];
    int64_t depth = size_of(weights, -1);
    float *shift = NEW_ARRAY(graph->cx, float, depth);
    for (int64_t i = 0; i < depth; i++)
        shift[i] = is_kept(bundle, i % bundle->width) ? 0 : known[i % bundle->width];
    absorb_known_input(graph, layer, shift);
    layer->inputs[LINEAR_WEIGHTS] = kept_part(graph, weights, rank_of(weights) - 1, bundle);
}

/* The results change their shapes, which is safe because every user of one is rebuilt in its turn. */
static Value *shrink_node(Graph *graph, Node *node, void *data) {
    const Pruning *pruning = data;
    const Value *result = node->outputs[0];
    if (result->id >= pruning->value_count) return NULL;
    Channels input = pruning->input_of[result->id];
    Bundle *read = if_shrinks(input.bundle), *written = if_shrinks(pruning->of[result->id].bundle);
    Layer layer;
    if (!read && !written) return NULL;
    if (as_any_layer(node, &layer)) {
        if (read) drop_input_channels(graph, &layer, input.known, read);
        layer.inputs[LINEAR_WEIGHTS] = kept_part(graph, layer.inputs[LINEAR_WEIGHTS], 0, written);
        layer.inputs[LINEAR_BIAS] = kept_part(graph, layer.inputs[LINEAR_BIAS], 0, written);
        layer.inputs[LINEAR_SCALES] = kept_part(graph, layer.inputs[LINEAR_SCALES], 0, written);
        if (layer.attributes.groups > 1) layer.attributes.groups = kept_count(written);
        return build_layer(graph, &layer);
    }
    int last = rank_of(result) - 1;
    if (node->op == &op_reshape)
        return reshape(
            graph, node->inputs[0],
            shape_with(shape_of(result), last, size_of(result, last) / written->width * kept_count(written)));
    Value *inputs[MOST_OPERANDS];
    for (int i = 0; i < node->input_count; i++) {
        Value *operand = node->inputs[i];
        inputs[i] = operand->is_constant && node->op != &op_lookup && size_of(operand, last) > 1
                        ? kept_part(graph, operand, last, written)
                        : operand;
    }
    return rebuild_node(graph, node, inputs)->outputs[0];
}

static Value *zero_layer_is_constant(Graph *graph, Node *node) {
    Layer layer;
    if (!as_layer(node, &layer) || !is_plain(&layer) ||
        !equals_number(graph, layer.inputs[LINEAR_WEIGHTS], 0))
        return NULL;
    Value *bias = layer.inputs[LINEAR_BIAS] ? layer.inputs[LINEAR_BIAS] : scalar(graph, F32, 0);
    return broadcast(graph, clamp(graph, bias, layer.attributes.low, layer.attributes.high),
                     shape_of(node->outputs[0]));
}

static const Rule rules[] = {{NULL, zero_layer_is_constant}, {0}};

void prune_channels(Graph *graph) {
    if (graph->is_retrainable) return;
    REWRITE(graph, SIMPLE_RULES, rules);
    Pruning pruning = {graph, NEW_ARRAY(graph->cx, Channels, graph->value_count),
                       NEW_ARRAY(graph->cx, Channels, graph->value_count), graph->value_count};
    analyse(&pruning);
    sweep(graph, shrink_node, &pruning);
}
