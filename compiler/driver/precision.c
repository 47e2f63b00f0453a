#include "driver/precision.h"

#include "base/arithmetic.h"
#include "quantize/equalise.h"
#include "quantize/errors.h"
#include "quantize/feedback.h"
#include "quantize/given.h"
#include "quantize/half.h"
#include "quantize/half_regions.h"
#include "quantize/search.h"

static const struct {
    const char *name;
    Format format;
} precisions[PRECISION_COUNT] = {
    [PRECISION_AS_FILE] = {"default", FORMAT_F32}, [PRECISION_F32] = {"f32", FORMAT_F32},
    [PRECISION_INT8] = {"int8", FORMAT_INT8},      [PRECISION_UINT8] = {"uint8", FORMAT_INT8},
    [PRECISION_INT16] = {"int16", FORMAT_INT16},   [PRECISION_W8] = {"w8", FORMAT_W8},
    [PRECISION_F16] = {"f16", FORMAT_F32},         [PRECISION_AUTO] = {"auto", FORMAT_INT8},
};

const char *precision_name(Precision precision) { return precisions[precision].name; }

bool needs_calibration(const PrecisionOptions *options) {
    bool needs = is_integer_format(precisions[options->wanted].format);
    for (int i = 0; i < options->pins.count; i++) needs |= is_integer_format(options->pins.items[i].format);
    return needs;
}

Dataset real_dataset(const Graph *graph, const Samples *samples, int count) {
    const Tensor **inputs = NEW_ARRAY(graph->cx, const Tensor *, count);
    for (int i = 0; i < count; i++) {
        Tensor *real = NEW_ARRAY(graph->cx, Tensor, graph->inputs.count);
        for (int j = 0; j < graph->inputs.count; j++)
            real[j] = real_numbers(graph->cx, &samples->calls.items[i].inputs[j]);
        inputs[i] = real;
    }
    return (Dataset){inputs, count};
}

/* A quick look at the first samples, so that a useless model never leaves without a word. */
static void warn_if_poor(const Recipe *recipe, Dataset samples) {
    enum { CALLS_WITH_STATE = 100 };
    samples.count = (int)min_of(samples.count, recipe->graph->states.count ? CALLS_WITH_STATE : 1);
    Reference reference = float_reference(recipe->graph, samples);
    double reached = output_decibels(recipe, &reference);
    if (reached < POOR_DECIBELS)
        note(recipe->graph->cx,
             "warning: the quantized model reaches only %.1f dB against float on its own calibration data; "
             "`tine verify` shows the layers to blame, and --precision int16 or auto may help",
             reached);
}

static Dataset load_calibration(const Graph *graph, const PrecisionOptions *options, PcmPorts pcm,
                                Findings *findings) {
    if (options->calibration.count == 0) return (Dataset){0};
    Graph ports = with_pcm_inputs(graph, pcm);
    Samples samples =
        load_samples(&ports, options->calibration, (SampleOptions){.reading = options->reading});
    findings->sample_rate = samples.sample_rate;
    findings->calibration = real_dataset(graph, &samples, samples.calls.count);
    check_dataset(graph, findings->calibration);
    return findings->calibration;
}

/* NULL if there is nothing to go by. */
static const Statistics *gather_statistics(Graph *graph, Dataset samples, const PrecisionOptions *options,
                                           bool keeps_given) {
    const Statistics *given = keeps_given ? take_given_encodings(graph) : NULL;
    if (samples.count == 0) return given;
    if (!given && !options->skips_equalising && precisions[options->wanted].format == FORMAT_INT8)
        equalise_channels(graph, samples);
    Statistics *measured = calibrate(graph, samples, options->calibrating);
    /* In an all-int8 model the activations' rounding dominates, and a second pass would gain little. */
    bool weights_dominate = options->wanted == PRECISION_INT16 || options->wanted == PRECISION_W8 ||
                            options->wanted == PRECISION_AUTO;
    if (weights_dominate && !given && !options->skips_feedback) round_with_feedback(graph, samples, measured);
    if (given) prefer_given(measured, given, graph->value_count);
    return measured;
}

