/* Checks of the int8 layers that have weights. */
#include "checks.h"
#include "conv_columns_s8.h"
#include "conv_s8.h"
#include "depthwise_conv_s8.h"
#include "depthwise_lines_s8.h"
#include "filters.h"

#ifdef TINE_HAS_DSP_LAYERS
#include "dsp_layers.h"
#endif

static TINE_ISA_ATTRIBUTES void check_dense(Trial *trial) {
    const int32_t columns = choose_length(trial, "columns", 160),
                  rows = choose(trial, "rows", 1, draw(trial, 0, 7) ? 13 : 70);
    const int32_t depth = 4 * choose(trial, "depth / 4", 1, rows * columns < 300 ? 200 : 24);
    tine_dense_s8_layer layer = {{.depth = tine_round_up(depth, TINE_S8_DEPTH_GROUP), .columns = columns},
                                 choose(trial, "block", 1, 80)};
    layer.gemm.shortfall = layer.gemm.depth - depth;
    layer.gemm.a_stride = 4 * choose_stride(trial, "input stride / 4", depth / 4);
    layer.gemm.c_stride = choose_stride(trial, "output stride", columns);
    layer.gemm.output = choose_output(trial);
    const Filters filters = choose_filters(trial, columns, depth, 0);
    const Packed packed = pack_panels(trial, &filters, &layer.gemm, 1);
    const int32_t count = extent(rows, layer.gemm.a_stride, depth);
    const int8_t *values = new_values(trial, count, filters.input, ANYWHERE);
    tine_patch_s8 *input = new_operand(trial, count / 4, 4 * sizeof *input, ANYWHERE);
    for (int32_t i = 0; i < count; i++) input[i] = (tine_patch_s8)values[i];
    int8_t *output = new_output(trial, extent(rows, layer.gemm.c_stride, columns), 1);
    const tine_rows range = choose_rows(trial, rows);
#ifdef TINE_HAS_DSP_LAYERS
    run_dense_dsp(trial, &layer,
                  (DspFilters){columns, depth, filters.weights, filters.channels, layer.gemm.output}, range,
                  input, output);
    return;
#endif
    tine_dense_s8(&layer, range, input, packed.weights, packed.parameters, output);
}

#ifdef TINE_S8_TAKES_ANY_ROWS
/* In place of the gathering kernel, which the portable side runs. */
static TINE_ISA_ATTRIBUTES void run_conv_columns(Trial *trial, const tine_conv_s8_layer *conv,
                                                 Filters filters, tine_rows rows, const int8_t *input,
                                                 int8_t *output) {
    tine_conv_columns_s8_layer layer = {conv->patches.window, conv->gemm, conv->patches.channels,
                                        conv->input_zero_point, conv->patches.block};
    const tine_lines lines = tine_lines_of(&layer.window, rows);
    const int32_t height = lines.y->size, width = lines.x->size, channels = layer.channels;
    int8_t *turned = new_operand(trial, layer.gemm.columns * filters.depth, 1, ANYWHERE);
    for (int32_t i = 0; i < layer.gemm.columns * filters.depth; i++) {
        const int32_t tap = i % filters.depth / channels;
        turned[i + (tap % width * height + tap / width - tap) * channels] = filters.weights[i];
    }
    filters.weights = turned;
    const Packed packed = pack_panels(trial, &filters, &layer.gemm, 1);
    layer.gemm.a_stride = lines.x->stride * height * channels;
    layer.gemm.shortfall = layer.gemm.depth - filters.depth;
    int8_t *scratch = new_operand(trial, extent(layer.strip, layer.gemm.a_stride, filters.depth), 1, ALIGNED);
    tine_conv_columns_s8(&layer, rows, input, packed.weights, packed.parameters, output, scratch);
}
#endif

