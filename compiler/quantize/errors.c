#include "quantize/errors.h"

#include "ir/evaluate.h"
#include "quantize/quantize.h"

#include <math.h>
#include <string.h>

Reference float_reference(Graph *graph, Dataset samples) {
    Reference reference = {samples, NEW_ARRAY(graph->cx, Tensor *, samples.count)};
    Evaluator evaluator = new_evaluator(graph);
    for (int i = 0; i < samples.count; i++)
        reference.outputs[i] = evaluate_graph(&evaluator, samples.inputs[i]);
    return reference;
}

/* Ports that take and give real numbers have the same arithmetic between them. */
static Quantized with_float_ports(Context *cx, const Recipe *recipe) {
    Recipe plain = *recipe;
    plain.quantized_io = false;
    return quantize_graph(cx, &plain);
}

typedef struct {
    const Recipe *recipe;
    const Reference *reference;
    double decibels;
} OutputJob;

static void measure_outputs(Context *scratch, void *argument) {
    OutputJob *job = argument;
    Graph *graph = with_float_ports(scratch, job->recipe).graph;
    Evaluator evaluator = new_evaluator(graph);
    Difference *differences = NEW_ARRAY(scratch, Difference, graph->outputs.count);
    for (int i = 0; i < job->reference->samples.count; i++) {
        Tensor *outputs = evaluate_graph(&evaluator, job->reference->samples.inputs[i]);
        for (int j = 0; j < graph->outputs.count; j++) {
            if (outputs[j].type.dtype == F32)
                add_difference(&differences[j], &outputs[j], &job->reference->outputs[i][j]);
            release_tensor(scratch, &outputs[j]);
        }
    }
    for (int j = 0; j < graph->outputs.count; j++)
        job->decibels = fmin(job->decibels, decibels(differences[j]));
}

double output_decibels(const Recipe *recipe, const Reference *reference) {
    OutputJob job = {recipe, reference, INFINITY};
    with_scratch_context(recipe->graph->cx, measure_outputs, &job);
    return job.decibels;
}

typedef struct {
    Context *scratch;
    const Recipe *recipe;
    Dataset samples;
    const Counterpart *counterparts;
    Tensor *truths;     /* the float graph's values during this sample, by their ids */
    LayerError *errors; /* likewise */
} LayerJob;

static void keep_truth(void *argument, const Value *value, const Tensor *tensor) {
    const LayerJob *job = argument;
    if (!is_float(tensor->type.dtype)) return;
    Tensor *truth = &job->truths[value->id];
    if (!truth->data) *truth = new_tensor(job->scratch, tensor->type);
    memcpy(truth->data, tensor->data, type_bytes(tensor->type));
}

static void saturate_like(Tensor *truth, Type type) {
    float low = dequantize_number(dtype_info(type.dtype)->min, type.quantization);
    float high = dequantize_number(dtype_info(type.dtype)->max, type.quantization), *numbers = truth->data;
    for (int64_t i = 0, count = tensor_count(truth); i < count; i++)
        numbers[i] = numbers[i] < low ? low : numbers[i] > high ? high : numbers[i];
}

/* NULL unless the value is a layer's result, with numbers that can be compared. */
static LayerError *error_of(const LayerJob *job, const Value *value) {
    Counterpart counterpart = job->counterparts[value->id];
    const Value *original = counterpart.original;
    if (!counterpart.is_result || !job->truths[original->id].data ||
        job->recipe->statistics[original->id].has_masked)
        return NULL;
    if (counterpart.is_cut && is_quantized(value->type))
        saturate_like(&job->truths[original->id], value->type);
    LayerError *error = &job->errors[original->id];
    error->node = original->producer;
    error->dtype = dtype_of(value);
    return error;
}

static void measure_accumulated(void *argument, const Value *value, const Tensor *tensor) {
    const LayerJob *job = argument;
    LayerError *error = error_of(job, value);
    if (!error) return;
    const Node *layer = value->producer;
    while (layer && layer->op->is_view) layer = layer->inputs[0]->producer;
    if (layer) error->origin = layer->origin, error->op = layer->op;
    add_difference(&error->accumulated, tensor, &job->truths[job->counterparts[value->id].original->id]);
}

/* Each value is put right once it is measured, so that no layer inherits an error. */
static void measure_local(void *argument, const Value *value, const Tensor *tensor) {
    const LayerJob *job = argument;
    const Value *original = job->counterparts[value->id].original;
    const Tensor *truth = original ? &job->truths[original->id] : NULL;
    if (!truth || !truth->data) return;
    LayerError *error = error_of(job, value);
    if (error) add_difference(&error->local, tensor, truth);
    Tensor right =
        is_quantized(tensor->type) ? quantize_tensor(job->scratch, truth, encoding_of(tensor->type)) : *truth;
    memcpy(tensor->data, right.data, type_bytes(right.type));
    if (is_quantized(right.type)) release_tensor(job->scratch, &right);
}

static void measure_layers(Context *scratch, void *argument) {
    LayerJob *job = argument;
    Graph real = *job->recipe->graph;
    real.cx = job->scratch = scratch;
    Quantized quantized = with_float_ports(scratch, job->recipe);
    job->counterparts = quantized.counterparts;
    job->truths = NEW_ARRAY(scratch, Tensor, real.value_count);

    Observer *const observers[] = {keep_truth, measure_accumulated, measure_local};
    Evaluator evaluators[] = {new_evaluator(&real), new_evaluator(quantized.graph),
                              new_evaluator(quantized.graph)};
    for (int i = 0; i < job->samples.count; i++) {
        for (int j = 0; j < COUNT_OF(evaluators); j++) {
            evaluators[j].observe = observers[j];
            evaluators[j].observer_data = job;
            evaluate_graph(&evaluators[j], job->samples.inputs[i]);
        }
    }
}

LayerErrors layer_errors(const Recipe *recipe, Dataset samples) {
    const Graph *graph = recipe->graph;
    LayerJob job = {
        .recipe = recipe, .samples = samples, .errors = NEW_ARRAY(graph->cx, LayerError, graph->value_count)};
    with_scratch_context(graph->cx, measure_layers, &job);
    LayerErrors errors = {0};
    for (int i = 0; i < graph->nodes.count; i++) {
        const LayerError *error = &job.errors[graph->nodes.items[i]->outputs[0]->id];
        if (error->node) push(graph->cx, &errors, *error);
    }
    return errors;
}
