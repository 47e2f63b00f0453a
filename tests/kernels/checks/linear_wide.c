/* Checks of the layers with 64-bit sums. */
#include "checks.h"
#include "conv_wide.h"
#include "depthwise_conv_wide.h"
#include "filters.h"

static tine_format choose_format(Trial *trial, const char *name) {
    const tine_output_s8 narrow = choose_output(trial);
    if (choose(trial, name, 1, 2) == 1) return (tine_format){1, narrow.zero_point, narrow.min, narrow.max};
    return (tine_format){2, 0, narrow.min * 256, narrow.max * 256 + 255};
}

static void *new_wide_input(Trial *trial, tine_format format, int32_t count, Values values) {
    if (format.bytes == 1) return new_values(trial, count, values, ANYWHERE);
    const int8_t *high = new_values(trial, count, values, ANYWHERE);
    int16_t *input = new_operand(trial, count, sizeof *input, ANYWHERE);
    for (int32_t i = 0; i < count; i++)
        input[i] = (int16_t)(high[i] * 256 + (high[i] == INT8_MIN   ? 0
                                              : high[i] == INT8_MAX ? 255
                                                                    : i * 77 % 256));
    return input;
}

/* Short sums stay within 32 bits, or have a scale at which longer ones saturate. */
static TINE_ISA_ATTRIBUTES int32_t *new_wide_parameters(Trial *trial, const Filters *filters,
                                                        int32_t channels, int32_t extra_shift,
                                                        int has_long_sums) {
    int32_t *parameters = new_operand(trial, TINE_WIDE_PARAMETERS * channels, sizeof *parameters, ALIGNED);
    const int32_t has_far_biases = choose(trial, "far biases", 0, 1);
    for (int32_t i = 0; i < channels; i++) {
        const Channel channel = filters->channels[i];
        const int is_far = has_far_biases && draw(trial, 0, 7) == 0;
        const int32_t least_shift = has_long_sums || (!is_far && filters->depth < 900) ? -30 : -16;
        parameters[TINE_BIAS_HIGH * channels + i] =
            is_far ? draw(trial, -(1 << 29), 1 << 29) >> draw(trial, 0, 16) : channel.bias >> 18;
        parameters[TINE_BIAS_LOW * channels + i] = channel.bias & 0xffff;
        parameters[TINE_MULTIPLIER * channels + i] = channel.scale.multiplier;
        parameters[TINE_SHIFT * channels + i] =
            tine_min(tine_max(channel.scale.shift + extra_shift, least_shift), 13 + has_long_sums);
    }
    return parameters;
}

static int has_word_sums(const Filters *filters, const int32_t *parameters, int32_t channels,
                         int32_t input_bytes) {
    for (int32_t i = 0; i < channels; i++) {
        const int64_t high = parameters[TINE_BIAS_HIGH * channels + i];
        int64_t largest = ((high < 0 ? -high : high) + 1) * 0x10000;
        for (int32_t k = 0; k < filters->depth; k++) {
            const int8_t weight = filters->weights[i * filters->depth + k];
            largest += (weight < 0 ? -weight : weight) << (8 * input_bytes - 1);
        }
        if (largest > INT32_MAX) return 0;
    }
    return 1;
}