static TINE_ISA_ATTRIBUTES void check_conv(Trial *trial) {
    const int32_t groups = choose(trial, "groups", 1, draw(trial, 0, 3) ? 1 : 3);
    const int32_t channels =
        draw(trial, 0, 3) ? choose_length(trial, "channels", 150 / groups) : choose(trial, "channels", 1, 4);
    const int32_t columns = choose(trial, "columns", 1, channels > 8 ? 8 : 140 / groups);
    const tine_window window = choose_window(trial, groups * channels, groups * columns);
    const int32_t depth = window.y.size * window.x.size * channels,
                  padded = tine_round_up(depth, TINE_S8_DEPTH_GROUP);
    const Filters filters = choose_filters(trial, groups * columns, depth, 0);
    tine_conv_s8_layer layer = {.input_zero_point = filters.input_zero_point};
    layer.patches = (tine_patches){window, groups, channels, choose(trial, "block", 1, 24)};
    layer.gemm = (tine_gemm_s8){padded, columns, padded, window.out_stride, choose_output(trial), 0};
    const Packed packed = pack_panels(trial, &filters, &layer.gemm, groups);
    const int8_t *input =
        new_values(trial, input_extent(&window, groups * channels), filters.input, ANYWHERE);
    int8_t *output = new_output(trial, output_extent(&window, groups * columns), 1);
    tine_patch_s8 *scratch = new_operand(trial, layer.patches.block * padded, sizeof *scratch, ALIGNED);
    const tine_rows rows = choose_rows(trial, window.y.output);
#ifdef TINE_S8_TAKES_ANY_ROWS
    if (groups == 1 && tine_lines_of(&window, rows).x->dilation == 1 && trial->number % 3) {
        run_conv_columns(trial, &layer, filters, rows, input, output);
        return;
    }
#endif
#ifdef TINE_HAS_DSP_LAYERS
    run_conv_dsp(trial, &layer,
                 (DspFilters){groups * columns, depth, filters.weights, filters.channels, layer.gemm.output},
                 rows, input, output);
    return;
#endif
    tine_conv_s8(&layer, rows, input, packed.weights, packed.parameters, output, scratch);
}

static TINE_ISA_ATTRIBUTES Packed pack_depthwise(Trial *trial, const Filters *filters, int32_t channels) {
    const int32_t width = TINE_S8_DEPTHWISE_GROUP, ways = TINE_S8_DEPTHWISE_INTERLEAVE, taps = filters->depth;
    const Packed packed = new_packed(trial, tine_round_up(channels, width), taps, 0);
    for (int32_t group = 0; group < channels; group += width) {
        for (int32_t lane = 0; lane < width; lane++) {
            const int32_t channel =
                channels < width ? lane % channels : tine_min(group, channels - width) + lane;
            for (int32_t tap = 0; tap < taps; tap++)
                packed.weights[group * taps + tap * width + lane] = filters->weights[channel * taps + tap];
            pack_channel(filters->channels[channel],
                         &packed.parameters[3 * group + lane % ways * (width / ways) + lane / ways], width);
        }
    }
    return packed;
}

static void check_depthwise_conv(Trial *trial) {
    const int32_t channels = choose_length(trial, "channels", 260);
    const tine_window window = choose_window(trial, channels, channels);
    const Filters filters = choose_filters(trial, channels, window.y.size * window.x.size, 1);
    const tine_depthwise_conv_s8_layer layer = {window,
                                                {channels, filters.input_zero_point, choose_output(trial)}};
    const Packed packed = pack_depthwise(trial, &filters, channels);
    const int8_t *input = new_values(trial, input_extent(&window, channels), filters.input, ANYWHERE);
    int8_t *output = new_output(trial, output_extent(&window, channels), 1);
    const tine_rows rows = choose_rows(trial, window.y.output);
#ifdef TINE_HAS_DSP_LAYERS
    if (channels >= 4) {
        run_depthwise_dsp(
            trial, &layer,
            (DspFilters){channels, filters.depth, filters.weights, filters.channels, layer.depthwise.output},
            rows, input, output);
        return;
    }
#endif
    tine_depthwise_conv_s8(&layer, rows, input, packed.weights, packed.parameters, output);
}

