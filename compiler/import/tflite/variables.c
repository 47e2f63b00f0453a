#include "import/tflite/variables.h"

#include "base/text.h"
#include "ir/evaluate.h"
#include "ops/quantized.h"

/* Far beyond real models, and few enough to search one by one. */
enum { MAX_VARIABLES = 4096 };

static int find_variable(Importer *importer, FileVariable wanted) {
    Context *cx = importer->model->graph->cx;
    for (int i = 0; i < importer->variables.count; i++) {
        const FileVariable *known = &importer->variables.items[i];
        if (known->tensor == wanted.tensor && same_string(known->container, wanted.container) &&
            same_string(known->name, wanted.name))
            return i;
    }
    if (importer->variables.count == MAX_VARIABLES)
        fail(cx, "Tine does not support more than %d variables; join some of them", MAX_VARIABLES);
    wanted.state = NO_STATE;
    push(cx, &importer->variables, wanted);
    return importer->variables.count - 1;
}

int tensor_variable(Importer *importer, const FileTensor *tensor) {
    return find_variable(importer, (FileVariable){.tensor = tensor, .container = "", .name = tensor->name});
}

int resource_variable(Importer *importer, const char *container, const char *name) {
    return find_variable(importer, (FileVariable){.container = container, .name = name});
}

static Value *initial_value(Graph *graph, FileVariable *variable, Type type) {
    if (variable->initial) return variable->initial;
    Tensor zeros = new_tensor(graph->cx, type);
    for (int64_t i = 0; type.quantization.zero_point != 0 && i < tensor_count(&zeros); i++)
        set_integer(&zeros, i, type.quantization.zero_point);
    return variable->initial = constant(graph, zeros);
}

static State *state_of(Graph *graph, FileVariable *variable, Type type) {
    Context *cx = graph->cx;
    if (variable->state == NO_STATE) {
        Tensor initial = constant_tensor(cx, initial_value(graph, variable, type));
        initial.data = duplicate(cx, initial.data, type_bytes(initial.type), 1);
        const char *name = *variable->name ? variable->name : format(cx, "variable_%d", graph->states.count);
        variable->state = add_state(graph, name, initial);
    }
    return &graph->states.items[variable->state];
}

static void require_form(Context *cx, const FileVariable *variable, Type kept, Type used) {
    if (kept.dtype != used.dtype || !same_shape(kept.shape, used.shape))
        fail(cx, "the variable `%s` is used as %s and as %s; give it one type and shape", variable->name,
             type_text(cx, kept), type_text(cx, used));
}

Value *variable_value(Importer *importer, int variable, Type type) {
    Graph *graph = importer->model->graph;
    FileVariable *record = &importer->variables.items[variable];
    Value *value =
        importer->is_initialising ? initial_value(graph, record, type) : state_of(graph, record, type)->next;
    if (record->tensor) require_form(graph->cx, record, value->type, type);
    return value;
}

void assign_variable(Importer *importer, int variable, Value *value) {
    Graph *graph = importer->model->graph;
    FileVariable *record = &importer->variables.items[variable];
    if (importer->is_initialising) {
        if (record->state != NO_STATE || !value->is_constant)
            fail(graph->cx, "the variable `%s` is initialised after its first use; give it a constant start",
                 record->name);
        record->initial = value;
        return;
    }
    Type kept = state_of(graph, record, value->type)->current->type;
    require_form(graph->cx, record, kept, value->type);
    /* TFLite copies the bytes, whatever their scales. */
    bool is_alike = same_type(kept, value->type);
    set_next_state(graph, record->state, is_alike ? value : reinterpret(graph, value, encoding_of(kept)));
}
