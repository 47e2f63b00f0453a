#include "driver/verify.h"

#include "driver/blame.h"
#include "driver/tolerance.h"

#include <math.h>

/* A delegate rounds integers in its own way, and in a deep model one step's difference spreads until the two
 * builds' rounding errors are unrelated. Their difference then has twice the power of either. */
static const double UNRELATED_ROUNDING_DECIBELS = 3;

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

static Difference output_difference(const Trial *trial, Tensor *const *got, Tensor *const *want, int output) {
    Difference difference = {0};
    for (int i = 0; i < trial->samples->calls.count; i++)
        add_output_difference(trial, &difference, &got[i][output], &want[i][output], output);
    return difference;
}

/* What an output of a quantized build must reach against the quantized graph, whose own distance from the
 * reference is given. */
static double faithful_decibels(const Trial *trial, Difference of_quantized_graph) {
    double usual = evaluator_decibels(trial->compilation, 0);
    if (program_totals(trial->compilation->program).partitions == 0 || usual != MIXED_DECIBELS) return usual;
    return fmin(usual, decibels(of_quantized_graph) - UNRELATED_ROUNDING_DECIBELS);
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
