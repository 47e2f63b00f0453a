/* Finds each node's handler, and follows branches and calls of the file's own functions. */
#include "import/onnx/interpret.h"

#include "base/bounds.h"
#include "base/table.h"
#include "import/handover.h"
#include "import/onnx/custom.h"
#include "import/onnx/operators/operators.h"
#include "import/problems.h"

#include <inttypes.h>
#include <string.h>

/* Functions that call others several times could multiply a small file's nodes without end. */
enum { OLDEST_OPSET = 7, NEWEST_OPSET = 29, MAX_STEPS = 1 << 20 };

typedef struct {
    Model *model;
    const ImportOptions *options;
    Table functions;
    OnnxOutcome outcome;
    int steps;
    int64_t inlined_nodes;
} Interpreter;

typedef struct {
    OnnxBinding binding;
    const Cursor *stored;    /* an initializer that nothing has read yet */
    const Problem *omission; /* arises if this result, which its handler did not give, is used */
} Entry;

/* A graph, a branch or one call of a function. */
typedef struct Scope {
    Interpreter *interpreter;
    const struct Scope *outer; /* whose names a branch sees */
    const struct Scope *caller;
    const OnnxFunction *function; /* that it lies in; NULL in the main graph */
    Table entries, declarations;
    int opset, depth;
    OnnxAttributes arguments; /* of the enclosing function, followed by its defaults */
} Scope;

/* One node on its way in. */
typedef struct {
    Scope *scope;
    const OnnxNode *node;
    const char *name;
    OnnxCall call;
    bool is_done;
} Step;

static void run_nodes(Scope *scope, const OnnxGraph *body);

static const char *qualified_name(Context *cx, const char *domain, const char *name) {
    return *domain ? format(cx, "%s.%s", domain, name) : name;
}

static const char *function_key(Context *cx, const char *domain, const char *name, const char *overload) {
    return format(cx, "%s:%s:%s", domain, name, overload);
}

static void define(Scope *scope, const char *name, Entry entry) {
    table_set(&scope->entries, name, duplicate(scope->entries.cx, &entry, 1, sizeof entry));
}

/* NULL for an input that is left out. */
static OnnxBinding *look_up(const Scope *scope, const char *name) {
    if (!*name) return NULL;
    Model *model = scope->interpreter->model;
    Context *cx = model->graph->cx;
    Entry *entry = NULL;
    for (; scope && !entry; scope = scope->outer) entry = table_get(&scope->entries, name);
    if (!entry) fail(cx, "the file is damaged: nothing defines %s before its use; export it again", name);
    if (entry->omission) push(cx, &model->problems, *entry->omission);
    if (entry->stored) entry->binding = onnx_stored_binding(model->graph, *entry->stored);
    *entry = (Entry){.binding = entry->binding};
    return entry->binding.is_absent ? NULL : &entry->binding;
}

static int checked_opset(Context *cx, int64_t opset) {
    if (opset != 0 && (opset < OLDEST_OPSET || opset > NEWEST_OPSET))
        fail(cx,
             "the model uses opset %" PRId64
             ", and Tine reads %d to %d; convert it with onnx.version_converter",
             opset, OLDEST_OPSET, NEWEST_OPSET);
    return (int)opset;
}

static Scope inner_scope(const Scope *outer) {
    Context *cx = outer->entries.cx;
    if (outer->depth == ONNX_MAX_DEPTH)
        fail(cx, "branches and functions nest more than %d deep; export the model again", ONNX_MAX_DEPTH);
    Scope inner = *outer;
    inner.outer = inner.caller = outer;
    inner.entries = inner.declarations = (Table){.cx = cx};
    inner.depth++;
    return inner;
}

static void run_body(Step *step, Scope *inner, const OnnxGraph *body) {
    OnnxCall *call = &step->call;
    Origin origin = call->graph->origin;
    if ((inner->interpreter->inlined_nodes += body->nodes.count + 1) > MAX_NODES)
        fail(call->cx, "its functions expand to more than %d nodes; split the model", MAX_NODES);
    run_nodes(inner, body);
    call->graph->origin = origin;
    for (int i = 0; i < body->outputs.count && i < call->output_names.count; i++) {
        const OnnxBinding *result =
            onnx_wants_output(call, i) ? look_up(inner, body->outputs.items[i].name) : NULL;
        push(call->cx, &call->results, result ? *result : (OnnxBinding){0});
    }
    onnx_expect(call, call->results.count == call->output_names.count);
}

static void run_branch(Step *step) {
    OnnxCall *call = &step->call;
    onnx_expect(call, onnx_has_input(call, 0));
    const char *name = onnx_known_integer(call, 0, false) ? "then_branch" : "else_branch";
    const OnnxAttribute *branch = onnx_attribute(call, name, ONNX_GRAPH);
    onnx_expect(call, branch);
    Scope inner = inner_scope(step->scope);
    run_body(step, &inner, branch->graph);
}

