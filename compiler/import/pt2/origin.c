/* Reads a node's module stack and stack trace. */
#include "import/pt2/origin.h"

#include "base/text.h"

#include <string.h>

static const char *metadata(Json node, const char *key) {
    Json text = json_field(json_field(node, "metadata"), key);
    return is_null(text) ? "" : json_string(text);
}

/* The stack is "key,path,class;key,path,class". A comma that belongs to a key has a space after it. */
static const char *innermost_module(Context *cx, const char *stack) {
    const char *entry = strrchr(stack, ';'), *start = strchr(entry ? entry : stack, ','),
               *end = strrchr(stack, ',');
    while (start && start[1] == ' ') start = strchr(start + 1, ',');
    return start && end > start + 1 ? copy_string(cx, start + 1, (size_t)(end - start - 1)) : NULL;
}

static const char *file_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && name[-1] != '/' && name[-1] != '\\') name--;
    return name;
}

/* Each frame starts with: File "path", line 12, in forward */
static const char *innermost_source(Context *cx, const char *trace) {
    static const char before_path[] = "File \"", before_line[] = "\", line ";
    const char *in_torch = NULL, *in_model = NULL, *path_end;
    while ((trace = strstr(trace, before_path)) && (path_end = strstr(trace, before_line))) {
        trace += strlen(before_path);
        if (path_end < trace) continue;
        const char *path = copy_string(cx, trace, (size_t)(path_end - trace)),
                   *line = path_end + strlen(before_line);
        bool is_torch = strstr(path, "-packages/torch/") || strstr(path, "-packages\\torch\\") ||
                        strstr(path, "/torch/nn/") || path[0] == '<';
        *(is_torch ? &in_torch : &in_model) =
            format(cx, "%s:%.*s", file_name(path), (int)strspn(line, "0123456789"), line);
    }
    return in_model ? in_model : in_torch;
}

Origin node_origin(Json node) {
    return (Origin){innermost_module(node.cx, metadata(node, "nn_module_stack")),
                    innermost_source(node.cx, metadata(node, "stack_trace"))};
}
