#include "driver/verify.h"

#include "base/arithmetic.h"
#include "driver/tolerance.h"
#include "execute/runner.h"
#include "execute/signals.h"
#include "ops/custom.h"

#include <math.h>
#include <stdlib.h>

/* A delegate rounds integers in its own way, and in a deep model one step's difference spreads until the two
 * builds' rounding errors are unrelated. Their difference then has twice the power of either. */
static const double UNRELATED_ROUNDING_DECIBELS = 3;

typedef struct {
    Context *cx;
    const Compilation *compilation;
    const CompileOptions *options;
    const Samples *samples;
    Executable executable;
} Trial;

static Tensor **evaluate_samples(const Trial *trial, Graph *graph) {
    const Samples *samples = trial->samples;
    Context *cx = graph->cx;
    Evaluator evaluator = new_evaluator(graph);
    Tensor **results = NEW_ARRAY(cx, Tensor *, samples->calls.count),
           *inputs = NEW_ARRAY(cx, Tensor, graph->inputs.count);
    for (int i = 0; i < samples->calls.count; i++) {
        report_progress(cx, "Evaluating", i, samples->calls.count);
        for (int j = 0; j < graph->inputs.count; j++) {
            const Tensor *input = &samples->calls.items[i].inputs[j];
            Type type = graph->inputs.items[j].value->type;
            inputs[j] = is_quantized(type) || type.dtype == F16 ? *input : real_numbers(cx, input);
        }
        bool is_whole_signal = graph != trial->compilation->graph && trial->compilation->program->timing;
        follow_cue(&evaluator, trial->compilation->program->timing,
                   is_whole_signal ? (Cue){.starts = true} : samples->calls.items[i].cue);
        results[i] = evaluate_graph(&evaluator, inputs);
    }
    report_progress(cx, "Evaluating", samples->calls.count, samples->calls.count);
    return results;
}

/* As imported, so that it judges the passes too. */
static Tensor **evaluate_original(const Trial *trial) {
    CompileOptions options = *trial->options;
    options.delegate.chosen = (Strings){0};
    return evaluate_samples(trial, load_model(trial->cx, &options).graph);
}

/* NULL unless every sample has them. */
static Tensor **answers_in_files(const Trial *trial) {
    const Ports *ports = &trial->compilation->model.graph->outputs;
    Tensor **answers = NEW_ARRAY(trial->cx, Tensor *, trial->samples->calls.count);
    bool has_some = false;
    for (int i = 0; i < trial->samples->calls.count; i++)
        has_some |= trial->samples->calls.items[i].expected != NULL;
    for (int i = 0; i < trial->samples->calls.count; i++) {
        answers[i] = trial->samples->calls.items[i].expected;
        if (!answers[i] && has_some)
            note(trial->cx, "warning: %s has no output_N arrays, so those of the other files are not used",
                 trial->samples->calls.items[i].path);
        if (!answers[i]) return NULL;
        for (int j = 0; j < ports->count; j++)
            if (!same_shape(answers[i][j].type.shape, shape_of(ports->items[j].value)))
                fail(trial->cx,
                     "the array output_%d has the shape %s, but the model gives %s per sample; are they of "
                     "the same model?",
                     j, shape_text(trial->cx, answers[i][j].type.shape),
                     shape_text(trial->cx, shape_of(ports->items[j].value)));
    }
    return answers;
}

/* PCM is within half a step of a float. Float layers that round differently can move it by a whole one. */
static void add_output_difference(const Trial *trial, Difference *difference, const Tensor *got,
                                  const Tensor *want, int output) {
    Tensor expected = *want;
    if (trial->compilation->pcm.outputs[output]) {
        double between_pcm = trial->compilation->has_integer_layers ? 0 : 1;
        expected = forgive_pcm_rounding(trial->cx, got, want, want->type.dtype == I16 ? between_pcm : 0.5);
    }
    add_difference(difference, got, &expected);
}

static Difference output_difference(const Trial *trial, Tensor *const *got, Tensor *const *want, int output) {
    Difference difference = {0};
    for (int i = 0; i < trial->samples->calls.count; i++)
        add_output_difference(trial, &difference, &got[i][output], &want[i][output], output);
    return difference;
}

static bool is_close(Difference difference, Type type, double min_decibels) {
    bool is_exact_type = !is_float(type.dtype) && !is_quantized(type);
    return is_exact_type ? difference.mismatches == 0 : decibels(difference) >= min_decibels;
}

/* What an output of a quantized build must reach against the quantized graph, whose own distance from the
 * reference is given. */
static double faithful_decibels(const Trial *trial, Difference of_quantized_graph) {
    double usual = evaluator_decibels(trial->compilation, 0);
    if (program_totals(trial->compilation->program).partitions == 0 || usual != MIXED_DECIBELS) return usual;
    return fmin(usual, decibels(of_quantized_graph) - UNRELATED_ROUNDING_DECIBELS);
}

