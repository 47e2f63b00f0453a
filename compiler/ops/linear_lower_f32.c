/* The general kernels for float32 activations: depthwise, a product of the rows, or one of gathered patches.
 */
#include "lower/gemm.h"
#include "ops/linear_lower.h"

/* A w8 kernel takes what the float one does, and then the scales. */
static Step *call_float_kernel(const Job *job, const Kernel *kernels, int64_t rows, View x, View weights,
                               View patches) {
    Lowering *lowering = job->lowering;
    View bias = input_rows(lowering, job->node->inputs[LINEAR_BIAS], DENSE);
    View scales = input_rows(lowering, job->node->inputs[LINEAR_SCALES], DENSE);
    Step *step =
        CALL(lowering, &kernels[scales.buffer != NULL], rows, x, weights, bias, job->residual, job->output);
    if (patches.buffer) push(lowering->cx, &step->operands, patches);
    if (scales.buffer) push(lowering->cx, &step->operands, scales);
    return step;
}

static Step *lower_depthwise_f32(const Job *job) {
    static const Kernel kernels[] = {{"depthwise_conv_f32", "depthwise_conv_f32.h", "vector.h", false},
                                     {"depthwise_conv_w8", "depthwise_conv_f32.h", "vector.h", false}};
    Lowering *lowering = job->lowering;
    View x = depthwise_input(job), weights = weights_by_tap(job);
    Step *step = call_float_kernel(job, kernels, job->layer.geometry.y.output, x, weights, (View){0});
    set_window_field(lowering, step, "window", &job->layer.geometry, x, job->output);
    set_field(lowering, step, "channels", size_of(job->node->outputs[0], -1));
    set_field(lowering, step, "residual_stride", pixel_stride(job->residual));
    set_float_field(lowering, step, "low", job->linear->low);
    set_float_field(lowering, step, "high", job->linear->high);
    return step;
}

static Step *lower_product_f32(const Job *job) {
    static const Kernel direct[] = {{"dense_f32", "conv_f32.h", "vector.h", false},
                                    {"dense_w8", "conv_f32.h", "vector.h", false}};
    static const Kernel gathered[] = {{"conv_f32", "conv_f32.h", "vector.h", false},
                                      {"conv_w8", "conv_f32.h", "vector.h", false}};
    Lowering *lowering = job->lowering;
    Matrix matrix = job->layer.matrix;
    FloatWeights weights = float_weights(lowering, job->node->inputs[LINEAR_WEIGHTS], matrix.groups);
    Gemm gemm = {matrix.depth,
                 matrix.columns,
                 matrix.depth,
                 weights.stride,
                 pixel_stride(job->output),
                 pixel_stride(job->residual),
                 job->linear->low,
                 job->linear->high};
    Step *step;
    if (is_pointwise(&job->layer)) {
        int64_t rows = output_pixels(&job->layer.geometry);
        gemm.a_stride = pixel_stride(job->x);
        step = call_float_kernel(job, direct, rows, job->x, weights.view, (View){0});
        set_field(lowering, step, "block", direct_block(job, &lowering->isa->f32, rows, matrix.depth));
    } else {
        int64_t block = patch_block(job, &lowering->isa->f32);
        View patches = scratch(lowering, F32, block * matrix.depth);
        step = call_float_kernel(job, gathered, job->layer.geometry.y.output, job->x, weights.view, patches);
        set_patch_fields(job, step, block);
    }
    set_gemm_field(lowering, step, "gemm", gemm);
    allow_column_parts(job, step, lowering->isa->f32.panel, (Strides){{0, matrix.depth, 1, 1, 1, 1, 1}});
    return step;
}

Step *lower_float_linear(const Job *job) {
    return is_depthwise(&job->layer) ? lower_depthwise_f32(job) : lower_product_f32(job);
}
