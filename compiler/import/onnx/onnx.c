/* From an ONNX file to a model: ports around the interpreter. */
#include "import/onnx/onnx.h"

#include "base/text.h"
#include "import/onnx/inputs.h"
#include "import/onnx/interpret.h"
#include "import/problems.h"

#include <inttypes.h>

/* The format has no signature, but writers start with the field that holds its version. */
bool looks_like_onnx(Bytes start) { return bytes_start_with(start, "\x08"); }

typedef struct {
    Graph *graph;
    const OnnxDeclaration *declared;
    OnnxBinding binding;
} Output;

static void define_output(void *argument) {
    const Output *output = argument;
    Context *cx = output->graph->cx;
    Value *value = output->binding.value;
    if (output->binding.sequence || output->binding.is_absent)
        fail(cx, "it is not a tensor; make the model return tensors alone");
    if (!value) return;
    const OnnxElementType *element = output->binding.borrowed_type;
    if (!element)
        element = output->declared->element_type ? onnx_element_type(cx, output->declared->element_type)
                                                 : onnx_element_type_of(dtype_of(value));
    if (onnx_held_dtype(element) != dtype_of(value))
        fail(cx, "the file declares it as %s, but computes %s; export the model again", element->name,
             type_text(cx, value->type));
    add_output(output->graph, output->declared->name, value);
    set_file_dtype(&output->graph->outputs, element->dtype);
}

/* False if the samples have fixed more inputs, and it must be called again. */
static bool build_graph(Model *model, const OnnxFile *file, OnnxInputs *inputs) {
    Context *cx = inputs->cx;
    *model = (Model){.graph = new_graph(cx)};
    define_onnx_inputs(model, inputs);
    OnnxOutcome outcome = interpret_onnx(model, file, inputs->options);
    bool is_final = true;
    for (int i = 0; i < outcome.unknowns.count; i++) {
        OnnxUnknown unknown = outcome.unknowns.items[i];
        is_final &=
            !fix_from_samples(inputs, model->graph, unknown.value, &model->problems.items[unknown.problem]);
    }
    for (int i = 0; i < outcome.outputs.count; i++) {
        Output output = {model->graph, &file->graph.outputs.items[i], outcome.outputs.items[i]};
        attempt_operator(model, format(cx, "the output %s", output.declared->name), define_output, &output);
    }
    return is_final;
}

static void note_doubles(const Graph *graph) {
    bool has_doubles = false;
    for (int i = 0; i < graph->inputs.count; i++) has_doubles |= graph->inputs.items[i].file_dtype == F64;
    for (int i = 0; i < graph->outputs.count; i++) has_doubles |= graph->outputs.items[i].file_dtype == F64;
    if (has_doubles) note(graph->cx, "the model's float64 tensors are computed as float32");
}

Model import_onnx(Context *cx, const char *path, const ImportOptions *options) {
    OnnxFile file = read_onnx_file(cx, path);
    OnnxInputs inputs = list_onnx_inputs(cx, &file.graph, options);
    Model model;
    while (!build_graph(&model, &file, &inputs)) continue;
    graph_sweep(model.graph);
    note_doubles(model.graph);
    model.rests_on_other_files = inputs.has_read_samples || file.may_have_external_data;
    model.description = format(cx, "ONNX model of opset %" PRId64 "%s%s", file.opset,
                               *file.producer ? ", from " : "", file.producer);
    return model;
}
