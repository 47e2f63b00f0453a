/* Resource variables, and the operators that run other subgraphs. */
#include "base/text.h"
#include "import/tflite/builtins/builtins.h"
#include "import/tflite/interpret.h"
#include "import/tflite/variables.h"
#include "ops/elementwise.h"
#include "ops/quantized.h"
#include "ops/views.h"

/* A handle is a constant that holds the variable's position, so subgraphs can pass it on. */
static Value *import_var_handle(Call *call) {
    enum { CONTAINER, NAME };
    FlatTable options = call->source->options;
    expect_builtin(call, call->source->outputs.count == 1, "one output");
    int variable =
        resource_variable(call->scope->importer, flat_string(options, CONTAINER), flat_string(options, NAME));
    call->scope->values[call->source->outputs.items[0]] = integer_scalar(call->graph, I32, variable);
    return NULL;
}

static int handled_variable(const Call *call) {
    int64_t variable = known_integer(call, 0);
    expect_builtin(call, variable >= 0 && variable < call->scope->importer->variables.count,
                   "a variable's handle");
    return (int)variable;
}

static Value *import_read_variable(Call *call) {
    return variable_value(call->scope->importer, handled_variable(call), held_type(result_record(call, 0)));
}

static Value *import_assign_variable(Call *call) {
    int variable = handled_variable(call);
    assign_variable(call->scope->importer, variable, operand_at(call, 1));
    return NULL;
}

static void run_initialiser(void *argument) {
    const Call *call = argument;
    run_subgraph(call->scope->importer, int_option(call, 0, 0), (Values){0});
}

/* It runs now, and what it assigns is the state after a reset. */
static Value *import_call_once(Call *call) {
    Importer *importer = call->scope->importer;
    expect_builtin(call, !importer->is_initialising, "to be outside an initialiser");
    importer->is_initialising = true;
    bool has_run = attempt(call->cx, run_initialiser, call);
    importer->is_initialising = false;
    if (!has_run) fail(call->cx, "%s", format(call->cx, "%s", last_error(call->cx)));
    return NULL;
}

enum { THEN, ELSE };

static Values run_branch(const Call *call, int branch) {
    Values inputs = {0};
    for (int i = 1; i < call->source->inputs.count; i++) push(call->cx, &inputs, operand_at(call, i));
    Values results = run_subgraph(call->scope->importer, int_option(call, branch, 0), inputs);
    expect_builtin(call, results.count == call->source->outputs.count, "branches that give its outputs");
    return results;
}

static Value *either(const Call *call, Value *condition, Value *if_true, Value *if_false) {
    Graph *graph = call->graph;
    if (if_true == if_false) return if_true;
    if (!same_shape(shape_of(if_true), shape_of(if_false)))
        refuse_builtin(call, "branches whose results differ in shape");
    if (!is_quantized(if_true->type)) return where(graph, condition, if_true, if_false);
    Value *chosen = where(graph, condition, stored_numbers(graph, if_true), stored_numbers(graph, if_false));
    return reinterpret(graph, chosen, encoding_of(if_true->type));
}

static Values latest_states(const Graph *graph) {
    Values latest = {0};
    for (int i = 0; i < graph->states.count; i++) push(graph->cx, &latest, graph->states.items[i].next);
    return latest;
}

/* A state that had not been used by then was as the call found it. */
static Value *state_among(const Graph *graph, Values latest, int state) {
    return state < latest.count ? latest.items[state] : graph->states.items[state].current;
}

/* The device has no jumps: both branches run, and the condition picks results and variables. */
static void run_both_branches(Call *call, Value *condition) {
    Graph *graph = call->graph;
    Values before = latest_states(graph), if_true = run_branch(call, THEN), after_then = latest_states(graph);
    for (int i = 0; i < graph->states.count; i++) set_next_state(graph, i, state_among(graph, before, i));
    Values if_false = run_branch(call, ELSE);
    for (int i = 0; i < graph->states.count; i++)
        set_next_state(
            graph, i,
            either(call, condition, state_among(graph, after_then, i), graph->states.items[i].next));
    for (int i = 0; i < if_true.count; i++) {
        const FileTensor *record = result_record(call, i);
        Value *chosen = conform_to(graph, if_true.items[i], record);
        give_result(call, either(call, condition, chosen, conform_to(graph, if_false.items[i], record)));
    }
    note(call->cx, "the condition of IF (%s) is computed, so both branches run on every call",
         graph->origin.source);
}

static Value *import_if(Call *call) {
    Value *condition = operand_at(call, 0);
    expect_builtin(call, dtype_of(condition) == BOOL && count_of(condition) == 1, "a single condition");
    if (condition->is_constant)
        call->results = run_branch(call, known_integer(call, 0) ? THEN : ELSE);
    else
        run_both_branches(call, reshape(call->graph, condition, (Shape){0}));
    return NULL;
}

const Builtin tflite_control[] = {
    {"ASSIGN_VARIABLE", .import = import_assign_variable},
    {"CALL_ONCE", .import = import_call_once},
    {"IF", .import = import_if},
    {"READ_VARIABLE", .import = import_read_variable},
    {"VAR_HANDLE", .import = import_var_handle},
    {0},
};
