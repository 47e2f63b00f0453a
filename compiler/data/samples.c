#include "data/samples.h"

#include "base/files.h"
#include "base/text.h"
#include "data/arrays.h"
#include "data/pictures.h"
#include "data/recordings.h"
#include "data/shaping.h"
#include "data/sources.h"
#include "data/tables.h"
#include "formats/audio.h"
#include "formats/csv.h"
#include "formats/npy.h"
#include "formats/sound_pipe.h"
#include "formats/tensor_archive.h"
#include "formats/ti_tensors.h"

#include <math.h>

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
    int wanted_rate = loader->options.reading.rate;
    if (wanted_rate && wanted_rate != audio.sample_rate)
        fail(cx, "%s is at %d Hz, and --rate says %d; resample it, or leave --rate out", loader->path,
             audio.sample_rate, wanted_rate);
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
                         .recorded = min_of(layout.length, length - start), .path = loader->path};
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
    int rate = loader->options.reading.rate;
    SoundPipe pipe = open_sound_pipe(loader->cx, stdin, rate ? rate : loader->options.usual_rate, channels);
    add_recording(loader, read_whole_pipe(&pipe));
}

/* Files that hold one input each, until there is one for every input. */
typedef struct {
    Vector(Tensor) arrays;
    Strings labels; /* by row of a table among them */
} Round;

static Tensor read_one_input(const Loader *loader, SourceKind kind, Round *round) {
    Context *cx = loader->cx;
    const char *path = loader->path;
    const Reading *reading = &loader->options.reading;
    const Port *port = &loader->graph->inputs.items[round->arrays.count];
    Bytes file = read_file(cx, path);
    if (kind == SOURCE_RAW) return shape_bytes(cx, file, port, reading, path);
    Tensor array;
    if (kind == SOURCE_NPY) {
        array = parse_npy(cx, file, path);
    } else if (kind == SOURCE_PICTURE) {
        Picture picture = parse_picture(cx, file, path);
        array = picture_tensor(cx, picture, port, &reading->pictures, path);
        release_picture(cx, picture);
    } else {
        NumberTable table = parse_table(cx, plain_text(cx, file, path), reading->columns, path);
        if (table.labels.count) round->labels = table.labels;
        array = shape_table(cx, table.numbers, port, time_axis(loader, round->arrays.count), path);
    }
    release(cx, (void *)file.data, file.size + 1);
    return array;
}

static void add_to_round(Loader *loader, SourceKind kind, Round *round) {
    Samples *samples = &loader->samples;
    if (loader->graph->inputs.count == 0)
        fail(loader->cx, "the model has no inputs; leave %s out", loader->path);
    Tensor array = read_one_input(loader, kind, round);
    push(loader->cx, &round->arrays, array);
    if (round->arrays.count < loader->graph->inputs.count) return;
    int first = samples->calls.count;
    add_arrays(loader, round->arrays.items, NULL);
    int count = samples->calls.count - first, rows_each = round->labels.count / count;
    for (int i = 0; rows_each && i < count; i++) /* a window of rows has the label of its last */
        samples->calls.items[first + i].label = round->labels.items[(i + 1) * rows_each - 1];
    *round = (Round){0};
}

static void add_source(Loader *loader, Source source, Round *round) {
    int first = loader->samples.calls.count;
    loader->path = source.path;
    if (source.kind == SOURCE_ARCHIVE) {
        NamedTensors archive = read_tensor_archive(loader->cx, source.path);
        add_archive(loader, &archive);
    } else if (source.kind == SOURCE_TI) {
        add_ti_tensors(loader);
    } else if (source.kind == SOURCE_SOUND) {
        add_recording(loader, read_audio(loader->cx, source.path));
    } else {
        add_to_round(loader, source.kind, round);
    }
    for (int i = first; i < loader->samples.calls.count; i++)
        if (!loader->samples.calls.items[i].label) loader->samples.calls.items[i].label = source.subfolder;
}

/* A folder for each input would pair the wrong files, so a folder must be one sample. */
static void check_pairing(const Graph *graph, const char *folder, Sources sources) {
    Text pairs = {.cx = graph->cx};
    int count = 0;
    for (const Source *source = sources.items; source < sources.items + sources.count; source++) {
        if (source->kind == SOURCE_ARCHIVE || source->kind == SOURCE_TI || source->kind == SOURCE_SOUND)
            continue;
        if (count < graph->inputs.count)
            append(&pairs, "%s%s is %s", count ? ", " : "", path_name(source->path),
                   graph->inputs.items[count].name);
        count++;
    }
    if (count && count != graph->inputs.count)
        fail(graph->cx,
             "%s has %d files of one input each, and the model has %d inputs; save each sample as an .npz",
             folder, count, graph->inputs.count);
    if (count) note(graph->cx, "a folder's files are the inputs, in order: %s", pairs.data);
}

Samples load_samples(const Graph *graph, Strings paths, SampleOptions options) {
    Loader loader = {.cx = graph->cx, .graph = graph, .options = options};
    Round round = {0};
    for (int i = 0; i < paths.count; i++) {
        if (same_string(paths.items[i], "-")) {
            add_standard_input(&loader);
            continue;
        }
        Sources sources = list_sources(graph->cx, paths.items[i]);
        if (graph->inputs.count > 1 && is_folder(paths.items[i]))
            check_pairing(graph, paths.items[i], sources);
        for (int j = 0; j < sources.count; j++) {
            report_progress(graph->cx, "Reading", j, sources.count);
            add_source(&loader, sources.items[j], &round);
        }
        report_progress(graph->cx, "Reading", sources.count, sources.count);
    }
    if (round.arrays.count)
        fail(graph->cx, "the model has %d inputs; give a file for each, in order, or one .npz",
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
