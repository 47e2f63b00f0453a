/* A TFLite model's ports, round its first subgraph. */
#include "import/tflite/tflite.h"

#include "base/files.h"
#include "base/text.h"
#include "import/ports.h"
#include "import/problems.h"
#include "import/tflite/interpret.h"

#include <inttypes.h>

enum { IDENTIFIER_OFFSET = 4 };

bool looks_like_tflite(Bytes start) {
    return start.size > IDENTIFIER_OFFSET &&
           bytes_start_with((Bytes){start.data + IDENTIFIER_OFFSET, start.size - IDENTIFIER_OFFSET}, "TFL3");
}

static const FileTensor *main_tensor(const Importer *importer, int index) {
    return &importer->file.subgraphs.items[0].tensors.items[index];
}

/* A signature has the names that the author chose: "image", where the tensor is "serving_default_image:0". */
static const char *port_name(const Importer *importer, int tensor, const char *kind, int position) {
    const char *name = importer->file.port_names[tensor];
    if (!name || !*name) name = main_tensor(importer, tensor)->name;
    Context *cx = importer->model->graph->cx;
    return *name ? name : format(cx, "%s_%d", kind, position);
}

static Type port_type(const Importer *importer, int tensor, const char *name) {
    Context *cx = importer->model->graph->cx;
    const FileTensor *record = main_tensor(importer, tensor);
    if (record->unsupported)
        fail(cx, "Tine does not support %s, as in `%s`; change the model, and convert it again",
             record->unsupported, name);
    return is_float(record->type.dtype) ? plain_type(F32, record->type.shape) : record->type;
}

static bool fits_signature(Shape shape, Shape signature) {
    for (int axis = 0; axis < signature.rank && axis < shape.rank; axis++)
        if (signature.dims[axis] != -1 && signature.dims[axis] != shape.dims[axis]) return false;
    return shape.rank == signature.rank;
}

static Values add_inputs(Importer *importer) {
    Graph *graph = importer->model->graph;
    Context *cx = graph->cx;
    const TensorIndices *tensors = &importer->file.subgraphs.items[0].inputs;
    Strings names = {0};
    for (int i = 0; i < tensors->count; i++)
        push(cx, &names, port_name(importer, tensors->items[i], "input", i));
    const InputChoice *choices = input_choices(cx, importer->options, names);
    Values inputs = {0};
    for (int i = 0; i < names.count; i++) {
        const FileTensor *record = main_tensor(importer, tensors->items[i]);
        Type type = port_type(importer, tensors->items[i], names.items[i]);
        if (choices[i].shape) type.shape = *choices[i].shape;
        check_shape(cx, type.shape);
        if (choices[i].shape && !fits_signature(type.shape, record->signature))
            fail(cx, "%s has the shape %s, where only -1 is free; keep to that, or convert it again",
                 names.items[i], shape_text(cx, record->signature));
        push(cx, &inputs, held_form(graph, add_input(graph, names.items[i], type)));
        set_file_dtype(&graph->inputs, record->type.dtype);
    }
    return inputs;
}

static void add_outputs(Importer *importer, Values results) {
    Graph *graph = importer->model->graph;
    const TensorIndices *tensors = &importer->file.subgraphs.items[0].outputs;
    for (int i = 0; i < tensors->count; i++) {
        const FileTensor *record = main_tensor(importer, tensors->items[i]);
        const char *name = port_name(importer, tensors->items[i], "output", i);
        Type type = port_type(importer, tensors->items[i], name);
        bool is_sound = importer->model->problems.count == 0;
        add_output(graph, name,
                   is_sound ? port_form(graph, results.items[i], type) : stand_in(graph->cx, type));
        set_file_dtype(&graph->outputs, record->type.dtype);
    }
}

Model import_tflite(Context *cx, const char *path, const ImportOptions *options) {
    Model model = {.description = "TensorFlow Lite model", .graph = new_graph(cx)};
    Importer importer = {
        .model = &model, .options = options, .file = read_tflite_file(cx, read_file(cx, path), path)};
    add_outputs(&importer, run_subgraph(&importer, 0, add_inputs(&importer)));
    if (importer.file.signature_count > 1 && importer.file.main_signature)
        note(cx, "%s has %d signatures; Tine compiles that of its first graph, `%s`", path,
             importer.file.signature_count, importer.file.main_signature);
    if (importer.rerounded_layers)
        note(cx,
             "the asymmetric weights of %d layer(s) were rounded to symmetric int8, so results differ a "
             "little from TFLite's; convert the model to int8 for exact ones",
             importer.rerounded_layers);
    if (model.problems.count == 0) graph_sweep(model.graph);
    return model;
}
