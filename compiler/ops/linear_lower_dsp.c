/* int8 convolutions and dense layers for the loops in runtime/isa/dsp, whose headers draw the layouts. */
#include "base/arithmetic.h"
#include "base/text.h"
#include "ir/evaluate.h"
#include "ops/linear_lower.h"

#include <stdlib.h>

enum { WORD = 4, TILE_PIXELS = 3, CHANNEL_WORDS = 4, TAP_PAIR_WORDS = 8 };
enum { LEAST_SHORT_SHIFT = -22, FUSED_SUM_BITS = 23 };

/* The ways of assembly.h from a sum to the output, from the shortest. */
typedef enum { RECTIFIED, SHRINKING, GENERAL } Finish;
static const char *const finish_names[] = {"rectified", "shrinking", "general"};

typedef struct {
    const Job *job;
    const int8_t *weights;
    const float *scales;
    int64_t channels, depth;
    tine_output_s8 output;
    Finish finish;
} Filters;

static tine_scale scale_of(const Filters *filters, int64_t channel) {
    return channel_scale(filters->job->node, filters->scales[channel]);
}

static Finish choose_finish(const Filters *filters) {
    bool is_rectified = filters->output.min >= filters->output.zero_point;
    for (int64_t channel = 0; channel < filters->channels; channel++) {
        int32_t shift = scale_of(filters, channel).shift;
        if (shift > (is_rectified ? 0 : -1) || shift < LEAST_SHORT_SHIFT) return GENERAL;
    }
    return is_rectified ? RECTIFIED : SHRINKING;
}

static Filters filters_of(const Job *job) {
    Context *cx = job->lowering->cx;
    Filters filters = {job,
                       constant_tensor(cx, job->node->inputs[LINEAR_WEIGHTS]).data,
                       constant_tensor(cx, job->node->inputs[LINEAR_SCALES]).data,
                       size_of(job->node->outputs[0], -1),
                       job->layer.matrix.depth,
                       output_s8(job->linear->output, job->linear->low, job->linear->high),
                       GENERAL};
    if (!job->lowering->program->is_retrainable) filters.finish = choose_finish(&filters);
    return filters;
}

/* The three that assembly.h describes. */
static void write_parameters(const Filters *filters, int64_t channel, int32_t *to) {
    tine_scale scale = scale_of(filters, channel);
    int32_t right = (int32_t)max_of(-scale.shift, 0), unit = 1 << right;
    to[0] = scale.multiplier;
    to[1] = filters->finish != GENERAL ? unit / 2 + filters->output.zero_point * unit : scale.shift + right;
    to[2] = filters->finish != GENERAL ? right : INT32_MIN / unit;
}

/* Folding in the zero point can take the bias out of range, but the whole sum is right modulo 2^32. */
static int32_t doubled_bias(const Filters *filters, int64_t channel, int32_t zero_point) {
    return (int32_t)(uint32_t)(2 * folded_bias(filters->job, channel, zero_point));
}

static Tensor new_words(const Job *job, int64_t count) {
    return new_tensor(job->lowering->cx, plain_type(I32, SHAPE(count)));
}

static View pack_groups(const Filters *filters) {
    const Job *job = filters->job;
    int64_t taps = filters->depth, groups = divide_up(filters->channels, WORD);
    int64_t group_words = taps + (int64_t)WORD * CHANNEL_WORDS;
    Tensor packed = new_words(job, groups * group_words);
    for (int64_t slot = 0; slot < groups * WORD; slot++) {
        int64_t lane = slot % WORD, channel = min_of(slot - lane, filters->channels - WORD) + lane;
        int32_t *group = (int32_t *)packed.data + slot / WORD * group_words;
        for (int64_t tap = 0; tap < taps; tap++)
            ((int8_t *)group)[tap * WORD + lane] = filters->weights[channel * taps + tap];
        group[taps + lane] = doubled_bias(filters, channel, 0);
        write_parameters(filters, channel, group + taps + WORD + lane * (CHANNEL_WORDS - 1));
    }
    return stored(job->lowering, packed);
}

/* Whether there is one output pixel, whose taps are all inside the input and evenly apart. */
static bool is_one_run(const Geometry *geometry) {
    WindowAxis y = geometry->y, x = geometry->x;
    return output_pixels(geometry) == 1 && y.before == 0 && x.before == 0 && y.dilation == 1 &&
           x.dilation == 1 && y.size <= y.input && x.size == x.input;
}

