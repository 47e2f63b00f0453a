/* Convolution and dense layers: choosing among their kernels, and what those have in common. */
#include "ops/linear_lower.h"

#include "lower/gemm.h"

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

int64_t direct_block(const Job *job, const Packing *packing, int64_t rows, int64_t depth) {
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
void allow_column_parts(const Job *job, Step *step, int panel, Strides strides) {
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
    if (is_banded(lowering, node)) {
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
        step = lower_narrow_linear(&job);
    else if (dtype_of(x) == F16)
        step = lower_half_linear(&job);
    else
        step = lower_float_linear(&job);
    use_window_rows(lowering, step, &job.layer.geometry, job.residual, job.output);
    step->macs = count_of(node->outputs[0]) * job.layer.matrix.depth;
    step->division.row_granule = row_granule(&job, step);
    offer_slices(&job, step);
}
