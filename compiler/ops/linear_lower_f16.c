/* FP16 convolution and dense layers. */
#include "base/text.h"
#include "lower/half_products.h"
#include "ops/linear_lower.h"

static HalfFinish finish_of(const Job *job) {
    return (HalfFinish){pixel_stride(job->output), pixel_stride(job->residual), job->linear->low,
                        job->linear->high, job->linear->activation};
}

static Step *call_half_kernel(const Job *job, const Kernel *kernel, int64_t rows, View x, View weights) {
    Lowering *lowering = job->lowering;
    View bias = input_rows(lowering, job->node->inputs[LINEAR_BIAS], DENSE);
    Step *step = CALL(lowering, kernel, rows, x, weights, bias, job->residual, job->output);
    if (job->linear->activation)
        step->operation = format(lowering->cx, "%s+%s", step->operation, job->linear->activation->name);
    return step;
}

static Step *lower_depthwise(const Job *job) {
    static const Kernel kernel = {"depthwise_conv_f16", "depthwise_conv_f16.h", "convert_f16.h", false};
    enum { CHUNK = 32 }; /* the runtime's TINE_F16_CHUNK */
    Lowering *lowering = job->lowering;
    const Geometry *geometry = &job->layer.geometry;
    bool is_long = lowering->isa->f16.patch == F16 && window_taps(geometry) > CHUNK;
    View x = depthwise_input(job);
    Step *step = call_half_kernel(job, &kernel, geometry->y.output, x, weights_by_tap(job));
    set_window_field(lowering, step, "window", geometry, x, job->output);
    set_field(lowering, step, "channels", size_of(job->node->outputs[0], -1));
    set_finish_fields(lowering, step, "", is_long ? "long_window" : "short_window", finish_of(job));
    return step;
}

Step *lower_half_linear(const Job *job) {
    static const Kernel direct = {"dense_f16", "conv_f16.h", "convert_f16.h", false};
    static const Kernel gathered = {"conv_f16", "conv_f16.h", "convert_f16.h", false};
    if (is_depthwise(&job->layer)) return lower_depthwise(job);
    Lowering *lowering = job->lowering;
    const Geometry *geometry = &job->layer.geometry;
    Matrix matrix = job->layer.matrix;
    bool gathers = !is_pointwise(&job->layer);
    int64_t pixels = gathers ? geometry->y.output * geometry->x.output : output_pixels(geometry);
    HalfGemm gemm =
        half_gemm(lowering, pixels, matrix.depth, matrix.columns, pixel_stride(job->x), finish_of(job));
    View weights = half_weights(lowering, job->node->inputs[LINEAR_WEIGHTS], matrix.groups);
    Step *step = call_half_kernel(job, gathers ? &gathered : &direct, gathers ? geometry->y.output : pixels,
                                  job->x, weights);
    push(lowering->cx, &step->operands, scratch(lowering, F32, half_scratch_count(lowering, gemm, gathers)));
    if (gathers) set_patch_fields(job, step, gemm.block);
    set_half_gemm_field(lowering, step, "gemm", gemm);
    return step;
}