static void run_function(Step *step, const OnnxFunction *function) {
    OnnxCall *call = &step->call;
    Scope inner = inner_scope(step->scope);
    for (const Scope *active = step->scope; active; active = active->caller)
        if (active->function == function) fail(call->cx, "the function calls itself; export the model again");
    inner.outer = NULL;
    inner.function = function;
    inner.opset = checked_opset(call->cx, function->opset);
    inner.arguments = call->attributes;
    for (int i = 0; i < function->defaults.count; i++)
        push(call->cx, &inner.arguments, function->defaults.items[i]);
    onnx_expect(call, call->inputs.count <= function->body.inputs.count);
    for (int i = 0; i < function->body.inputs.count; i++) {
        OnnxBinding input =
            onnx_has_input(call, i) ? onnx_binding(call, i) : (OnnxBinding){.is_absent = true};
        define(&inner, function->body.inputs.items[i].name, (Entry){.binding = input});
    }
    run_body(step, &inner, &function->body);
}

/* One that refers to an argument which the function was not given is left out. */
static void add_attribute(Step *step, const OnnxAttribute *attribute) {
    const OnnxAttributes *arguments = &step->scope->arguments;
    const OnnxAttribute *source = *attribute->reference ? NULL : attribute;
    for (int i = 0; i < arguments->count && !source; i++)
        if (same_string(arguments->items[i].name, attribute->reference)) source = &arguments->items[i];
    if (!source) return;
    OnnxAttribute resolved = *source;
    resolved.name = attribute->name;
    push(step->call.cx, &step->call.attributes, resolved);
}

static void prepare_call(Step *step) {
    OnnxCall *call = &step->call;
    const OnnxNode *node = step->node;
    for (int i = 0; i < node->inputs.count; i++)
        push(call->cx, &call->inputs, look_up(step->scope, node->inputs.items[i]));
    for (int i = 0; i < node->attributes.count; i++) add_attribute(step, &node->attributes.items[i]);
    call->input_was_read = NEW_ARRAY(call->cx, bool, call->inputs.count);
    call->attribute_was_read = NEW_ARRAY(call->cx, bool, call->attributes.count);
}

static bool follows_refusal(const OnnxCall *call) {
    for (int i = 0; i < call->inputs.count; i++) {
        const OnnxBinding *input = call->inputs.items[i];
        if (input && !input->value && !input->sequence) return true;
    }
    return false;
}

static bool has_half_input(const OnnxCall *call) {
    for (int i = 0; i < call->inputs.count; i++)
        if (call->inputs.items[i] && call->inputs.items[i]->is_half) return true;
    return false;
}

static void run_handler(OnnxCall *call) {
    call->gives_halves = has_half_input(call);
    Value *last = call->row->import(call);
    if (last) onnx_give(call, last);
    for (int i = 0; i < call->results.count; i++) {
        OnnxBinding *result = &call->results.items[i];
        result->is_half = call->gives_halves && (!result->value || dtype_of(result->value) == F32);
    }
    for (int i = 0; i < call->attributes.count; i++)
        if (!call->attribute_was_read[i])
            onnx_refuse(call, format(call->cx, "its attribute `%s`", call->attributes.items[i].name));
    for (int i = 0; i < call->inputs.count; i++)
        if (call->inputs.items[i] && !call->input_was_read[i])
            onnx_refuse(call, format(call->cx, "its input %d", i));
}

static void define_results(Step *step) {
    const OnnxCall *call = &step->call;
    for (int i = 0; i < call->output_names.count; i++) {
        Entry entry = {.binding = i < call->results.count ? call->results.items[i] : (OnnxBinding){0}};
        if (call->row && !entry.binding.value && !entry.binding.sequence) {
            Problem problem = {step->name,
                               format(call->cx, "Tine does not compute its output %d; leave it unused", i),
                               call->graph->origin};
            entry.omission = duplicate(call->cx, &problem, 1, sizeof problem);
        }
        define(step->scope, call->output_names.items[i], entry);
    }
}

/* So that what follows a refused node is checked too, where the file says what its results are like. */
static void define_stand_ins(void *argument) {
    Step *step = argument;
    Context *cx = step->call.cx;
    for (int i = 0; i < step->node->outputs.count; i++) {
        const OnnxDeclaration *declared = table_get(&step->scope->declarations, step->node->outputs.items[i]);
        if (!declared || !declared->has_shape) continue;
        Type type = {.dtype = onnx_computed_dtype(cx, onnx_element_type(cx, declared->element_type))};
        for (int axis = 0; axis < declared->axes.count; axis++)
            type.shape = shape_append(cx, type.shape, declared->axes.items[axis].size);
        if (type.dtype == F32) /* integers might have been constant */
            define(step->scope, declared->name, (Entry){.binding.value = stand_in(cx, type)});
    }
}

