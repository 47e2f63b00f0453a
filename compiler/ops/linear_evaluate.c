/* The reference for convolution and dense layers. All forms sum in doubles, which hold integer sums exactly.
 */
#include "base/arithmetic.h"
#include "ops/dot_products.h"
#include "ops/linear_layer.h"

#include <string.h>

typedef struct {
    double bias, weight_scale;
    tine_scale scale;
} Channel;

typedef struct {
    const Linear *linear;
    LinearLayer layer;
    LinearForm form;
    const float *x, *weights, *residual;
    Channel *channels;
    tine_format format;
    Tensor *output;

    /* For a block of output pixels. */
    int64_t *sources;
    float *patches;
    double *sums;
} Job;

/* The stored numbers less the zero point. A float tensor is returned itself. */
static Tensor as_floats(Context *cx, const Tensor *tensor) {
    if (tensor->type.dtype == F32) return *tensor;
    Tensor result = new_tensor(cx, plain_type(F32, tensor->type.shape));
    const int8_t *bytes = tensor->data;
    const int16_t *halves = tensor->data;
    float *floats = result.data;
    int32_t zero_point = tensor->type.quantization.zero_point;
    bool is_bytes = tensor->type.dtype == I8;
    for (int64_t i = 0, count = tensor_count(tensor); i < count; i++)
        floats[i] = (float)((is_bytes ? bytes[i] : halves[i]) - zero_point);
    return result;
}

static Channel read_channel(const Node *node, const Tensor *inputs, int64_t index) {
    Channel channel = {.weight_scale = 1};
    if (inputs[LINEAR_BIAS].data) channel.bias = get_real(&inputs[LINEAR_BIAS], index);
    if (inputs[LINEAR_SCALES].data) channel.weight_scale = get_real(&inputs[LINEAR_SCALES], index);
    if (is_quantized(inputs[LINEAR_X].type)) channel.scale = channel_scale(node, (float)channel.weight_scale);
    return channel;
}

static void read_patches(const Job *job, int64_t pixels, int64_t group) {
    int64_t channels = job->layer.channels, stride = job->layer.matrix.groups * channels;
    const float *x = job->x + group * channels;
    for (int64_t i = 0, count = pixels * window_taps(&job->layer.geometry); i < count; i++) {
        int64_t source = job->sources[i];
        if (channels == 1)
            job->patches[i] = source < 0 ? 0 : x[source * stride];
        else if (source < 0)
            memset(job->patches + i * channels, 0, (size_t)channels * sizeof *x);
        else
            memcpy(job->patches + i * channels, x + source * stride, (size_t)channels * sizeof *x);
    }
}

static void finish_real(const Job *job, double sum, const Channel *channel, int64_t index) {
    sum = sum * channel->weight_scale + channel->bias;
    if (job->linear->activation) sum = job->linear->activation->elementwise->real(&sum);
    if (job->residual) sum += job->residual[index];
    float real = (float)sum;
    real = real < job->linear->low ? job->linear->low : real;
    ((float *)job->output->data)[index] = real > job->linear->high ? job->linear->high : real;
}

static void finish_integer(const Job *job, double products, const Channel *channel, int64_t index) {
    int64_t sum = (int64_t)(products + channel->bias);
    tine_scale scale = channel->scale;
    int32_t steps = job->form == LINEAR_WIDE ? tine_rescale_wide(sum, scale.multiplier, scale.shift)
                                             : tine_rescale((int32_t)sum, scale.multiplier, scale.shift);
    if (job->format.bytes == 1)
        ((int8_t *)job->output->data)[index] = (int8_t)tine_narrow(steps, job->format);
    else
        ((int16_t *)job->output->data)[index] = (int16_t)tine_narrow(steps, job->format);
}

static void evaluate_pixels(const Job *job, int64_t first, int64_t pixels) {
    Matrix matrix = job->layer.matrix;
    int64_t taps = window_taps(&job->layer.geometry);
    for (int64_t pixel = 0; pixel < pixels; pixel++)
        for (int64_t tap = 0; tap < taps; tap++)
            job->sources[pixel * taps + tap] = window_source(&job->layer.geometry, first + pixel, tap);
    for (int64_t group = 0; group < matrix.groups; group++) {
        const float *weights = job->weights + group * matrix.columns * matrix.depth;
        const Channel *channels = job->channels + group * matrix.columns;
        read_patches(job, pixels, group);
        dot_products(dense_rows(job->patches, pixels, matrix.depth),
                     dense_rows(weights, matrix.columns, matrix.depth), matrix.depth, job->sums);
        for (int64_t pixel = 0; pixel < pixels; pixel++) {
            const double *sums = job->sums + pixel * matrix.columns;
            int64_t index = ((first + pixel) * matrix.groups + group) * matrix.columns;
            if (is_integer_form(job->form))
                for (int64_t i = 0; i < matrix.columns; i++)
                    finish_integer(job, sums[i], channels + i, index + i);
            else
                for (int64_t i = 0; i < matrix.columns; i++)
                    finish_real(job, sums[i], channels + i, index + i);
        }
    }
}

static void evaluate_blocks(Context *cx, Job *job) {
    int64_t pixels = output_pixels(&job->layer.geometry), block = min_of(pixels, DOT_BLOCK_ROWS);
    Tensor sources = new_tensor(cx, plain_type(I64, SHAPE(block, window_taps(&job->layer.geometry))));
    Tensor patches = new_tensor(cx, plain_type(F32, SHAPE(block, job->layer.matrix.depth)));
    Tensor sums = new_tensor(cx, plain_type(F64, SHAPE(block, job->layer.matrix.columns)));
    job->sources = sources.data;
    job->patches = patches.data;
    job->sums = sums.data;
    for (int64_t first = 0; first < pixels; first += block)
        evaluate_pixels(job, first, min_of(block, pixels - first));
    release_tensor(cx, &sources);
    release_tensor(cx, &patches);
    release_tensor(cx, &sums);
}

void evaluate_linear(Context *cx, const Node *node, const Tensor *inputs, Tensor *outputs) {
    Tensor x = as_floats(cx, &inputs[LINEAR_X]), weights = as_floats(cx, &inputs[LINEAR_WEIGHTS]);
    int64_t channels = size_of(node->outputs[0], -1);
    Job job = {.linear = node->attributes,
               .layer = linear_layer(cx, node),
               .form = linear_form(node),
               .x = x.data,
               .weights = weights.data,
               .residual = inputs[LINEAR_RESIDUAL].data,
               .channels = NEW_ARRAY(cx, Channel, channels),
               .output = outputs};
    if (is_integer_form(job.form)) {
        require_safe_sums(cx, node);
        job.format = linear_format(node);
    }
    for (int64_t i = 0; i < channels; i++) job.channels[i] = read_channel(node, inputs, i);
    evaluate_blocks(cx, &job);
    release(cx, job.channels, (size_t)channels * sizeof *job.channels);
    if (x.data != inputs[LINEAR_X].data) release_tensor(cx, &x);
    if (weights.data != inputs[LINEAR_WEIGHTS].data) release_tensor(cx, &weights);
}
