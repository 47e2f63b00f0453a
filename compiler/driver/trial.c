#include "driver/trial.h"

#include "execute/signals.h"

Tensor **evaluate_samples(const Trial *trial, Graph *graph) {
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

Tensor **evaluate_original(const Trial *trial) {
    CompileOptions options = *trial->options;
    options.delegate.chosen = (Strings){0};
    return evaluate_samples(trial, load_model(trial->cx, &options).graph);
}

/* PCM is within half a step of a float. Float layers that round differently can move it by a whole one. */
void add_output_difference(const Trial *trial, Difference *difference, const Tensor *got, const Tensor *want,
                           int output) {
    Tensor expected = *want;
    if (trial->compilation->pcm.outputs[output]) {
        double between_pcm = trial->compilation->has_integer_layers ? 0 : 1;
        expected = forgive_pcm_rounding(trial->cx, got, want, want->type.dtype == I16 ? between_pcm : 0.5);
    }
    add_difference(difference, got, &expected);
}

bool is_close(Difference difference, Type type, double min_decibels) {
    bool is_exact_type = !is_float(type.dtype) && !is_quantized(type);
    return is_exact_type ? difference.mismatches == 0 : decibels(difference) >= min_decibels;
}
