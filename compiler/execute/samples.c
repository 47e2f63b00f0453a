#include "execute/samples.h"

#include "base/arithmetic.h"
#include "base/files.h"
#include "base/text.h"
#include "execute/recordings.h"
#include "formats/audio.h"
#include "formats/npy.h"
#include "formats/sound_pipe.h"
#include "formats/ti_tensors.h"
#include "formats/zip.h"

#include <inttypes.h>
#include <math.h>

typedef struct {
    Context *cx;
    const Graph *graph;
    const char *path; /* being read */
    Samples samples;
    Vector(Tensor) loose; /* from .npy files, until there is one per input */
    SampleOptions options;
} Loader;

/* Floats may be rounded, or quantized for a quantized input. Anything else must keep its exact value. */
static Tensor fit_to_port(const Loader *loader, Tensor given, const Port *port) {
    Type type = encoded_type(encoding_of(port->value->type), given.type.shape);
    if (given.type.dtype == type.dtype) return (Tensor){type, given.data};
    Tensor fitted = new_tensor(loader->cx, type);
    bool is_real = is_float(given.type.dtype);
    for (int64_t i = 0; i < tensor_count(&fitted); i++) {
        double number = get_real(&given, i);
        if (is_real && is_quantized(type))
            set_integer(&fitted, i, quantize_number((float)number, encoding_of(type)));
        else if (is_real)
            set_real(&fitted, i, number);
        else
            set_integer(&fitted, i, get_integer(&given, i));
        bool overflows = type.dtype == F16 && isfinite(number) && isinf(get_real(&fitted, i));
        if (!(is_real && !overflows && (is_float(type.dtype) || is_quantized(type))) &&
            get_real(&fitted, i) != number)
            fail(loader->cx, "%s holds %g, which the input %s of type %s cannot; save it in that type",
                 loader->path, number, port->name, dtype_info(type.dtype)->name);
    }
    return fitted;
}

static int time_axis(const Loader *loader, int input) {
    const Timing *timing = loader->options.timing;
    return timing ? timing->inputs[input].axis : NO_AXIS;
}

/* The ports' shapes, with the length in time of the first signal among the arrays. */
static Shape *wanted_shapes(const Loader *loader, const Tensor *arrays) {
    Shape *shapes = NEW_ARRAY(loader->cx, Shape, loader->graph->inputs.count);
    int64_t length = 0;
    for (int i = 0; i < loader->graph->inputs.count; i++) {
        shapes[i] = shape_of(loader->graph->inputs.items[i].value);
        int axis = time_axis(loader, i), leading = arrays[i].type.shape.rank - shapes[i].rank;
        if (axis == NO_AXIS || leading < 0) continue;
        if (length == 0) length = arrays[i].type.shape.dims[leading + axis];
        if (length > 0) shapes[i].dims[axis] = length;
    }
    return shapes;
}

/* How many tensors of the wanted shape an array holds; 0 if it is one and has no axis for that. A batch of
 * several counts as samples for a model whose batch is 1. */
static int64_t samples_in(const Loader *loader, const Tensor *array, const Port *port, Shape want) {
    Shape have = array->type.shape;
    if (same_shape(have, want)) return 0;
    bool is_batch = have.rank == want.rank && have.rank > 1 && same_shape(shape_with(have, 0, 1), want);
    if (have.rank > 0 && have.dims[0] > 0 && (is_batch || same_shape(shape_remove(have, 0), want)))
        return have.dims[0];
    fail(loader->cx,
         "%s has the shape %s for the input %s, which must be %s or have one more leading axis for samples",
         loader->path, shape_text(loader->cx, have), port->name, shape_text(loader->cx, want));
}

static Tensor part_of(const Tensor *array, Shape shape, int64_t index) {
    Type type = plain_type(array->type.dtype, shape);
    return (Tensor){type, (char *)array->data + (size_t)index * type_bytes(type)};
}

/* An answer that does not fit the model stays whole, for `verify` to complain about. */
static Tensor *expected_outputs(const Loader *loader, const Tensor *answers, int64_t count, int64_t index) {
    const Ports *ports = &loader->graph->outputs;
    Tensor *expected = NEW_ARRAY(loader->cx, Tensor, ports->count);
    for (int i = 0; i < ports->count; i++) {
        const Value *output = ports->items[i].value;
        bool fits = tensor_count(&answers[i]) == count * count_of(output);
        expected[i] = fits ? part_of(&answers[i], shape_of(output), index) : answers[i];
    }
    return expected;
}

