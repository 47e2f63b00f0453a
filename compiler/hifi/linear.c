/* Convolution and dense layers. Every one but a depthwise one can be a matrix product of patches. */
#include "base/arithmetic.h"
#include "hifi/layers.h"
#include "ir/evaluate.h"
#include "lower/gemm.h"

#include <math.h>

typedef enum { AS_DENSE, AS_CONV, AS_DEPTHWISE, AS_PATCHES } Method;

static bool is_dilated(const Geometry *geometry) {
    return geometry->y.dilation > 1 || geometry->x.dilation > 1;
}

/* The library's int16 functions have int16 on both sides, and its int8 ones 32-bit sums. */
static bool has_own_types(const Node *node) {
    return linear_form(node) != LINEAR_WIDE ||
           (dtype_of(node->inputs[LINEAR_X]) == I16 && dtype_of(node->outputs[0]) == I16);
}

static tine_scale scale_of(Context *cx, const Node *node, int64_t channel) {
    Tensor scales = constant_tensor(cx, node->inputs[LINEAR_SCALES]);
    return channel_scale(node, (float)get_real(&scales, channel));
}

/* Its 64-bit products wrap where a result would not fit 32 bits. */
bool suits_rescaling(Context *cx, const Node *node) {
    require_safe_sums(cx, node);
    for (int64_t i = 0; linear_form(node) == LINEAR_WIDE && i < size_of(node->outputs[0], -1); i++)
        if (ldexp((double)largest_sum(cx, node, i), scale_of(cx, node, i).shift) >= 0x1p31) return false;
    return true;
}

static const char *linear_obstacle(const Lowering *lowering, const Node *node) {
    LinearForm form = linear_form(node);
    if (form == LINEAR_W8) return "it has no form for int8 weights and float inputs";
    if (is_banded(lowering, node)) return "it would store the zeros of a filter bank";
    if (is_integer_form(form) && !suits_rescaling(lowering->cx, node)) return "its rescaling could overflow";
    LinearLayer layer = linear_layer(lowering->cx, node);
    if (!is_depthwise(&layer)) return NULL;
    if (!has_own_types(node)) return "it has no depthwise form for this mix of widths";
    if (form == LINEAR_WIDE && is_dilated(&layer.geometry))
        return "it has no dilated depthwise form for int16";
    return touches_input(&layer.geometry) ? NULL : "a window lies wholly in the padding";
}

static Method method_of(const Job *job) {
    if (is_depthwise(&job->layer)) return AS_DEPTHWISE;
    if (!has_own_types(job->node)) return AS_PATCHES;
    if (is_pointwise(&job->layer)) return AS_DENSE;
    return !is_dilated(&job->layer.geometry) && suits_conv(job) ? AS_CONV : AS_PATCHES;
}

/* [outputs][depth], with the depth padded to a multiple of `group`. */
static View weight_rows(Lowering *lowering, Value *weights, int64_t group) {
    if (shape_product(shape_of(weights), 1, rank_of(weights)) % group == 0)
        return input_rows(lowering, weights, DENSE);
    return packed_weights(lowering, weights, 1,
                          &(Packing){.panel = 1, .granule = 1, .depth_group = (int)group});
}

View bias_or_zeros(Lowering *lowering, Value *bias, int64_t count) {
    return bias ? input_rows(lowering, bias, DENSE) : zeros(lowering, F32, count);
}

/* The int16 functions take no zero point, so that of an int8 input goes into the bias. */
static View bias_of(const Job *job) {
    int64_t channels = size_of(job->node->outputs[0], -1);
    int32_t zero_point = job->x.type.quantization.zero_point;
    if (linear_form(job->node) != LINEAR_WIDE || zero_point == 0)
        return bias_or_zeros(job->lowering, job->node->inputs[LINEAR_BIAS], channels);
    Tensor bias = new_tensor(job->lowering->cx, plain_type(I64, SHAPE(channels)));
    for (int64_t i = 0; i < channels; i++) set_integer(&bias, i, folded_bias(job, i, zero_point));
    return stored(job->lowering, bias);
}

static View scales_of(const Job *job) {
    int64_t channels = size_of(job->node->outputs[0], -1);
    Tensor scales = new_tensor(job->lowering->cx, plain_type(I32, SHAPE(2, channels)));
    for (int64_t i = 0; i < channels; i++) {
        tine_scale scale = scale_of(job->lowering->cx, job->node, i);
        set_integer(&scales, i, scale.multiplier);
        set_integer(&scales, channels + i, scale.shift);
    }
    return stored(job->lowering, scales);
}

/* The fields that products and windows share. */
static void describe_result(const Job *job, Step *step) {
    Lowering *lowering = job->lowering;
    Type type = job->output.type;
    bool is_clamped = isfinite(job->linear->low) || isfinite(job->linear->high);
    set_field(lowering, step, "result.stride", pixel_stride(job->output));
    if (is_quantized(type)) {
        tine_format format = linear_format(job->node);
        is_clamped = format.min > format_of(type).min || format.max < format_of(type).max;
        set_format_field(lowering, step, "result.format", format);
        set_field(lowering, step, "input_zero_point", job->x.type.quantization.zero_point);
    } else {
        set_field(lowering, step, "result.residual_stride", pixel_stride(job->residual));
        set_float_field(lowering, step, "result.low", job->linear->low);
        set_float_field(lowering, step, "result.high", job->linear->high);
    }
    set_field(lowering, step, "result.is_clamped", is_clamped);
}

