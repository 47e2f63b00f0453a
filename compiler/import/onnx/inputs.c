#include "import/onnx/inputs.h"

#include "base/files.h"
#include "base/table.h"
#include "base/text.h"
#include "data/sources.h"
#include "formats/npy.h"
#include "formats/tensor_archive.h"
#include "import/onnx/tensors.h"
#include "import/problems.h"

#include <inttypes.h>

OnnxInputs list_onnx_inputs(Context *cx, const OnnxGraph *body, const ImportOptions *options) {
    OnnxInputs inputs = {.cx = cx, .options = options};
    Table stored = {.cx = cx};
    for (int i = 0; i < body->initializers.count; i++)
        table_set(&stored, body->initializers.items[i].name, &body->initializers.items[i]);
    Strings names = {0};
    for (int i = 0; i < body->inputs.count; i++) {
        if (table_get(&stored, body->inputs.items[i].name)) continue;
        push(cx, &inputs.list, (OnnxInput){.declared = &body->inputs.items[i]});
        push(cx, &names, body->inputs.items[i].name);
    }
    const InputChoice *choices = input_choices(cx, options, names);
    for (int i = 0; i < names.count; i++) inputs.list.items[i].choice = choices[i];
    return inputs;
}

static bool needs_samples(const OnnxInput *input) {
    return !input->choice.numbers && !input->choice.is_state;
}

static const Tensor *match_arrays(const OnnxInputs *inputs, const NamedTensors *file) {
    Context *cx = inputs->cx;
    Tensor *by_name = NEW_ARRAY(cx, Tensor, inputs->list.count),
           *by_place = NEW_ARRAY(cx, Tensor, inputs->list.count);
    int needed = 0, named = 0, last_needed = 0;
    for (int i = 0; i < inputs->list.count; i++) {
        by_name[i] = find_array(file, inputs->list.items[i].declared->name);
        by_place[i] = find_array(file, format(cx, "input_%d", i));
        if (!needs_samples(&inputs->list.items[i])) continue;
        if (!by_place[i].data) by_place[i] = find_array(file, format(cx, "arr_%d", needed));
        if (needed < file->count && !*file->items[needed].name) by_place[i] = file->items[needed].tensor;
        needed++, named += by_name[i].data != NULL, last_needed = i;
    }
    if (needed == 1 && file->count == 1) by_place[last_needed] = file->items[0].tensor;
    return named == needed ? by_name : by_place;
}

/* .npy files serve the inputs in turn. */
static const Tensor *match_loose_arrays(const OnnxInputs *inputs, Strings paths) {
    Context *cx = inputs->cx;
    Tensor *arrays = NEW_ARRAY(cx, Tensor, inputs->list.count);
    for (int i = 0, used = 0; i < inputs->list.count && used < paths.count; i++) {
        if (!needs_samples(&inputs->list.items[i])) continue;
        const char *path = paths.items[used++];
        arrays[i] = parse_npy(cx, read_file(cx, path), path);
    }
    return arrays;
}

static void read_samples(OnnxInputs *inputs) {
    if (inputs->has_read_samples) return;
    inputs->has_read_samples = true;
    Context *cx = inputs->cx;
    Strings loose = {0};
    for (int i = 0; i < inputs->options->samples.count; i++) {
        Sources sources = list_sources(cx, inputs->options->samples.items[i]);
        for (const Source *source = sources.items; source < sources.items + sources.count; source++) {
            if (source->kind == SOURCE_NPY) push(cx, &loose, source->path);
            if (source->kind != SOURCE_ARCHIVE) continue;
            NamedTensors file = read_tensor_archive(cx, source->path);
            push(cx, &inputs->samples, match_arrays(inputs, &file));
        }
    }
    inputs->has_loose_arrays = loose.count > 0;
    if (loose.count) push(cx, &inputs->samples, match_loose_arrays(inputs, loose));
}

/* One input on its way in. */
typedef struct {
    Model *model;
    OnnxInputs *inputs;
    Table *sizes; /* of the named dynamic axes */
    int index;
} Definition;

