#include "quantize/nans.h"

#include "base/text.h"

NanWatch new_nan_watch(const Graph *graph) {
    return (NanWatch){.graph = graph, .has_nan = NEW_ARRAY(graph->cx, bool, graph->value_count)};
}

static const char *node_with_origin(Context *cx, const Node *node) {
    Text name = {.cx = cx};
    if (node->origin.module)
        append(&name, "%s in %s", node->op->name, node->origin.module);
    else
        append(&name, "%s", node->op->name);
    if (node->origin.source) append(&name, " (%s)", node->origin.source);
    return text_string(&name);
}

static const Value *input_with_nan(const NanWatch *watch, const Node *node) {
    for (int i = 0; i < node->input_count; i++)
        if (node->inputs[i] && watch->has_nan[node->inputs[i]->id]) return node->inputs[i];
    return NULL;
}

/* The node that made a NaN from numbers, and so caused this one. */
static const Node *nan_source(const NanWatch *watch, const Value *value) {
    while (input_with_nan(watch, value->producer)) value = input_with_nan(watch, value->producer);
    return value->producer;
}

/* The name of the output or state that the value is, or NULL. */
static const char *result_name(const Graph *graph, const Value *value) {
    for (int i = 0; i < graph->outputs.count; i++)
        if (graph->outputs.items[i].value == value) return graph->outputs.items[i].name;
    for (int i = 0; i < graph->states.count; i++)
        if (graph->states.items[i].next == value) return graph->states.items[i].name;
    return NULL;
}

void report_nan(NanWatch *watch, const Value *value, int sample) {
    Context *cx = watch->graph->cx;
    if (!value->producer) return;
    watch->has_nan[value->id] = true;
    if (!watch->first_source) watch->first_source = value->producer;
    const char *result = result_name(watch->graph, value);
    if (result)
        fail(cx,
             "%s gives NaN on calibration sample %d, which reaches %s; check that the data is scaled as in "
             "training, and that the weights hold no NaN",
             node_with_origin(cx, nan_source(watch, value)), sample, result);
}

void note_harmless_nans(const NanWatch *watch) {
    Context *cx = watch->graph->cx;
    if (watch->first_source)
        note(cx,
             "%s gives NaN on the calibration data, so it stays in float, although no output is NaN; bound "
             "its input to quantize it",
             node_with_origin(cx, watch->first_source));
}
