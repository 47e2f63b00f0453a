#include "import/ports.h"

#include "base/text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* By name, or else as input_N or output_N. */
static int find_port(Context *cx, Strings names, const char *name, const char *kind, const char *option) {
    Text known = {.cx = cx};
    for (int i = 0; i < names.count; i++) {
        if (same_string(names.items[i], name)) return i;
        append(&known, "%s%s", i ? ", " : "", names.items[i]);
    }
    for (int i = 0; i < names.count; i++)
        if (same_string(format(cx, "%s_%d", kind, i), name)) return i;
    fail(cx, "%s names %s, which is not an %s; the %ss are: %s", option, name, kind, kind,
         text_string(&known));
}

InputChoice *input_choices(Context *cx, const ImportOptions *options, Strings names) {
    InputChoice *choices = NEW_ARRAY(cx, InputChoice, names.count);
    for (int i = 0; i < options->shapes.count; i++) {
        const ShapeChoice *choice = &options->shapes.items[i];
        choices[find_port(cx, names, choice->input, "input", "--shape")].shape = &choice->shape;
    }
    for (int i = 0; i < options->constants.count; i++) {
        const Assignment *choice = &options->constants.items[i];
        choices[find_port(cx, names, choice->input, "input", "--const")].numbers = choice->value;
    }
    for (int i = 0; i < options->states.count; i++) {
        const char *name = options->states.items[i].input;
        InputChoice *choice = &choices[find_port(cx, names, name, "input", "--state")];
        if (choice->numbers || choice->is_state)
            fail(cx, "the input %s is named twice by --state and --const; name it once", name);
        choice->is_state = true;
    }
    return choices;
}

/* Returns where the number ends, or NULL if the tensor cannot hold what is there. */
static const char *parse_number(const char *text, Tensor *tensor, int64_t index) {
    Type type = tensor->type;
    char *end;
    errno = 0;
    if (type.dtype == BOOL && (starts_with(text, "true") || starts_with(text, "false"))) {
        set_integer(tensor, index, *text == 't');
        return text + (*text == 't' ? sizeof "true" : sizeof "false") - 1;
    }
    if (is_quantized(type)) {
        set_integer(tensor, index, quantize_number(strtof(text, &end), encoding_of(type)));
    } else if (is_float(type.dtype)) {
        set_real(tensor, index, strtof(text, &end));
    } else {
        int64_t number = strtoll(text, &end, 10);
        set_integer(tensor, index, number);
        if (get_integer(tensor, index) != number) return NULL;
    }
    return errno || end == text ? NULL : end;
}

Tensor parse_constant(Context *cx, const char *input, const char *numbers, Type type) {
    Tensor tensor = new_tensor(cx, type);
    bool is_single = !strchr(numbers, ',');
    const char *next = numbers;
    for (int64_t i = 0, count = tensor_count(&tensor); i < count; i++) {
        const char *end = parse_number(next, &tensor, i);
        if (!end || *end != (is_single || i + 1 == count ? '\0' : ','))
            fail(cx, "--const gives '%s' for the input %s, which is %s; give one number of that type%s",
                 numbers, input, type_text(cx, type),
                 count > 1 ? format(cx, ", or %" PRId64 " with commas between", count) : "");
        if (!is_single) next = end + 1;
    }
    return tensor;
}

void set_file_dtype(Ports *ports, DType dtype) { ports->items[ports->count - 1].file_dtype = dtype; }

void fix_input(Graph *graph, Value *input, Tensor tensor) {
    input->is_constant = true;
    input->data = tensor.data;
    for (int i = 0; i < graph->nodes.count; i++) {
        Node *node = graph->nodes.items[i];
        bool is_constant = true;
        for (int j = 0; j < node->input_count; j++)
            is_constant &= !node->inputs[j] || node->inputs[j]->is_constant;
        for (int j = 0; j < node->output_count; j++) node->outputs[j]->is_constant = is_constant;
    }
}

static Strings port_names(Context *cx, const Ports *ports) {
    Strings names = {0};
    for (int i = 0; i < ports->count; i++) push(cx, &names, ports->items[i].name);
    return names;
}

/* The state starts from zero, and takes over the output's use of its value. */
static void make_state(Graph *graph, const Port *input, Port *output) {
    Context *cx = graph->cx;
    Type type = input->value->type;
    if (!output->value) fail(cx, "--state names the output %s twice; give each state its own", output->name);
    if (!same_type(type, output->value->type))
        fail(cx,
             "--state pairs the input %s, which is %s, with the output %s, which is %s; they must be alike",
             input->name, type_text(cx, type), output->name, type_text(cx, output->value->type));
    push(cx, &graph->states,
         (State){input->name, input->value, output->value, parse_constant(cx, input->name, "0", type)});
    output->value = NULL;
}

void apply_port_choices(Model *model, const ImportOptions *options) {
    Graph *graph = model->graph;
    Context *cx = graph->cx;
    Ports *inputs = &graph->inputs, *outputs = &graph->outputs;
    Strings input_names = port_names(cx, inputs), output_names = port_names(cx, outputs);
    const InputChoice *choices = input_choices(cx, options, input_names);
    for (int i = 0; i < options->states.count; i++) {
        const Assignment *pair = &options->states.items[i];
        make_state(graph, &inputs->items[find_port(cx, input_names, pair->input, "input", "--state")],
                   &outputs->items[find_port(cx, output_names, pair->value, "output", "--state")]);
    }
    inputs->count = outputs->count = 0;
    for (int i = 0; i < input_names.count; i++) {
        Port port = inputs->items[i];
        if (choices[i].numbers && !port.value->is_constant)
            fix_input(graph, port.value, parse_constant(cx, port.name, choices[i].numbers, port.value->type));
        if (port.value->is_constant || choices[i].is_state) continue;
        if (model->examples) model->examples[inputs->count] = model->examples[i];
        inputs->items[inputs->count++] = port;
    }
    for (int i = 0; i < output_names.count; i++)
        if (outputs->items[i].value) outputs->items[outputs->count++] = outputs->items[i];
}
