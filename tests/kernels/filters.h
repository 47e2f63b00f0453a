/* Random filters, packed from the contracts alone for the side that includes this. */
#ifndef TINE_FILTERS_H
#define TINE_FILTERS_H

#include "gemm_s8.h"
#include "values_s8.h"

/* The weights are [filters][depth]. */
typedef struct {
    Values input;
    int32_t input_zero_point, depth;
    int8_t *weights;
    Channel *channels;
} Filters;

typedef struct {
    int8_t *weights;
    int32_t *parameters;
} Packed;

/* A matrix product's bias holds the input's zero point, so its terms are distances from 0. */
static inline Filters choose_filters(Trial *trial, int32_t count, int32_t depth, int subtracts_zero_point) {
    Filters filters = {.depth = depth, .input_zero_point = choose_zero_point(trial, "input zero point")};
    const int small = choose(trial, "small", 0, 3) == 3;
    if (small && !subtracts_zero_point) filters.input_zero_point /= 64;
    filters.input = small ? small_values(filters.input_zero_point) : choose_values(trial, "inputs");
    const Values weights = small ? small_values(0) : choose_values(trial, "weights");
    const int32_t largest_input = subtracts_zero_point
                                      ? largest_distance(filters.input, filters.input_zero_point)
                                  : small ? 4
                                          : 128;
    filters.channels = new_operand(trial, count, sizeof(Channel), ALIGNED);
    for (int32_t i = 0; i < count; i++)
        filters.channels[i] = draw_channel(trial, depth, largest_input * largest_distance(weights, 0));
    filters.weights = new_values(trial, count * depth, weights, ANYWHERE);
    return filters;
}

static inline Packed new_packed(Trial *trial, int32_t channels, int32_t depth, int32_t weight_offset) {
    Packed packed = {.weights = new_operand(trial, channels * depth, 1, ALIGNED)};
    packed.parameters = new_operand(trial, 3 * channels, sizeof(int32_t), ALIGNED);
    for (int32_t i = 0; i < channels * depth; i++) packed.weights[i] = (int8_t)weight_offset;
    for (int32_t i = 0; i < 3 * channels; i++) packed.parameters[i] = 0;
    return packed;
}

static inline void pack_channel(Channel channel, int32_t *bias, ptrdiff_t width) {
    bias[0] = channel.bias;
    bias[width] = channel.scale.multiplier;
    bias[2 * width] = channel.scale.shift;
}

#ifndef TINE_S8_INPUT_OFFSET
#define TINE_S8_INPUT_OFFSET 0
#endif

static inline TINE_ISA_ATTRIBUTES Packed pack_panels(Trial *trial, const Filters *filters,
                                                     const tine_gemm_s8 *gemm, int32_t groups) {
    const int32_t padded = tine_round_up(gemm->columns, TINE_S8_GRANULE);
    const Packed packed = new_packed(trial, groups * padded, gemm->depth, TINE_S8_WEIGHT_OFFSET);
    for (int32_t filter = 0; filter < groups * gemm->columns; filter++) {
        const int32_t column = filter % gemm->columns, lane = column % TINE_S8_PANEL;
        const int32_t panel = filter / gemm->columns * padded + column - lane;
        const int32_t width = tine_min(TINE_S8_PANEL, padded - (column - lane));
        Channel channel = filters->channels[filter];
        for (int32_t k = 0; k < filters->depth; k++) {
            channel.bias =
                (int32_t)((uint32_t)channel.bias -
                          (uint32_t)(TINE_S8_INPUT_OFFSET * filters->weights[filter * filters->depth + k]));
            const int32_t place =
                (k / TINE_S8_DEPTH_GROUP * width + lane) * TINE_S8_DEPTH_GROUP + k % TINE_S8_DEPTH_GROUP;
            packed.weights[panel * gemm->depth + place] =
                (int8_t)(filters->weights[filter * filters->depth + k] + TINE_S8_WEIGHT_OFFSET);
        }
        pack_channel(channel, &packed.parameters[3 * panel + lane], width);
    }
    return packed;
}

#endif
