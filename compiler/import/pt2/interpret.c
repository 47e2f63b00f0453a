/* Finds each node's handler and runs it. */
#include "import/pt2/interpret.h"

#include "import/complex_numbers.h"
#include "import/handover.h"
#include "import/problems.h"
#include "import/pt2/aten/aten.h"
#include "import/pt2/custom.h"
#include "import/pt2/guards.h"
#include "import/pt2/halves.h"
#include "import/pt2/origin.h"
#include "import/pt2/results.h"

#include <string.h>

typedef struct {
    Model *model;
    const ImportOptions *options;
    Omissions *omissions;
    Table rows, complex_rows;
} Interpreter;

/* One node on its way in. */
typedef struct {
    const Interpreter *interpreter;
    const char *name; /* "aten.add_" */
    Call call;
} Step;

static void run_graph(const Interpreter *interpreter, Scope *scope);

static Strings output_names(Json outputs) {
    Strings names = {0};
    for (int i = 0; i < json_count(outputs); i++) {
        Json output = json_variant(json_item(outputs, i));
        Strings more = tensor_names(output);
        if (is_kind(output, "as_none")) push(outputs.cx, &names, NULL);
        for (int j = 0; j < more.count; j++) push(outputs.cx, &names, more.items[j]);
    }
    return names;
}

static Step read_step(const Interpreter *interpreter, Scope *scope, Json node) {
    Context *cx = node.cx;
    Call call = {.cx = cx, .graph = scope->graph, .scope = scope, .outputs = json_field(node, "outputs")};
    const char *name = json_string(json_field(node, "target"));
    if (starts_with(name, "torch.ops.")) name += strlen("torch.ops.");
    const char *last_dot = strrchr(name, '.');
    bool has_overload = last_dot != strchr(name, '.');
    call.overload = has_overload ? last_dot + 1 : "default";
    call.result_names = output_names(call.outputs);
    Json inputs = json_field(node, "inputs");
    for (int i = 0; i < json_count(inputs); i++) {
        Json input = json_item(inputs, i);
        push(cx, &call.arguments,
             (Argument){json_string(json_field(input, "name")), json_variant(json_field(input, "arg")),
                        false});
    }
    return (Step){interpreter, has_overload ? copy_string(cx, name, (size_t)(last_dot - name)) : name, call};
}

static bool is_complex_tensor(const Scope *scope, const char *name) {
    return name && recorded_scalar_type(tensor_record(scope, name))->is_complex;
}

static bool involves_complex(const Call *call) {
    for (int i = 0; i < call->arguments.count; i++) {
        Json value = call->arguments.items[i].value;
        Strings names = tensor_names(value);
        if (is_kind(value, "as_complex")) return true;
        for (int j = 0; j < names.count; j++)
            if (is_complex_tensor(call->scope, names.items[j])) return true;
    }
    return call->result_names.count > 0 && is_complex_tensor(call->scope, call->result_names.items[0]);
}

static bool follows_refusal(const Call *call) {
    for (int i = 0; i < call->arguments.count; i++) {
        Strings names = tensor_names(call->arguments.items[i].value);
        for (int j = 0; j < names.count; j++)
            if (names.items[j] && !find_variable(call->scope, names.items[j])->storage) return true;
    }
    return false;
}

/* Reduces add_ and __iand__ to add and __and__, and view_copy to view. */
static const char *base_name(Step *step) {
    Call *call = &step->call;
    const char *name = step->name;
    if (table_get(&step->interpreter->rows, name)) return name;
    int length = (int)strlen(name);
    call->is_copy = ends_with(name, "_copy");
    call->is_in_place = starts_with(name, "aten.__i") || (ends_with(name, "_") && !ends_with(name, "__"));
    if (starts_with(name, "aten.__i")) return format(call->cx, "aten.__%s", name + strlen("aten.__i"));
    return format(call->cx, "%.*s", length - (call->is_copy ? (int)strlen("_copy") : call->is_in_place),
                  name);
}

static const AtenOperator *find_row(Step *step) {
    const char *name = base_name(step);
    const AtenOperator *row = table_get(&step->interpreter->rows, name);
    const AtenOperator *complex_row = table_get(&step->interpreter->complex_rows, name);
    if (!row || (step->call.is_copy && !(row->traits & (VIEW | VIEW_IF_POSSIBLE))))
        fail(step->call.cx, "%s", reason_for_refusal(name));
    if (!involves_complex(&step->call)) return row;
    if (complex_row) return complex_row;
    if (row->traits & (TAKES_COMPLEX | LINEAR)) return row;
    fail(step->call.cx, "Tine does not support it on complex numbers; work on torch.view_as_real of them");
}

static bool has_only_empty_results(const Call *call) {
    for (int i = 0; i < call->result_names.count; i++) {
        if (!call->result_names.items[i]) return false;
        Json record = tensor_record(call->scope, call->result_names.items[i]);
        if (!has_determined_shape(call->scope->symbols, record)) return false;
        if (shape_count(recorded_layout(call->scope->symbols, record).shape) > 0) return false;
    }
    return call->result_names.count > 0;
}

static Values run_handler(Call *call, Part part) {
    call->part = part;
    call->results = (Values){0};
    Value *last = call->row->import(call);
    if (last) give(call, last);
    call->part = WHOLE;
    return call->results;
}

static Values compute_results(Call *call) {
    if (!(call->row->traits & LINEAR) || !involves_complex(call)) return run_handler(call, WHOLE);
    /* A real tensor in the shape of a complex one. */
    if (call->row->traits & SHAPED_BY_RECORD && !result_layout(call).scalar->is_complex)
        return run_handler(call, REAL_PART);
    Values real = run_handler(call, REAL_PART), imaginary = run_handler(call, IMAGINARY_PART);
    for (int i = 0; i < real.count; i++)
        real.items[i] = make_complex(call->graph, real.items[i], imaginary.items[i]);
    return real;
}

