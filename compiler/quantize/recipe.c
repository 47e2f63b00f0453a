#include "quantize/recipe.h"

#include "ir/modules.h"

const char *format_name(Format format) {
    static const char *const names[FORMAT_COUNT] = {"int8", "int16", "w8", "f32"};
    return names[format];
}

Recipe uniform_recipe(Graph *graph, const Statistics *statistics, Format format) {
    Recipe recipe = {.graph = graph,
                     .statistics = statistics,
                     .choices = NEW_ARRAY(graph->cx, Choice, graph->value_count)};
    if (!statistics) recipe.statistics = NEW_ARRAY(graph->cx, Statistics, graph->value_count);
    for (int id = 0; id < graph->value_count; id++) {
        Encoding given = recipe.statistics[id].given;
        recipe.choices[id].format = given.quantization.scale == 0 ? format
                                    : given.dtype == I16          ? FORMAT_INT16
                                                                  : FORMAT_INT8;
    }
    return recipe;
}

void pin_module(const Recipe *recipe, const char *module, Format format) {
    const Graph *graph = recipe->graph;
    bool found = false;
    for (int i = 0; i < graph->nodes.count; i++) {
        const Node *node = graph->nodes.items[i];
        if (!is_in_module(node->origin, module)) continue;
        *choice_of(recipe, node) = (Choice){format, true};
        found = true;
    }
    if (!found)
        fail(graph->cx,
             "no layer belongs to the module %s, or it was fused into another; `tine bench` lists the "
             "layers' modules",
             module);
}