static const char *declared_text(Context *cx, const OnnxDeclaration *declared) {
    Text text = {.cx = cx};
    for (int i = 0; i < declared->axes.count; i++) {
        OnnxAxis axis = declared->axes.items[i];
        append(&text, "%s%s", i ? "," : "",
               axis.size >= 0 ? format(cx, "%" PRId64, axis.size)
               : *axis.symbol ? axis.symbol
                              : "?");
    }
    return declared->has_shape ? format(cx, "[%s]", text_string(&text)) : "of any rank";
}

/* Exporters reuse names carelessly, so a name only fills in sizes that nothing else gives. */
static void name_sizes(const Definition *definition, const OnnxDeclaration *declared, Shape shape) {
    for (int axis = 0; axis < declared->axes.count && axis < shape.rank; axis++)
        if (*declared->axes.items[axis].symbol)
            table_set(definition->sizes, declared->axes.items[axis].symbol,
                      duplicate(definition->inputs->cx, &shape.dims[axis], 1, sizeof(int64_t)));
}

/* What --shape or the first sample says, without an axis for samples. False if neither says anything. */
static bool given_shape(OnnxInputs *inputs, int index, Shape *shape) {
    const OnnxInput *input = &inputs->list.items[index];
    const OnnxDeclaration *declared = input->declared;
    bool is_dynamic = !declared->has_shape;
    for (int axis = 0; axis < declared->axes.count; axis++) is_dynamic |= declared->axes.items[axis].size < 0;
    if (input->choice.shape) *shape = *input->choice.shape;
    if (input->choice.shape || !is_dynamic) return input->choice.shape != NULL;
    read_samples(inputs);
    if (inputs->samples.count == 0 || !inputs->samples.items[0][index].data) return false;
    *shape = inputs->samples.items[0][index].type.shape;
    if (declared->has_shape && shape->rank == declared->axes.count + 1) *shape = shape_remove(*shape, 0);
    return true;
}

static Shape choose_shape(const Definition *definition) {
    Context *cx = definition->inputs->cx;
    const OnnxInput *input = &definition->inputs->list.items[definition->index];
    const OnnxDeclaration *declared = input->declared;
    Shape given = {0}, shape = {0};
    bool is_given = given_shape(definition->inputs, definition->index, &given);
    if (is_given && !declared->has_shape) return given;
    bool is_fixed = declared->has_shape;
    for (int i = 0; i < declared->axes.count; i++) {
        OnnxAxis axis = declared->axes.items[i];
        const int64_t *named = table_get(definition->sizes, axis.symbol);
        is_fixed &= axis.size >= 0 || is_given || named;
        shape = shape_append(cx, shape,
                             axis.size >= 0 ? axis.size
                             : is_given     ? given.dims[i]
                             : named        ? *named
                                            : 1);
    }
    if (is_given && (given.rank != shape.rank || (input->choice.shape && !same_shape(given, shape))))
        fail(cx, "its shape is %s, but %s gives it %s; choose one that fits", declared_text(cx, declared),
             input->choice.shape ? "--shape" : "-i", shape_text(cx, given));
    if (is_fixed) return shape;
    Text example = {.cx = cx};
    for (int axis = 0; axis < shape.rank; axis++)
        append(&example, "%s%" PRId64, axis ? "x" : "", shape.dims[axis]);
    fail(cx, "its shape %s is dynamic; give the sizes, as in --shape %s=%s, or arrays with -i",
         declared_text(cx, declared), declared->name, shape.rank ? text_string(&example) : "1x16000");
}

static void define_input(void *argument) {
    const Definition *definition = argument;
    Graph *graph = definition->model->graph;
    Context *cx = graph->cx;
    OnnxInput *input = &definition->inputs->list.items[definition->index];
    const char *name = input->declared->name;
    if (!input->declared->element_type) fail(cx, "it is not a tensor; give the model tensors alone");
    const OnnxElementType *element = onnx_element_type(cx, input->declared->element_type);
    Type type = plain_type(onnx_held_dtype(element), choose_shape(definition));
    if (input->choice.numbers) input->fixed = parse_constant(cx, name, input->choice.numbers, type);
    input->value = add_input(graph, name, type);
    if (input->fixed.data)
        fix_input(graph, input->value, (Tensor){type, duplicate(cx, input->fixed.data, type_bytes(type), 1)});
    set_file_dtype(&graph->inputs, element->dtype);
}

