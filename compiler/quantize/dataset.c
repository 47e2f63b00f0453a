#include "quantize/dataset.h"

#include "base/text.h"

#include <math.h>

/* -infinity is how masks are written, so it may stay. */
static void require_numbers(Context *cx, const Port *port, const Tensor *tensor, int sample) {
    const float *numbers = tensor->data;
    for (int64_t i = 0, count = tensor_count(tensor); tensor->type.dtype == F32 && i < count; i++)
        if (!(numbers[i] < INFINITY))
            fail(cx, "the calibration data for %s holds %s in sample %d; remove or repair that sample",
                 port->name, isnan(numbers[i]) ? "NaN" : "infinity", sample);
}

static bool is_all(const Tensor *tensor, double number) {
    for (int64_t i = 0, count = tensor_count(tensor); i < count; i++)
        if (get_real(tensor, i) != number) return false;
    return true;
}

/* Whether the input is one number throughout all samples. */
static bool is_constant_input(Dataset samples, int input, double *number) {
    if (tensor_count(&samples.inputs[0][input]) == 0) return false;
    *number = get_real(&samples.inputs[0][input], 0);
    for (int i = 0; i < samples.count; i++)
        if (!is_all(&samples.inputs[i][input], *number)) return false;
    return true;
}

void check_dataset(const Graph *graph, Dataset samples) {
    Context *cx = graph->cx;
    const Ports *ports = &graph->inputs;
    for (int i = 0; i < samples.count; i++)
        for (int j = 0; j < ports->count; j++)
            require_numbers(cx, &ports->items[j], &samples.inputs[i][j], i);
    bool has_signal = false;
    Strings findings = {0};
    for (int i = 0; i < ports->count && samples.count > 0; i++) {
        double number;
        if (!is_constant_input(samples, i, &number))
            has_signal = true;
        else if (dtype_of(ports->items[i].value) == F32)
            push(cx, &findings,
                 format(cx, "the calibration data for %s is all %s", ports->items[i].name,
                        number == 0 ? "zeros" : format_float(cx, (float)number)));
    }
    for (int i = 0; i < findings.count; i++) {
        if (!has_signal) fail(cx, "%s; give data like that which the model will see", findings.items[i]);
        note(cx, "%s; if it varies in use, add samples in which it does", findings.items[i]);
    }
}

void run_survey(Graph *graph, Dataset samples, Survey *survey) {
    Evaluator evaluator = new_evaluator(graph);
    evaluator.observe = survey->observe;
    evaluator.observer_data = survey->observer_data;
    report_progress(graph->cx, survey->task, 0, samples.count);
    for (survey->sample = 0; survey->sample < samples.count; survey->sample++) {
        Tensor *outputs = evaluate_graph(&evaluator, samples.inputs[survey->sample]);
        for (int j = 0; j < graph->outputs.count; j++) release_tensor(graph->cx, &outputs[j]);
        report_progress(graph->cx, survey->task, survey->sample + 1, samples.count);
    }
}
