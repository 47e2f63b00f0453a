#include "ir/parse.h"

#include "base/table.h"
#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Context *cx;
    Graph *graph;
    const Operator *(*find)(const char *);
    const char *file_name, *at;
    int line;
    Table values;
} Parser;

/* Words and punctuation */

static bool is_word_part(char c) { return isalnum((unsigned char)c) || (c && strchr("_.+-", c)); }

static char peek(Parser *parser) {
    parser->at += strspn(parser->at, " \t\r");
    if (*parser->at == '#') parser->at += strcspn(parser->at, "\n");
    return *parser->at;
}

static bool at_line_end(Parser *parser) { return peek(parser) == '\n' || !*parser->at; }

static _Noreturn void fail_expecting(Parser *parser, const char *expected) {
    if (at_line_end(parser)) fail(parser->cx, "expected %s at the end of the line", expected);
    fail(parser->cx, "expected %s before '%.*s'", expected, (int)strcspn(parser->at, " \r\n"), parser->at);
}

static bool accept(Parser *parser, char c) {
    bool found = peek(parser) == c;
    parser->at += found;
    return found;
}

static void expect(Parser *parser, char c) {
    if (!accept(parser, c)) fail_expecting(parser, format(parser->cx, "'%c'", c));
}

/* A name or a number. */
static const char *parse_word(Parser *parser, const char *expected) {
    if (!is_word_part(peek(parser))) fail_expecting(parser, expected);
    const char *start = parser->at;
    while (is_word_part(*parser->at)) parser->at++;
    return copy_string(parser->cx, start, (size_t)(parser->at - start));
}

/* Drives a loop over a list whose opening bracket has been read. */
static bool has_item(Parser *parser, int64_t index, char closing) {
    if (accept(parser, closing)) return false;
    if (index > 0 && !accept(parser, ',')) fail_expecting(parser, format(parser->cx, "',' or '%c'", closing));
    return true;
}

/* Numbers, types and tensors */

static bool is_number(const char *word) {
    char *end;
    (void)strtof(word, &end);
    return !*end;
}

static float to_float(Context *cx, const char *word) {
    if (!is_number(word)) fail(cx, "expected a number, not '%s'", word);
    return strtof(word, NULL);
}

static int64_t to_integer(Context *cx, const char *word, DType dtype) {
    const DTypeInfo *info = dtype_info(dtype);
    char *end;
    errno = 0;
    int64_t number = strtoll(word, &end, 10);
    if (*end || errno || number < info->min || number > info->max)
        fail(cx, "expected a whole number from %" PRId64 " to %" PRId64 ", not '%s'", info->min, info->max,
             word);
    return number;
}

static float parse_float(Parser *parser) { return to_float(parser->cx, parse_word(parser, "a number")); }

static int64_t parse_integer(Parser *parser, DType dtype) {
    return to_integer(parser->cx, parse_word(parser, "a whole number"), dtype);
}

static bool parse_bool(Parser *parser) {
    const char *word = parse_word(parser, "true or false");
    if (!same_string(word, "true") && !same_string(word, "false"))
        fail(parser->cx, "expected true or false, not '%s'", word);
    return same_string(word, "true");
}

static Shape parse_list(Parser *parser) {
    Shape list = {0};
    expect(parser, '[');
    while (has_item(parser, list.rank, ']'))
        list = shape_append(parser->cx, list, parse_integer(parser, I32));
    return list;
}

static DType parse_dtype(Parser *parser) {
    const char *word = parse_word(parser, "an element type");
    for (DType dtype = 0; dtype < DTYPE_COUNT; dtype++)
        if (same_string(word, dtype_info(dtype)->name) && dtype_info(dtype)->c_type) return dtype;
    fail(parser->cx, "'%s' is not an element type of graphs, such as f32 or i64", word);
}

static Quantization parse_quantization(Parser *parser) {
    expect(parser, '(');
    float scale = parse_float(parser);
    if (!(scale > 0) || isinf(scale)) fail(parser->cx, "a scale must be positive and finite");
    expect(parser, ',');
    int32_t zero_point = (int32_t)parse_integer(parser, I16);
    expect(parser, ')');
    return (Quantization){scale, zero_point};
}