typedef struct {
    const Program *program;
    const Tensor *traced;
    Difference *differences; /* by step */
} Comparison;

/* By id, since with a delegate the steps come from a copy of the graph. */
static void compare_layer(void *argument, const Value *value, const Tensor *tensor) {
    const Comparison *comparison = argument;
    for (int i = 0; i < comparison->program->steps.count; i++)
        if (comparison->traced[i].data && comparison->program->steps.items[i]->value->id == value->id)
            add_difference(&comparison->differences[i], &comparison->traced[i], tensor);
}

/* What a delegate may have to do with a wrong layer. Only a partition's first output is traced. */
static const char *delegate_hint(const Trial *trial, int layer) {
    const Program *program = trial->compilation->program;
    if (program->steps.items[layer]->subgraph && trial->compilation->has_integer_layers)
        return "; a delegate rounds integers in its own way, which a deep model amplifies";
    for (int i = layer - 1; i >= 0; i--) {
        const DelegatedGraph *earlier = program->steps.items[i]->subgraph;
        if (earlier && earlier->output_count > 1)
            return format(trial->cx,
                          "; the cause may be partition %d, of whose outputs only the first was compared",
                          earlier->number);
    }
    return "";
}

/* By step, on that sample. */
static const Difference *compare_layers(Trial *trial, int sample) {
    Context *cx = trial->cx;
    const Program *program = trial->compilation->program;
    Comparison comparison = {program, trace_sample(&trial->executable, trial->samples, sample),
                             NEW_ARRAY(cx, Difference, program->steps.count)};
    Evaluator evaluator = new_evaluator(trial->compilation->graph);
    evaluator.observer_data = &comparison;
    for (int i = 0; i <= sample; i++) {
        if (i == sample) evaluator.observe = compare_layer;
        follow_cue(&evaluator, program->timing, trial->samples->calls.items[i].cue);
        evaluate_graph(&evaluator, trial->samples->calls.items[i].inputs);
    }
    return comparison.differences;
}

const Difference *kernel_errors(const Compilation *compilation, const CompileOptions *options,
                                const Samples *samples) {
    const Program *program = compilation->program;
    if (find_custom_call(compilation->graph)) return NULL;
    Samples calls = program->timing ? cut_into_calls(program, samples) : *samples;
    Trial trial = {program->cx, compilation, options, &calls, new_executable(program, &options->emit)};
    return compare_layers(
        &trial, program->timing ? (int)min_of(calls.calls.count - 1, program->timing->flush_calls) : 0);
}

/* NULL if every layer agrees with the evaluator on that sample. */
static const char *first_wrong_layer(Trial *trial, int sample, double min_decibels) {
    Context *cx = trial->cx;
    const Program *program = trial->compilation->program;
    const Difference *differences = compare_layers(trial, sample);
    for (int i = 0; i < program->steps.count; i++) {
        const Step *step = program->steps.items[i];
        if (!step->value || is_close(differences[i], step->value->type, min_decibels)) continue;
        return format(cx, "the first layer that goes wrong is %d (%s%s%s, %s), at %.1f dB on %s %d%s", i,
                      step->origin.module ? step->origin.module : "", step->origin.module ? ": " : "",
                      step->operation, step->origin.source ? step->origin.source : step_kernel_name(step),
                      decibels(differences[i]), program->timing ? "call" : "sample", sample,
                      delegate_hint(trial, i));
    }
    return NULL;
}

static int first_wrong_sample(const Trial *trial, Tensor *const *got, Tensor *const *want, int output,
                              double min_decibels) {
    for (int i = 0; i < trial->samples->calls.count; i++) {
        Difference difference = {0};
        add_output_difference(trial, &difference, &got[i][output], &want[i][output], output);
        if (!is_close(difference, got[i][output].type, min_decibels)) return i;
    }
    return -1;
}

static const char *fault_in_stream(const Trial *trial, int output, double min_decibels) {
    Samples calls = cut_into_calls(trial->compilation->program, trial->samples);
    Trial by_call = *trial;
    by_call.samples = &calls;
    int call =
        first_wrong_sample(&by_call, run_calls(&by_call.executable, &calls),
                           evaluate_samples(&by_call, trial->compilation->graph), output, min_decibels);
    const char *layer = call < 0 ? NULL : first_wrong_layer(&by_call, call, min_decibels);
    return layer ? layer
                 : "the kernels are right, but the streamed graph differs from the whole one; leave --stream "
                   "out";
}

