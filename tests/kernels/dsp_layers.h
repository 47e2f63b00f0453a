/* Runs a layer that was drawn for the usual int8 kernels on those of the DSP extension instead. The packing
 * is written from their headers alone. */
#ifndef TINE_DSP_LAYERS_H
#define TINE_DSP_LAYERS_H

#include "conv_dsp.h"
#include "conv_s8.h"
#include "depthwise_conv_s8.h"
#include "depthwise_dsp.h"
#include "values_s8.h"

/* The weights are [count][depth]. */
typedef struct {
    int32_t count, depth;
    const int8_t *weights;
    const Channel *channels;
    tine_output_s8 output;
} DspFilters;

typedef enum { RECTIFIED, SHRINKING, GENERAL } Finish;

static Finish choose_finish(DspFilters filters) {
    const int is_rectified = filters.output.min >= filters.output.zero_point;
    for (int32_t i = 0; i < filters.count; i++)
        if (filters.channels[i].scale.shift >= is_rectified || filters.channels[i].scale.shift < -22)
            return GENERAL;
    return is_rectified ? RECTIFIED : SHRINKING;
}

static void write_finish(DspFilters filters, Finish finish, int32_t channel, int32_t *to) {
    const tine_scale scale = filters.channels[channel].scale;
    const int32_t n = tine_max(-scale.shift, 0);
    to[0] = scale.multiplier;
    to[1] =
        finish != GENERAL ? (1 << n >> 1) + filters.output.zero_point * (1 << n) : tine_max(scale.shift, 0);
    to[2] = finish != GENERAL ? n : INT32_MIN >> n;
}

static int is_fusable(DspFilters filters, int32_t columns) {
    for (int32_t i = 0; i < filters.count; i++) {
        const int8_t *second = filters.weights + i * filters.depth;
        int32_t largest = 0;
        for (int32_t k = 0; i % columns % 2 && k < filters.depth; k++) {
            if (second[k] == INT8_MIN && second[k - filters.depth] < 0) return 0;
            largest += 128 * tine_max(second[k], -second[k]);
        }
        if (largest >= 1 << 23) return 0;
    }
    return 1;
}

/* Which element of a pixel lies at a place of its patch. */
static int32_t element_at(tine_source source, int32_t place) {
    const int32_t rest = source.length % 4, whole = source.length - rest,
                  past = place - source.pieces * whole;
    if (past >= 0) return past / rest * source.length + whole + past % rest;
    return place / whole * source.length + place % whole / 4 * 4 + place % 2 * 2 + place % 4 / 2;
}

/* Also chooses the layer's loops. */
static int32_t *pack_pairs(Trial *trial, DspFilters filters, tine_dense_dsp_layer *layer) {
    static tine_product_loop *const tiles[][3] = {
        {tine_tiles_plain_rectified, tine_tiles_plain_shrinking, tine_tiles_plain_general},
        {tine_tiles_fused_rectified, tine_tiles_fused_shrinking, tine_tiles_fused_general}};
    static tine_product_loop *const rows[][3] = {
        {tine_row_plain_rectified, tine_row_plain_shrinking, tine_row_plain_general},
        {tine_row_fused_rectified, tine_row_fused_shrinking, tine_row_fused_general}};
    const int fused = is_fusable(filters, layer->columns);
    const Finish finish = choose_finish(filters);
    layer->tiles = tiles[fused][finish];
    layer->row = rows[fused][finish];
    const int32_t steps = layer->source.steps, size = 2 * steps + 8, pairs = (layer->columns + 1) / 2;
    const int32_t words = filters.count / layer->columns * pairs * size;
    int32_t *packed = new_operand(trial, words, sizeof *packed, ALIGNED);
    for (int32_t i = 0; i < words; i++) packed[i] = 0;
    for (int32_t i = 0; i < filters.count; i++) {
        const int32_t lane = i % layer->columns % 2;
        int32_t *pair = packed + (i / layer->columns * pairs + i % layer->columns / 2) * size;
        for (int32_t place = 0; place < filters.depth; place++) {
            int8_t *half = (int8_t *)pair + 2 * place;
            half[lane] = (int8_t)(filters.weights[i * filters.depth + element_at(layer->source, place)] -
                                  (fused && half[0] < 0));
        }
        pair[2 * steps + 4 * lane] = 2 * filters.channels[i].bias;
        write_finish(filters, finish, i, pair + 2 * steps + 4 * lane + 1);
    }
    return packed;
}