/* "i16(0.001,0)"; int8 needs no name */
static Encoding parse_encoding(Parser *parser) {
    DType dtype = peek(parser) == '(' ? I8 : parse_dtype(parser);
    return (Encoding){dtype, parse_quantization(parser)};
}

/* ": f32[1,4]" */
static Type parse_type(Parser *parser) {
    expect(parser, ':');
    Type type = {.dtype = parse_dtype(parser)};
    type.shape = parse_list(parser);
    if (!is_float(type.dtype) && peek(parser) == '(') type.quantization = parse_quantization(parser);
    return type;
}

/* Sets the elements from `first` up to `end`. */
static void fill(Context *cx, Tensor *tensor, int64_t first, int64_t end, const char *word) {
    DType dtype = tensor->type.dtype;
    float real = to_float(cx, word);
    int64_t integer = is_float(dtype) ? 0 : to_integer(cx, word, dtype);
    for (int64_t i = first; i < end; i++) {
        if (is_float(dtype))
            set_real(tensor, i, real);
        else
            set_integer(tensor, i, integer);
    }
}

/* SplitMix64, as a fraction in [0, 1). */
static double next_random(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return ldexp((double)((bits ^ bits >> 31) >> 11), -53);
}

static void parse_random(Parser *parser, Tensor *tensor) {
    const DTypeInfo *info = dtype_info(tensor->type.dtype);
    double low = info->is_float ? -1 : (double)info->min, high = info->is_float ? 1 : (double)info->max;
    expect(parser, '(');
    uint64_t state = (uint64_t)parse_integer(parser, I64);
    if (accept(parser, ',')) {
        low = info->is_float ? parse_float(parser) : (double)parse_integer(parser, tensor->type.dtype);
        expect(parser, ',');
        high = info->is_float ? parse_float(parser) : (double)parse_integer(parser, tensor->type.dtype);
    }
    expect(parser, ')');
    for (int64_t i = 0, count = tensor_count(tensor); i < count; i++) {
        double number = low + next_random(&state) * (high - low + !info->is_float);
        set_real(tensor, i, info->is_float ? number : floor(number));
    }
}

static void parse_elements(Parser *parser, Tensor *tensor) {
    int64_t count = tensor_count(tensor), given = 0;
    for (; has_item(parser, given, ']'); given++) {
        const char *word = parse_word(parser, "a number");
        if (same_string(word, "...")) fail(parser->cx, "this constant is abbreviated; give all its elements");
        if (given < count) fill(parser->cx, tensor, given, given ? given + 1 : count, word);
    }
    if (given != count && given != 1)
        fail(parser->cx, "%s needs %" PRId64 " numbers, not %" PRId64, type_text(parser->cx, tensor->type),
             count, given);
}

/* ": f32[1,4] = zeros" */
static Tensor parse_tensor(Parser *parser) {
    Tensor tensor = new_tensor(parser->cx, parse_type(parser));
    expect(parser, '=');
    if (accept(parser, '[')) {
        parse_elements(parser, &tensor);
        return tensor;
    }
    const char *word = parse_word(parser, "zeros, random(SEED), a number or a list");
    if (same_string(word, "random"))
        parse_random(parser, &tensor);
    else if (!same_string(word, "zeros"))
        fill(parser->cx, &tensor, 0, tensor_count(&tensor), word);
    return tensor;
}

/* Statements */

static void define(Parser *parser, const char *name, Value *value) {
    if (is_number(name)) fail(parser->cx, "'%s' is a number, and cannot be a name", name);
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
    fill(parser->cx, &tensor, 0, 1, word);
    return constant(parser->graph, tensor);
}

static Values parse_operands(Parser *parser) {
    Strings words = {0};
    Values operands = {0};
    const Value *model = NULL;
    expect(parser, '(');
    while (has_item(parser, words.count, ')')) {
        const char *word = parse_word(parser, "an operand");
        Value *operand = is_number(word) || same_string(word, "_") ? NULL : look_up(parser, word);
        if (operand) model = operand;
        push(parser->cx, &words, word);
        push(parser->cx, &operands, operand);
    }
    for (int i = 0; i < words.count; i++)
        if (is_number(words.items[i])) operands.items[i] = number_like(parser, words.items[i], model);
    return operands;
}