static void describe_product(const Job *job, Step *step, int64_t depth, int64_t a_stride) {
    set_field(job->lowering, step, "depth", depth);
    set_field(job->lowering, step, "columns", job->layer.matrix.columns);
    set_field(job->lowering, step, "channels", size_of(job->node->outputs[0], -1));
    set_field(job->lowering, step, "a_stride", a_stride);
    describe_result(job, step);
}

/* Its products are faster on rows that are whole registers. Floats cannot be padded: the patches' spare
 * elements hold anything, and a NaN times 0 is a NaN. */
static int64_t depth_group(const Job *job) {
    return job->x.type.dtype == F32 ? 1 : is_hifi5(job->lowering) ? 16 : 4;
}

static void describe_patches(const Job *job, Step *step) {
    Lowering *lowering = job->lowering;
    const Geometry *geometry = &job->layer.geometry;
    Packing packing = {.tile_rows = 4,
                       .patch = linear_form(job->node) == LINEAR_WIDE ? I16 : job->x.type.dtype};
    int64_t depth = round_up(job->layer.matrix.depth, depth_group(job));
    int64_t block = block_rows(lowering, &packing, geometry->y.output * geometry->x.output, depth);
    int64_t results = packing.patch != job->output.type.dtype ? job->layer.matrix.columns : 0;
    push(lowering->cx, &step->operands, scratch(lowering, packing.patch, block * (depth + results)));
    set_patch_fields(job, step, block);
    set_field(lowering, step, "input_bytes", dtype_size(job->x.type.dtype));
    int first = step->fields.count;
    describe_product(job, step, depth, depth);
    nest_fields(lowering, step, first, "product");
}

void add_wide_product(Lowering *lowering, Step *step, const Node *node) {
    Job job = linear_job(lowering, node);
    Buffer elsewhere = {0};
    job.x = whole_buffer(&elsewhere, node->inputs[LINEAR_X]->type);
    job.output = whole_buffer(&elsewhere, node->outputs[0]->type);
    push(lowering->cx, &step->operands,
         weight_rows(lowering, node->inputs[LINEAR_WEIGHTS], depth_group(&job)));
    push(lowering->cx, &step->operands, bias_of(&job));
    push(lowering->cx, &step->operands, scales_of(&job));
    describe_patches(&job, step);
}

static const Kernel *kernel_for(const Job *job, Method method) {
    DType dtype = job->x.type.dtype;
    if (method == AS_DENSE) return typed_kernel(job->lowering, "hifi_dense.h", "dense", dtype);
    if (method == AS_CONV) return typed_kernel(job->lowering, "hifi_conv.h", "conv", dtype);
    if (method == AS_DEPTHWISE)
        return typed_kernel(job->lowering, "hifi_depthwise.h",
                            is_dilated(&job->layer.geometry) ? "dilated_depthwise" : "depthwise", dtype);
    return linear_form(job->node) == LINEAR_WIDE
               ? named_kernel(job->lowering, "hifi_patches.h", "patches_wide")
               : typed_kernel(job->lowering, "hifi_patches.h", "patches", dtype);
}

static View weights_for(const Job *job, Method method) {
    Value *weights = job->node->inputs[LINEAR_WEIGHTS];
    if (method != AS_DEPTHWISE)
        return weight_rows(job->lowering, weights, method == AS_PATCHES ? depth_group(job) : 1);
    if (!weights->is_constant) return weights_by_tap(job);
    Packing by_tap = {.panel = (int)size_of(weights, 0), .granule = 1, .depth_group = 1};
    return packed_weights(job->lowering, weights, 1, &by_tap);
}

static void bind_operands(Job *job, Method method) {
    Lowering *lowering = job->lowering;
    Value *const *inputs = job->node->inputs;
    int last = rank_of(inputs[LINEAR_X]) - 1,
        split = method == AS_CONV || method == AS_DEPTHWISE ? DENSE : last;
    job->x = input_rows(lowering, inputs[LINEAR_X], split);
    if (pixel_stride(job->x) == 0) job->x = dense_copy(lowering, job->x); /* the library refuses that */
    job->residual = input_rows(lowering, inputs[LINEAR_RESIDUAL], last);
    job->output = result_rows(lowering, job->node->outputs[0], split);
}

static Step *lower_layer(Lowering *lowering, const Node *node) {
    Job job = linear_job(lowering, node);
    const Geometry *geometry = &job.layer.geometry;
    Method method = method_of(&job);
    bind_operands(&job, method);
    if (lower_in_slices(&job, lowering->library->lower)) return NULL;
    View weights = weights_for(&job, method), bias = bias_of(&job);
    View scales_or_residual = is_quantized(job.x.type) ? scales_of(&job) : job.residual;
    int64_t rows = method == AS_DENSE ? output_pixels(geometry) : geometry->y.output;
    Step *step =
        CALL(lowering, kernel_for(&job, method), rows, job.x, weights, bias, scales_or_residual, job.output);
    if (method == AS_DENSE) {
        describe_product(&job, step, job.layer.matrix.depth, pixel_stride(job.x));
    } else if (method == AS_PATCHES) {
        describe_patches(&job, step);
    } else {
        (method == AS_CONV ? describe_conv : describe_depthwise)(&job, step);
        describe_result(&job, step);
    }
    use_window_rows(lowering, step, geometry, job.residual, job.output);
    step->macs = count_of(node->outputs[0]) * job.layer.matrix.depth;
    offer_slices(&job, step);
    return step;
}

const Rule linear_rule = {linear_obstacle, lower_layer};
