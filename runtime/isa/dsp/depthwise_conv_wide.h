/* Wide depthwise convolution, four channels at a time; the file of this name in kernels/ has the contract. */
#ifndef TINE_DEPTHWISE_CONV_WIDE_H
#define TINE_DEPTHWISE_CONV_WIDE_H

#include "depthwise_wide_layer.h"
#include "packed.h"
#include "wide_finish.h"

/* A span's taps as lines. Steps count bytes. */
typedef struct {
    int32_t lines, length;
    int32_t input_step, weights_step;
    int32_t input_turn, weights_turn; /* from past a line to the next */
} tine_tap_lines;

TINE_INLINE tine_tap_lines tine_lines_of_taps(const tine_span *span, int32_t channels, int32_t bytes) {
    const int32_t step_y = span->tap_step_y * bytes, step_x = span->tap_step_x * bytes;
    const int32_t row = span->window_width * channels, width = span->taps_x;
    if (width == 1) return (tine_tap_lines){1, span->taps_y, step_y, row, 0, 0};
    return (tine_tap_lines){span->taps_y,          width, step_x, channels, step_y - width * step_x,
                            row - width * channels};
}

/* `lanes` is 4 or 1. */
TINE_INLINE void tine_add_wide_tap(int32_t *sums, const char *input, const int8_t *weights,
                                   int32_t zero_point, const int bytes, const int lanes) {
    if (lanes == 1 || bytes == 1) {
        TINE_UNROLL
        for (int i = 0; i < lanes; i++)
            sums[i] += tine_read_step((tine_format){bytes, zero_point, 0, 0}, input, i) * weights[i];
        return;
    }
    const int32_t word = tine_load_packed(weights), even = __sxtb16(word), odd = tine_odd_bytes(word);
    const int32_t first = tine_load_packed(input), second = tine_load_packed(input + 4);
    sums[0] = __smlabb(first, even, sums[0]);
    sums[1] = __smlatb(first, odd, sums[1]);
    sums[2] = __smlabt(second, even, sums[2]);
    sums[3] = __smlatt(second, odd, sums[3]);
}

TINE_INLINE void tine_wide_taps(const tine_tap_lines *taps, const char *input, const int8_t *weights,
                                int32_t zero_point, int32_t *products, const int bytes, const int lanes) {
    const int32_t input_step = taps->input_step, weights_step = taps->weights_step;
    int32_t sums[4] = {0};
    TINE_NO_UNROLL
    for (int32_t line = taps->lines; line > 0; line--) {
        int32_t left = taps->length;
        TINE_NO_UNROLL
        do {
            tine_add_wide_tap(sums, input, weights, zero_point, bytes, lanes);
            input += input_step, weights += weights_step;
        } while (--left);
        input += taps->input_turn, weights += taps->weights_turn;
    }
    TINE_UNROLL
    for (int i = 0; i < lanes; i++) products[i] = sums[i];
}

TINE_KERNEL void tine_wide_run(const tine_tap_lines *taps, const tine_format *format, const char *input,
                               const int8_t *weights, int32_t count, int32_t *products) {
    int32_t i = 0;
    if (format->bytes == 2)
        for (; i + 4 <= count; i += 4)
            tine_wide_taps(taps, input + 2 * i, weights + i, 0, products + i, 2, 4);
    else
        for (; i + 4 <= count; i += 4)
            tine_wide_taps(taps, input + i, weights + i, format->zero_point, products + i, 1, 4);
    for (; i < count; i++)
        tine_wide_taps(taps, input + format->bytes * i, weights + i, format->zero_point, products + i,
                       format->bytes, 1);
}

TINE_KERNEL void tine_depthwise_conv_wide(const tine_depthwise_conv_wide_layer *layer, tine_rows rows,
                                          const void *input, const int8_t *weights, const int32_t *parameters,
                                          void *output) {
    const int32_t channels = layer->channels, bytes = layer->input.bytes;
    for (tine_walk walk = tine_walk_rows(&layer->window, rows); tine_next_span(&walk);) {
        const tine_span *span = &walk.span;
        const tine_tap_lines taps = tine_lines_of_taps(span, channels, bytes);
        for (int32_t pixel = 0; pixel < span->pixels; pixel++) {
            for (int32_t first = 0; first < channels; first += TINE_WIDE_RUN) {
                const int32_t count = tine_min(TINE_WIDE_RUN, channels - first);
                const int32_t from = span->input + pixel * span->pixel_step + first;
                int32_t products[TINE_WIDE_RUN];
                tine_wide_run(&taps, &layer->input, (const char *)input + from * bytes,
                              weights + span->first_tap * channels + first, count, products);
                tine_finish_wide(&layer->output, products, count, parameters + first, channels, output,
                                 span->output + pixel * span->output_step + first);
            }
        }
    }
}

#endif
