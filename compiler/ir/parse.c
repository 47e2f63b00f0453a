#include "ir/parse.h"

#include "base/table.h"
#include "base/text.h"
#include "ir/scanner.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    Context *cx;
    Graph *graph;
    const Operator *(*find)(const char *);
    const char *file_name;
    Scanner text;
    int line;
    Table values;
} Parser;

static void define(Parser *parser, const char *name, Value *value) {
    if (is_number_word(name)) fail(parser->cx, "'%s' is a number, and cannot be a name", name);
    if (table_get(&parser->values, name)) fail(parser->cx, "'%s' is defined twice", name);
    if (!same_string(name, "_")) table_set(&parser->values, name, value);
}

static Value *look_up(Parser *parser, const char *name) {
    Value *value = table_get(&parser->values, name);
    if (!value) fail(parser->cx, "'%s' is not defined above this line", name);
    return value;
}

/* A number takes its rank and element type from the last operand that has a name. */
static Value *number_like(Parser *parser, const char *word, const Value *model) {
    Type type = model ? plain_type(dtype_of(model), shape_of(model)) : (Type){.dtype = F32};
    for (int axis = 0; axis < type.shape.rank; axis++) type.shape.dims[axis] = 1;
    Tensor tensor = new_tensor(parser->cx, type);
    fill_with_number(parser->cx, &tensor, 0, 1, word);
    return constant(parser->graph, tensor);
}

static Values parse_operands(Parser *parser) {
    Strings words = {0};
    Values operands = {0};
    const Value *model = NULL;
    expect_character(&parser->text, '(');
    while (has_list_item(&parser->text, words.count, ')')) {
        const char *word = scan_word(&parser->text, "an operand");
        Value *operand = is_number_word(word) || same_string(word, "_") ? NULL : look_up(parser, word);
        if (operand) model = operand;
        push(parser->cx, &words, word);
        push(parser->cx, &operands, operand);
    }
    for (int i = 0; i < words.count; i++)
        if (is_number_word(words.items[i])) operands.items[i] = number_like(parser, words.items[i], model);
    return operands;
}

static const Operator *parse_operator(Parser *parser) {
    const char *name = scan_word(&parser->text, "an operator");
    const Operator *op = parser->find(name);
    if (!op) fail(parser->cx, "there is no operator '%s'", name);
    return op;
}

static void parse_attribute(Parser *parser, const Operator *op, void *attributes) {
    const char *name = scan_word(&parser->text, "an attribute");
    const Attribute *attribute = op->attributes;
    while (attribute && attribute->name && !same_string(attribute->name, name)) attribute++;
    if (!attribute || !attribute->name) fail(parser->cx, "%s has no attribute '%s'", op->name, name);
    expect_character(&parser->text, '=');
    void *field = (char *)attributes + attribute->offset;
    switch (attribute->kind) {
    case ATTRIBUTE_INT: *(int64_t *)field = scan_integer(&parser->text, I32); break;
    case ATTRIBUTE_FLOAT: *(float *)field = scan_float(&parser->text); break;
    case ATTRIBUTE_BOOL: *(bool *)field = scan_bool(&parser->text); break;
    case ATTRIBUTE_INTS: *(Shape *)field = scan_list(&parser->text); break;
    case ATTRIBUTE_DTYPE: *(DType *)field = scan_dtype(&parser->text); break;
    case ATTRIBUTE_ENCODING: *(Encoding *)field = scan_encoding(&parser->text); break;
    case ATTRIBUTE_OPERATOR: *(const Operator **)field = parse_operator(parser); break;
    }
}

static void parse_node(Parser *parser, const char *first_name) {
    Context *cx = parser->cx;
    Strings names = {0};
    push(cx, &names, first_name);
    while (has_list_item(&parser->text, names.count, '='))
        push(cx, &names, scan_word(&parser->text, "a name"));
    const Operator *op = parse_operator(parser);
    if (names.count > 1 + op->extra_outputs) fail(cx, "%s does not have %d results", op->name, names.count);

    Values operands = parse_operands(parser);
    void *attributes = allocate(cx, 1, op->attributes_size);
    if (op->defaults) memcpy(attributes, op->defaults, op->attributes_size);
    while (!at_line_end(&parser->text)) parse_attribute(parser, op, attributes);

    Node *node = add_node(parser->graph, op, operands.items, operands.count, attributes);
    node->origin = (Origin){first_name, format(cx, "%s:%d", parser->file_name, parser->line)};
    for (int i = 0; i < names.count; i++) define(parser, names.items[i], node->outputs[i]);
}

static void parse_input(Parser *parser, const char *name) {
    define(parser, name, add_input(parser->graph, name, scan_type(&parser->text)));
}

static void parse_state(Parser *parser, const char *name) {
    int state = add_state(parser->graph, name, scan_tensor(&parser->text));
    define(parser, name, parser->graph->states.items[state].current);
}

static void parse_constant(Parser *parser, const char *name) {
    define(parser, name, constant(parser->graph, scan_tensor(&parser->text)));
}

static Value *parse_assigned(Parser *parser) {
    expect_character(&parser->text, '=');
    return look_up(parser, scan_word(&parser->text, "a name"));
}

static void parse_next(Parser *parser, const char *name) {
    Graph *graph = parser->graph;
    int state = 0;
    while (state < graph->states.count && !same_string(graph->states.items[state].name, name)) state++;
    if (state == graph->states.count) fail(parser->cx, "'%s' is not a state", name);
    set_next_state(graph, state, parse_assigned(parser));
}

static void parse_output(Parser *parser, const char *name) {
    add_output(parser->graph, name, parse_assigned(parser));
}

static const struct {
    const char *keyword;
    void (*parse)(Parser *parser, const char *name);
    bool may_be_first;
} statements[] = {
    {"input", parse_input, true}, {"state", parse_state, true},    {"const", parse_constant, true},
    {"next", parse_next, false},  {"output", parse_output, false},
};

static void parse_statement(Parser *parser) {
    const char *word = scan_word(&parser->text, "a statement");
    for (int i = 0; i < COUNT_OF(statements); i++) {
        if (!same_string(word, statements[i].keyword) || !is_word_part(peek_character(&parser->text)))
            continue;
        statements[i].parse(parser, scan_word(&parser->text, "a name"));
        return;
    }
    parse_node(parser, word);
}

static void parse_lines(void *argument) {
    Parser *parser = argument;
    do {
        parser->line++;
        if (!at_line_end(&parser->text)) parse_statement(parser);
        if (!at_line_end(&parser->text)) fail_expecting(&parser->text, "the end of the line");
    } while (accept_character(&parser->text, '\n'));
}

Graph *parse_graph(Context *cx, const char *source, const char *name, const Operator *(*find)(const char *)) {
    Parser parser = {cx, new_graph(cx), find, name, {cx, source}, 0, {.cx = cx}};
    if (!attempt(cx, parse_lines, &parser)) fail(cx, "%s:%d: %s", name, parser.line, last_error(cx));
    graph_sweep(parser.graph);
    return parser.graph;
}

bool looks_like_text_graph(Bytes start) {
    bool in_comment = false;
    for (; start.size && (in_comment || *start.data == '#' || isspace(*start.data)); start.size--) {
        in_comment = *start.data == '#' || (in_comment && *start.data != '\n');
        start.data++;
    }
    for (int i = 0; i < COUNT_OF(statements); i++) {
        size_t length = strlen(statements[i].keyword);
        if (statements[i].may_be_first && start.size > length &&
            bytes_start_with(start, statements[i].keyword))
            return isblank(start.data[length]);
    }
    return false;
}
