/* XNNPACK as a delegate. */
#include "base/arithmetic.h"
#include "base/text.h"
#include "delegate/delegate.h"
#include "delegate/xnnpack_rules.h"
#include "ops/elementwise.h"
#include "ops/linear.h"
#include "ops/quantized.h"

#include <inttypes.h>

enum { XNNPACK_MAX_RANK = 6, XNNPACK_EXTRA_BYTES = 16 };

/* As many as Tine's own kernels add before they go on in float32. XNNPACK's never do. */
enum { MAX_HALF_TERMS = 32 };

static const XnnpackRule *find_rule(const Operator *op) {
    const XnnpackRule *const families[] = {xnnpack_linear, xnnpack_layers, xnnpack_elementwise};
    for (int i = 0; i < COUNT_OF(families); i++)
        for (const XnnpackRule *rule = families[i]; rule->op; rule++)
            if (rule->op == op) return rule;
    return NULL;
}

static const char *type_refusal(Context *cx, const Value *value) {
    if (rank_of(value) > XNNPACK_MAX_RANK) return "XNNPACK's tensors have at most 6 axes";
    if (is_float(dtype_of(value)) || (dtype_of(value) == I8 && is_quantized(value->type))) return NULL;
    return format(cx, "it has %s %s tensors, and XNNPACK gets only floats and quantized i8",
                  is_quantized(value->type) ? "quantized" : "plain", dtype_info(dtype_of(value))->name);
}

static const char *translate(Builder *builder, const Node *node) {
    const XnnpackRule *rule = find_rule(node->op);
    if (!rule) return "this XNNPACK has no such operator";
    const char *refusal = type_refusal(builder->cx, node->outputs[0]);
    int data_inputs = is_linear(node) ? 1 : node->input_count;
    for (int i = 0; i < data_inputs && !refusal; i++)
        if (node->inputs[i]) refusal = type_refusal(builder->cx, node->inputs[i]);
    builder->origin = node->origin;
    return refusal ? refusal : rule->translate(builder, node, rule);
}

static Claim claim_node(Builder *trial, const Node *node, const DelegateOptions *options) {
    (void)options;
    const Operator *op = node->op;
    bool converts = op == &op_cast || op == &op_quantize || op == &op_quantize_away || op == &op_dequantize;
    return (Claim){.refusal = translate(trial, node), .is_glue = converts};
}

static const char *half_obstacle(const Builder *builder, const Operation *operation) {
    static const char *const with_half[] = {"add2",           "multiply2",
                                            "clamp",          "convolution_2d",
                                            "max_pooling_2d", "global_average_pooling_2d",
                                            "static_reshape", "static_constant_pad"};
    bool has_half = false;
    for (int i = 0; i < COUNT_OF(with_half); i++) has_half |= same_string(operation->name, with_half[i]);
    if (!has_half) return format(builder->cx, "this XNNPACK has no FP16 %s", operation->name);
    for (int i = 0; i < operation->inputs.count && !same_string(operation->name, "convolution_2d"); i++)
        if (tensor_at(builder, operation->inputs.items[i])->constant)
            return format(builder->cx, "this XNNPACK has no FP16 %s with a constant", operation->name);
    return NULL;
}

/* The most terms that any of its operations adds up. */
static int64_t longest_sum(const Builder *builder) {
    int64_t longest = 0;
    for (int i = 0; i < builder->subgraph->operations.count; i++) {
        const Operation *operation = &builder->subgraph->operations.items[i];
        const int *inputs = operation->inputs.items;
        if (same_string(operation->name, "convolution_2d"))
            longest = max_of(longest, shape_product(tensor_at(builder, inputs[1])->type.shape, 1, 4));
        if (same_string(operation->name, "global_average_pooling_2d"))
            longest = max_of(longest, shape_product(tensor_at(builder, inputs[0])->type.shape, 1, 3));
    }
    return longest;
}

/* XNNPACK switches a whole subgraph to FP16, or none of it. */
static void choose_arithmetic(const Builder *builder, Partition *partition, bool allows_half_sums) {
    int in_half = 0, in_others = 0;
    for (int i = 0; i < partition->nodes.count; i++) {
        const Node *node = partition->nodes.items[i];
        if (node->op == &op_cast || node->op->is_view) continue;
        ++*(dtype_of(node->outputs[0]) == F16 ? &in_half : &in_others);
    }
    if (in_half == 0) return;
    DelegatedGraph *subgraph = builder->subgraph;
    for (int i = 0; i < subgraph->operations.count && !partition->why_not_half; i++)
        partition->why_not_half = half_obstacle(builder, &subgraph->operations.items[i]);
    if (in_others && !partition->why_not_half) partition->why_not_half = "some of its layers are not FP16";
    if (!partition->why_not_half && !allows_half_sums && longest_sum(builder) > MAX_HALF_TERMS)
        partition->why_not_half =
            format(builder->cx, "XNNPACK would add %" PRId64 " terms in FP16, which --half-sums allows",
                   longest_sum(builder));
    subgraph->computes_in_half = !partition->why_not_half;
}

static int replace_tensor(const TensorNumbers *numbers, int from, int to) {
    int replaced = 0;
    for (int i = 0; i < numbers->count; i++)
        if (numbers->items[i] == from) numbers->items[i] = to, replaced++;
    return replaced;
}

/* XNNPACK's switch to FP16 takes an output that the subgraph reads too for an input. */
static void set_output_apart(Builder *builder, int output) {
    const DelegatedGraph *subgraph = builder->subgraph;
    int inner = subgraph->tensors.count, readers = 0;
    for (int i = 0; i < subgraph->operations.count; i++)
        readers += replace_tensor(&subgraph->operations.items[i].inputs, output, inner);
    if (readers == 0) return;
    for (int i = 0; i < subgraph->operations.count; i++)
        replace_tensor(&subgraph->operations.items[i].outputs, output, inner);
    define_copy(builder, new_tensor_number(builder, tensor_at(builder, output)->type), output);
}

static void describe_partition(Builder *builder, Partition *partition, const DelegateOptions *options) {
    for (int i = 0; i < partition->nodes.count; i++) translate(builder, partition->nodes.items[i]);
    choose_arithmetic(builder, partition, options->allows_half_sums);
    const DelegatedGraph *subgraph = builder->subgraph;
    for (int i = 0; i < subgraph->output_count && subgraph->computes_in_half; i++)
        set_output_apart(builder, subgraph->input_count + i);
}

const Delegate delegate_xnnpack = {
    .kernel = {.name = "xnnpack", .header = "xnnpack_partitions.h", .can_fail = true},
    .widens_half = true,
    .overread_bytes = XNNPACK_EXTRA_BYTES,
    .claim = claim_node,
    .describe = describe_partition,
};
