/* The user's own function as a delegate. It takes what the user chose, and gets it described as it is. */
#include "base/text.h"
#include "delegate/delegate.h"
#include "ir/modules.h"
#include "ops/custom.h"

static void check_choices(const Graph *graph, const DelegateOptions *options) {
    for (int i = 0; i < options->chosen.count; i++) {
        const char *name = options->chosen.items[i];
        bool is_found = false;
        for (int j = 0; j < graph->nodes.count; j++) {
            const Node *node = graph->nodes.items[j];
            is_found |= is_in_module(node->origin, name) || same_string(node->op->name, name);
        }
        if (!is_found)
            fail(graph->cx,
                 "--external %s names no module or operator, or one that was fused into another layer; `tine "
                 "bench` lists the layers, and -O0 keeps them apart",
                 name);
    }
    if (options->chosen.count == 0 && !find_custom_call(graph))
        fail(graph->cx,
             "the model has no custom operator, so --delegate external has nothing to take; name a "
             "module or an operator with --external");
}

/* A module's nodes are a family. An operator's are a call each. */
static Claim claim_node(Builder *trial, const Node *node, const DelegateOptions *options) {
    (void)trial;
    if (node->op == &op_custom_result) node = node->inputs[0]->producer;
    bool is_chosen = custom_call_of(node) != NULL;
    for (int i = 0; i < options->chosen.count; i++) {
        const char *name = options->chosen.items[i];
        if (is_in_module(node->origin, name)) return (Claim){.name = name, .family = i};
        is_chosen |= same_string(node->op->name, name);
    }
    if (!is_chosen) return (Claim){.refusal = "--external does not name it"};
    return (Claim){.name = node->op->name, .family = options->chosen.count + node_id(node)};
}

static void add_attribute(Context *cx, Settings *settings, const Attribute *attribute, const void *field) {
    const char *name = attribute->name;
    switch (attribute->kind) {
    case ATTRIBUTE_INT: push(cx, settings, integer_setting(cx, name, *(const int64_t *)field)); break;
    case ATTRIBUTE_BOOL: push(cx, settings, integer_setting(cx, name, *(const bool *)field)); break;
    case ATTRIBUTE_FLOAT: push(cx, settings, real_setting(cx, name, *(const float *)field)); break;
    case ATTRIBUTE_INTS: push(cx, settings, list_setting(cx, name, *(const Shape *)field)); break;
    case ATTRIBUTE_OPERATOR: {
        const Operator *op = *(const Operator *const *)field;
        if (op) push(cx, settings, (Setting){name, .text = op->name});
        break;
    }
    case ATTRIBUTE_DTYPE:
    case ATTRIBUTE_ENCODING: break; /* the output's description has these */
    }
}

/* A result that nothing uses has no tensor. */
static TensorNumbers custom_results(Builder *builder, const Nodes *nodes, const Node *call) {
    const CustomCall *custom = custom_call_of(call);
    int count = custom->results.count;
    TensorNumbers numbers = {NEW_ARRAY(builder->cx, int, count), count, count};
    for (int i = 0; i < count; i++) numbers.items[i] = NO_TENSOR;
    for (int i = 0; i < nodes->count; i++) {
        const Node *node = nodes->items[i];
        if (node->op != &op_custom_result || node->inputs[0]->producer != call) continue;
        numbers.items[((const CustomResult *)node->attributes)->index] = tensor_of(builder, node->outputs[0]);
    }
    return numbers;
}

static void describe_node(Builder *builder, const Nodes *nodes, const Node *node) {
    Context *cx = builder->cx;
    builder->origin = node->origin;
    Operation *operation = new_operation(builder, node->op->name);
    for (int i = 0; i < node->input_count; i++)
        push(cx, &operation->inputs, tensor_of(builder, node->inputs[i]));
    const CustomCall *custom = custom_call_of(node);
    if (custom) {
        operation->settings = custom->settings;
        operation->input_names = custom->input_names;
        operation->outputs = custom_results(builder, nodes, node);
        return;
    }
    for (int i = 0; i < node->output_count; i++)
        push(cx, &operation->outputs,
             node->outputs[i]->uses ? tensor_of(builder, node->outputs[i]) : NO_TENSOR);
    for (const Attribute *attribute = node->op->attributes; attribute && attribute->name; attribute++)
        add_attribute(cx, &operation->settings, attribute,
                      (const char *)node->attributes + attribute->offset);
}

static void describe_partition(Builder *builder, Partition *partition, const DelegateOptions *options) {
    (void)options;
    for (int i = 0; i < partition->nodes.count; i++)
        if (partition->nodes.items[i]->op != &op_custom_result)
            describe_node(builder, &partition->nodes, partition->nodes.items[i]);
}

const Delegate delegate_external = {
    .kernel = {.name = "external", .header = "external_calls.h", .can_fail = true},
    .check = check_choices,
    .claim = claim_node,
    .describe = describe_partition,
};