/* Blames a kernel, else streaming, else quantization, else the passes, else the answers themselves. */
static const char *find_cause(Trial *trial, Tensor *const *got, int output, double min_decibels) {
    const char *custom = find_custom_call(trial->compilation->model.graph);
    if (custom)
        return format(trial->cx,
                      "Tine cannot evaluate %s, so it cannot tell which layer goes wrong; check your "
                      "function first",
                      custom);
    double demanded = evaluator_decibels(trial->compilation, min_decibels);
    Tensor **final = evaluate_samples(trial, trial->compilation->model.graph);
    int sample = first_wrong_sample(trial, got, final, output, demanded);
    if (sample >= 0 && trial->compilation->program->timing) return fault_in_stream(trial, output, demanded);
    const char *layer = sample < 0 ? NULL : first_wrong_layer(trial, sample, demanded);
    if (layer) return layer;
    if (trial->compilation->recipe)
        return "the kernels are right, so quantization loses this; calibrate on more typical data, or use "
               "f32";
    if (first_wrong_sample(trial, final, evaluate_original(trial), output, min_decibels) >= 0)
        return has_half_values(trial->compilation->model.graph)
                   ? "the kernels are right, so FP16 loses this; keep some modules in float32 with --pin "
                     "MODULE=f32"
                   : "the kernels are right, but the optimised graph differs from the imported one; try -O0";
    return "every layer agrees with the reference evaluator; check that the answers are this model's, in "
           "eval mode and from its initial state";
}

static int compare_local_errors(const void *first, const void *second) {
    const LayerError *a = first, *b = second;
    double gap = decibels(a->local) - decibels(b->local);
    return gap < 0 ? -1 : gap > 0 ? 1 : a->node->outputs[0]->id - b->node->outputs[0]->id;
}

/* Three more runs of the evaluator per sample, so only as many samples as are quick. */
LayerErrors worst_layers(const Compilation *compilation, Dataset samples) {
    const int64_t affordable_macs = 10000000000;
    const Recipe *recipe = compilation->recipe;
    const Timing *timing = compilation->program->timing;
    int64_t macs =
        program_totals(compilation->program).macs * (timing ? divide_up(timing->length, timing->hop) : 1);
    samples.count = (int)clamp_to(affordable_macs / (macs + 1), 1, samples.count);
    LayerErrors errors = layer_errors(recipe, samples);
    if (errors.count) qsort(errors.items, (size_t)errors.count, sizeof(LayerError), compare_local_errors);
    return errors;
}

Verdict verify_model(const Compilation *compilation, const CompileOptions *options, const Samples *samples) {
    Graph *graph = compilation->model.graph;
    double min_decibels = options->precision.min_decibels;
    Context *cx = graph->cx;
    Trial trial = {cx, compilation, options, samples, new_executable(compilation->program, &options->emit)};
    Tensor **want = answers_in_files(&trial), **got = run_samples(&trial.executable, samples);
    Verdict verdict = {.reference = want ? "the answers in the file" : "the reference evaluator",
                       .min_decibels = isnan(min_decibels) ? default_decibels(compilation) : min_decibels,
                       .has_evaluator = can_evaluate_quantized(compilation),
                       .outputs = NEW_ARRAY(cx, OutputVerdict, graph->outputs.count)};
    if (!want) want = evaluate_original(&trial);
    verdict.results = got;
    verdict.answers = want;
    Tensor **exact = verdict.has_evaluator ? evaluate_samples(&trial, graph) : NULL;
    if (exact)
        verdict.layers = worst_layers(
            compilation, real_dataset(compilation->recipe->graph, samples, samples->calls.count));

    for (int i = 0; i < graph->outputs.count; i++) {
        const Port *port = &graph->outputs.items[i];
        OutputVerdict *output = &verdict.outputs[i];
        output->from_reference = output_difference(&trial, got, want, i);
        if (exact) {
            output->from_evaluator = output_difference(&trial, got, exact, i);
            output->evaluator_decibels = faithful_decibels(&trial, output_difference(&trial, exact, want, i));
        }
        bool is_faithful = is_close(output->from_evaluator, port->value->type, output->evaluator_decibels);
        bool is_accurate = isnan(verdict.min_decibels) ||
                           is_close(output->from_reference, port->value->type, verdict.min_decibels);
        output->passes = is_faithful && is_accurate;
        double reached = decibels(output->from_reference);
        if (output->passes && reached < POOR_DECIBELS)
            note(cx,
                 "warning: %s reaches only %.1f dB; calibrate on more typical data, or widen the worst "
                 "layers with --pin or --precision auto",
                 port->name, reached);
        if (output->passes || verdict.fault) continue;
        const char *symptom = is_faithful ? format(cx, "reaches %.1f dB against %s, and %g are needed",
                                                   reached, verdict.reference, verdict.min_decibels)
                                          : "differs from the evaluator on the quantized graph";
        verdict.fault =
            format(cx, "%s %s: %s", port->name, symptom, find_cause(&trial, got, i, verdict.min_decibels));
    }
    return verdict;
}
