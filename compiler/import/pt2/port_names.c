/* Walks PyTorch's tree specifications, which are JSON inside JSON strings. */
#include "import/pt2/port_names.h"

#include "base/text.h"

#include <string.h>

static Json parse_string(Json text) {
    const char *string = json_string(text);
    return parse_json(text.cx, (Bytes){(const uint8_t *)string, strlen(string)}, text.document);
}

static Json top_signature(Json graph_module) {
    return json_field(json_item(json_field(graph_module, "module_call_graph"), 0), "signature");
}

/* The keys of a dictionary, or the fields of a named tuple or a data class; else null. */
static Json tree_keys(Json graph_module, Json tree) {
    Json context = json_field(tree, "context");
    if (!is_json_string(context)) return (Json){0};
    const char *text = json_string(context);
    if (starts_with(text, "[[\"")) return json_item(parse_string(context), 0);
    if (starts_with(text, "[\"")) return parse_string(context);
    return json_field(json_field(json_field(graph_module, "treespec_namedtuple_fields"), text),
                      "field_names");
}

static const char *child_name(Context *cx, const char *parent, Json keys, int index) {
    bool has_key = !is_null(keys) && index < json_count(keys) && is_json_string(json_item(keys, index));
    if (!parent) return has_key ? json_string(json_item(keys, index)) : NULL;
    return has_key ? format(cx, "%s_%s", parent, json_string(json_item(keys, index)))
                   : format(cx, "%s_%d", parent, index);
}

static void name_leaves(Json graph_module, Json tree, const char *name, Json keys, Strings *names) {
    if (is_null(json_field(tree, "type"))) push(tree.cx, names, name);
    Json children = json_field(tree, "children_spec");
    for (int i = 0; i < json_count(children); i++) {
        Json child = json_item(children, i);
        name_leaves(graph_module, child, child_name(tree.cx, name, keys, i), tree_keys(graph_module, child),
                    names);
    }
}

static Json read_tree(Json graph_module, const char *key) {
    return json_item(parse_string(json_field(top_signature(graph_module), key)), 1);
}

Strings argument_names(Json graph_module) {
    Json groups = json_field(read_tree(graph_module, "in_spec"), "children_spec");
    Json positional = json_item(groups, 0), keywords = json_item(groups, 1);
    Strings names = {0};
    name_leaves(graph_module, positional, NULL, json_field(top_signature(graph_module), "forward_arg_names"),
                &names);
    name_leaves(graph_module, keywords, NULL, tree_keys(graph_module, keywords), &names);
    return names;
}

Strings return_names(Json graph_module) {
    Json tree = read_tree(graph_module, "out_spec");
    Strings names = {0};
    name_leaves(graph_module, tree, NULL, tree_keys(graph_module, tree), &names);
    return names;
}
