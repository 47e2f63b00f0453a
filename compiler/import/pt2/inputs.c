/* Lists the inputs, and checks chosen shapes against what the model was exported for. */
#include "import/pt2/inputs.h"

#include "import/ports.h"
#include "import/pt2/guards.h"
#include "import/pt2/port_names.h"
#include "import/pt2/scope.h"

#include <inttypes.h>

static Json file_graph(Json program) { return json_field(json_field(program, "graph_module"), "graph"); }

static Json input_specs(Json program) {
    return json_field(json_field(json_field(program, "graph_module"), "signature"), "input_specs");
}

static bool has_input(const Inputs *inputs, const char *name) {
    for (int i = 0; i < inputs->count; i++)
        if (same_string(inputs->items[i].name, name)) return true;
    return false;
}

Inputs list_inputs(Json program) {
    Context *cx = program.cx;
    Strings names = argument_names(json_field(program, "graph_module"));
    Json specs = input_specs(program), records = json_field(file_graph(program), "tensor_values");
    Inputs inputs = {0};
    for (int i = 0, leaf = -1; i < json_count(specs); i++) {
        Json spec = json_variant(json_item(specs, i));
        if (is_kind(spec, "user_input") || is_kind(spec, "constant_input")) leaf++;
        Json tensor =
            is_kind(spec, "user_input") ? json_field(json_field(spec, "arg"), "as_tensor") : (Json){0};
        if (is_null(tensor)) continue;
        const char *variable = json_string(json_field(tensor, "name"));
        const char *name = leaf < names.count && names.items[leaf] ? names.items[leaf] : variable;
        while (has_input(&inputs, name)) name = format(cx, "%s_%d", name, inputs.count);
        push(cx, &inputs, (Input){name, variable, json_field(records, variable), leaf});
    }
    return inputs;
}

static void apply_choice(Symbols *symbols, const Input *input, Shape shape) {
    Context *cx = symbols->cx;
    Json sizes = json_field(input->record, "sizes");
    check_shape(cx, shape);
    if (shape.rank != json_count(sizes))
        fail(cx, "%s has %d axes, but --shape gives it %d; give a size for each", input->name,
             json_count(sizes), shape.rank);
    for (int axis = 0; axis < shape.rank; axis++) {
        Json size = json_item(sizes, axis);
        bool was_determined = is_determined(symbols, size);
        if (unify_number(symbols, size, (double)shape.dims[axis])) continue;
        if (is_null(json_field(size, "as_expr")))
            fail(cx,
                 "axis %d of %s was exported with the fixed size %" PRId64
                 "; keep that, or export it again with dynamic_shapes",
                 axis, input->name, example_integer(size));
        if (was_determined)
            fail(cx,
                 "axis %d of %s is tied to another axis, which makes it %" PRId64 "; choose sizes that agree",
                 axis, input->name, symbolic_integer(symbols, size));
        fail(cx,
             "axis %d of %s cannot be %" PRId64 ": it was exported to go in steps from %" PRId64
             "; choose such a size",
             axis, input->name, shape.dims[axis], example_integer(size));
    }
}

static void default_to_example(Symbols *symbols, Json size) {
    if (!is_determined(symbols, size)) unify_number(symbols, size, (double)example_integer(size));
}

/* PyTorch writes a minimum of 2 where it means none, and accepts smaller sizes there. */
static void check_range(const Symbols *symbols, Json ranges, const Input *input, int axis) {
    Json size = json_item(json_field(input->record, "sizes"), axis);
    const char *symbol = any_symbol(size);
    const double *value = symbol ? table_get(&symbols->values, symbol) : NULL;
    if (!value) return;
    Json low = json_field(json_field(ranges, symbol), "min_val"),
         high = json_field(json_field(ranges, symbol), "max_val");
    bool is_small = !is_null(low) && json_real(low) > 2 && *value < json_real(low);
    if (!is_small && (is_null(high) || *value <= json_real(high))) return;
    Symbols at_limit = new_symbols(symbols->cx);
    double limit = json_real(is_small ? low : high);
    table_set(&at_limit.values, symbol, &limit);
    fail(symbols->cx,
         "axis %d of %s was exported for sizes of at %s %" PRId64 "; choose such a size, or export it again",
         axis, input->name, is_small ? "least" : "most", symbolic_integer(&at_limit, size));
}

/* An integer argument that was exported as dynamic. */
static void fix_integer_arguments(Symbols *symbols, Json program) {
    Scope scope = {.json = file_graph(program)};
    Json arguments = json_field(scope.json, "inputs");
    for (int i = 0; i < json_count(arguments); i++) {
        Json definition = symbolic_definition(&scope, json_variant(json_item(arguments, i)));
        if (is_null(definition) || is_determined(symbols, definition)) continue;
        default_to_example(symbols, definition);
        note(symbols->cx,
             "an integer argument keeps its example value, %" PRId64 "; pass a tensor to vary it",
             example_integer(definition));
    }
}

Symbols choose_sizes(Json program, const Inputs *inputs, const ImportOptions *options) {
    Symbols symbols = new_symbols(program.cx);
    Strings names = {0};
    for (int i = 0; i < inputs->count; i++) push(program.cx, &names, inputs->items[i].name);
    const InputChoice *choices = input_choices(program.cx, options, names);
    for (int i = 0; i < inputs->count; i++)
        if (choices[i].shape) apply_choice(&symbols, &inputs->items[i], *choices[i].shape);
    for (int i = 0; i < inputs->count; i++) {
        Json sizes = json_field(inputs->items[i].record, "sizes");
        for (int axis = 0; axis < json_count(sizes); axis++) {
            default_to_example(&symbols, json_item(sizes, axis));
            check_range(&symbols, json_field(program, "range_constraints"), &inputs->items[i], axis);
        }
    }
    fix_integer_arguments(&symbols, program);
    if (options->shapes.count) check_guards(program, inputs, &symbols);
    return symbols;
}