static TINE_ISA_ATTRIBUTES int8_t *pack_lines(Trial *trial, const Filters *filters, int32_t channels) {
    const int32_t taps = filters->depth, bytes = tine_line_group_bytes(taps),
                  slots = tine_round_up(channels, TINE_LINE_GROUP);
    int8_t *packed = new_operand(trial, slots / TINE_LINE_GROUP * bytes, 1, ALIGNED);
    for (int32_t slot = 0; slot < slots; slot++) {
        const int32_t lane = slot % TINE_LINE_GROUP;
        const Channel channel = filters->channels[slot % channels];
        int32_t *group = (void *)(packed + slot / TINE_LINE_GROUP * bytes), bias = channel.bias;
        int8_t *weights = (int8_t *)&group[tine_line_parameter(TINE_LINE_PARAMETERS, 0)] + lane;
        weights[((taps - 1) | 1) * TINE_LINE_GROUP] = 0;
        for (int32_t tap = 0; tap < taps; tap++) {
            weights[tap * TINE_LINE_GROUP] = filters->weights[slot % channels * taps + tap];
            bias -= filters->input_zero_point * weights[tap * TINE_LINE_GROUP];
        }
        group[tine_line_parameter(TINE_LINE_BIAS, lane)] = bias;
        group[tine_line_parameter(TINE_LINE_MULTIPLIER, lane)] = channel.scale.multiplier;
        group[tine_line_parameter(TINE_LINE_RIGHT_SHIFT, lane)] = tine_min(channel.scale.shift, 0);
        group[tine_line_parameter(TINE_LINE_LEFT_SHIFT, lane)] = tine_max(channel.scale.shift, 0);
    }
    return packed;
}

/* The portable side runs the kernel that clips its windows. */
static TINE_ISA_ATTRIBUTES void check_depthwise_lines(Trial *trial) {
    enum { tuned_has_lines = 1, portable_has_lines = 0 };
    const int32_t channels =
        draw(trial, 0, 2) ? choose_length(trial, "channels", 70) : 1 << choose(trial, "log channels", 0, 4);
    const tine_window window = choose_window(trial, channels, channels);
    const int32_t taps = window.y.size * window.x.size;
    Filters filters = choose_filters(trial, channels, taps, 1);
    for (int32_t i = 0; i < channels * taps; i++)
        filters.weights[i] += i % taps % 2 && filters.weights[i] == INT8_MIN;
    tine_depthwise_lines_s8_layer layer = {
        window, {channels, filters.input_zero_point, choose_output(trial)}, 0, 0};
    layer.strip = choose(trial, "strip", 1, 30);
    layer.is_rectified = choose(trial, "rectified", 0, 1);
    if (layer.is_rectified) layer.depthwise.output = (tine_output_s8){INT8_MIN, INT8_MIN, INT8_MAX};
    for (int32_t i = 0; i < channels; i++) layer.is_rectified &= filters.channels[i].scale.shift <= 0;
    const int8_t *input = new_values(trial, input_extent(&window, channels), filters.input, ANYWHERE);
    int8_t *output = new_output(trial, output_extent(&window, channels), 1);
    const tine_rows rows = choose_rows(trial, window.y.output);
    if (!ON_THIS_SIDE(has_lines)) {
        const Packed packed = pack_depthwise(trial, &filters, channels);
        tine_depthwise_conv_s8(&(tine_depthwise_conv_s8_layer){window, layer.depthwise}, rows, input,
                               packed.weights, packed.parameters, output);
        return;
    }
    const tine_lines lines = tine_lines_of(&window, rows);
    const int32_t width = extent(layer.strip, lines.x->stride, extent(lines.x->size, lines.x->dilation, 1));
    const int8_t *packed = pack_lines(trial, &filters, channels);
    int32_t *offsets = new_operand(trial, tine_round_up(taps, 2), sizeof *offsets, ALIGNED);
    int8_t *ring = new_operand(trial, lines.y->size * width * channels + TINE_LINE_GROUP, 1, ALIGNED);
    tine_depthwise_lines_s8(&layer, rows, input, packed, output, offsets, ring);
}

const Check ON_THIS_SIDE(linear_s8)[] = {
    {"dense_s8", check_dense, 320, SAME_BYTES},
    {"conv_s8", check_conv, 300, SAME_BYTES},
    {"depthwise_conv_s8", check_depthwise_conv, 520, SAME_BYTES},
    {"depthwise_lines_s8", check_depthwise_lines, 400, SAME_BYTES},
    {0},
};
