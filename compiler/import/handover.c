#include "import/handover.h"

#include "base/text.h"

bool is_handed_over(const ImportOptions *options, const char *name, bool is_custom) {
    for (int i = 0; i < options->handed_over.count; i++)
        if (same_string(options->handed_over.items[i], name)) return true;
    return options->keeps_custom && is_custom;
}

Values present_inputs(Context *cx, CustomCall *call, Values inputs) {
    Values present = {0};
    for (int i = 0; i < inputs.count; i++) {
        if (!inputs.items[i]) continue;
        push(cx, &present, inputs.items[i]);
        push(cx, &call->input_names, format(cx, "%d", i));
    }
    return present;
}

Values hand_over(Graph *graph, CustomCall call, Values inputs) {
    bool is_computed = false, has_empty_tensor = false;
    for (int i = 0; i < inputs.count; i++) {
        is_computed |= !inputs.items[i]->is_constant;
        has_empty_tensor |= count_of(inputs.items[i]) == 0;
    }
    for (int i = 0; i < call.results.count; i++) {
        check_shape(graph->cx, call.results.items[i].shape);
        has_empty_tensor |= shape_count(call.results.items[i].shape) == 0;
    }
    if (call.results.count == 0) fail(graph->cx, "it returns no tensor; make it return its results");
    if (has_empty_tensor)
        fail(graph->cx, "your function cannot be given a tensor without elements; leave that one out");
    if (!is_computed)
        fail(graph->cx,
             "it does not depend on the model's inputs; compute it before exporting, and store the "
             "result in the model");
    return call_custom(graph, call, inputs);
}
