#include "import/tflite/interpret.h"

#include "base/text.h"
#include "import/handover.h"
#include "import/problems.h"
#include "import/tflite/builtins/builtins.h"

/* Far beyond real models. Subgraphs that call each other could otherwise run for ever. */
enum { MAX_DEPTH = 16, MAX_OPERATORS = 1 << 20 };

/* A cast would drop the fraction, and any scale that the file gives the result. */
static void require_no_truncation(const Call *call, const Value *result, const FileTensor *record) {
    Type held = held_type(record);
    if (dtype_of(result) == F32 && !is_quantized(held) && held.dtype != F32)
        refuse_builtin(call,
                       format(call->cx, "a result of type %s from these inputs", type_text(call->cx, held)));
}

static void run_operator(void *argument) {
    Call *call = argument;
    const TensorIndices *outputs = &call->source->outputs;
    call->row = find_builtin(call->cx, call->source);
    if (call->source->has_later_options)
        fail(call->cx,
             "it has an option from a later TFLite; update Tine, or convert with an older converter");
    Value *last = call->row->import(call);
    if (last) give_result(call, last);
    expect_builtin(call, call->results.count == outputs->count || call->results.count == 0,
                   "another number of outputs");
    for (int i = 0; i < call->results.count; i++) {
        require_no_truncation(call, call->results.items[i], result_record(call, i));
        set_scope_value(call->scope, outputs->items[i],
                        conform_to(call->graph, call->results.items[i], result_record(call, i)));
    }
}

/* Only its author knows the format of a custom operator's options, so they are passed on as bytes. */
static void run_custom(void *argument) {
    const Call *call = argument;
    Context *cx = call->cx;
    const FileOperator *source = call->source;
    Bytes options = source->custom_options;
    Tensor bytes = new_tensor(cx, plain_type(I64, SHAPE((int64_t)options.size)));
    for (size_t i = 0; i < options.size; i++) set_integer(&bytes, (int64_t)i, options.data[i]);
    CustomCall custom = {.name = source->name};
    push(cx, &custom.settings, (Setting){"custom_options", .numbers = bytes});
    for (int i = 0; i < source->outputs.count; i++)
        push(cx, &custom.results, held_type(result_record(call, i)));
    Values inputs = {0};
    for (int i = 0; i < source->inputs.count; i++)
        push(cx, &inputs, has_operand(call, i) ? operand_at(call, i) : NULL);
    inputs = present_inputs(cx, &custom, inputs);
    Values results = hand_over(call->graph, custom, inputs);
    for (int i = 0; i < results.count; i++)
        set_scope_value(call->scope, source->outputs.items[i], results.items[i]);
}

/* Values of the recorded types that belong to no graph, so that the remaining operators are still checked. */
static void define_stand_ins(const Call *call) {
    for (int i = 0; i < call->source->outputs.count; i++) {
        int index = call->source->outputs.items[i];
        const FileTensor *tensor = &call->scope->subgraph->tensors.items[index];
        call->scope->values[index] = stand_in(call->cx, held_type(tensor));
    }
}

static Origin operator_origin(Context *cx, const Subgraph *subgraph, int index) {
    const FileOperator *source = &subgraph->operators.items[index];
    const char *name = source->outputs.count ? subgraph->tensors.items[source->outputs.items[0]].name : "";
    return (Origin){*name ? name : NULL, format(cx, "operator %d", index)};
}

static void run_operators(Scope *scope) {
    Model *model = scope->importer->model;
    Graph *graph = model->graph;
    Context *cx = graph->cx;
    Origin caller = graph->origin;
    for (int i = 0; i < scope->subgraph->operators.count; i++) {
        Call call = {
            .cx = cx, .graph = graph, .scope = scope, .source = &scope->subgraph->operators.items[i]};
        graph->origin = operator_origin(cx, scope->subgraph, i);
        count_operator(model, call.source->name);
        bool is_custom = call.source->is_custom && scope->importer->options->keeps_custom;
        if (!attempt_operator(model, call.source->name, is_custom ? run_custom : run_operator, &call))
            define_stand_ins(&call);
    }
    graph->origin = caller;
}

Values run_subgraph(Importer *importer, int64_t index, Values inputs) {
    Context *cx = importer->model->graph->cx;
    if (index < 0 || index >= importer->file.subgraphs.count ||
        importer->file.subgraphs.items[index].inputs.count != inputs.count)
        fail(cx, "it calls a subgraph that does not fit, so the file is damaged; convert it again");
    const Subgraph *subgraph = &importer->file.subgraphs.items[index];
    if (importer->depth == MAX_DEPTH || subgraph->operators.count >= MAX_OPERATORS - importer->operator_count)
        fail(cx, "its subgraphs call each other without end, so the file is damaged; convert it again");
    importer->operator_count += subgraph->operators.count;

    Scope scope = {importer, subgraph, NEW_ARRAY(cx, Value *, subgraph->tensors.count)};
    for (int i = 0; i < inputs.count; i++)
        set_scope_value(&scope, subgraph->inputs.items[i], inputs.items[i]);
    importer->depth++;
    run_operators(&scope);
    importer->depth--;
    Values outputs = {0};
    for (int i = 0; i < subgraph->outputs.count; i++)
        push(cx, &outputs, scope_value(&scope, subgraph->outputs.items[i]));
    return outputs;
}
