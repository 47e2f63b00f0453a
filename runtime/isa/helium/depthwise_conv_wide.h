/* kernels/depthwise_conv_wide.h for eight vector registers. The sums of two pixels go to the stack, and are
 * finished in a loop of their own. */
#ifndef TINE_DEPTHWISE_CONV_WIDE_H
#define TINE_DEPTHWISE_CONV_WIDE_H

#include "depthwise_wide_layer.h"
#include "finish_wide.h"
#include "window_blocks.h"

/* The taps of two pixels, and the distances between them, which count elements. */
typedef struct {
    int32_t rows, columns, row_step, column_step, pixel_step;
    int32_t channels, weights_row_step, zero_point;
} tine_wide_taps;

TINE_INLINE void tine_sum_wide_taps(const tine_wide_taps *taps, const void *input, const int8_t *weights,
                                    int32_t *sums, const int vectors, int32_t lanes, const int bytes) {
    const tine_format format = {.bytes = bytes, .zero_point = taps->zero_point};
    tine_vi tile[4] = {tine_vi_splat(0), tine_vi_splat(0), tine_vi_splat(0), tine_vi_splat(0)};
    TINE_NO_UNROLL
    for (int32_t y = 0; y < taps->rows; y++) {
        const char *x = (const char *)input + y * taps->row_step * bytes;
        const int8_t *w = weights + y * taps->weights_row_step;
        TINE_NO_UNROLL
        for (int32_t left = taps->columns; left > 0;
             left--, x += taps->column_step * bytes, w += taps->channels) {
            TINE_UNROLL
            for (int j = 0; j < vectors; j++) {
                const tine_vi weight = tine_vi_load_s8(w + j * TINE_WORDS, lanes);
                TINE_UNROLL
                for (int p = 0; p < 2; p++)
                    tile[2 * j + p] = tine_vi_add(
                        tile[2 * j + p],
                        tine_vi_mul(weight, tine_read_steps(format, x, p * taps->pixel_step + j * TINE_WORDS,
                                                            lanes)));
            }
        }
    }
    TINE_UNROLL
    for (int i = 0; i < 2 * vectors; i++) tine_vi_store_s32(sums + i * TINE_WORDS, tile[i], TINE_WORDS);
}

TINE_INLINE void tine_sweep_wide_taps(const tine_wide_taps *source, int32_t count, const char *input,
                                      const int8_t *weights, int32_t *sums, const int bytes) {
    const tine_wide_taps taps = *source; /* a copy, which the stores cannot alias */
    TINE_NO_UNROLL
    for (; count >= 8; count -= 8, input += 8 * bytes, weights += 8, sums += 16)
        tine_sum_wide_taps(&taps, input, weights, sums, 2, TINE_WORDS, bytes);
    TINE_NO_UNROLL
    for (; count > 0; count -= 4, input += 4 * bytes, weights += 4, sums += 8)
        tine_sum_wide_taps(&taps, input, weights, sums, 1, count, bytes);
}

TINE_KERNEL void tine_sweep_taps_s8(const tine_wide_taps *taps, int32_t count, const char *input,
                                    const int8_t *weights, int32_t *sums) {
    tine_sweep_wide_taps(taps, count, input, weights, sums, 1);
}

TINE_KERNEL void tine_sweep_taps_s16(const tine_wide_taps *taps, int32_t count, const char *input,
                                     const int8_t *weights, int32_t *sums) {
    tine_sweep_wide_taps(taps, count, input, weights, sums, 2);
}

/* For biases too large for a tine_finisher. */
TINE_KERNEL void tine_finish_short_pair(const tine_wide_finish *finish, const int32_t *sums, void *output,
                                        const tine_format *format) {
    const int32_t channels = finish->parameter_stride / 4;
    for (int32_t i = 0; i < finish->columns; i += TINE_WORDS) {
        const int32_t lanes = finish->columns - i;
        const tine_wide_scale scale = tine_load_wide_scale(finish->parameters + i, channels, lanes);
        TINE_NO_UNROLL
        for (int32_t p = 0; p < 2; p++, sums += TINE_WORDS) {
            const tine_wide_sum sum = tine_add_chunk(tine_load_wide(finish->parameters + i, channels, lanes),
                                                     tine_vi_load_s32(sums, TINE_WORDS));
            tine_write_steps(*format, (char *)output + p * finish->output_stride, i,
                             tine_rescale_short(sum, &scale), lanes);
        }
    }
}

/* Whether the products and the bias are each within 2^30. */
TINE_INLINE int tine_has_word_sums(const tine_depthwise_conv_wide_layer *layer, const int32_t *parameters) {
    const int32_t *high = parameters + TINE_BIAS_HIGH * layer->channels;
    uint32_t largest = 0;
    TINE_NO_UNROLL
    for (int32_t i = 0; i < layer->channels; i += TINE_WORDS)
        largest = vmaxavq_s32(largest, tine_vi_load_s32(high + i, layer->channels - i));
    return largest < 1 << 14 && layer->window.y.size * layer->window.x.size <= 256;
}

/* An odd last pixel is computed twice. */
TINE_KERNEL void tine_depthwise_wide_span(const tine_depthwise_conv_wide_layer *layer, const tine_span *span,
                                          int32_t count, const char *input, const int8_t *weights,
                                          const int32_t *parameters, char *output, int has_word_sums) {
    const tine_format format = layer->output;
    const int32_t channels = layer->channels, bytes = layer->input.bytes;
    tine_wide_taps taps = {span->taps_y,
                           span->taps_x,
                           span->tap_step_y,
                           span->tap_step_x,
                           span->pixel_step,
                           channels,
                           span->window_width * channels,
                           layer->input.zero_point};
    tine_wide_finish finish = {parameters, 4 * channels,      span->output_step * format.bytes,
                               count,      format.zero_point, format.min,
                               format.max};
    int32_t sums[2 * TINE_SWEPT_COLUMNS];
    for (int32_t left = span->pixels; left > 0; left -= 2) {
        if (left == 1) taps.pixel_step = finish.output_stride = 0;
        (bytes == 1 ? tine_sweep_taps_s8 : tine_sweep_taps_s16)(&taps, count, input, weights, sums);
        if (has_word_sums)
            tine_finisher_for(format.bytes, 2)(&finish, sums, output);
        else
            tine_finish_short_pair(&finish, sums, output, &layer->output);
        input += 2 * taps.pixel_step * bytes;
        output += 2 * finish.output_stride;
    }
}

TINE_KERNEL void tine_depthwise_conv_wide(const tine_depthwise_conv_wide_layer *layer, tine_rows rows,
                                          const void *input, const int8_t *weights, const int32_t *parameters,
                                          void *output) {
    const int has_word_sums = tine_has_word_sums(layer, parameters);
    for (tine_block_walk walk = tine_walk_blocks(&layer->window, rows); tine_next_block_span(&walk);)
        for (int32_t channel = 0; channel < layer->channels; channel += TINE_SWEPT_COLUMNS)
            tine_depthwise_wide_span(
                layer, &walk.span, tine_min(TINE_SWEPT_COLUMNS, layer->channels - channel),
                (const char *)input + (walk.span.input + channel) * layer->input.bytes,
                weights + walk.span.first_tap * layer->channels + channel, parameters + channel,
                (char *)output + (walk.span.output + channel) * layer->output.bytes, has_word_sums);
}

#endif