static const Operator *parse_operator(Parser *parser) {
    const char *name = parse_word(parser, "an operator");
    const Operator *op = parser->find(name);
    if (!op) fail(parser->cx, "there is no operator '%s'", name);
    return op;
}

static void parse_attribute(Parser *parser, const Operator *op, void *attributes) {
    const char *name = parse_word(parser, "an attribute");
    const Attribute *attribute = op->attributes;
    while (attribute && attribute->name && !same_string(attribute->name, name)) attribute++;
    if (!attribute || !attribute->name) fail(parser->cx, "%s has no attribute '%s'", op->name, name);
    expect(parser, '=');
    void *field = (char *)attributes + attribute->offset;
    switch (attribute->kind) {
    case ATTRIBUTE_INT: *(int64_t *)field = parse_integer(parser, I32); break;
    case ATTRIBUTE_FLOAT: *(float *)field = parse_float(parser); break;
    case ATTRIBUTE_BOOL: *(bool *)field = parse_bool(parser); break;
    case ATTRIBUTE_INTS: *(Shape *)field = parse_list(parser); break;
    case ATTRIBUTE_DTYPE: *(DType *)field = parse_dtype(parser); break;
    case ATTRIBUTE_ENCODING: *(Encoding *)field = parse_encoding(parser); break;
    case ATTRIBUTE_OPERATOR: *(const Operator **)field = parse_operator(parser); break;
    }
}

static void parse_node(Parser *parser, const char *first_name) {
    Context *cx = parser->cx;
    Strings names = {0};
    push(cx, &names, first_name);
    while (has_item(parser, names.count, '=')) push(cx, &names, parse_word(parser, "a name"));
    const Operator *op = parse_operator(parser);
    if (names.count > 1 + op->extra_outputs) fail(cx, "%s does not have %d results", op->name, names.count);

    Values operands = parse_operands(parser);
    void *attributes = allocate(cx, 1, op->attributes_size);
    if (op->defaults) memcpy(attributes, op->defaults, op->attributes_size);
    while (!at_line_end(parser)) parse_attribute(parser, op, attributes);

    Node *node = add_node(parser->graph, op, operands.items, operands.count, attributes);
    node->origin = (Origin){first_name, format(cx, "%s:%d", parser->file_name, parser->line)};
    for (int i = 0; i < names.count; i++) define(parser, names.items[i], node->outputs[i]);
}

static void parse_input(Parser *parser, const char *name) {
    define(parser, name, add_input(parser->graph, name, parse_type(parser)));
}

static void parse_state(Parser *parser, const char *name) {
    int state = add_state(parser->graph, name, parse_tensor(parser));
    define(parser, name, parser->graph->states.items[state].current);
}

static void parse_constant(Parser *parser, const char *name) {
    define(parser, name, constant(parser->graph, parse_tensor(parser)));
}

static Value *parse_assigned(Parser *parser) {
    expect(parser, '=');
    return look_up(parser, parse_word(parser, "a name"));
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
    const char *word = parse_word(parser, "a statement");
    for (int i = 0; i < COUNT_OF(statements); i++) {
        if (!same_string(word, statements[i].keyword) || !is_word_part(peek(parser))) continue;
        statements[i].parse(parser, parse_word(parser, "a name"));
        return;
    }
    parse_node(parser, word);
}

static void parse_lines(void *argument) {
    Parser *parser = argument;
    do {
        parser->line++;
        if (!at_line_end(parser)) parse_statement(parser);
        if (!at_line_end(parser)) fail_expecting(parser, "the end of the line");
    } while (accept(parser, '\n'));
}

Graph *parse_graph(Context *cx, const char *source, const char *name, const Operator *(*find)(const char *)) {
    Parser parser = {cx, new_graph(cx), find, name, source, 0, {.cx = cx}};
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
