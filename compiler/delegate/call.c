/* A partition as one node, and as one step. The node gives the first output. Each further output has a node
 * that takes the first, and computes nothing. */
#include "base/text.h"
#include "delegate/delegate.h"
#include "lower/lowering.h"

typedef struct {
    const Delegate *delegate;
    const DelegatedGraph *subgraph;
    const Values *results;
    int index; /* of this node's among them */
} PartitionCall;

static void infer_result(Context *cx, Node *node) {
    (void)cx;
    const PartitionCall *call = node->attributes;
    node->outputs[0]->type = call->subgraph->tensors.items[call->subgraph->input_count + call->index].type;
}

static Buffer *store_once(Lowering *lowering, const void *data, size_t bytes) {
    const char *key = format(lowering->cx, "delegated %p %zu", data, bytes);
    if (!table_get(&lowering->packed, key))
        table_set(&lowering->packed, key, new_buffer(lowering->program, IN_WEIGHTS, bytes, data));
    return table_get(&lowering->packed, key);
}

/* A graph is lowered several times, and each program has its own buffers. */
static const DelegatedGraph *with_weights(Lowering *lowering, const DelegatedGraph *subgraph) {
    DelegatedGraph *copy = duplicate(lowering->cx, subgraph, 1, sizeof *subgraph);
    copy->tensors.items =
        duplicate(lowering->cx, copy->tensors.items, (size_t)copy->tensors.count, sizeof(DelegatedTensor));
    for (int i = 0; i < copy->tensors.count; i++) {
        DelegatedTensor *tensor = &copy->tensors.items[i];
        if (tensor->constant)
            tensor->stored = store_once(lowering, tensor->constant, type_bytes(tensor->type));
        if (tensor->scales)
            tensor->stored_scales =
                store_once(lowering, tensor->scales, (size_t)tensor->type.shape.dims[0] * sizeof(float));
    }
    return copy;
}

static View arena_input(Lowering *lowering, Value *value) {
    View view = input_rows(lowering, value, DENSE);
    return view.buffer->storage == IN_ARENA ? view : dense_copy(lowering, view);
}

static View arena_result(Lowering *lowering, const Value *value) {
    View view = whole_buffer(scratch(lowering, dtype_of(value), count_of(value)).buffer, value->type);
    bind_view(lowering, value, view);
    return view;
}

static void lower_partition(Lowering *lowering, const Node *node) {
    const PartitionCall *call = node->attributes;
    int overread_bytes = call->delegate->overread_bytes;
    Vector(View) operands = {0};
    for (int i = 0; i < node->input_count; i++) {
        Value *input = node->inputs[i];
        push(lowering->cx, &operands,
             overread_bytes ? arena_input(lowering, input) : input_rows(lowering, input, DENSE));
    }
    for (int i = 0; i < call->results->count; i++) {
        const Value *result = call->results->items[i];
        push(lowering->cx, &operands,
             overread_bytes ? arena_result(lowering, result) : result_rows(lowering, result, DENSE));
    }
    Step *step = call_kernel(lowering, &call->delegate->kernel, NO_ROWS, operands.items, operands.count);
    step->subgraph = with_weights(lowering, call->subgraph);
    step->operation = format(lowering->cx, "partition %d", call->subgraph->number);
    step->macs = call->subgraph->macs;
    for (int i = 0; i < call->subgraph->tensors.count; i++)
        step->is_float |= is_float(call->subgraph->tensors.items[i].type.dtype) &&
                          !call->subgraph->tensors.items[i].constant;
    lowering->program->overread_bytes = (size_t)overread_bytes;
}

static void lower_further_result(Lowering *lowering, const Node *node) { (void)lowering, (void)node; }

static const Operator op_partition = {
    .name = "partition",
    .attributes_size = sizeof(PartitionCall),
    .required_inputs = 1,
    .max_inputs = ANY_INPUT_COUNT,
    .infer = infer_result,
    .lower = lower_partition,
};

static const Operator op_further_result = {
    .name = "further_result",
    .attributes_size = sizeof(PartitionCall),
    .required_inputs = 1,
    .max_inputs = 1,
    .infer = infer_result,
    .lower = lower_further_result,
};

Values call_partition(Graph *graph, const Delegate *delegate, const DelegatedGraph *subgraph, Values inputs) {
    Values *results = NEW(graph->cx, Values);
    PartitionCall call = {delegate, subgraph, results, 0};
    Value *first = add_node(graph, &op_partition, inputs.items, inputs.count, &call)->outputs[0];
    push(graph->cx, results, first);
    for (call.index = 1; call.index < subgraph->output_count; call.index++)
        push(graph->cx, results, APPLY(graph, &op_further_result, &call, first));
    return *results;
}
