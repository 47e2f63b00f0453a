/* tine verify */
#include "driver/verify.h"

#include "commands.h"
#include "data/scoring.h"
#include "page.h"
#include "preparation.h"
#include "report.h"

#include <math.h>

static const char *difference_text(Context *cx, Difference difference) {
    if (difference.mismatches == 0) return "identical";
    return format(cx, "%.1f dB (errors up to %.3g)", decibels(difference), difference.max_error);
}

static const char *faithfulness_text(Context *cx, const OutputVerdict *output) {
    const char *text = difference_text(cx, output->from_evaluator);
    if (output->from_evaluator.mismatches == 0 || isinf(output->evaluator_decibels)) return text;
    return format(cx, "%s, of %.1f needed", text, output->evaluator_decibels);
}

static void print_layers(Context *cx, const LayerErrors *layers) {
    if (layers->count == 0) return;
    Strings cells = {0};
    ADD_ROW(cx, &cells, "module", "operation", "source", "type", "local", "accumulated");
    for (const LayerError *layer = layers->items; layer < layers->items + layers->count; layer++)
        ADD_ROW(cx, &cells, layer->node->origin.module, layer->node->op->name, layer->node->origin.source,
                dtype_info(layer->dtype)->name, decibels_text(cx, layer->local),
                decibels_text(cx, layer->accumulated));
    printf("Each layer against float, the worst first:\n");
    print_headed_table(cx, "llllrr", cells);
    putchar('\n');
}

static void write_layers(JsonWriter *json, const LayerErrors *layers) {
    write_open(json, "layers", '[');
    for (int i = 0; i < layers->count; i++) {
        const LayerError *layer = &layers->items[i];
        write_open(json, NULL, '{');
        write_string(json, "module", layer->node->origin.module);
        write_string(json, "source", layer->node->origin.source);
        write_string(json, "operation", layer->node->op->name);
        write_string(json, "type", dtype_info(layer->dtype)->name);
        write_real(json, "local_sqnr_db", decibels(layer->local));
        write_real(json, "accumulated_sqnr_db", decibels(layer->accumulated));
        write_close(json, '}');
    }
    write_close(json, ']');
}

static Questions labels_of(Context *cx, const Options *options, const Port *scores, const Samples *samples) {
    Strings names = options->classes ? read_classes(cx, options->classes, scores) : (Strings){0};
    return options->labels ? read_labels(cx, options->labels, names, scores, samples)
                           : own_labels(cx, names, scores, samples);
}

/* How many of the labelled samples the reference and the build get right. */
typedef struct {
    int total, before, after;
} Accuracy;

static Accuracy accuracy_of(const Compilation *compilation, const Verdict *verdict, Questions questions,
                            const Samples *samples) {
    const Graph *graph = compilation->model.graph;
    bool remembers = graph->states.count > 0;
    if (remembers && questions.count > 1)
        note(graph->cx, "the model keeps its state from one labelled sample to the next");
    return (Accuracy){questions.count,
                      count_correct(graph->cx, verdict->answers, questions, samples, remembers),
                      count_correct(graph->cx, verdict->results, questions, samples, remembers)};
}

static const char *accuracy_text(const Compilation *compilation, const Verdict *verdict, Accuracy accuracy) {
    return format(compilation->program->cx, "Top-1 accuracy: %.2f%% (%d of %d) by %s, %.2f%% (%d) %s.",
                  100.0 * accuracy.before / accuracy.total, accuracy.before, accuracy.total,
                  verdict->reference, 100.0 * accuracy.after / accuracy.total, accuracy.after,
                  compilation->recipe ? "quantized" : "compiled");
}

static void write_accuracy(JsonWriter *json, Accuracy accuracy) {
    write_open(json, "top1", '{');
    write_real(json, "before", (double)accuracy.before / accuracy.total);
    write_real(json, "after", (double)accuracy.after / accuracy.total);
    write_close(json, '}');
}

static void print_verdict(Context *cx, const Compilation *compilation, const Verdict *verdict) {
    const Terminals *outputs = &compilation->program->outputs;
    Strings cells = {0};
    ADD_ROW(cx, &cells, "output", format(cx, "against %s", verdict->reference),
            verdict->has_evaluator ? "against the quantized graph" : "", "");
    for (int i = 0; i < outputs->count; i++) {
        const OutputVerdict *output = &verdict->outputs[i];
        ADD_ROW(cx, &cells, outputs->items[i].name, difference_text(cx, output->from_reference),
                verdict->has_evaluator ? faithfulness_text(cx, output) : "",
                output->passes ? "ok" : "FAILED");
    }
    print_search(cx, compilation);
    print_layers(cx, &verdict->layers);
    print_headed_table(cx, "llll", cells);
}

static void write_verdict(const Compilation *compilation, const Samples *samples, const Verdict *verdict,
                          Accuracy accuracy) {
    JsonWriter json = {0};
    write_open(&json, NULL, '{');
    write_bool(&json, "passed", !verdict->fault);
    write_string(&json, "fault", verdict->fault);
    write_string(&json, "reference", verdict->reference);
    write_integer(&json, "samples", samples->calls.count);
    write_real(&json, "min_sqnr_db", verdict->min_decibels);
    write_open(&json, "outputs", '[');
    for (int i = 0; i < compilation->program->outputs.count; i++) {
        const OutputVerdict *output = &verdict->outputs[i];
        write_open(&json, NULL, '{');
        write_string(&json, "name", compilation->program->outputs.items[i].name);
        write_bool(&json, "passed", output->passes);
        write_bool(&json, "identical", output->from_reference.mismatches == 0);
        write_real(&json, "sqnr_db", decibels(output->from_reference));
        write_real(&json, "max_error", output->from_reference.max_error);
        if (verdict->has_evaluator) {
            write_bool(&json, "equals_quantized_graph", output->from_evaluator.mismatches == 0);
            write_real(&json, "quantized_graph_sqnr_db", decibels(output->from_evaluator));
            write_real(&json, "min_quantized_graph_sqnr_db", output->evaluator_decibels);
        }
        write_close(&json, '}');
    }
    write_close(&json, ']');
    if (accuracy.total) write_accuracy(&json, accuracy);
    write_search(&json, compilation);
    write_layers(&json, &verdict->layers);
    write_close(&json, '}');
}

void verify_command(Context *cx, const Options *options) {
    Compilation compilation = compiled_model(cx, options);
    Samples samples =
        choose_samples(&compilation, options->inputs, (SampleOptions){.reading = options->reading});
    Questions questions = labels_of(cx, options, &compilation.model.graph->outputs.items[0], &samples);
    Verdict verdict = verify_model(&compilation, &options->compile, &samples);
    Accuracy accuracy = accuracy_of(&compilation, &verdict, questions, &samples);
    const char *top1 = accuracy.total ? accuracy_text(&compilation, &verdict, accuracy) : NULL;
    write_page(&(PageFacts){options, &compilation, .verdict = &verdict, .samples = &samples, .top1 = top1});
    if (options->json)
        write_verdict(&compilation, &samples, &verdict, accuracy);
    else
        print_verdict(cx, &compilation, &verdict);
    if (top1 && !options->json) puts(top1);
    if (verdict.fault) fail(cx, "%s", verdict.fault);
    if (options->json) return;
    print_styled(stdout, GREEN, "Verified");
    printf(" %s, with %d sample%s.\n", place_text(cx, options->compile.emit.target), samples.calls.count,
           samples.calls.count == 1 ? "" : "s");
}
