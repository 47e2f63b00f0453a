#include "outcome.h"

#include "data/scoring.h"
#include "execute/signals.h"
#include "formats/npy.h"
#include "formats/ti_tensors.h"
#include "report.h"
#include "result_lines.h"
#include "sound_output.h"

#include <string.h>

/* One output over all samples, in the type that the model's author gave it, where NumPy has that. */
static Tensor joined_output(const Outcome *outcome, int output) {
    const Port *port = &outcome->ports->items[output];
    int count = outcome->samples->calls.count;
    Type type = outcome->results[0][output].type;
    for (int i = 1; i < count; i++)
        if (!same_shape(outcome->results[i][output].type.shape, type.shape))
            fail(outcome->cx,
                 "the signals differ in length, so their results fit in no one array; run them one by one");
    size_t bytes = type_bytes(type);
    if (outcome->samples->has_sample_axis) type.shape = shape_insert(outcome->cx, type.shape, 0, count);
    Tensor joined = new_tensor(outcome->cx, type);
    for (int i = 0; i < count; i++)
        memcpy((char *)joined.data + (size_t)i * bytes, outcome->results[i][output].data, bytes);
    return port->file_dtype == F64 || (port->file_dtype == F16 && type.dtype != F16)
               ? convert_tensor(outcome->cx, &joined, port->file_dtype)
               : joined;
}

static void save_outputs(const Outcome *outcome, const char *path) {
    NamedTensors arrays = {0};
    for (int i = 0; i < outcome->ports->count; i++) {
        NamedTensor array = {format(outcome->cx, "output_%d", i), joined_output(outcome, i)};
        push(outcome->cx, &arrays, array);
    }
    if (ends_with(path, ".npy"))
        write_npy(outcome->cx, path, &arrays.items[0].tensor);
    else if (ends_with(path, ".bin"))
        write_ti_tensors(outcome->cx, path, &arrays);
    else
        write_npz(outcome->cx, path, &arrays);
}

static void print_outcome(const Outcome *outcome) {
    const Samples *samples = outcome->samples;
    const Timing *timing = outcome->program->timing;
    Printer printer = {outcome->program, outcome->classes, samples->sample_rate, samples->calls.count > 1};
    Tensor **calls = outcome->calls;
    for (int i = 0; i < samples->calls.count; i++) {
        if (!timing) {
            print_result(&printer, outcome->results[i], samples->calls.items[i].seconds, i);
            continue;
        }
        int64_t length = signal_length(outcome->program, &samples->calls.items[i]);
        printer.shows_place = true;
        for (int64_t call = 0; call < calls_for(timing, length); call++)
            print_streamed(&printer, *calls++, call, length);
    }
}

/* One for each line that would be printed. */
static void write_classes(JsonWriter *json, const Outcome *outcome) {
    const Timing *timing = outcome->program->timing;
    Tensor **calls = outcome->calls;
    write_open(json, "classes", '[');
    for (int i = 0; i < outcome->samples->calls.count; i++) {
        int64_t length = timing ? signal_length(outcome->program, &outcome->samples->calls.items[i]) : 0;
        for (int64_t call = 0; call < (timing ? calls_for(timing, length) : 1); call++, calls++) {
            Tensor scores = timing ? part_of_result(outcome->program, 0, *calls, call, length) : **calls;
            if (scores.data) write_string(json, NULL, outcome->classes.items[largest_at(&scores)]);
        }
    }
    write_close(json, ']');
}

static void write_outcome(const Outcome *outcome, bool with_values) {
    JsonWriter json = {0};
    write_open(&json, NULL, '{');
    write_integer(&json, "samples", outcome->samples->calls.count);
    write_open(&json, "outputs", '[');
    for (int i = 0; i < outcome->ports->count; i++) {
        Tensor output = joined_output(outcome, i);
        write_open(&json, NULL, '{');
        write_tensor_type(&json, outcome->ports->items[i].name, output.type);
        if (with_values) write_open(&json, "values", '[');
        for (int64_t j = 0; with_values && j < tensor_count(&output); j++) {
            if (is_float(output.type.dtype))
                write_real(&json, NULL, get_real(&output, j));
            else
                write_integer(&json, NULL, get_integer(&output, j));
        }
        if (with_values) write_close(&json, ']');
        write_close(&json, '}');
    }
    write_close(&json, ']');
    if (outcome->ticks) write_integer(&json, "ticks", outcome->ticks);
    if (outcome->classes.count) write_classes(&json, outcome);
    write_close(&json, '}');
}

Outcome expect_outcome(const Program *program, const Ports *outputs, const Options *options) {
    Context *cx = program->cx;
    Outcome outcome = {.cx = cx, .ports = outputs, .program = program};
    if (options->classes) outcome.classes = read_classes(cx, options->classes, &outputs->items[0]);
    if (options->output && ends_with(options->output, ".npy") && outputs->count > 1)
        fail(cx, "the model has %d outputs, and an .npy file holds one; name an .npz", outputs->count);
    return outcome;
}

void report_outcome(const Outcome *outcome, const Options *options) {
    if (options->output && !is_sound_path(options->output)) save_outputs(outcome, options->output);
    if (options->json)
        write_outcome(outcome, !options->output);
    else if (!options->output || options->classes)
        print_outcome(outcome);
}
