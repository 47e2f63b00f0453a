/* Evaluates expressions as SymPy's srepr prints them: Mul(Integer(2), Symbol('s0', integer=True)). */
#include "import/pt2/symbols.h"

#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEPTH = 200, STRIDED_LAYOUT = 7 };

/* Doubles hold every integer up to here. */
static const double LARGEST_EXACT = 0x1p53;

static double same(double x) { return x; }
static double sum(double a, double b) { return a + b; }
static double difference(double a, double b) { return a - b; }
static double product(double a, double b) { return a * b; }
static double quotient(double a, double b) { return a / b; }
static double floor_quotient(double a, double b) { return floor(a / b); }
static double ceiling_quotient(double a, double b) { return ceil(a / b); }
static double modulo(double a, double b) { return a - b * floor(a / b); }
static double equal(double a, double b) { return a == b; }
static double unequal(double a, double b) { return a != b; }
static double below(double a, double b) { return a < b; }
static double at_most(double a, double b) { return a <= b; }
static double above(double a, double b) { return a > b; }
static double at_least(double a, double b) { return a >= b; }

typedef struct {
    const char *name;
    double (*of_one)(double);
    double (*fold)(double, double);
} Function;

static const Function functions[] = {
    {"Integer", same, NULL},
    {"Float", same, NULL},
    {"Identity", same, NULL},
    {"ToFloat", same, NULL},
    {"Abs", fabs, NULL},
    {"floor", floor, NULL},
    {"FloorToInt", floor, NULL},
    {"ceiling", ceil, NULL},
    {"CeilToInt", ceil, NULL},
    {"TruncToInt", trunc, NULL},
    {"TruncToFloat", trunc, NULL},
    {"RoundToInt", nearbyint, NULL},
    {"OpaqueUnaryFn_sqrt", sqrt, NULL},
    {"Add", NULL, sum},
    {"Subtract", NULL, difference},
    {"Mul", NULL, product},
    {"Max", NULL, fmax},
    {"Min", NULL, fmin},
    {"Rational", NULL, quotient},
    {"IntTrueDiv", NULL, quotient},
    {"FloatTrueDiv", NULL, quotient},
    {"FloorDiv", NULL, floor_quotient},
    {"CleanDiv", NULL, floor_quotient},
    {"CeilDiv", NULL, ceiling_quotient},
    {"Mod", NULL, modulo},
    {"PythonMod", NULL, modulo},
    {"Pow", NULL, pow},
    {"FloatPow", NULL, pow},
    {"PowByNatural", NULL, pow},
    {"And", NULL, fmin},
    {"Or", NULL, fmax},
    {"Equality", NULL, equal},
    {"Unequality", NULL, unequal},
    {"StrictLessThan", NULL, below},
    {"LessThan", NULL, at_most},
    {"StrictGreaterThan", NULL, above},
    {"GreaterThan", NULL, at_least},
};

typedef struct {
    const Symbols *symbols;
    const char *text, *rest;
    double guess;        /* stands in for the symbols without a value */
    const char *unknown; /* the last of those, or NULL */
} Evaluation;

static _Noreturn void fail_to_evaluate(const Evaluation *evaluation) {
    fail(evaluation->symbols->cx, "Tine cannot evaluate the size %.200s; export the model with static shapes",
         evaluation->text);
}

static bool accept(Evaluation *evaluation, const char *token) {
    if (!starts_with(evaluation->rest, token)) return false;
    evaluation->rest += strlen(token);
    return true;
}

/* Also skips keyword arguments, which say nothing about the value. */
static void close_call(Evaluation *evaluation) {
    evaluation->rest += strcspn(evaluation->rest, "()");
    if (!accept(evaluation, ")")) fail_to_evaluate(evaluation);
}

static double evaluate_symbol(Evaluation *evaluation) {
    const char *name = copy_string(evaluation->symbols->cx, evaluation->rest, strcspn(evaluation->rest, "'"));
    const double *value = table_get(&evaluation->symbols->values, name);
    close_call(evaluation);
    if (!value) evaluation->unknown = name;
    return value ? *value : evaluation->guess;
}

static double evaluate_literal(Evaluation *evaluation) {
    accept(evaluation, "'");
    char *end;
    double value = strtod(evaluation->rest, &end);
    if (end == evaluation->rest) fail_to_evaluate(evaluation);
    evaluation->rest = end;
    return value;
}

static const Function *accept_function(Evaluation *evaluation) {
    size_t length = strcspn(evaluation->rest, "(),");
    for (int i = 0; i < COUNT_OF(functions); i++)
        if (strlen(functions[i].name) == length && accept(evaluation, functions[i].name) &&
            accept(evaluation, "("))
            return &functions[i];
    return NULL;
}

static double evaluate_term(Evaluation *evaluation, int depth) {
    if (depth > MAX_DEPTH) fail_to_evaluate(evaluation);
    if (accept(evaluation, "Symbol('")) return evaluate_symbol(evaluation);
    const Function *function = accept_function(evaluation);
    if (!function) return evaluate_literal(evaluation);
    double value = evaluate_term(evaluation, depth + 1);
    while (function->fold && accept(evaluation, ", "))
        value = function->fold(value, evaluate_term(evaluation, depth + 1));
    close_call(evaluation);
    return function->of_one ? function->of_one(value) : value;
}

