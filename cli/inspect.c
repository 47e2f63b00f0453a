/* tine inspect */
#include "base/unicode.h"
#include "commands.h"
#include "preparation.h"
#include "report.h"

static void list_operators(Context *cx, bool as_json) {
    Strings names = supported_operators(cx);
    if (!as_json) {
        for (int i = 0; i < names.count; i++) puts(names.items[i]);
        return;
    }
    JsonWriter json = {0};
    write_open(&json, NULL, '{');
    write_open(&json, "operators", '[');
    for (int i = 0; i < names.count; i++) write_string(&json, NULL, names.items[i]);
    write_close(&json, ']');
    write_close(&json, '}');
}

static Ports state_ports(const Graph *graph) {
    Ports ports = {0};
    for (int i = 0; i < graph->states.count; i++) {
        const State *state = &graph->states.items[i];
        push(graph->cx, &ports, (Port){state->name, state->current, dtype_of(state->current), i});
    }
    return ports;
}

static Type authored_type(const Port *port) {
    return (Type){port->file_dtype, shape_of(port->value), port->value->type.quantization};
}

static void add_ports(Context *cx, Strings *cells, const char *kind, Ports ports) {
    for (int i = 0; i < ports.count; i++)
        ADD_ROW(cx, cells, kind, ports.items[i].name, type_text(cx, authored_type(&ports.items[i])));
}

static void print_model(Context *cx, const char *path, const Model *model) {
    Strings ports = {0}, operators = {0};
    add_ports(cx, &ports, "input", model->graph->inputs);
    add_ports(cx, &ports, "output", model->graph->outputs);
    add_ports(cx, &ports, "state", state_ports(model->graph));
    for (int i = 0; i < model->operators.count; i++)
        ADD_ROW(cx, &operators, count_text(cx, model->operators.items[i].count),
                model->operators.items[i].name);
    printf("%s: %s\n", printable(cx, path), printable(cx, model->description));
    print_table(cx, "lll", ports);
    if (operators.count) printf("Operators:\n");
    print_table(cx, "rl", operators);
    if (model->problems.count == 0) printf("All of it can be compiled.\n");
}

static void write_ports(JsonWriter *json, const char *key, Ports ports) {
    write_open(json, key, '[');
    for (int i = 0; i < ports.count; i++) {
        write_open(json, NULL, '{');
        write_tensor_type(json, ports.items[i].name, authored_type(&ports.items[i]));
        write_close(json, '}');
    }
    write_close(json, ']');
}

static void write_model(const Model *model) {
    JsonWriter json = {0};
    write_open(&json, NULL, '{');
    write_string(&json, "format", model->description);
    write_ports(&json, "inputs", model->graph->inputs);
    write_ports(&json, "outputs", model->graph->outputs);
    write_ports(&json, "state", state_ports(model->graph));
    write_open(&json, "operators", '{');
    for (int i = 0; i < model->operators.count; i++)
        write_integer(&json, model->operators.items[i].name, model->operators.items[i].count);
    write_close(&json, '}');
    write_open(&json, "problems", '[');
    for (int i = 0; i < model->problems.count; i++) {
        const Problem *problem = &model->problems.items[i];
        write_open(&json, NULL, '{');
        write_string(&json, "operator", problem->operator_name);
        write_string(&json, "module", problem->origin.module);
        write_string(&json, "source", problem->origin.source);
        write_string(&json, "reason", problem->reason);
        write_close(&json, '}');
    }
    write_close(&json, ']');
    write_close(&json, '}');
}

void inspect_command(Context *cx, const Options *options) {
    if (options->lists_operators) {
        list_operators(cx, options->json);
        return;
    }
    if (options->compile.passes.dump_after) {
        compiled_model(cx, options);
        if (!options->json) return;
    }
    Model model = load_model(cx, &options->compile);
    if (options->json)
        write_model(&model);
    else
        print_model(cx, options->compile.path, &model);
    require_no_problems(cx, options->compile.path, &model);
}