bool keeps_halves(const PrecisionOptions *options) {
    return options->wanted == PRECISION_AS_FILE || options->wanted == PRECISION_F16;
}

static const bool *pinned_to_single(Graph *graph, const PrecisionOptions *options) {
    Recipe recipe = uniform_recipe(graph, NULL, FORMAT_F32);
    for (int i = 0; i < options->pins.count; i++) {
        const Pin *pin = &options->pins.items[i];
        if (pin->format != FORMAT_F32)
            fail(graph->cx, "FP16 does not mix with %s; pin %s to f32, or choose another --precision",
                 format_name(pin->format), pin->module);
        pin_module(&recipe, pin->module, FORMAT_F32);
    }
    bool *is_pinned = NEW_ARRAY(graph->cx, bool, graph->value_count);
    for (int id = 0; id < graph->value_count; id++) is_pinned[id] = recipe.choices[id].is_pinned;
    return is_pinned;
}

Graph *half_graph(Graph *graph, const PrecisionOptions *options) {
    bool is_everywhere = options->wanted == PRECISION_F16;
    if (has_half_values(graph)) {
        if (!keeps_halves(options) || options->pins.count)
            fail(graph->cx,
                 "the text graph has f16 values and keeps its formats; leave --precision and --pin out");
        return graph;
    }
    if (!keeps_halves(options) || !(is_everywhere || has_half_regions(graph))) return NULL;
    if (has_quantized_values(graph) || has_given_encodings(graph))
        fail(graph->cx, "the model is quantized, and FP16 does not mix with that; %s",
             is_everywhere ? "compile the float model, or leave --precision out" : "pass --precision f32");
    return halve_graph(graph,
                       (HalfOptions){is_everywhere, options->quantized_io, pinned_to_single(graph, options)});
}

const Recipe *choose_recipe(Graph *graph, const PrecisionOptions *options, PcmPorts pcm, Findings *findings) {
    Format format = precisions[options->wanted].format;
    if (has_quantized_values(graph) && !has_given_encodings(graph)) {
        if (options->wanted != PRECISION_AS_FILE || options->pins.count)
            note(graph->cx, "the model is stored in integers and keeps its formats; to choose others with "
                            "--precision or --pin, compile the float model");
        return NULL;
    }
    bool keeps_given =
        has_given_encodings(graph) && (options->wanted == PRECISION_AS_FILE || is_integer_format(format));
    if (format == FORMAT_F32 && options->pins.count == 0 && !keeps_given) return NULL;
    if (needs_calibration(options) && options->calibration.count == 0 &&
        (!keeps_given || options->wanted == PRECISION_AUTO))
        fail(graph->cx, "quantizing needs typical inputs to choose its scales; add --calibrate with an .npz, "
                        "recordings, pictures or a folder");
    if (keeps_given && options->wanted != PRECISION_AS_FILE)
        note(graph->cx, "the model is quantized already and keeps its scales; --precision and --calibrate "
                        "serve the layers that it leaves in float");
    Dataset for_ranges = load_calibration(graph, options, pcm, findings), for_judging = {0};
    if (options->wanted == PRECISION_AUTO) hold_out(graph, for_ranges, &for_ranges, &for_judging);

    Recipe *recipe = NEW(graph->cx, Recipe);
    *recipe = uniform_recipe(graph, gather_statistics(graph, for_ranges, options, keeps_given), format);
    recipe->quantized_io = options->quantized_io;
    recipe->unsigned_io = options->wanted == PRECISION_UINT8;
    for (int i = 0; i < options->pins.count; i++)
        pin_module(recipe, options->pins.items[i].module, options->pins.items[i].format);
    if (options->wanted == PRECISION_AUTO)
        findings->held_out_decibels = search_formats(recipe, for_judging, options->min_decibels);
    else if (for_ranges.count)
        warn_if_poor(recipe, for_ranges);
    return recipe;
}