double evaluate_expression(const Symbols *symbols, const char *text) {
    return evaluate_term(&(Evaluation){symbols, text, text, NAN, NULL}, 0);
}

static double evaluate(const Symbols *symbols, Json number, double guess, const char **unknown) {
    Json variant = json_variant(number);
    *unknown = NULL;
    if (same_string(variant.key, "as_bool")) return json_boolean(variant);
    if (!same_string(variant.key, "as_expr")) return json_real(variant);
    const char *text = json_string(json_field(variant, "expr_str"));
    Evaluation evaluation = {symbols, text, text, guess, NULL};
    double value = evaluate_term(&evaluation, 0);
    *unknown = evaluation.unknown;
    return value;
}

double symbolic_real(const Symbols *symbols, Json number) {
    const char *unknown;
    double value = evaluate(symbols, number, 0, &unknown);
    if (unknown) fail(symbols->cx, DEPENDS_ON_DATA);
    return value;
}

int64_t symbolic_integer(const Symbols *symbols, Json number) {
    Json plain = json_field(number, "as_int");
    if (!is_null(plain)) return json_integer(plain);
    double value = symbolic_real(symbols, number);
    if (!(fabs(value) < LARGEST_EXACT))
        fail(symbols->cx, "a size comes out as %g; choose other input shapes", value);
    return (int64_t)nearbyint(value);
}

bool is_determined(const Symbols *symbols, Json number) {
    const char *unknown;
    evaluate(symbols, number, 0, &unknown);
    return !unknown;
}

const char *any_symbol(Json number) {
    Symbols none = new_symbols(number.cx);
    const char *unknown;
    evaluate(&none, number, 0, &unknown);
    return unknown;
}

int64_t example_integer(Json number) {
    Json expression = json_field(number, "as_expr");
    return json_integer(json_field(is_null(expression) ? number : json_field(expression, "hint"), "as_int"));
}

/* An expression that introduces a symbol is linear in it, as in 2 * s0 + 1. */
bool unify_number(Symbols *symbols, Json number, double value) {
    const char *unknown;
    double at_zero = evaluate(symbols, number, 0, &unknown);
    if (!unknown) return at_zero == value;
    double slope = evaluate(symbols, number, 1, &unknown) - at_zero, solution = (value - at_zero) / slope;
    if (slope != 1 && solution != floor(solution)) return false;
    table_set(&symbols->values, unknown, duplicate(symbols->cx, &solution, 1, sizeof solution));
    return evaluate(symbols, number, 0, &unknown) == value && !unknown;
}

bool unify_shape(Symbols *symbols, Json record, Shape shape) {
    Json sizes = json_field(record, "sizes");
    if (json_count(sizes) != shape.rank) return false;
    for (int axis = 0; axis < shape.rank; axis++)
        if (!unify_number(symbols, json_item(sizes, axis), (double)shape.dims[axis])) return false;
    return true;
}

const ScalarType *recorded_scalar_type(Json record) {
    int64_t code = json_integer(json_field(record, "dtype"));
    const ScalarType *scalar = find_scalar_type(code);
    if (!scalar)
        fail(record.cx,
             "a tensor has an element type that Tine lacks (code %" PRId64 "); use float32 or int64", code);
    return scalar;
}

bool has_determined_shape(const Symbols *symbols, Json record) {
    Json sizes = json_field(record, "sizes");
    for (int axis = 0; axis < json_count(sizes); axis++)
        if (!is_determined(symbols, json_item(sizes, axis))) return false;
    return true;
}

Layout recorded_layout(const Symbols *symbols, Json record) {
    if (json_integer(json_field(record, "layout")) != STRIDED_LAYOUT)
        fail(symbols->cx, "a tensor is sparse or in a library's own layout; call .to_dense() on it");
    Json sizes = json_field(record, "sizes"), strides = json_field(record, "strides");
    Layout layout = {.scalar = recorded_scalar_type(record),
                     .offset = symbolic_integer(symbols, json_field(record, "storage_offset"))};
    for (int axis = 0; axis < json_count(sizes); axis++) {
        layout.shape =
            shape_append(symbols->cx, layout.shape, symbolic_integer(symbols, json_item(sizes, axis)));
        layout.strides.of[axis] = symbolic_integer(symbols, json_item(strides, axis));
    }
    check_shape(symbols->cx, layout.shape);
    if (!fits_storage(symbols->cx, &layout, (int64_t)LARGEST_EXACT))
        fail(symbols->cx, "%s is damaged: a tensor has impossible strides; save it again", record.document);
    return layout;
}

DType computed_dtype(const ScalarType *scalar) { return is_float(scalar->dtype) ? F32 : scalar->dtype; }

Type computed_type(Context *cx, const Layout *layout) {
    Shape shape = layout->scalar->is_complex ? shape_append(cx, layout->shape, 2) : layout->shape;
    return plain_type(computed_dtype(layout->scalar), shape);
}