static tine_dense_dsp_layer product_of(const tine_gemm_s8 *gemm, int32_t block, tine_source source) {
    source.steps = (source.pieces * source.length + 3) / 4;
    return (tine_dense_dsp_layer){NULL,           NULL,   1 + block % 4, gemm->columns,
                                  gemm->c_stride, source, gemm->output};
}

static int32_t *new_patches(Trial *trial, const tine_dense_dsp_layer *layer) {
    return new_operand(trial, layer->block * TINE_TILE_PIXELS * 2 * layer->source.steps, 4, ALIGNED);
}

static void run_dense_dsp(Trial *trial, const tine_dense_s8_layer *dense, DspFilters filters, tine_rows rows,
                          const int8_t *input, int8_t *output) {
    tine_dense_dsp_layer layer =
        product_of(&dense->gemm, dense->block, (tine_source){dense->gemm.a_stride, 0, 1, filters.depth, 0});
    const int32_t *weights = pack_pairs(trial, filters, &layer);
    tine_dense_dsp(&layer, rows, input, weights, output, new_patches(trial, &layer));
}

static void run_conv_dsp(Trial *trial, const tine_conv_s8_layer *conv, DspFilters filters, tine_rows rows,
                         const int8_t *input, int8_t *output) {
    const tine_axis y = conv->patches.window.y, x = conv->patches.window.x;
    const int32_t stride = conv->patches.window.in_stride, channels = conv->patches.channels;
    tine_conv_dsp_layer layer = {.patches = conv->patches, .input_zero_point = conv->input_zero_point};
    layer.patches.block = tine_max(layer.patches.block, TINE_TILE_PIXELS);
    layer.reads_in_place = x.size == 1 || (x.dilation == 1 && stride == channels);
    layer.product = product_of(&conv->gemm, conv->patches.block,
                               (tine_source){(x.output == 1 ? y.stride * x.input : x.stride) * stride,
                                             y.dilation * x.input * stride, y.size, x.size * channels, 0});
    layer.gathered = layer.product.source;
    layer.gathered.pixel_step = 4 * layer.gathered.steps;
    layer.gathered.piece_step = layer.gathered.length;
    layer.group_words = (conv->gemm.columns + 1) / 2 * (2 * layer.gathered.steps + 8);
    const int32_t *weights = pack_pairs(trial, filters, &layer.product);
    int32_t *patches = new_patches(trial, &layer.product);
    tine_conv_dsp(&layer, rows, input, weights, output, patches,
                  new_operand(trial, layer.patches.block * layer.gathered.steps, 4, ALIGNED));
}

static void run_depthwise_dsp(Trial *trial, const tine_depthwise_conv_s8_layer *usual, DspFilters filters,
                              tine_rows rows, const int8_t *input, int8_t *output) {
    static tine_depthwise_loop *const loops[] = {tine_depthwise_rectified, tine_depthwise_shrinking,
                                                 tine_depthwise_general};
    const Finish finish = choose_finish(filters);
    const int32_t taps = filters.depth, groups = (filters.count + 3) / 4;
    int32_t *packed = new_operand(trial, groups * (taps + 16), sizeof *packed, ALIGNED);
    for (int32_t slot = 0; slot < 4 * groups; slot++) {
        const int32_t lane = slot % 4, channel = tine_min(slot - lane, filters.count - 4) + lane;
        int32_t *group = packed + slot / 4 * (taps + 16);
        for (int32_t tap = 0; tap < taps; tap++)
            ((int8_t *)group)[4 * tap + lane] = filters.weights[channel * taps + tap];
        group[taps + lane] = 2 * filters.channels[channel].bias;
        write_finish(filters, finish, channel, group + taps + 4 + 3 * lane);
    }
    const tine_depthwise_dsp_layer layer = {loops[finish], usual->window, usual->depthwise};
    tine_depthwise_dsp(&layer, rows, input, packed, output,
                       new_operand(trial, (taps + 1) / 2 * 8, 4, ALIGNED));
}

#endif
