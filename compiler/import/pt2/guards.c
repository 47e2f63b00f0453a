/* A guard is Python: (L['x'].size()[1] % 4) == 0. It is translated into the form that symbols.h evaluates. */
#include "import/pt2/guards.h"

#include "base/text.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_LENGTH = 2000 }; /* which bounds the recursion too */

typedef struct {
    Context *cx;
    const Inputs *inputs;
    const Symbols *symbols;
    const char *rest;       /* of the Python */
    Json condition;         /* instead of that, for an assertion */
    const char *expression; /* of either */
    bool holds;
} Guard;

/* A token comes before any that it starts with. */
static const struct {
    const char *token, *function;
    int precedence;
} infixes[] = {
    {"or", "Or", 1},
    {"and", "And", 2},
    {"==", "Equality", 3},
    {"!=", "Unequality", 3},
    {"<=", "LessThan", 3},
    {">=", "GreaterThan", 3},
    {"<", "StrictLessThan", 3},
    {">", "StrictGreaterThan", 3},
    {"+", "Add", 4},
    {"-", "Subtract", 4},
    {"**", "Pow", 6},
    {"*", "Mul", 5},
    {"//", "FloorDiv", 5},
    {"/", "FloatTrueDiv", 5},
    {"%", "Mod", 5},
};

static const struct {
    const char *opening, *function;
} calls[] = {
    {"(", "Identity"},
    {"max(", "Max"},
    {"min(", "Min"},
    {"torch.sym_max(", "Max"},
    {"torch.sym_min(", "Min"},
    {"abs(", "Abs"},
    {"math.floor(", "floor"},
    {"math.ceil(", "ceiling"},
    {"math.trunc(", "TruncToInt"},
    {"float(", "ToFloat"},
    {"torch.sym_float(", "ToFloat"},
};

static bool accept(Guard *guard, const char *token) {
    guard->rest += strspn(guard->rest, " ");
    if (!starts_with(guard->rest, token)) return false;
    guard->rest += strlen(token);
    return true;
}

static _Noreturn void give_up(const Guard *guard) { fail(guard->cx, "a condition cannot be read"); }

static const char *take_span(Guard *guard, size_t length) {
    if (length == 0) give_up(guard);
    guard->rest += length;
    return copy_string(guard->cx, guard->rest - length, length);
}

/* "['key']" or "[0]", from after the bracket. */
static const char *take_subscript(Guard *guard) {
    accept(guard, "'");
    const char *key = take_span(guard, strcspn(guard->rest, "']"));
    if (!accept(guard, "']") && !accept(guard, "]")) give_up(guard);
    return key;
}

/* Ports are named by joining the same keys. A strict export numbers the arguments instead. */
static const char *translate_size(Guard *guard) {
    const char *name = take_subscript(guard);
    while (accept(guard, "[")) name = format(guard->cx, "%s_%s", name, take_subscript(guard));
    if (!accept(guard, ".size()[")) give_up(guard);
    int axis = take_subscript(guard)[0] - '0';
    for (int i = 0; i < guard->inputs->count; i++) {
        const Input *input = &guard->inputs->items[i];
        if (same_string(input->name, name) ||
            same_string(format(guard->cx, "flat_args_%d", input->leaf), name))
            return format(
                guard->cx, "%" PRId64,
                symbolic_integer(guard->symbols, json_item(json_field(input->record, "sizes"), axis)));
    }
    give_up(guard);
}

static const char *translate(Guard *guard, int least_precedence);

static const char *translate_operand(Guard *guard) {
    if (accept(guard, "L[")) return translate_size(guard);
    if (accept(guard, "-")) return format(guard->cx, "Mul(-1, %s)", translate_operand(guard));
    for (int i = 0; i < COUNT_OF(calls); i++) {
        if (!accept(guard, calls[i].opening)) continue;
        const char *arguments = translate(guard, 0);
        while (accept(guard, ",")) arguments = format(guard->cx, "%s, %s", arguments, translate(guard, 0));
        if (!accept(guard, ")")) give_up(guard);
        return format(guard->cx, "%s(%s)", calls[i].function, arguments);
    }
    return take_span(guard, strspn(guard->rest, "0123456789."));
}