static TINE_ISA_ATTRIBUTES void check_conv_wide(Trial *trial) {
    const int32_t groups = choose(trial, "groups", 1, draw(trial, 0, 3) ? 1 : 3);
    const int32_t columns = choose_length(trial, "columns", 150 / groups);
    const int32_t channels = choose(trial, "channels", 1, columns > 12 ? 4 : 70);
    const tine_window window = choose_window(trial, groups * channels, groups * columns);
    const int32_t depth = window.y.size * window.x.size * channels;
    const Filters filters = choose_filters(trial, groups * columns, depth, 0);
    tine_conv_wide_layer layer = {.depth = tine_round_up(depth, TINE_S8_DEPTH_GROUP), .columns = columns};
    layer.patches = (tine_patches){window, groups, channels, choose(trial, "block", 1, 24)};
    layer.chunk = 16 * choose(trial, "chunk / 16", 1, draw(trial, 0, 2) ? 31 : 2);
    layer.has_long_sums = choose(trial, "long sums", 0, 5) == 5;
    layer.input = choose_format(trial, "input bytes");
    layer.output = choose_format(trial, "output bytes");
    const Packed packed =
        pack_panels(trial, &filters, &(tine_gemm_s8){.depth = layer.depth, .columns = columns}, groups);
    const int32_t *parameters = new_wide_parameters(
        trial, &filters, groups * columns, 8 * (layer.output.bytes - layer.input.bytes), layer.has_long_sums);
    layer.has_word_sums = has_word_sums(&filters, parameters, groups * columns, layer.input.bytes);
    const void *input =
        new_wide_input(trial, layer.input, input_extent(&window, groups * channels), filters.input);
    void *output = new_output(trial, output_extent(&window, groups * columns), (size_t)layer.output.bytes);
    int16_t *scratch =
        new_operand(trial, tine_round_up(layer.patches.block * layer.depth, VECTOR_ALIGNMENT / 2),
                    sizeof *scratch, ALIGNED);
    const int32_t tile = TINE_WIDE_ROWS * tine_min(TINE_S8_PANEL, tine_round_up(columns, TINE_S8_GRANULE));
    int32_t *sums = new_operand(trial, layer.chunk < layer.depth ? 3 * tile : tile, sizeof *sums, ALIGNED);
    tine_conv_wide(&layer, choose_rows(trial, window.y.output), input, packed.weights, parameters, output,
                   scratch, sums);
}

/* A dense layer so deep that its sums may pass 32 bits many times over, with scales at which those saturate.
 */
static TINE_ISA_ATTRIBUTES void check_deep_wide(Trial *trial) {
    const int32_t columns = choose(trial, "columns", 1, 3), rows = choose(trial, "rows", 1, 5);
    const int32_t depth = 16 * choose(trial, "depth / 16", 30, 300);
    const tine_window window = {1, {rows, rows, 1, 1, 1, 0}, {1, 1, 1, 1, 1, 0}, depth, columns};
    tine_conv_wide_layer layer = {{window, 1, depth, rows}, depth, columns, .chunk = 496};
    const Filters filters = choose_filters(trial, columns, depth, 0);
    layer.input = (tine_format){2, 0, INT16_MIN, INT16_MAX};
    layer.output = choose_format(trial, "output bytes");
    const Packed packed =
        pack_panels(trial, &filters, &(tine_gemm_s8){.depth = depth, .columns = columns}, 1);
    const int32_t *parameters =
        new_wide_parameters(trial, &filters, columns, 8 * (layer.output.bytes - 2), 0);
    const void *input = new_wide_input(trial, layer.input, rows * depth, filters.input);
    void *output = new_output(trial, rows * columns, (size_t)layer.output.bytes);
    int16_t *scratch =
        new_operand(trial, tine_round_up(rows * depth, VECTOR_ALIGNMENT / 2), sizeof *scratch, ALIGNED);
    int32_t *sums = new_operand(trial, 3 * TINE_WIDE_ROWS * TINE_S8_GRANULE, sizeof *sums, ALIGNED);
    tine_conv_wide(&layer, (tine_rows){0, rows}, input, packed.weights, parameters, output, scratch, sums);
}

static void check_depthwise_conv_wide(Trial *trial) {
    const int32_t channels = choose_length(trial, "channels", 140);
    tine_depthwise_conv_wide_layer layer = {.window = choose_window(trial, channels, channels),
                                            .channels = channels};
    const Filters filters = choose_filters(trial, channels, layer.window.y.size * layer.window.x.size, 1);
    layer.input = choose_format(trial, "input bytes");
    layer.output = choose_format(trial, "output bytes");
    const int32_t *parameters =
        new_wide_parameters(trial, &filters, channels, 8 * (layer.output.bytes - layer.input.bytes), 0);
    const void *input =
        new_wide_input(trial, layer.input, input_extent(&layer.window, channels), filters.input);
    void *output = new_output(trial, output_extent(&layer.window, channels), (size_t)layer.output.bytes);
    tine_depthwise_conv_wide(&layer, choose_rows(trial, layer.window.y.output), input, filters.weights,
                             parameters, output);
}

const Check ON_THIS_SIDE(linear_wide)[] = {
    {"conv_wide", check_conv_wide, 300, SAME_BYTES},
    {"conv_wide, deep", check_deep_wide, 60, SAME_BYTES},
    {"depthwise_conv_wide", check_depthwise_conv_wide, 280, SAME_BYTES},
    {0},
};
