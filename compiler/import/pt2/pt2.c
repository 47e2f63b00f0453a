/* From an exported program to a model: ports and weights around the interpreter. */
#include "import/pt2/pt2.h"

#include "import/ports.h"
#include "import/pt2/inputs.h"
#include "import/pt2/interpret.h"
#include "import/pt2/port_names.h"
#include "import/pt2/weights.h"

typedef struct {
    Context *cx;
    const ImportOptions *options;
    Archive archive;
    Json graph_module;
    Inputs inputs;
    Symbols symbols;
    Weights weights;
    Model model;
    Omissions omissions;
    Scope scope;
} Import;

static void define_inputs(Import *import) {
    Graph *graph = import->model.graph;
    for (int i = 0; i < import->inputs.count; i++) {
        const Input *input = &import->inputs.items[i];
        Layout layout = recorded_layout(import->scope.symbols, input->record);
        Value *value = add_input(graph, input->name, computed_type(import->cx, &layout));
        set_file_dtype(&graph->inputs, layout.scalar->dtype);
        table_set(&import->scope.variables, input->variable, new_variable(import->cx, value, layout));
    }
}

static bool has_port(const Ports *ports, const char *name) {
    for (int i = 0; i < ports->count; i++)
        if (same_string(ports->items[i].name, name)) return true;
    return false;
}

static Value *number_output(const Scope *scope, Json number) {
    if (!is_integer_number(number)) return scalar(scope->graph, F32, real_number(scope, number));
    return integer_scalar(scope->graph, ends_with(number.key, "bool") ? BOOL : I64,
                          integer_number(scope, number));
}

/* None and strings give no output. */
static void define_output(Import *import, const char *name, Json value) {
    Graph *graph = import->model.graph;
    if (!name) name = format(import->cx, "output_%d", graph->outputs.count);
    while (has_port(&graph->outputs, name)) name = format(import->cx, "%s_%d", name, graph->outputs.count);
    if (is_number(value) && import->model.problems.count == 0)
        add_output(graph, name, number_output(&import->scope, value));
    if (!is_kind(value, "as_tensor")) return;
    Variable *variable = find_variable(&import->scope, json_string(json_field(value, "name")));
    if (!variable->storage) return;
    add_output(graph, name, read_variable(graph, variable));
    set_file_dtype(&graph->outputs, variable->layout.scalar->dtype);
}

static Json output_specs(const Import *import) {
    return json_field(json_field(import->graph_module, "signature"), "output_specs");
}

static void define_outputs(Import *import) {
    Strings names = return_names(import->graph_module);
    Json specs = output_specs(import);
    for (int i = 0, leaf = 0; i < json_count(specs); i++) {
        Json spec = json_variant(json_item(specs, i));
        if (!is_kind(spec, "user_output")) continue;
        define_output(import, leaf < names.count ? names.items[leaf] : NULL,
                      json_variant(json_field(spec, "arg")));
        leaf++;
    }
}

/* The variable that an output of a functional graph is the new value of, or NULL. */
static Variable *mutated_variable(const Import *import, Json spec) {
    const Scope *scope = &import->scope;
    if (is_kind(spec, "buffer_mutation"))
        return weight_variable(scope, &import->weights, json_string(json_field(spec, "buffer_name")));
    if (is_kind(spec, "parameter_mutation"))
        return weight_variable(scope, &import->weights, json_string(json_field(spec, "parameter_name")));
    if (is_kind(spec, "user_input_mutation"))
        return find_variable(scope, json_string(json_field(spec, "user_input_name")));
    if (is_kind(spec, "user_output") || is_kind(spec, "token")) return NULL;
    fail(import->cx, "%s computes a loss or gradients; export the forward pass alone, after .eval()",
         spec.document);
}

