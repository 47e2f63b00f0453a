/* int8 depthwise convolution with a window of 3 by 3. It goes down strips of the output that are one vector
 * wide. A row's three taps are interleaved once, for a dot product, and then serve three rows of output. */
#ifndef TINE_DEPTHWISE_STRIPS_S8_H
#define TINE_DEPTHWISE_STRIPS_S8_H

#include "rescale_s8.h"
#include "window.h"

/* The strides are 1 or 2, and nothing is dilated. A vector holds 64 channels of a pixel, or several pixels if
 * those lie side by side and fill it. Quarter q of its sums has lanes 16 i + 4 q + j, for i and j from 0
 * to 3. A vector's weights are [3 rows][4 quarters][16 lanes][3 taps and a zero], and its parameters [4
 * quarters][16 lanes] biases, multipliers and shifts in turn. The biases are for inputs plus 128. */
typedef struct {
    tine_window window;
    tine_depthwise_s8 depthwise;
    int32_t together; /* pixels in a vector */
} tine_depthwise_strips_s8_layer;

enum { TINE_STRIP_BYTES = 64, TINE_STRIP_ROWS = 32 /* which the first cache keeps for the next strip */ };

typedef struct {
    tine_vw of[4];
} tine_quarters;

typedef struct {
    tine_channel_scales scales[4];
    __m512i padding, alternate_pixels;
    const int8_t *weights;
    const int32_t *biases;
    uintptr_t input;        /* of its first tap, which may lie in the padding */
    __mmask64 inside[3][2]; /* by tap: the lanes in the input, of the one or two vectors that it spans */
    __mmask64 lanes;
    int8_t *output;
} tine_strip_s8;

TINE_INLINE __m512i tine_strip_load(const tine_strip_s8 *strip, uintptr_t address, __mmask64 inside) {
    return _mm512_mask_loadu_epi8(strip->padding, inside, (const void *)address); /* NOLINT(*-int-to-ptr) */
}

TINE_INLINE tine_quarters tine_strip_row(const tine_window *window, const tine_strip_s8 *strip, int32_t y,
                                         const int skips_pixels) {
    if ((uint32_t)y >= (uint32_t)window->y.input) {
        const __m512i padding = tine_unsigned_bytes(strip->padding);
        return (tine_quarters){{padding, padding, padding, padding}};
    }
    uintptr_t at = strip->input + (uintptr_t)y * (uintptr_t)(window->x.input * window->in_stride);
    __m512i taps[3];
    TINE_UNROLL
    for (int i = 0; i < 3; i++, at += (uintptr_t)window->in_stride) {
        taps[i] = tine_strip_load(strip, at, strip->inside[i][0]);
        if (skips_pixels)
            taps[i] =
                _mm512_permutex2var_epi8(taps[i], strip->alternate_pixels,
                                         tine_strip_load(strip, at + TINE_STRIP_BYTES, strip->inside[i][1]));
        taps[i] = tine_unsigned_bytes(taps[i]);
    }
    const __m512i low = _mm512_unpacklo_epi8(taps[0], taps[1]), high = _mm512_unpackhi_epi8(taps[0], taps[1]);
    const __m512i last_low = _mm512_unpacklo_epi8(taps[2], taps[2]),
                  last_high = _mm512_unpackhi_epi8(taps[2], taps[2]);
    return (tine_quarters){{_mm512_unpacklo_epi16(low, last_low), _mm512_unpackhi_epi16(low, last_low),
                            _mm512_unpacklo_epi16(high, last_high), _mm512_unpackhi_epi16(high, last_high)}};
}

TINE_INLINE tine_quarters tine_load_quarters(const void *from) {
    const int32_t *words = (const int32_t *)from;
    return (tine_quarters){
        {tine_vw_load(words), tine_vw_load(words + 16), tine_vw_load(words + 32), tine_vw_load(words + 48)}};
}

TINE_INLINE tine_quarters tine_add_row(tine_quarters sums, tine_quarters row, tine_quarters weights) {
    TINE_UNROLL
    for (int q = 0; q < 4; q++) sums.of[q] = tine_add_dots_of_fours(sums.of[q], row.of[q], weights.of[q]);
    return sums;
}

TINE_INLINE void tine_strip_store(const tine_strip_s8 *strip, tine_quarters sums, tine_output_s8 output,
                                  int8_t *to, const int is_short) {
    TINE_UNROLL
    for (int q = 0; q < 4; q++) sums.of[q] = tine_scale_sums(sums.of[q], &strip->scales[q], is_short);
    _mm512_mask_storeu_epi8(to, strip->lanes,
                            tine_narrow_four(sums.of[0], sums.of[1], sums.of[2], sums.of[3], output));
}