static void add_arrays(Loader *loader, const Tensor *arrays, const Tensor *answers) {
    const Ports *ports = &loader->graph->inputs;
    const Shape *shapes = wanted_shapes(loader, arrays);
    int64_t count = 0;
    for (int i = 0; i < ports->count; i++) {
        int64_t own = samples_in(loader, &arrays[i], &ports->items[i], shapes[i]);
        if (i > 0 && max_of(own, 1) != max_of(count, 1))
            fail(loader->cx,
                 "%s has %" PRId64 " samples of the input %s but %" PRId64 " of %s; give each as many",
                 loader->path, max_of(own, 1), ports->items[i].name, max_of(count, 1), ports->items[0].name);
        count = max_of(count, own);
    }
    loader->samples.has_sample_axis |= count > 0;
    count = max_of(count, 1);
    for (int64_t index = 0; index < count; index++) {
        Sample sample = {NEW_ARRAY(loader->cx, Tensor, ports->count), .seconds = -1};
        for (int i = 0; i < ports->count; i++)
            sample.inputs[i] = fit_to_port(loader, part_of(&arrays[i], shapes[i], index), &ports->items[i]);
        if (answers) sample.expected = expected_outputs(loader, answers, count, index);
        push(loader->cx, &loader->samples.calls, sample);
    }
}

/* An array per port, called KIND_N or, without a kind, by the port's name; NULL unless all are there. */
static Tensor *find_arrays(Context *cx, const NamedTensors *file, const Ports *ports, const char *kind) {
    Tensor *arrays = NEW_ARRAY(cx, Tensor, ports->count);
    for (int i = 0; i < ports->count; i++) {
        const Port *port = &ports->items[i];
        arrays[i] = find_array(file, kind ? format(cx, "%s_%d", kind, port->position) : port->name);
        if (!arrays[i].data) return NULL;
    }
    return arrays;
}

static void add_npz(Loader *loader) {
    Context *cx = loader->cx;
    const Ports *ports = &loader->graph->inputs;
    NamedTensors file = read_npz(cx, loader->path);
    const Tensor *arrays = find_arrays(cx, &file, ports, NULL);
    if (!arrays) arrays = find_arrays(cx, &file, ports, "input");
    if (!arrays && file.count == 1 && ports->count == 1)
        arrays = duplicate(cx, &file.items[0].tensor, 1, sizeof *arrays);
    if (!arrays) {
        Text have = {.cx = cx}, want = {.cx = cx};
        for (int i = 0; i < file.count; i++) append(&have, "%s%s", i ? ", " : "", file.items[i].name);
        for (int i = 0; i < ports->count; i++) append(&want, "%s%s", i ? ", " : "", ports->items[i].name);
        fail(cx, "%s has the arrays (%s); name them as the model's inputs (%s), or input_0, input_1, ...",
             loader->path, text_string(&have), text_string(&want));
    }
    add_arrays(loader, arrays, find_arrays(cx, &file, &loader->graph->outputs, "output"));
}

static void add_npy(Loader *loader) {
    Tensor array = parse_npy(loader->cx, read_file(loader->cx, loader->path), loader->path);
    push(loader->cx, &loader->loose, array);
    if (loader->loose.count != loader->graph->inputs.count) return;
    add_arrays(loader, loader->loose.items, NULL);
    loader->loose.count = 0;
}

static void add_ti_tensors(Loader *loader) {
    TensorList tensors = read_ti_tensors(loader->cx, loader->path);
    if (tensors.count != loader->graph->inputs.count)
        fail(loader->cx, "%s holds %d tensor(s), and the model has %d input(s); give one for each, in order",
             loader->path, tensors.count, loader->graph->inputs.count);
    add_arrays(loader, tensors.items, NULL);
}