static const char *translate(Guard *guard, int least_precedence) {
    const char *left = translate_operand(guard);
    for (;;) {
        Guard ahead = *guard;
        int i = 0;
        while (i < COUNT_OF(infixes) && !accept(&ahead, infixes[i].token)) i++;
        if (i == COUNT_OF(infixes) || infixes[i].precedence < least_precedence) return left;
        *guard = ahead;
        left = format(guard->cx, "%s(%s, %s)", infixes[i].function, left,
                      translate(guard, infixes[i].precedence + 1));
    }
}

static void evaluate_guard(void *argument) {
    Guard *guard = argument;
    if (strlen(guard->rest) > MAX_LENGTH) give_up(guard);
    guard->expression = translate(guard, 0);
    if (*guard->rest) give_up(guard);
    guard->holds = evaluate_expression(guard->symbols, guard->expression) != 0;
}

/* PyTorch assumes of every dynamic size that it is not 1, to choose strides. A branch on a computed size
 * looks the same, but one on a remainder does not. */
static bool may_concern_strides(const char *expression) {
    if (!starts_with(expression, "Unequality(") ||
        !(ends_with(expression, ", 1)") || ends_with(expression, ", Integer(1))")))
        return false;
    const char *size = expression + strlen("Unequality(");
    while (starts_with(size, "Identity(")) size += strlen("Identity(");
    return !starts_with(size, "Mod(") && !starts_with(size, "PythonMod(");
}

static void check(Guard guard, void (*evaluate)(void *), const char *text) {
    Context *cx = guard.cx;
    if (!attempt(cx, evaluate, &guard))
        note(cx, "check that the shapes meet this condition of the export, which Tine cannot read: %s", text);
    else if (!guard.holds && may_concern_strides(guard.expression))
        note(cx,
             "these shapes make a size 1, against the export's %s; that matters only if the model branches "
             "on it",
             text);
    else if (!guard.holds)
        fail(cx,
             "the exported graph is the model only where %s; choose other shapes, or export it with an "
             "example of this shape",
             text);
}

void check_guards(Json program, const Inputs *inputs, const Symbols *symbols) {
    Context *cx = program.cx;
    Json guards = json_field(program, "guards_code");
    if (is_null(guards) && symbols->values.count > 0)
        note(cx,
             "this PyTorch did not record the model's branches on sizes; check that these shapes take the "
             "example's, or export it with a newer one");
    for (int i = 0; !is_null(guards) && i < json_count(guards); i++) {
        const char *text = json_string(json_item(guards, i));
        /* Of an input's own size, PyTorch assumes that whatever the model does. */
        if (ends_with(text, "] != 1") && strchr(text, ' ') == strstr(text, " != 1")) continue;
        check((Guard){.cx = cx, .inputs = inputs, .symbols = symbols, .rest = text}, evaluate_guard, text);
    }
}

static void evaluate_assertion(void *argument) {
    Guard *guard = argument;
    guard->holds = !is_determined(guard->symbols, guard->condition) ||
                   symbolic_real(guard->symbols, guard->condition) != 0;
}

void check_assertion(const Symbols *symbols, Json condition, const char *text) {
    Json expression = is_null(condition) ? condition : json_field(condition, "as_expr");
    if (is_null(expression)) return;
    const char *opening = "Runtime assertion failed for expression ";
    if (starts_with(text, opening)) text += strlen(opening);
    const char *end = strstr(text, " on node ");
    check((Guard){.cx = symbols->cx,
                  .symbols = symbols,
                  .condition = condition,
                  .expression = json_string(json_field(expression, "expr_str"))},
          evaluate_assertion, end ? copy_string(symbols->cx, text, (size_t)(end - text)) : text);
}