static Step *lower_depthwise(const Filters *filters) {
    static const Kernel usual = {"depthwise_dsp", "depthwise_dsp.h", "depthwise_loops.h", false};
    static const Kernel once = {"depthwise_once", "depthwise_once.h", "depthwise_loops.h", false};
    const Job *job = filters->job;
    const Geometry *geometry = &job->layer.geometry;
    Lowering *lowering = job->lowering;
    View x = depthwise_input(job), weights = pack_groups(filters);
    Step *step;
    if (is_one_run(geometry)) {
        step = CALL(lowering, &once, NO_ROWS, x, weights, job->output);
        set_field(lowering, step, "taps", filters->depth);
        set_field(lowering, step, "tap_step", pixel_stride(x));
    } else {
        View table = scratch(lowering, I32, TAP_PAIR_WORDS * divide_up(filters->depth, 2));
        step = CALL(lowering, &usual, geometry->y.output, x, weights, job->output, table);
        set_window_field(lowering, step, "window", geometry, x, job->output);
    }
    set_symbol_field(lowering, step, "loop",
                     format(lowering->cx, "tine_depthwise_%s%s", step->kernel == &once ? "once_" : "",
                            finish_names[filters->finish]));
    set_field(lowering, step, "depthwise.channels", filters->channels);
    set_field(lowering, step, "depthwise.input_zero_point", x.type.quantization.zero_point);
    set_output_field(lowering, step, "depthwise.output", filters->output);
    return step;
}

/* A tine_source. */
typedef struct {
    int64_t pixel_step, piece_step, pieces, length;
} Source;

static int64_t steps_of(Source source) { return divide_up(source.pieces * source.length, WORD); }

static void set_source_field(Lowering *lowering, Step *step, const char *name, Source source) {
    set_struct_field(
        lowering, step, name, "pixel_step piece_step pieces length steps",
        SHAPE(source.pixel_step, source.piece_step, source.pieces, source.length, steps_of(source)));
}

/* Where widen.h puts element `k` of a pixel. */
static int64_t place_in_patch(Source source, int64_t k) {
    int64_t piece = k / source.length, byte = k % source.length, rest = source.length % WORD;
    int64_t whole = source.length - rest;
    if (byte >= whole) return source.pieces * whole + piece * rest + byte - whole;
    return piece * whole + byte / WORD * WORD + byte % 2 * 2 + byte % WORD / 2;
}

/* Whether each second column and the one before it suit the fused loops. */
static bool can_fuse(const Filters *filters) {
    int64_t depth = filters->depth;
    for (int64_t channel = 0; channel < filters->channels; channel++) {
        if (channel % filters->job->layer.matrix.columns % 2 == 0) continue;
        const int8_t *second = filters->weights + channel * depth, *first = second - depth;
        int64_t magnitude = 0;
        for (int64_t k = 0; k < depth; k++) {
            if (second[k] == INT8_MIN && first[k] < 0) return false;
            magnitude += abs(second[k]);
        }
        if (filters->job->lowering->program->is_retrainable) magnitude = max_of(magnitude, depth * INT8_MAX);
        if (magnitude * -INT8_MIN >= 1 << FUSED_SUM_BITS) return false;
    }
    return true;
}

static int64_t pair_words(Source source) { return 2 * (steps_of(source) + CHANNEL_WORDS); }

static int64_t group_words(const Job *job, Source source) {
    return divide_up(job->layer.matrix.columns, 2) * pair_words(source);
}

static View pack_pairs(const Filters *filters, Source source, bool is_fused) {
    const Job *job = filters->job;
    int64_t columns = job->layer.matrix.columns, steps = steps_of(source);
    Tensor packed = new_words(job, job->layer.matrix.groups * group_words(job, source));
    for (int64_t channel = 0; channel < filters->channels; channel++) {
        int64_t column = channel % columns, lane = column % 2;
        int32_t *pair = (int32_t *)packed.data + channel / columns * group_words(job, source) +
                        column / 2 * pair_words(source);
        for (int64_t k = 0; k < filters->depth; k++) {
            int8_t *to = (int8_t *)pair + 2 * place_in_patch(source, k) + lane;
            int borrow = is_fused && lane == 1 && to[-1] < 0;
            *to = (int8_t)(filters->weights[channel * filters->depth + k] - borrow);
        }
        int32_t *parameters = pair + 2 * steps + lane * CHANNEL_WORDS;
        parameters[0] = doubled_bias(filters, channel, job->x.type.quantization.zero_point);
        write_parameters(filters, channel, parameters + 1);
    }
    return stored(job->lowering, packed);
}