void define_onnx_inputs(Model *model, OnnxInputs *inputs) {
    Table sizes = {.cx = inputs->cx};
    Definition definition = {model, inputs, &sizes, 0};
    for (int i = 0; i < inputs->list.count; i++) {
        Shape shape;
        if (given_shape(inputs, i, &shape)) name_sizes(&definition, inputs->list.items[i].declared, shape);
    }
    for (; definition.index < inputs->list.count; definition.index++) {
        OnnxInput *input = &inputs->list.items[definition.index];
        input->value = NULL;
        attempt_operator(model, format(inputs->cx, "the input %s", input->declared->name), define_input,
                         &definition);
    }
}

/* A flag per input. */
static bool *find_sources(const OnnxInputs *inputs, const Graph *graph, Value *value) {
    Context *cx = inputs->cx;
    bool *is_source = NEW_ARRAY(cx, bool, inputs->list.count),
         *was_seen = NEW_ARRAY(cx, bool, graph->value_count);
    Values pending = {0};
    push(cx, &pending, value);
    while (pending.count) {
        value = pending.items[--pending.count];
        if (!value || value->is_constant) continue;
        const Node *node = value->producer;
        for (int i = 0; !node && i < inputs->list.count; i++)
            is_source[i] |= inputs->list.items[i].value == value;
        if (!node || was_seen[value->id]) continue;
        was_seen[value->id] = true;
        for (int i = 0; i < node->input_count; i++) push(cx, &pending, node->inputs[i]);
    }
    release(cx, was_seen, (size_t)graph->value_count * sizeof(bool));
    return is_source;
}

/* A rate, a mode or a length, as opposed to data. */
static bool is_setting(const OnnxInput *input) {
    return !is_float(dtype_of(input->value)) && count_of(input->value) == 1 && !input->choice.is_state;
}

/* False unless every sample has the same number for the input. */
static bool sampled_setting(OnnxInputs *inputs, int index, Tensor *setting) {
    read_samples(inputs);
    if (inputs->has_loose_arrays) return false; /* they go by turns, which removing an input would upset */
    *setting = new_tensor(inputs->cx, inputs->list.items[index].value->type);
    for (int i = 0; i < inputs->samples.count; i++) {
        const Tensor *array = &inputs->samples.items[i][index];
        if (!array->data || is_float(array->type.dtype) || tensor_count(array) == 0) return false;
        if (i == 0) set_integer(setting, 0, get_integer(array, 0));
        for (int64_t j = 0; j < tensor_count(array); j++)
            if (get_integer(array, j) != get_integer(setting, 0)) return false;
    }
    return inputs->samples.count > 0;
}

bool fix_from_samples(OnnxInputs *inputs, const Graph *graph, Value *unknown, Problem *problem) {
    Context *cx = inputs->cx;
    const bool *is_source = find_sources(inputs, graph, unknown);
    Text remedy = {.cx = cx};
    bool has_fixed = false, follows_data = false;
    for (int i = 0; i < inputs->list.count; i++) {
        const OnnxInput *input = &inputs->list.items[i];
        if (!is_source[i]) continue;
        follows_data |= input->choice.is_state || count_of(input->value) > 2 * (int64_t)MAX_RANK;
        append(&remedy, " --const %s=VALUE", input->declared->name);
    }
    for (int i = 0; i < inputs->list.count && !follows_data; i++) {
        OnnxInput *input = &inputs->list.items[i];
        Tensor setting;
        if (!is_source[i] || !is_setting(input) || !sampled_setting(inputs, i, &setting)) continue;
        if (!input->fixed.data)
            note(cx,
                 "the input %s decides a branch or a shape, and is %" PRId64
                 " in every sample, so it is taken as constant",
                 input->declared->name, get_integer(&setting, 0));
        input->fixed = setting;
        has_fixed = true;
    }
    problem->reason =
        follows_data || remedy.length == 0
            ? format(cx, "%s; make its shapes and branches independent of the data", problem->reason)
            : format(cx, "%s; fix that with%s", problem->reason, text_string(&remedy));
    return has_fixed;
}
