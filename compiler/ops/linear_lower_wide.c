/* The wide form of convolution and dense layers, whose kernels add up 32-bit chunks of products. */
#include "base/arithmetic.h"
#include "ir/evaluate.h"
#include "ops/linear_lower.h"

#include <stdlib.h>

/* The numbers that runtime/kernels/wide_sums.h and conv_wide.h state. */
enum { PARAMETER_ROWS = 4, TILE_ROWS = 4, LOW_BITS = 16, SHORT_MAX_SHIFT = 13 };
static const int64_t CHUNK_LIMIT = 0x7fff0000, SHORT_LIMIT = 0xffff0000;

typedef struct {
    bool is_one_chunk, has_long_sums, has_word_sums;
} Sums;

static tine_scale scale_of(const Job *job, int64_t channel) {
    Tensor scales = constant_tensor(job->lowering->cx, job->node->inputs[LINEAR_SCALES]);
    return channel_scale(job->node, (float)get_real(&scales, channel));
}

static bool saturates_when_short(tine_scale scale, tine_format format) {
    return tine_narrow(tine_rescale_wide(SHORT_LIMIT, scale.multiplier, scale.shift), format) == format.max &&
           tine_narrow(tine_rescale_wide(-SHORT_LIMIT, scale.multiplier, scale.shift), format) == format.min;
}

static Sums examine_sums(const Job *job) {
    bool suits_any_weights = job->layer.matrix.depth <= CHUNK_LIMIT / INT16_MIN / INT8_MIN;
    Sums sums = {.is_one_chunk = suits_any_weights || !job->lowering->program->is_retrainable,
                 .has_word_sums = true};
    for (int64_t channel = 0; channel < size_of(job->node->outputs[0], -1); channel++) {
        int64_t largest = largest_sum(job->lowering->cx, job->node, channel);
        tine_scale scale = scale_of(job, channel);
        sums.is_one_chunk &= largest - llabs(folded_bias(job, channel, 0)) <= CHUNK_LIMIT;
        sums.has_word_sums &= largest <= INT32_MAX;
        sums.has_long_sums |=
            scale.shift > SHORT_MAX_SHIFT ||
            (largest > SHORT_LIMIT && !saturates_when_short(scale, linear_format(job->node)));
    }
    return sums;
}

static View wide_parameters(const Job *job, int32_t zero_point) {
    int64_t channels = size_of(job->node->outputs[0], -1);
    Tensor parameters = new_tensor(job->lowering->cx, plain_type(I32, SHAPE(PARAMETER_ROWS, channels)));
    for (int64_t channel = 0; channel < channels; channel++) {
        int64_t bias = folded_bias(job, channel, zero_point);
        tine_scale scale = scale_of(job, channel);
        int64_t rows[PARAMETER_ROWS] = {bias >> LOW_BITS, bias & ((1 << LOW_BITS) - 1), scale.multiplier,
                                        scale.shift};
        for (int row = 0; row < PARAMETER_ROWS; row++)
            set_integer(&parameters, row * channels + channel, rows[row]);
    }
    return stored(job->lowering, parameters);
}

static Step *lower_depthwise(const Job *job) {
    static const Kernel kernel = {"depthwise_conv_wide", "depthwise_conv_wide.h", "vector_int.h", false};
    Lowering *lowering = job->lowering;
    int64_t channels = size_of(job->node->outputs[0], -1);
    Packing by_tap = {.panel = (int)channels, .granule = 1, .depth_group = 1};
    View x = depthwise_input(job),
         weights = packed_weights(lowering, job->node->inputs[LINEAR_WEIGHTS], 1, &by_tap);
    View parameters = wide_parameters(job, 0);
    Step *step = CALL(lowering, &kernel, job->layer.geometry.y.output, x, weights, parameters, job->output);
    set_window_field(lowering, step, "window", &job->layer.geometry, x, job->output);
    set_field(lowering, step, "channels", channels);
    return step;
}

static Step *lower_product(const Job *job, Sums sums) {
    static const Kernel kernel = {"conv_wide", "conv_wide.h", "gemm_s16.h", false};
    Lowering *lowering = job->lowering;
    Matrix matrix = job->layer.matrix;
    Packing packing = lowering->isa->s8;
    packing.patch = I16;
    packing.tile_rows = TILE_ROWS;
    int64_t depth = round_up(matrix.depth, packing.depth_group), block = patch_block(job, &packing);
    int64_t safe_depth = CHUNK_LIMIT / INT16_MIN / INT8_MIN / packing.depth_group * packing.depth_group;
    int64_t tile = TILE_ROWS * min_of(packing.panel, round_up(matrix.columns, packing.granule));

    View weights = packed_weights(lowering, job->node->inputs[LINEAR_WEIGHTS], matrix.groups, &packing);
    View parameters = wide_parameters(job, job->x.type.quantization.zero_point);
    View patches =
        scratch(lowering, I16, round_up(block * depth, lowering->isa->alignment / dtype_size(I16)));
    View tiles = scratch(lowering, I32, sums.is_one_chunk ? tile : 3 * tile);
    Step *step = CALL(lowering, &kernel, job->layer.geometry.y.output, job->x, weights, parameters,
                      job->output, patches, tiles);
    set_patch_fields(job, step, block);
    set_field(lowering, step, "depth", depth);
    set_field(lowering, step, "columns", matrix.columns);
    set_field(lowering, step, "chunk", sums.is_one_chunk ? depth : safe_depth);
    set_field(lowering, step, "has_long_sums", sums.has_long_sums);
    set_field(lowering, step, "has_word_sums", sums.has_word_sums);
    return step;
}

Step *lower_wide_linear(const Job *job) {
    /* Slices that are alike share a call, so with a weights file their own weights must not tell them apart.
     */
    const Node *layer = job->lowering->program->is_retrainable ? job->lowering->whole_layer : NULL;
    Job whole = layer ? linear_job(job->lowering, layer) : *job;
    Sums sums = examine_sums(&whole);
    Step *step = is_depthwise(&job->layer) && sums.is_one_chunk && !sums.has_long_sums
                     ? lower_depthwise(job)
                     : lower_product(job, sums);
    set_format_field(job->lowering, step, "input", format_of(job->node->inputs[LINEAR_X]->type));
    set_format_field(job->lowering, step, "output", linear_format(job->node));
    return step;
}
