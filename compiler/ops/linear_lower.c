/* Convolution and dense layers: choosing among their kernels, and the three general ones, which are
 * depthwise, a plain product where the rows already are patches, and a product of gathered patches. */
#include "ops/linear_lower.h"

#include "base/arithmetic.h"
#include "ir/evaluate.h"

Job linear_job(Lowering *lowering, const Node *node) {
    return (Job){lowering, node, node->attributes, .layer = linear_layer(lowering->cx, node)};
}

int64_t pixel_stride(View view) { return view.buffer ? row_stride(view, view.type.shape.rank - 1) : 0; }

bool is_depthwise(const LinearLayer *layer) { return layer->channels == 1 && layer->matrix.groups > 1; }

static bool is_identity(WindowAxis axis) {
    return axis.size == 1 && axis.before == 0 && axis.input == axis.output &&
           (axis.stride == 1 || axis.input == 1);
}

bool is_pointwise(const LinearLayer *layer) {
    return layer->matrix.groups == 1 && is_identity(layer->geometry.y) && is_identity(layer->geometry.x);
}

View depthwise_input(const Job *job) {
    int64_t copies = job->layer.matrix.columns, channels = job->layer.matrix.groups;
    if (copies == 1) return job->x;
    Shape shape = job->x.type.shape;
    View repeated = job->x, result;
    repeated.type.shape = shape_append(job->lowering->cx, shape, copies);
    repeated.strides.of[shape.rank] = 0;
    reshape_view(dense_copy(job->lowering, repeated), shape_with(shape, shape.rank - 1, channels * copies),
                 &result);
    return result;
}

View weights_by_tap(const Job *job) {
    Value *filters = job->node->inputs[LINEAR_WEIGHTS];
    Packing by_tap = {.panel = (int)size_of(filters, 0), .granule = 1, .depth_group = 1};
    return filters->is_constant ? packed_for_floats(job->lowering, filters, 1, by_tap)
                                : float_weights(job->lowering, filters, 1).view;
}

int64_t patch_block(const Job *job, const Packing *packing) {
    const Geometry *geometry = &job->layer.geometry;
    return block_rows(job->lowering, packing, geometry->y.output * geometry->x.output,
                      job->layer.matrix.depth);
}

/* For an input whose rows already are patches, and so need no scratch. */
static int64_t direct_block(const Job *job, const Packing *packing, int64_t rows, int64_t depth) {
    size_t weight_bytes = type_bytes(job->node->inputs[LINEAR_WEIGHTS]->type);
    return packing->tall_block && weight_bytes > (size_t)job->lowering->isa->block_bytes
               ? packing->tall_block
               : block_rows(job->lowering, packing, rows, depth);
}

void set_patch_fields(const Job *job, Step *step, int64_t block) {
    set_window_field(job->lowering, step, "patches.window", &job->layer.geometry, job->x, job->output);
    set_field(job->lowering, step, "patches.groups", job->layer.matrix.groups);
    set_field(job->lowering, step, "patches.channels", job->layer.channels);
    set_field(job->lowering, step, "patches.block", block);
}

/* Weights of one group are packed panel after panel, and so are their parameters. */
static void allow_column_parts(const Job *job, Step *step, int panel, Strides strides) {
    if (job->layer.matrix.groups > 1 || !job->node->inputs[LINEAR_WEIGHTS]->is_constant) return;
    step->division =
        (Division){.columns = job->layer.matrix.columns, .panel = panel, .column_strides = strides};
}

/* A float sum's order may depend on how many rows its tile has, so threads share whole tiles. */
static int64_t row_granule(const Job *job, const Step *step) {
    const Isa *isa = job->lowering->isa;
    int64_t tile = (job->x.type.dtype == F16 ? isa->f16 : isa->f32).tile_rows, granule = 1;
    int64_t pixels = is_pointwise(&job->layer) ? 1 : job->layer.geometry.x.output;
    while (step->is_float && granule * pixels % tile) granule++;
    return granule;
}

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

void lower_linear(Lowering *lowering, const Node *node) {
    Value *x = node->inputs[LINEAR_X];
    int channel_axis = rank_of(x) - 1;
    Job job = linear_job(lowering, node);
    job.x = input_rows(lowering, x, channel_axis);
    job.residual = input_rows(lowering, node->inputs[LINEAR_RESIDUAL], channel_axis);
    /* Each element of the residual is read just before the result replaces it. */
    if (job.residual.buffer && job.residual.buffer != job.x.buffer &&
        node->inputs[LINEAR_WEIGHTS]->is_constant &&
        (!node->inputs[LINEAR_BIAS] || node->inputs[LINEAR_BIAS]->is_constant))
        reuse_operand(lowering, node->outputs[0], job.residual);
    job.output = result_rows(lowering, node->outputs[0], channel_axis);

    LinearForm form = linear_form(node);
    if (is_integer_form(form)) require_safe_sums(lowering->cx, node);
    if (!lowering->program->is_retrainable && is_banded(lowering, node)) {
        lower_banded_dense(&job);
        return;
    }
    if (lower_in_slices(&job, lower_linear)) return;
    if (suits_winograd(&job)) {
        lower_winograd(&job);
        return;
    }
    Step *step;
    if (form == LINEAR_WIDE)
        step = lower_wide_linear(&job);
    else if (form == LINEAR_NARROW && lowering->isa->has_dsp_layers)
        step = lower_dsp_linear(&job);
    else if (form == LINEAR_NARROW)
        step = is_depthwise(&job.layer) ? lower_depthwise_s8(&job) : lower_product_s8(&job);
    else if (dtype_of(x) == F16)
        step = lower_half_linear(&job);
    else
        step = is_depthwise(&job.layer) ? lower_depthwise_f32(&job) : lower_product_f32(&job);
    use_window_rows(lowering, step, &job.layer.geometry, job.residual, job.output);
    step->macs = count_of(node->outputs[0]) * job.layer.matrix.depth;
    step->division.row_granule = row_granule(&job, step);
    offer_slices(&job, step);
}