static void require_arguments_read(const Call *call) {
    /* The results' records show all that these change. */
    static const char *const harmless[] = {"dtype",        "layout",        "device",
                                           "pin_memory",   "memory_format", "non_blocking",
                                           "cudnn_enable", "cudnn_enabled", "out"};
    for (int i = 0; i < call->arguments.count && !(call->row->traits & SHAPED_BY_RECORD); i++) {
        const Argument *argument = &call->arguments.items[i];
        bool is_handled = argument->was_read || is_kind(argument->value, "as_none");
        for (int j = 0; j < COUNT_OF(harmless); j++) is_handled |= same_string(argument->name, harmless[j]);
        if (!is_handled) refuse(call, format(call->cx, "its argument `%s`", argument->name));
    }
}

static Variable *omit_result(const Step *step, const char *name) {
    Variable *variable = new_stand_in(&step->call, name);
    Problem problem = {step->name, "Tine does not compute its further results; use only the first",
                       step->call.graph->origin};
    if (!variable->view->is_constant)
        push(step->call.cx, step->interpreter->omissions, (Omission){variable->view, problem});
    return variable;
}

static void run_custom(void *argument) {
    Step *step = argument;
    const AtenOperator *row = table_get(&step->interpreter->rows, step->name);
    if (row && row->traits & (VIEW | VIEW_IF_POSSIBLE))
        fail(step->call.cx, "it is a view, which shares its argument's memory; leave its --external out");
    if (follows_refusal(&step->call))
        define_stand_ins(&step->call);
    else
        import_custom_call(&step->call, step->name);
}

static void run_operator(void *argument) {
    Step *step = argument;
    Call *call = &step->call;
    call->row = find_row(step);
    if (follows_refusal(call) || has_only_empty_results(call)) {
        define_stand_ins(call);
        return;
    }
    call->widens_halves = computes_in_single(call);
    Values results = compute_results(call);
    require_arguments_read(call);
    for (int i = 0; i < call->result_names.count; i++) {
        const char *name = call->result_names.items[i];
        if (name)
            table_set(&call->scope->variables, name,
                      i < results.count ? result_variable(call, i, results.items[i])
                                        : omit_result(step, name));
    }
}

static void pass_tensors(const Scope *from, Strings from_names, Scope *to, Strings to_names) {
    for (int i = 0; i < from_names.count && i < to_names.count; i++)
        if (from_names.items[i] && to_names.items[i])
            table_set(&to->variables, to_names.items[i], find_variable(from, from_names.items[i]));
}

/* The arguments are the wrapper's settings, its body, and the body's inputs. */
static void run_wrapped_graph(Step *step) {
    Call *call = &step->call;
    int position = 0;
    while (position < call->arguments.count && !is_kind(call->arguments.items[position].value, "as_graph"))
        position++;
    expect(call, position < call->arguments.count);
    Scope body = {call->graph,
                  call->scope->symbols,
                  json_field(call->arguments.items[position].value, "graph"),
                  {.cx = call->cx}};
    Json inputs = json_field(body.json, "inputs");
    for (int i = 0; ++position < call->arguments.count; i++)
        pass_tensors(call->scope, tensor_names(call->arguments.items[position].value), &body,
                     tensor_names(json_variant(json_item(inputs, i))));
    run_graph(step->interpreter, &body);
    pass_tensors(&body, output_names(json_field(body.json, "outputs")), call->scope, call->result_names);
}

/* Arithmetic on sizes needs no running, since the file records an expression for each result. */
static bool computes_nothing(const Step *step) {
    static const char *const prefixes[] = {"aten._assert", "aten._functional_assert",
                                           "aten.sym_",    "torch.sym_",
                                           "torch._sym_",  "_operator.",
                                           "math.",        "profiler."};
    for (int i = 0; i < step->call.result_names.count; i++)
        if (step->call.result_names.items[i]) return false;
    for (int i = 0; i < COUNT_OF(prefixes); i++)
        if (starts_with(step->name, prefixes[i])) return true;
    return false;
}

static void run_node(const Interpreter *interpreter, Scope *scope, Json node) {
    Step step = read_step(interpreter, scope, node);
    if (same_string(step.name, "aten._assert_scalar") && interpreter->options->shapes.count)
        check_assertion(scope->symbols, symbolic_definition(scope, required_argument(&step.call, "self")),
                        string_or(&step.call, "assert_msg", ""));
    if (computes_nothing(&step)) return;
    if (same_string(step.name, "higher_order.wrap_with_set_grad_enabled") ||
        same_string(step.name, "higher_order.wrap_with_autocast")) {
        run_wrapped_graph(&step);
        return;
    }
    count_operator(interpreter->model, step.name);
    scope->graph->origin = node_origin(node);
    void (*work)(void *) = is_handed_over(interpreter->options, step.name, is_custom_operator(step.name))
                               ? run_custom
                               : run_operator;
    if (!attempt_operator(interpreter->model, step.name, work, &step)) define_stand_ins(&step.call);
}

static void run_graph(const Interpreter *interpreter, Scope *scope) {
    Json nodes = json_field(scope->json, "nodes");
    for (int i = 0; i < json_count(nodes); i++) run_node(interpreter, scope, json_item(nodes, i));
}

Omissions interpret(Model *model, Scope *scope, const ImportOptions *options) {
    Context *cx = scope->graph->cx;
    Omissions omissions = {0};
    run_graph(&(Interpreter){model, options, &omissions, index_operators(cx), index_complex_operators(cx)},
              scope);
    scope->graph->origin = (Origin){0};
    return omissions;
}
