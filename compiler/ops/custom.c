#include "ops/custom.h"

/* Each call has an operator of its own, so that it goes by its name and is never merged with another. */
typedef struct {
    Operator op;
    CustomCall call;
} CustomOperator;

static void infer_call(Context *cx, Node *node) {
    (void)cx;
    node->outputs[0]->type = plain_type(I32, SHAPE(1));
}

static void refuse_to_evaluate(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    (void)inputs, (void)outputs;
    fail(cx,
         "only your function can compute %s, so Tine can neither calibrate this model nor work out its "
         "answers; quantize it before exporting, and give `verify` a file with output_N arrays",
         node->op->name);
}

const CustomCall *custom_call_of(const Node *node) {
    return node->op->infer == infer_call ? &((const CustomOperator *)node->op)->call : NULL;
}

static void infer_result(Context *cx, Node *node) {
    (void)cx;
    int64_t index = ((const CustomResult *)node->attributes)->index;
    node->outputs[0]->type = custom_call_of(node->inputs[0]->producer)->results.items[index];
}

const Operator op_custom_result = {
    .name = "custom_result",
    ATTRIBUTES(CustomResult, ATTRIBUTE(CustomResult, index, INT)),
    .required_inputs = 1,
    .max_inputs = 1,
    .infer = infer_result,
    .evaluate = refuse_to_evaluate,
};

Values call_custom(Graph *graph, CustomCall call, Values inputs) {
    CustomOperator *custom = NEW(graph->cx, CustomOperator);
    *custom = (CustomOperator){{.name = call.name,
                                .required_inputs = 1,
                                .max_inputs = ANY_INPUT_COUNT,
                                .infer = infer_call,
                                .evaluate = refuse_to_evaluate},
                               call};
    Value *token = add_node(graph, &custom->op, inputs.items, inputs.count, NULL)->outputs[0];
    Values results = {0};
    for (int i = 0; i < call.results.count; i++)
        push(graph->cx, &results, APPLY(graph, &op_custom_result, &(CustomResult){i}, token));
    return results;
}

const char *find_custom_call(const Graph *graph) {
    for (int i = 0; i < graph->nodes.count; i++)
        if (custom_call_of(graph->nodes.items[i])) return graph->nodes.items[i]->op->name;
    return NULL;
}
