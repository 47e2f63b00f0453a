/* From a float convolution or dense layer to its forms with int8 weights. */
#include "ir/evaluate.h"
#include "ops/int8_weights.h"
#include "ops/linear_layer.h"

#include <math.h>

typedef struct {
    Graph *graph;
    const Node *node;
    const IntegerRequest *request;
    LinearLayer layer;
    Tensor weights, bias; /* the bias may have no data */
    Tensor coverage; /* for bias correction: the share of output pixels at which each tap is not padding */
} Job;

static Tensor tap_coverage(Context *cx, Geometry geometry) {
    geometry.batch = 1;
    int64_t pixels = output_pixels(&geometry), taps = window_taps(&geometry);
    Tensor coverage = new_tensor(cx, plain_type(F64, SHAPE(taps)));
    for (int64_t tap = 0; tap < taps; tap++) {
        int64_t inside = 0;
        for (int64_t pixel = 0; pixel < pixels; pixel++) inside += window_source(&geometry, pixel, tap) >= 0;
        set_real(&coverage, tap, pixels ? (double)inside / (double)pixels : 0);
    }
    return coverage;
}

/* What rounding a channel's weights adds to its result on average. */
static double mean_error(const Job *job, int64_t channel, const int8_t *rounded, float step) {
    if (!job->request->input_means) return 0;
    const LinearLayer *layer = &job->layer;
    const float *weights = (const float *)job->weights.data + channel * layer->matrix.depth;
    const float *means = job->request->input_means + channel / layer->matrix.columns * layer->channels;
    double total = 0;
    for (int64_t tap = 0; tap < window_taps(&layer->geometry); tap++) {
        double error = 0;
        for (int64_t i = 0; i < layer->channels; i++)
            error += ((double)*rounded++ * step - *weights++) * means[i];
        total += error * get_real(&job->coverage, tap);
    }
    return isfinite(total) ? total : 0;
}

/* A channel whose weights hardly matter gets a coarser step than they ask for. In the narrow form that makes
 * its bias fit. In the wide form it makes sums beyond 32 bits saturate, which the kernels handle faster. */
static double least_step(const Job *job, LinearForm form, double bias) {
    if (form == LINEAR_W8) return 0;
    double input = job->request->inputs[LINEAR_X]->type.quantization.scale;
    if (form == LINEAR_NARROW) return fabs(bias) / input * 0x1p-28;
    Encoding output = job->request->outputs[0];
    double for_saturation = output.quantization.scale * (output.dtype == I16 ? 0x1p-16 : 0x1p-23);
    return fmax(for_saturation, fabs(bias) * 0x1p-44) / input;
}

static Value *build_form(const Job *job, LinearForm form, Tensor weights, Tensor biases, Tensor steps) {
    Graph *graph = job->graph;
    Linear linear = *(const Linear *)job->node->attributes;
    if (is_integer_form(form)) linear.output = job->request->outputs[0];
    Value *inputs[LINEAR_INPUT_COUNT] = {[LINEAR_X] = job->request->inputs[LINEAR_X],
                                         [LINEAR_RESIDUAL] = job->request->inputs[LINEAR_RESIDUAL]};
    inputs[LINEAR_WEIGHTS] = constant(graph, weights);
    if (is_integer_form(form) || job->bias.data || job->request->input_means)
        inputs[LINEAR_BIAS] = constant(graph, biases);
    inputs[LINEAR_SCALES] = constant(graph, steps);
    const Node *node = add_node(graph, job->node->op, inputs, LINEAR_INPUT_COUNT, &linear);
    return !is_integer_form(form) || has_safe_sums(graph->cx, node) ? node->outputs[0] : NULL;
}

static Value *try_form(const Job *job, LinearForm form) {
    static const DType bias_types[] = {[LINEAR_W8] = F32, [LINEAR_NARROW] = I32, [LINEAR_WIDE] = I64};
    Context *cx = job->graph->cx;
    int64_t depth = job->layer.matrix.depth, channels = tensor_count(&job->weights) / depth;
    double input_step = job->request->inputs[LINEAR_X]->type.quantization.scale;
    Tensor weights = new_tensor(cx, plain_type(I8, job->weights.type.shape));
    Tensor biases = new_tensor(cx, plain_type(bias_types[form], SHAPE(channels)));
    Tensor steps = new_tensor(cx, plain_type(F32, SHAPE(channels)));
    const RoundedWeights *better = job->request->rounded_weights;
    for (int64_t channel = 0; channel < channels; channel++) {
        const float *row = (const float *)job->weights.data + channel * depth;
        int8_t *rounded = (int8_t *)weights.data + channel * depth;
        double bias = job->bias.data ? get_real(&job->bias, channel) : 0;
        float finest = better ? better->steps[channel] : weight_step(row, depth);
        float step = fmaxf(finest, (float)least_step(job, form, bias));
        if (!isfinite(finest + step + bias)) return NULL;
        round_weights(better && step == finest ? better->weights + channel * depth : row, depth, step,
                      rounded);
        bias -= mean_error(job, channel, rounded, step);
        if (is_integer_form(form)) bias = round(bias / input_step / step);
        if (form == LINEAR_NARROW && fabs(bias) > INT32_MAX) return NULL;
        set_real(&biases, channel, bias);
        set_real(&steps, channel, step);
    }
    return build_form(job, form, weights, biases, steps);
}

Value *quantize_linear(Graph *graph, const Node *node, const IntegerRequest *request) {
    Context *cx = graph->cx;
    Value *const *inputs = request->inputs, *x = inputs[LINEAR_X], *bias = inputs[LINEAR_BIAS];
    if (linear_form(node) != LINEAR_FLOAT || !inputs[LINEAR_WEIGHTS]->is_constant ||
        (bias && !bias->is_constant))
        return NULL;
    Job job = {.graph = graph,
               .node = node,
               .request = request,
               .layer = linear_layer(cx, node),
               .weights = constant_tensor(cx, inputs[LINEAR_WEIGHTS])};
    if (bias) job.bias = constant_tensor(cx, bias);
    if (request->input_means) job.coverage = tap_coverage(cx, job.layer.geometry);

    if (request->weights_only) return try_form(&job, LINEAR_W8);
    if (inputs[LINEAR_RESIDUAL] || !is_quantized(x->type)) return NULL;
    Value *narrow =
        dtype_of(x) == I8 && request->outputs[0].dtype == I8 ? try_form(&job, LINEAR_NARROW) : NULL;
    return narrow ? narrow : try_form(&job, LINEAR_WIDE);
}