static int64_t block_tiles(const Job *job, Source source, int64_t pixels) {
    int64_t tile_bytes = steps_of(source) * WORD * TILE_PIXELS * dtype_size(I16);
    return min_of(max_of(job->lowering->block_bytes / tile_bytes, 1), pixels / TILE_PIXELS);
}

/* A call with the fields of a tine_dense_dsp_layer after `prefix`, for runs of up to `pixels`. */
static Step *call_product(const Filters *filters, const Kernel *kernel, const char *prefix, int64_t rows,
                          int64_t pixels, Source source) {
    const Job *job = filters->job;
    Lowering *lowering = job->lowering;
    Context *cx = lowering->cx;
    bool is_fused = can_fuse(filters);
    int64_t block = block_tiles(job, source, pixels);
    View weights = pack_pairs(filters, source, is_fused);
    View patches = scratch(lowering, I32, max_of(block * TILE_PIXELS, 1) * 2 * steps_of(source));
    Step *step = CALL(lowering, kernel, rows, job->x, weights, job->output, patches);
    const char *variant = format(cx, "%s_%s", is_fused ? "fused" : "plain", finish_names[filters->finish]);
    if (block > 0)
        set_symbol_field(lowering, step, format(cx, "%stiles", prefix), format(cx, "tine_tiles_%s", variant));
    set_symbol_field(lowering, step, format(cx, "%srow", prefix), format(cx, "tine_row_%s", variant));
    set_field(lowering, step, format(cx, "%sblock", prefix), block);
    set_field(lowering, step, format(cx, "%scolumns", prefix), job->layer.matrix.columns);
    set_field(lowering, step, format(cx, "%sout_stride", prefix), pixel_stride(job->output));
    set_source_field(lowering, step, format(cx, "%ssource", prefix), source);
    set_output_field(lowering, step, format(cx, "%soutput", prefix), filters->output);
    return step;
}

static Step *lower_dense(const Filters *filters) {
    static const Kernel kernel = {"dense_dsp", "conv_dsp.h", "product_loops.h", false};
    int64_t pixels = output_pixels(&filters->job->layer.geometry);
    return call_product(filters, &kernel, "", pixels, pixels,
                        (Source){pixel_stride(filters->job->x), 0, 1, filters->depth});
}

static Step *lower_conv(const Filters *filters) {
    static const Kernel kernel = {"conv_dsp", "conv_dsp.h", "product_loops.h", false};
    const Job *job = filters->job;
    Lowering *lowering = job->lowering;
    WindowAxis y = job->layer.geometry.y, x = job->layer.geometry.x;
    int64_t stride = pixel_stride(job->x), pixels = y.output * x.output;
    bool reads_in_place = x.size == 1 || (x.dilation == 1 && stride == job->layer.channels);
    Source source = {(x.output == 1 ? y.stride * x.input : x.stride) * stride, y.dilation * x.input * stride,
                     y.size, x.size * job->layer.channels};
    if (!reads_in_place || source.piece_step == source.length)
        source.pieces = 1, source.length = filters->depth;
    Source gathered = {round_up(filters->depth, WORD), source.length, source.pieces, source.length};

    Step *step = call_product(filters, &kernel, "product.", y.output, pixels, source);
    int64_t block = max_of(block_tiles(job, source, pixels) * TILE_PIXELS, min_of(pixels, TILE_PIXELS));
    push(lowering->cx, &step->operands, scratch(lowering, I32, block * steps_of(source)));
    set_patch_fields(job, step, block);
    set_source_field(lowering, step, "gathered", gathered);
    set_field(lowering, step, "reads_in_place", reads_in_place);
    set_field(lowering, step, "input_zero_point", job->x.type.quantization.zero_point);
    set_field(lowering, step, "group_words", group_words(job, source));
    return step;
}

Step *lower_dsp_linear(const Job *job) {
    Filters filters = filters_of(job);
    if (is_depthwise(&job->layer) && filters.channels >= WORD) return lower_depthwise(&filters);
    return is_pointwise(&job->layer) ? lower_dense(&filters) : lower_conv(&filters);
}