TINE_INLINE void tine_descend_strip(const tine_depthwise_strips_s8_layer *layer, const tine_strip_s8 *strip,
                                    tine_rows rows, const int skips_pixels, const int is_short) {
    const tine_window *window = &layer->window;
    const tine_quarters top = tine_load_quarters(strip->weights),
                        middle = tine_load_quarters(strip->weights + 4 * TINE_STRIP_BYTES),
                        bottom = tine_load_quarters(strip->weights + 8 * TINE_STRIP_BYTES);
    const ptrdiff_t pitch = window->x.output * window->out_stride;
    int32_t y = rows.begin * window->y.stride - window->y.before;
    tine_quarters sums = tine_add_row(tine_load_quarters(strip->biases),
                                      tine_strip_row(window, strip, y++, skips_pixels), top);
    if (window->y.stride == 2) {
        for (int32_t row = rows.begin; row < rows.end; row++) {
            sums = tine_add_row(sums, tine_strip_row(window, strip, y++, skips_pixels), middle);
            const tine_quarters taps = tine_strip_row(window, strip, y++, skips_pixels);
            tine_strip_store(strip, tine_add_row(sums, taps, bottom), layer->depthwise.output,
                             strip->output + row * pitch, is_short);
            sums = tine_add_row(tine_load_quarters(strip->biases), taps, top);
        }
        return;
    }
    tine_quarters taps = tine_strip_row(window, strip, y++, skips_pixels);
    tine_quarters next = tine_add_row(tine_load_quarters(strip->biases), taps, top);
    sums = tine_add_row(sums, taps, middle);
    for (int32_t row = rows.begin; row < rows.end; row++) {
        taps = tine_strip_row(window, strip, y++, skips_pixels);
        tine_strip_store(strip, tine_add_row(sums, taps, bottom), layer->depthwise.output,
                         strip->output + row * pitch, is_short);
        sums = tine_add_row(next, taps, middle);
        next = tine_add_row(tine_load_quarters(strip->biases), taps, top);
    }
}

/* Of a vector that holds pixels from `first` on, the lanes of those that lie in a line. */
TINE_INLINE __mmask64 tine_lanes_inside(int32_t first, int32_t line, int32_t together, int32_t lanes_each) {
    return tine_first_of_64(tine_max(tine_min(line - first, together), 0) * lanes_each) &
           ~tine_first_of_64(tine_min(tine_max(-first, 0), together) * lanes_each);
}

/* The strip is at the first channel of an image's group. */
TINE_INLINE void tine_cross_strips(const tine_depthwise_strips_s8_layer *layer, tine_strip_s8 *strip,
                                   tine_rows rows, int32_t lanes_each, const int skips_pixels,
                                   const int is_short) {
    const tine_window *window = &layer->window;
    const uintptr_t input = strip->input;
    int8_t *const output = strip->output;
    for (int32_t top = rows.begin; top < rows.end; top += TINE_STRIP_ROWS) {
        for (int32_t x = 0; x < window->x.output; x += layer->together) {
            const int32_t first = x * window->x.stride - window->x.before;
            strip->input = input + (uintptr_t)((ptrdiff_t)first * window->in_stride);
            strip->output = output + x * window->out_stride;
            strip->lanes = tine_first_of_64(tine_min(window->x.output - x, layer->together) * lanes_each);
            TINE_UNROLL
            for (int i = 0; i < 3; i++) {
                TINE_UNROLL
                for (int j = 0; j <= skips_pixels; j++)
                    strip->inside[i][j] = tine_lanes_inside(first + i + j * layer->together, window->x.input,
                                                            layer->together, lanes_each);
            }
            tine_descend_strip(layer, strip, (tine_rows){top, tine_min(top + TINE_STRIP_ROWS, rows.end)},
                               skips_pixels, is_short);
        }
    }
}

/* Picks every other pixel from two vectors. The channels are a power of two. */
TINE_INLINE __m512i tine_alternate_pixels(int32_t channels) {
    const __m512i lanes =
        _mm512_setr_epi64(0x0706050403020100, 0x0f0e0d0c0b0a0908, 0x1716151413121110, 0x1f1e1d1c1b1a1918,
                          0x2726252423222120, 0x2f2e2d2c2b2a2928, 0x3736353433323130, 0x3f3e3d3c3b3a3938);
    return _mm512_add_epi8(lanes, _mm512_and_si512(lanes, _mm512_set1_epi8((char)-channels)));
}

TINE_KERNEL void tine_depthwise_strips_s8(const tine_depthwise_strips_s8_layer *shared, tine_rows rows,
                                          const int8_t *input, const int8_t *weights,
                                          const int32_t *parameters, int8_t *output) {
    const tine_depthwise_strips_s8_layer layer = *shared; /* a copy, which stores of int8 cannot alias */
    const tine_window *window = &layer.window;
    const int32_t channels = layer.depthwise.channels;
    tine_strip_s8 strip;
    strip.padding = _mm512_set1_epi8((char)layer.depthwise.input_zero_point);
    strip.alternate_pixels = tine_alternate_pixels(channels);
    for (int32_t channel = 0; channel < channels; channel += TINE_STRIP_BYTES) {
        const int32_t lanes_each = tine_min(channels - channel, TINE_STRIP_BYTES);
        strip.weights = weights + 12 * channel;
        strip.biases = parameters + 3 * channel;
        int is_short = tine_is_rectified(layer.depthwise.output);
        TINE_UNROLL
        for (int q = 0; q < 4; q++)
            is_short &= tine_load_scales(&strip.scales[q], strip.biases + TINE_STRIP_BYTES + 16 * q,
                                         strip.biases + 2 * TINE_STRIP_BYTES + 16 * q);
        for (int32_t image = 0; image < window->batch; image++) {
            strip.input =
                (uintptr_t)(input + image * window->y.input * window->x.input * window->in_stride + channel);
            strip.output =
                output + image * window->y.output * window->x.output * window->out_stride + channel;
            if (layer.together > 1 && window->x.stride == 2)
                tine_cross_strips(&layer, &strip, rows, lanes_each, 1, 0);
            else if (is_short)
                tine_cross_strips(&layer, &strip, rows, lanes_each, 0, 1);
            else
                tine_cross_strips(&layer, &strip, rows, lanes_each, 0, 0);
        }
    }
}

#endif