static void run_step(void *argument) {
    Step *step = argument;
    OnnxCall *call = &step->call;
    const OnnxNode *node = step->node;
    const Interpreter *interpreter = step->scope->interpreter;
    const OnnxFunction *function =
        table_get(&interpreter->functions, function_key(call->cx, node->domain, node->type, node->overload));
    bool is_branch = same_string(step->name, "If");
    call->row = function ? NULL : find_onnx_operator(step->name);
    bool is_custom =
        is_handed_over(interpreter->options, step->name, *node->domain && !function && !call->row);
    if (!function && !call->row && !is_branch && !is_custom)
        fail(call->cx, "%s", reason_for_onnx_refusal(node));
    if (!*node->domain && !call->opset)
        fail(call->cx, "the file names no opset for it; export the model again");
    prepare_call(step);
    if (function && !is_custom)
        run_function(step, function);
    else if (follows_refusal(call))
        return;
    else if (is_custom)
        onnx_hand_over(call, step->name, &step->scope->declarations);
    else if (is_branch)
        run_branch(step);
    else
        run_handler(call);
    define_results(step);
    step->is_done = true;
}

/* PyTorch names a node "/encoder/layers.0/Conv" after its module. */
static Origin node_origin(Context *cx, const OnnxNode *node) {
    const char *name = *node->name || !node->outputs.count ? node->name : node->outputs.items[0];
    const char *last_slash = strrchr(name, '/');
    if (*name != '/' || last_slash == name) return (Origin){.module = name + (*name == '/')};
    char *module = copy_string(cx, name + 1, (size_t)(last_slash - name - 1));
    for (char *slash = module; (slash = strchr(slash, '/'));) *slash = '.';
    return (Origin){module, last_slash + 1};
}

static void run_node(Scope *scope, const OnnxNode *node) {
    Interpreter *interpreter = scope->interpreter;
    Model *model = interpreter->model;
    Context *cx = model->graph->cx;
    Step step = {.scope = scope, .node = node, .name = qualified_name(cx, node->domain, node->type)};
    step.call =
        (OnnxCall){.cx = cx, .graph = model->graph, .opset = scope->opset, .output_names = node->outputs};
    count_operator(model, step.name);
    model->graph->origin = node_origin(cx, node);
    if (!attempt_operator(model, step.name, run_step, &step) && step.call.unknown)
        push(cx, &interpreter->outcome.unknowns, (OnnxUnknown){step.call.unknown, model->problems.count - 1});
    if (step.is_done) return;
    for (int i = 0; i < node->outputs.count; i++) define(scope, node->outputs.items[i], (Entry){0});
    attempt(cx, define_stand_ins, &step);
}

static void run_nodes(Scope *scope, const OnnxGraph *body) {
    for (int i = 0; i < body->initializers.count; i++) {
        const OnnxInitializer *initializer = &body->initializers.items[i];
        define(scope, initializer->name, (Entry){.stored = &initializer->tensor});
    }
    for (int i = 0; i < body->outputs.count; i++)
        table_set(&scope->declarations, body->outputs.items[i].name, &body->outputs.items[i]);
    for (int i = 0; i < body->values.count; i++)
        table_set(&scope->declarations, body->values.items[i].name, &body->values.items[i]);
    for (int i = 0; i < body->nodes.count; i++) {
        if (++scope->interpreter->steps > MAX_STEPS)
            fail(scope->entries.cx, "the model has more than the limit of %d nodes", MAX_STEPS);
        run_node(scope, &body->nodes.items[i]);
    }
}

/* The graph has a port for each, in order, but for those that were refused or have an initializer. */
static void define_inputs(Scope *scope, const Graph *graph, const OnnxDeclarations *inputs) {
    for (int i = 0, port = 0; i < inputs->count; i++) {
        OnnxBinding binding = {0};
        if (port < graph->inputs.count &&
            same_string(graph->inputs.items[port].name, inputs->items[i].name)) {
            const OnnxElementType *type = onnx_element_type(graph->cx, inputs->items[i].element_type);
            binding = (OnnxBinding){graph->inputs.items[port++].value,
                                    .borrowed_type = type->is_borrowed ? type : NULL,
                                    .is_half = type->dtype == F16};
        }
        define(scope, inputs->items[i].name, (Entry){.binding = binding});
    }
}

OnnxOutcome interpret_onnx(Model *model, const OnnxFile *file, const ImportOptions *options) {
    Graph *graph = model->graph;
    Context *cx = graph->cx;
    Interpreter interpreter = {.model = model, .options = options, .functions = {.cx = cx}};
    for (int i = 0; i < file->functions.count; i++) {
        OnnxFunction *function = &file->functions.items[i];
        table_set(&interpreter.functions,
                  function_key(cx, function->domain, function->name, function->overload), function);
    }
    Scope scope = {&interpreter, .entries = {.cx = cx}, .declarations = {.cx = cx},
                   .opset = checked_opset(cx, file->opset)};
    define_inputs(&scope, graph, &file->graph.inputs);
    run_nodes(&scope, &file->graph);
    graph->origin = (Origin){0};
    for (int i = 0; i < file->graph.outputs.count; i++) {
        const OnnxBinding *output = look_up(&scope, file->graph.outputs.items[i].name);
        push(cx, &interpreter.outcome.outputs, output ? *output : (OnnxBinding){.is_absent = true});
    }
    return interpreter.outcome;
}
