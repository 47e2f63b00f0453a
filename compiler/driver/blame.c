#include "driver/blame.h"

#include "base/arithmetic.h"
#include "driver/tolerance.h"
#include "execute/signals.h"
#include "ops/custom.h"

#include <stdlib.h>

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

const char *find_cause(Trial *trial, Tensor *const *got, int output, double min_decibels) {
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