/* They all happen at once, since one buffer's new value may be another's old one. */
static void apply_mutations(const Import *import) {
    typedef struct {
        Variable *target;
        Value *value;
    } Mutation;
    Vector(Mutation) mutations = {0};
    Graph *graph = import->model.graph;
    Json specs = output_specs(import);
    for (int i = 0; i < json_count(specs); i++) {
        Json spec = json_variant(json_item(specs, i));
        Variable *target = mutated_variable(import, spec);
        if (!target) continue;
        Variable *source =
            find_variable(&import->scope, json_string(json_field(json_field(spec, "arg"), "name")));
        if (source->storage) push(import->cx, &mutations, (Mutation){target, read_variable(graph, source)});
    }
    for (int i = 0; i < mutations.count; i++)
        write_variable(graph, mutations.items[i].target, mutations.items[i].value);
}

/* False if it found new state, and must be called again. */
static bool build_graph(Import *import) {
    Context *cx = import->cx;

    import->model = (Model){.graph = new_graph(cx)};
    import->scope = (Scope){import->model.graph,
                            &import->symbols,
                            json_field(import->graph_module, "graph"),
                            {.cx = cx }};
    define_weights(&import->scope, &import->weights);
    define_inputs(import);
    import->omissions = interpret(&import->model, &import->scope, import->options);
    define_outputs(import);
    apply_mutations(import);
    return finish_states(&import->scope, &import->weights);
}

static void report_used_omissions(Import *import) {
    for (int i = 0; i < import->omissions.count; i++)
        if (import->omissions.items[i].stand_in->uses)
            push(import->cx, &import->model.problems, import->omissions.items[i].problem);
}

static void note_written_inputs(const Import *import) {
    for (int i = 0; i < import->inputs.count; i++) {
        const Input *input = &import->inputs.items[i];
        const TensorStorage *storage = find_variable(&import->scope, input->variable)->storage;
        if (storage && storage->is_written)
            note(import->cx,
                 "the model writes to its input %s, but the caller's buffer stays as it was; to keep the "
                 "change, return it or use a buffer",
                 input->name);
    }
}

static void note_other_precisions(const Import *import) {
    Json records = json_field(import->scope.json, "tensor_values");
    Strings names = json_keys(records);
    bool is_noted[DTYPE_COUNT] = {0};
    for (int i = 0; i < names.count; i++) {
        const ScalarType *scalar =
            find_scalar_type(json_integer(json_field(json_field(records, names.items[i]), "dtype")));
        if (!scalar || computed_dtype(scalar) == scalar->dtype || scalar->dtype == F16 ||
            is_noted[scalar->dtype])
            continue;
        is_noted[scalar->dtype] = true;
        note(import->cx, "the model's %s tensors are computed as float32", scalar->name);
    }
}

static Tensor *load_examples(Import *import) {
    const Ports *ports = &import->model.graph->inputs;
    StoredTensors stored = example_inputs(&import->archive);
    if (stored.count != ports->count) return NULL;
    for (int i = 0; i < stored.count; i++)
        if (!same_type(computed_type(import->cx, &stored.items[i].layout), ports->items[i].value->type))
            return NULL;
    Tensor *examples = NEW_ARRAY(import->cx, Tensor, stored.count);
    StorageCache cache = {.cx = import->cx};
    for (int i = 0; i < stored.count; i++) examples[i] = load_computed_tensor(&cache, &stored.items[i]);
    return examples;
}

Model import_pt2(Context *cx, const Zip *zip, const ImportOptions *options) {
    Import import = {.cx = cx, .options = options, .archive = open_archive(cx, zip)};
    Json program = import.archive.program;
    import.graph_module = json_field(program, "graph_module");
    import.inputs = list_inputs(program);
    import.symbols = choose_sizes(program, &import.inputs, options);
    import.weights = load_weights(&import.archive);
    release_nested_archives(&import.archive);

    while (!build_graph(&import)) continue;
    graph_sweep(import.model.graph);
    report_used_omissions(&import);
    note_written_inputs(&import);
    note_other_precisions(&import);

    import.model.description =
        format(cx, "PyTorch %s exported program", json_string(json_field(program, "torch_version")));
    if (options->wants_examples) import.model.examples = load_examples(&import);
    release_nested_archives(&import.archive);
    return import.model;
}
