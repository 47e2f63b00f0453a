#include "ir/print.h"

#include "base/table.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_LISTED = 16, LISTED_OF_MANY = 3 };

typedef struct {
    Context *cx;
    Text *text;
    const char **names; /* by value id */
    Table port_names;
    int result_count, constant_count;
} Printer;

static const char *element_text(Context *cx, const Tensor *tensor, int64_t index) {
    if (is_float(tensor->type.dtype)) return format_float(cx, (float)get_real(tensor, index));
    return format(cx, "%" PRId64, get_integer(tensor, index));
}

static const char *elements_text(Context *cx, const Tensor *tensor) {
    int64_t count = tensor_count(tensor);
    if (count == 0) return "zeros";
    size_t size = (size_t)dtype_size(tensor->type.dtype);
    if (memcmp(tensor->data, (const char *)tensor->data + size, type_bytes(tensor->type) - size) == 0) {
        const char *number = element_text(cx, tensor, 0);
        return same_string(number, "0") ? "zeros" : number;
    }
    Text list = {.cx = cx};
    int64_t listed = count > MOST_LISTED ? LISTED_OF_MANY : count;
    for (int64_t i = 0; i < listed; i++) append(&list, "%s%s", i ? ", " : "", element_text(cx, tensor, i));
    return format(cx, "[%s%s]", text_string(&list), listed < count ? ", ..." : "");
}

static void declare(Printer *printer, const char *keyword, const Value *value, void *data) {
    Context *cx = printer->cx;
    append(printer->text, "%s %s: %s", keyword, printer->names[value->id], type_text(cx, value->type));
    if (data) append(printer->text, " = %s", elements_text(cx, &(Tensor){value->type, data}));
    append(printer->text, "\n");
}

static void declare_port(Printer *printer, const char *keyword, const char *name, Value *value, void *data) {
    printer->names[value->id] = name;
    table_set(&printer->port_names, name, value);
    declare(printer, keyword, value, data);
}

static const char *new_name(Printer *printer, const Value *value, char letter, int *count) {
    const char *name;
    do name = format(printer->cx, "%c%d", letter, ++*count);
    while (table_get(&printer->port_names, name));
    return printer->names[value->id] = name;
}

/* A stored constant is declared just before its first use. */
static const char *name_of(Printer *printer, const Value *value) {
    if (!value) return "_";
    if (!printer->names[value->id]) {
        new_name(printer, value, 'c', &printer->constant_count);
        declare(printer, "const", value, value->data);
    }
    return printer->names[value->id];
}

static bool is_number(const Value *value) {
    return value->is_constant && !value->producer && count_of(value) == 1 && !is_quantized(value->type);
}

/* Whether the parser would give bare numbers the type that they have here. */
static bool can_inline_numbers(const Node *node) {
    if (!node->op->elementwise) return false;
    const Value *model = NULL;
    for (int i = 0; i < node->input_count; i++)
        if (!is_number(node->inputs[i])) model = node->inputs[i];
    for (int i = 0; model && i < node->input_count; i++)
        if (is_number(node->inputs[i]) && dtype_of(node->inputs[i]) != dtype_of(model)) return false;
    return model;
}

static const char *operands_text(Printer *printer, const Node *node) {
    Text list = {.cx = printer->cx};
    bool inlines = can_inline_numbers(node);
    int count = node->input_count;
    while (count > 0 && !node->inputs[count - 1]) count--;
    for (int i = 0; i < count; i++) {
        const Value *input = node->inputs[i];
        append(&list, "%s%s", i ? ", " : "",
               inlines && is_number(input) ? element_text(printer->cx, &(Tensor){input->type, input->data}, 0)
                                           : name_of(printer, input));
    }
    return text_string(&list);
}

static const char *attribute_text(Context *cx, AttributeKind kind, const void *field) {
    const Encoding *encoding = field;
    switch (kind) {
    case ATTRIBUTE_INT: return format(cx, "%" PRId64, *(const int64_t *)field);
    case ATTRIBUTE_FLOAT: return format_float(cx, *(const float *)field);
    case ATTRIBUTE_BOOL: return *(const bool *)field ? "true" : "false";
    case ATTRIBUTE_INTS: return shape_text(cx, *(const Shape *)field);
    case ATTRIBUTE_DTYPE: return dtype_info(*(const DType *)field)->name;
    case ATTRIBUTE_OPERATOR: return (*(const Operator *const *)field)->name;
    default:
        return format(cx, "%s(%s,%d)", encoding->dtype == I8 ? "" : dtype_info(encoding->dtype)->name,
                      format_float(cx, encoding->quantization.scale), encoding->quantization.zero_point);
    }
}

static void print_attributes(Printer *printer, const Node *node) {
    const Operator *op = node->op;
    const void *defaults = op->defaults ? op->defaults : allocate(printer->cx, 1, op->attributes_size);
    for (const Attribute *attribute = op->attributes; attribute && attribute->name; attribute++) {
        const void *field = (const char *)node->attributes + attribute->offset;
        if (!same_attribute(attribute, node->attributes, defaults))
            append(printer->text, " %s=%s", attribute->name,
                   attribute_text(printer->cx, attribute->kind, field));
    }
}

static void print_node(Printer *printer, const Node *node) {
    Text *text = printer->text;
    const char *operands = operands_text(printer, node);
    for (int i = 0; i < node->output_count; i++)
        append(text, "%s%s", i ? ", " : "", new_name(printer, node->outputs[i], 'v', &printer->result_count));
    append(text, " = %s(%s)", node->op->name, operands);
    print_attributes(printer, node);
    append(text, "  #");
    for (int i = 0; i < node->output_count; i++)
        append(text, " %s", type_text(printer->cx, node->outputs[i]->type));
    if (node->origin.module) append(text, " %s", node->origin.module);
    if (node->origin.source) append(text, " %s", node->origin.source);
    append(text, "\n");
}

static void print_result(Printer *printer, const char *keyword, const char *name, const Value *value) {
    const char *value_name = name_of(printer, value);
    append(printer->text, "%s %s = %s\n", keyword, name, value_name);
}

void print_graph(Text *text, const Graph *graph) {
    Context *cx = graph->cx;
    Printer printer = {cx, text, NEW_ARRAY(cx, const char *, graph->value_count), {.cx = cx}, 0, 0};
    for (int i = 0; i < graph->inputs.count; i++)
        declare_port(&printer, "input", graph->inputs.items[i].name, graph->inputs.items[i].value, NULL);
    for (int i = 0; i < graph->states.count; i++) {
        const State *state = &graph->states.items[i];
        declare_port(&printer, "state", state->name, state->current, state->initial.data);
    }
    for (int i = 0; i < graph->nodes.count; i++) print_node(&printer, graph->nodes.items[i]);
    for (int i = 0; i < graph->states.count; i++) {
        const State *state = &graph->states.items[i];
        if (state->next != state->current) print_result(&printer, "next", state->name, state->next);
    }
    for (int i = 0; i < graph->outputs.count; i++)
        print_result(&printer, "output", graph->outputs.items[i].name, graph->outputs.items[i].value);
}
