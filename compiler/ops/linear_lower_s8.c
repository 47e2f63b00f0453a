/* The general int8 kernels: depthwise, a product of the rows, or one of gathered patches. */
#include "base/arithmetic.h"
#include "ir/evaluate.h"
#include "ops/linear_lower.h"

int64_t folded_bias(const Job *job, int64_t channel, int32_t zero_point) {
    Context *cx = job->lowering->cx;
    const int8_t *weights = constant_tensor(cx, job->node->inputs[LINEAR_WEIGHTS]).data;
    Tensor bias = constant_tensor(cx, job->node->inputs[LINEAR_BIAS]);
    int64_t depth = job->layer.matrix.depth, sum = 0;
    for (int64_t i = 0; zero_point && i < depth; i++) sum += weights[channel * depth + i];
    return get_integer(&bias, channel) - zero_point * sum;
}

Tensor channel_parameters(const Job *job, int32_t zero_point) {
    Context *cx = job->lowering->cx;
    const float *scales = constant_tensor(cx, job->node->inputs[LINEAR_SCALES]).data;
    int64_t channels = size_of(job->node->outputs[0], -1);
    Tensor parameters = new_tensor(cx, plain_type(I32, SHAPE(3, channels)));
    for (int64_t channel = 0; channel < channels; channel++) {
        tine_scale scale = channel_scale(job->node, scales[channel]);
        set_integer(&parameters, channel, folded_bias(job, channel, zero_point));
        set_integer(&parameters, channels + channel, scale.multiplier);
        set_integer(&parameters, 2 * channels + channel, scale.shift);
    }
    return parameters;
}

tine_output_s8 narrow_output(const Job *job) {
    return output_s8(job->linear->output, job->linear->low, job->linear->high);
}

static Step *lower_depthwise_s8(const Job *job) {
    static const Kernel kernel = {"depthwise_conv_s8", "depthwise_conv_s8.h", "depthwise_s8.h", false};
    Lowering *lowering = job->lowering;
    if (suits_depthwise_lines(job)) return lower_depthwise_lines(job);
    if (suits_depthwise_strips(job)) return lower_depthwise_strips(job);
    View x = depthwise_input(job), weights = depthwise_weights(lowering, job->node->inputs[LINEAR_WEIGHTS]);
    Tensor channels = channel_parameters(job, 0);
    View parameters = depthwise_parameters(lowering, &channels);
    Step *step = CALL(lowering, &kernel, job->layer.geometry.y.output, x, weights, parameters, job->output);
    set_window_field(lowering, step, "window", &job->layer.geometry, x, job->output);
    set_field(lowering, step, "depthwise.channels", size_of(job->node->outputs[0], -1));
    set_field(lowering, step, "depthwise.input_zero_point", x.type.quantization.zero_point);
    set_output_field(lowering, step, "depthwise.output", narrow_output(job));
    return step;
}

static bool rows_are_patches(const Job *job, const Packing *packing) {
    int64_t group = packing->takes_any_rows ? 1 : packing->depth_group;
    return is_pointwise(&job->layer) && packing->patch == dtype_of(job->node->inputs[LINEAR_X]) &&
           job->layer.matrix.depth % group == 0 && pixel_stride(job->x) % group == 0 &&
           job->x.offset % group == 0;
}

static Step *call_dense_s8(const Job *job, View weights, View parameters, int64_t depth) {
    static const Kernel kernel = {"dense_s8", "conv_s8.h", "gemm_s8.h", false};
    Lowering *lowering = job->lowering;
    int64_t rows = output_pixels(&job->layer.geometry);
    Step *step = CALL(lowering, &kernel, rows, job->x, weights, parameters, job->output);
    set_field(lowering, step, "block", direct_block(job, &lowering->isa->s8, rows, depth));
    set_field(lowering, step, "gemm.a_stride", pixel_stride(job->x));
    return step;
}

static Step *call_conv_s8(const Job *job, View weights, View parameters, int64_t depth) {
    static const Kernel kernel = {"conv_s8", "conv_s8.h", "gemm_s8.h", false};
    Lowering *lowering = job->lowering;
    int64_t block = patch_block(job, &lowering->isa->s8);
    View patches = scratch(lowering, lowering->isa->s8.patch, block * depth);
    Step *step = CALL(lowering, &kernel, job->layer.geometry.y.output, job->x, weights, parameters,
                      job->output, patches);
    set_patch_fields(job, step, block);
    set_field(lowering, step, "input_zero_point", job->x.type.quantization.zero_point);
    set_field(lowering, step, "gemm.a_stride", depth);
    return step;
}

static Step *lower_product_s8(const Job *job) {
    Lowering *lowering = job->lowering;
    const Packing *packing = &lowering->isa->s8;
    Matrix matrix = job->layer.matrix;
    int64_t depth = round_up(matrix.depth, packing->depth_group);
    Tensor channels = channel_parameters(job, job->x.type.quantization.zero_point + packing->input_offset);
    View parameters = packed_parameters(lowering, &channels, matrix.groups, packing);
    Step *step;
    if (suits_conv_columns(job)) {
        step = call_conv_columns(job, parameters);
    } else {
        View weights = packed_weights(lowering, job->node->inputs[LINEAR_WEIGHTS], matrix.groups, packing);
        step =
            (rows_are_patches(job, packing) ? call_dense_s8 : call_conv_s8)(job, weights, parameters, depth);
    }
    set_field(lowering, step, "gemm.depth", depth);
    set_field(lowering, step, "gemm.columns", matrix.columns);
    set_field(lowering, step, "gemm.c_stride", pixel_stride(job->output));
    set_output_field(lowering, step, "gemm.output", narrow_output(job));
    if (packing->takes_any_rows) set_field(lowering, step, "gemm.shortfall", depth - matrix.depth);
    allow_column_parts(job, step, packing->panel, (Strides){{0, depth, 3, 1, 0}});
    return step;
}

Step *lower_narrow_linear(const Job *job) {
    return is_depthwise(&job->layer) ? lower_depthwise_s8(job) : lower_product_s8(job);
}
