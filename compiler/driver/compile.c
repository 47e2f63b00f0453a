#include "driver/compile.h"

#include "base/files.h"
#include "driver/flash.h"
#include "import/ports.h"
#include "ir/parse.h"
#include "ops/registry.h"
#include "quantize/ports.h"
#include "quantize/quantize.h"

#include <math.h>

static Model read_model(Context *cx, const CompileOptions *options) {
    const char *path = options->path;
    if (looks_like_text_graph(read_file_start(cx, path, 4096))) {
        const char *source = (const char *)read_file(cx, path).data;
        Model model = {.description = "text graph",
                       .graph = parse_graph(cx, source, path_name(path), find_operator)};
        apply_port_choices(&model, &options->import);
        return model;
    }
    ImportOptions import = options->import;
    import.wants_floats = options->precision.wanted != PRECISION_AS_FILE;
    import.keeps_custom = options->delegate.kind == DELEGATE_EXTERNAL;
    import.handed_over = options->delegate.chosen;
    return import_model(cx, path, &import);
}

Model load_model(Context *cx, const CompileOptions *options) {
    Model model = read_model(cx, options);
    if (!keeps_halves(&options->precision) && model.problems.count == 0) drop_half_marks(model.graph);
    return model;
}

static void settle_formats(Compilation *compilation, const PrecisionOptions *options) {
    Graph *graph = compilation->model.graph, *halved = half_graph(graph, options);
    if (halved) {
        compilation->model.graph = halved;
        return;
    }
    compilation->recipe = choose_recipe(graph, options, compilation->pcm, &compilation->findings);
    if (compilation->recipe) {
        Quantized quantized = quantize_graph(graph->cx, compilation->recipe);
        own_constants(&quantized);
        compilation->model.graph = quantized.graph;
    } else if (options->quantized_io) {
        if (!has_quantized_values(graph))
            fail(graph->cx, "--io quantized needs a quantized model; add --precision int8 and --calibrate");
        expose_integer_ports(graph);
    }
}

Compilation compile_model(Context *cx, const CompileOptions *options) {
    Compilation result = {.model = load_model(cx, options), .findings.held_out_decibels = NAN};
    require_no_problems(cx, options->path, &result.model);
    Graph *graph = result.model.graph;
    if (graph->outputs.count == 0)
        fail(cx, "%s returns no tensor; make the model return its result", options->path);

    bool is_retrainable = graph->is_retrainable = options->emit.weights == WEIGHTS_FILE;
    optimise_graph(graph, &options->passes);
    result.pcm = choose_pcm_ports(graph, &options->precision.pcm);
    settle_formats(&result, &options->precision);
    result.has_integer_layers = has_quantized_values(result.model.graph);
    if (wants_pcm(&options->precision.pcm)) make_pcm_ports(result.model.graph, result.pcm);
    Timing *timing = options->stream.is_wanted ? NEW(cx, Timing) : NULL;
    graph = result.graph =
        timing ? stream_graph(result.model.graph, options->stream, timing) : result.model.graph;
    graph->is_retrainable = is_retrainable;
    finish_graph(graph, &options->passes);
    const Isa *isa = options->portable_kernels ? &isa_portable : target_isa(options->emit.target);
    result.delegation = delegate_graph(graph, &options->delegate);
    result.program =
        planned_program(result.delegation.graph, isa, !options->passes.required_only, &options->memory);
    result.program->timing = timing;
    result.program->delegate = options->delegate.kind;
    if (options->flash_bytes != NO_FLASH_LIMIT)
        result.code_bytes = require_flash(result.program, &options->emit, options->flash_bytes);
    return result;
}

void require_calibrated_rate(const Compilation *compilation, int sample_rate) {
    int calibrated = compilation->findings.sample_rate;
    if (sample_rate && calibrated && sample_rate != calibrated)
        fail(compilation->program->cx,
             "the input is at %d Hz, and the calibration data at %d Hz; resample to the model's rate",
             sample_rate, calibrated);
}

Samples choose_samples(const Compilation *compilation, Strings paths, SampleOptions options) {
    const Model *model = &compilation->model;
    if (paths.count) {
        options.usual_rate = compilation->findings.sample_rate;
        Samples samples = load_samples(model->graph, paths, options);
        require_calibrated_rate(compilation, samples.sample_rate);
        return samples;
    }
    if (model->examples) return single_sample(model->graph, model->examples);
    if (model->graph->inputs.count)
        note(model->graph->cx,
             "no inputs were given with -i, and the model has no example, so it gets noise");
    return random_sample(model->graph);
}