static void add_recording(Loader *loader, Audio audio) {
    Context *cx = loader->cx;
    Samples *samples = &loader->samples;
    int64_t length = audio.samples.type.shape.dims[0], channels = audio.samples.type.shape.dims[1];
    if (length == 0) fail(cx, "%s holds no sound; record it again", loader->path);
    if (samples->sample_rate && samples->sample_rate != audio.sample_rate)
        fail(cx, "%s is at %d Hz, but the recordings before it at %d Hz; resample them to the model's rate",
             loader->path, audio.sample_rate, samples->sample_rate);
    samples->sample_rate = audio.sample_rate;
    int axis = time_axis(loader, 0);
    FrameLayout layout = input_layout(loader->graph, axis, loader->path, channels);
    Type type = loader->graph->inputs.items[0].value->type;
    if (axis != NO_AXIS) {
        type.shape.dims[axis] = length;
        layout = frame_layout(type, axis);
    }
    samples->frames = layout.length;
    for (int64_t start = 0; start < length; start += layout.length) {
        Sample sample = {NEW(cx, Tensor), .seconds = (double)start / audio.sample_rate,
                         .recorded = min_of(layout.length, length - start)};
        *sample.inputs = frame_tensor(cx, type, layout, (const float *)audio.samples.data + start * channels,
                                      sample.recorded, channels);
        push(cx, &samples->calls, sample);
    }
}

static void add_standard_input(Loader *loader) {
    const Ports *ports = &loader->graph->inputs;
    int64_t channels =
        ports->count ? frame_layout(ports->items[0].value->type, time_axis(loader, 0)).channels : 1;
    loader->path = "standard input";
    SoundPipe pipe = open_sound_pipe(loader->cx, stdin, loader->options.raw_rate, channels);
    add_recording(loader, read_whole_pipe(&pipe));
}

/* False if the file is of no known kind. */
static bool add_file(Loader *loader, const char *path, bool is_in_folder) {
    Bytes start = read_file_start(loader->cx, loader->path = path, 16);
    if (looks_like_zip(start) && (!is_in_folder || ends_with(path, ".npz")))
        add_npz(loader);
    else if (looks_like_npy(start))
        add_npy(loader);
    else if (looks_like_ti_tensors(start) && !(is_in_folder && same_string(path_name(path), "output.bin")))
        add_ti_tensors(loader);
    else if (looks_like_audio(start))
        add_recording(loader, read_audio(loader->cx, path));
    else
        return false;
    return true;
}

static void add_path(Loader *loader, const char *path) {
    Strings files = files_under(loader->cx, path);
    bool found = false;
    for (int i = 0; i < files.count; i++) found |= add_file(loader, files.items[i], is_folder(path));
    if (!found)
        fail(loader->cx,
             "%s holds no data that Tine reads; give an .npz, .npy, WAV or FLAC file, TI's input.bin, or a "
             "folder of them",
             path);
}

Samples load_samples(const Graph *graph, Strings paths, SampleOptions options) {
    Loader loader = {.cx = graph->cx, .graph = graph, .options = options};
    for (int i = 0; i < paths.count; i++) {
        if (same_string(paths.items[i], "-"))
            add_standard_input(&loader);
        else
            add_path(&loader, paths.items[i]);
    }
    if (loader.loose.count)
        fail(graph->cx, "the model has %d inputs; give an .npy file for each, in order, or one .npz",
             graph->inputs.count);
    loader.samples.has_sample_axis |= loader.samples.calls.count > 1;
    return loader.samples;
}

Samples single_sample(const Graph *graph, const Tensor *inputs) {
    Loader loader = {.cx = graph->cx, .graph = graph, .path = "the model's example"};
    add_arrays(&loader, inputs, NULL);
    return loader.samples;
}

Samples random_sample(const Graph *graph) {
    Tensor *inputs = NEW_ARRAY(graph->cx, Tensor, graph->inputs.count);
    uint32_t seed = 1;
    for (int i = 0; i < graph->inputs.count; i++) {
        Type type = graph->inputs.items[i].value->type;
        inputs[i] = new_tensor(graph->cx, type);
        for (int64_t j = 0; j < tensor_count(&inputs[i]); j++) {
            seed = seed * 1664525U + 1013904223U;
            if (is_float(type.dtype))
                set_real(&inputs[i], j, ldexp(seed, -31) - 1);
            else /* plain integers are often indices, of which 0 and 1 are the safest */
                set_integer(&inputs[i], j, seed >> (is_quantized(type) ? 16 : 31));
        }
    }
    return single_sample(graph, inputs);
}
