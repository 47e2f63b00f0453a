/* The stand-in's convolutions and pooling. */
#ifndef TINE_STAND_IN_NNLIB_WINDOWS_H
#define TINE_STAND_IN_NNLIB_WINDOWS_H

#include "nnlib_products.h"

typedef struct {
    int height, width, channels, window_height, window_width;
    int x_stride, y_stride, left, top, out_height, out_width;
    int y_dilation, x_dilation, outputs;
    void *scratch;
    int scratch_bytes;
} nn_window;

#define NN_IMAGE height, width, channels, window_height, window_width
#define NN_STEPS x_stride, y_stride, left, top, out_height, out_width

static int nn_check_window(const nn_window *w, const void *out, const void *in, int type) {
    NN_DEMAND(w->height > 0 && w->width > 0 && w->channels > 0 && w->window_height > 0 &&
              w->window_width > 0);
    NN_DEMAND(w->x_stride > 0 && w->y_stride > 0 && w->left >= 0 && w->top >= 0 && w->y_dilation > 0 &&
              w->x_dilation > 0);
    NN_DEMAND(w->out_height > 0 && w->out_width > 0 && w->outputs > 0);
    NN_DEMAND(nn_is_pointer(out, (size_t)type) && nn_is_pointer(in, (size_t)type));
    NN_DEMAND(nn_is_pointer(w->scratch, NN_ALIGNMENT) && w->scratch_bytes >= 0);
    NN_DEMAND(nn_are_apart(out, (size_t)w->out_height * w->out_width * w->outputs * type, in,
                           (size_t)w->height * w->width * w->channels * type));
    return 0;
}

static int nn_holds_window(const nn_window *w) {
    return w->window_height <= w->height && w->window_width <= w->width;
}

/* Where the pixel under a tap starts, or -1 in the padding. */
static int nn_tap(const nn_window *w, int pixel, int tap) {
    const int y = pixel / w->out_width * w->y_stride + tap / w->window_width * w->y_dilation - w->top;
    const int x = pixel % w->out_width * w->x_stride + tap % w->window_width * w->x_dilation - w->left;
    return nn_within(y, 0, w->height - 1) && nn_within(x, 0, w->width - 1) ? (y * w->width + x) * w->channels
                                                                           : -1;
}

static int nn_filter(void *out, const void *in, const void *weights, const nn_channels *channels,
                     const nn_window *w, int is_depthwise) {
    NN_DEMAND(nn_check_window(w, out, in, channels->type) == 0 &&
              nn_check_channels(channels, w->outputs) == 0);
    NN_DEMAND(nn_is_pointer(weights, channels->type == NN_F32 ? sizeof(float) : 1) &&
              (channels->bias || !is_depthwise));
    const int taps = w->window_height * w->window_width;
    nn_dirty(w->scratch, w->scratch_bytes);
    for (int pixel = 0; pixel < w->out_height * w->out_width; pixel++) {
        for (int channel = 0; channel < w->outputs; channel++) {
            nn_sum sum = {0, 0};
            for (int tap = 0; tap < taps; tap++) {
                const int from = nn_tap(w, pixel, tap);
                if (from < 0) continue;
                if (is_depthwise)
                    nn_add_products(&sum, channels, weights, tap * w->outputs + channel, in,
                                    from + channel / (w->outputs / w->channels), 1);
                else
                    nn_add_products(&sum, channels, weights, (channel * taps + tap) * w->channels, in, from,
                                    w->channels);
            }
            nn_store_sum(sum, channels, channel, out, pixel * w->outputs + channel);
        }
    }
    nn_dirty(w->scratch, w->scratch_bytes);
    return 0;
}

static int nn_precision(int type) { return type == NN_S8 ? -4 : type == NN_S16 ? -8 : -1; }

static int nn_conv(void *out, const void *in, const void *weights, const nn_channels *layer, STAND_IN_IMAGE,
                   int outputs, STAND_IN_STEPS, int out_format, void *scratch) {
    const int bytes =
        xa_nn_conv2d_std_getsize(NN_IMAGE, channels, y_stride, top, x_stride, left, out_height, out_width,
                                 outputs, nn_precision(layer->type), 0, 1, 1, out_format);
    const nn_window window = {NN_IMAGE, NN_STEPS, 1, 1, outputs, scratch, bytes};
    NN_DEMAND(out_format == 0 && (layer->type != NN_F32 || nn_holds_window(&window)));
    return nn_filter(out, in, weights, layer, &window, 0);
}

/* NOLINTBEGIN(readability-non-const-parameter): the library's prototypes */
int xa_nn_conv2d_std_per_chan_sym8sxasym8s(WORD8 *out, const WORD8 *in, const WORD8 *weights, const int *bias,
                                           STAND_IN_IMAGE, int outputs, STAND_IN_STEPS, STAND_IN_SCALES(int),
                                           int out_format, void *scratch) {
    const nn_channels layer = {NN_S8, bias, in_zero_bias, multipliers, shifts, out_zero_bias};
    return nn_conv(out, in, weights, &layer, NN_IMAGE, outputs, NN_STEPS, out_format, scratch);
}

int xa_nn_conv2d_std_per_chan_sym8sxsym16s(WORD16 *out, const WORD16 *in, const WORD8 *weights,
                                           const WORD64 *bias, STAND_IN_IMAGE, int outputs, STAND_IN_STEPS,
                                           STAND_IN_SCALES(int), int out_format, void *scratch) {
    const nn_channels layer = {NN_S16, bias, in_zero_bias, multipliers, shifts, out_zero_bias};
    return nn_conv(out, in, weights, &layer, NN_IMAGE, outputs, NN_STEPS, out_format, scratch);
}
/* NOLINTEND(readability-non-const-parameter) */

int xa_nn_conv2d_std_f32(float *out, const float *in, const float *weights, const float *bias, STAND_IN_IMAGE,
                         int outputs, STAND_IN_STEPS, int out_format, void *scratch) {
    const nn_channels layer = {.type = NN_F32, .bias = bias};
    return nn_conv(out, in, weights, &layer, NN_IMAGE, outputs, NN_STEPS, out_format, scratch);
}

static int nn_depthwise(void *out, const void *weights, const void *in, const nn_channels *layer,
                        STAND_IN_IMAGE, int copies, STAND_IN_DILATION, STAND_IN_STEPS, STAND_IN_FORMATS,
                        void *scratch) {
    const int precision = nn_precision(layer->type);
    const int bytes = y_dilation == 1 && x_dilation == 1
                          ? xa_nn_conv2d_depthwise_getsize(NN_IMAGE, copies, NN_STEPS, precision, in_format)
                          : xa_nn_dilated_conv2d_depthwise_getsize(NN_IMAGE, copies, y_dilation, x_dilation,
                                                                   NN_STEPS, precision, in_format);
    const nn_window window = {NN_IMAGE, NN_STEPS, y_dilation, x_dilation, channels * copies, scratch, bytes};
    NN_DEMAND(in_format == 0 && out_format == 0);
    return nn_filter(out, in, weights, layer, &window, 1);
}

int xa_nn_dilated_conv2d_depthwise_per_chan_sym8sxasym8s(WORD8 *out, const WORD8 *weights, const WORD8 *in,
                                                         const int *bias, STAND_IN_IMAGE, int copies,
                                                         STAND_IN_DILATION, STAND_IN_STEPS,
                                                         STAND_IN_SCALES(const int), STAND_IN_FORMATS,
                                                         void *scratch) {
    const nn_channels layer = {NN_S8, bias, in_zero_bias, multipliers, shifts, out_zero_bias};
    return nn_depthwise(out, weights, in, &layer, NN_IMAGE, copies, y_dilation, x_dilation, NN_STEPS,
                        in_format, out_format, scratch);
}

int xa_nn_dilated_conv2d_depthwise_f32(float *out, const float *weights, const float *in, const float *bias,
                                       STAND_IN_IMAGE, int copies, STAND_IN_DILATION, STAND_IN_STEPS,
                                       STAND_IN_FORMATS, void *scratch) {
    const nn_channels layer = {.type = NN_F32, .bias = bias};
    return nn_depthwise(out, weights, in, &layer, NN_IMAGE, copies, y_dilation, x_dilation, NN_STEPS,
                        in_format, out_format, scratch);
}

int xa_nn_conv2d_depthwise_per_chan_sym8sxasym8s(WORD8 *out, const WORD8 *weights, const WORD8 *in,
                                                 const int *bias, STAND_IN_IMAGE, int copies, STAND_IN_STEPS,
                                                 STAND_IN_SCALES(const int), STAND_IN_FORMATS,
                                                 void *scratch) {
    const nn_channels layer = {NN_S8, bias, in_zero_bias, multipliers, shifts, out_zero_bias};
    return nn_depthwise(out, weights, in, &layer, NN_IMAGE, copies, 1, 1, NN_STEPS, in_format, out_format,
                        scratch);
}

int xa_nn_conv2d_depthwise_per_chan_sym8sxsym16s(WORD16 *out, const WORD8 *weights, const WORD16 *in,
                                                 const WORD64 *bias, STAND_IN_IMAGE, int copies,
                                                 STAND_IN_STEPS, STAND_IN_SCALES(const int), STAND_IN_FORMATS,
                                                 void *scratch) {
    const nn_channels layer = {NN_S16, bias, in_zero_bias, multipliers, shifts, out_zero_bias};
    return nn_depthwise(out, weights, in, &layer, NN_IMAGE, copies, 1, 1, NN_STEPS, in_format, out_format,
                        scratch);
}

int xa_nn_conv2d_depthwise_f32(float *out, const float *weights, const float *in, const float *bias,
                               STAND_IN_IMAGE, int copies, STAND_IN_STEPS, STAND_IN_FORMATS, void *scratch) {
    const nn_channels layer = {.type = NN_F32, .bias = bias};
    return nn_depthwise(out, weights, in, &layer, NN_IMAGE, copies, 1, 1, NN_STEPS, in_format, out_format,
                        scratch);
}

/* An integer average multiplies by a reciprocal in Q31 that was rounded up. */
static void nn_pool_channel(void *out, const void *in, int type, const nn_window *w, int at, int is_average) {
    float peak = 0, sum = 0;
    int count = 0;
    WORD64 whole = 0;
    for (int tap = 0; tap < w->window_height * w->window_width; tap++) {
        const int pixel = nn_tap(w, at / w->channels, tap), from = pixel + at % w->channels;
        if (pixel < 0) continue;
        const float x = type == NN_F32 ? ((const float *)in)[from] : (float)nn_get(in, type, from);
        if (count++ == 0 || x > peak || x != x) peak = x;
        sum += x;
        if (type != NN_F32) whole += nn_get(in, type, from);
    }
    count = nn_max(count, 1);
    if (type == NN_F32)
        ((float *)out)[at] = is_average ? sum * (1 / (float)count) : peak;
    else
        nn_set(out, type, at,
               is_average ? nn_round_away(whole * (((1LL << 31) + count - 1) / count), 31) : (int)peak);
}

static int nn_pool(void *out, const void *in, int type, const nn_window *w, int is_average) {
    NN_DEMAND(nn_check_window(w, out, in, type) == 0 && nn_holds_window(w));
    NN_DEMAND(!is_average || type == NN_F32 || nn_max(w->window_height, w->window_width) <= 1024);
    nn_dirty(w->scratch, w->scratch_bytes);
    for (int at = 0; at < w->out_height * w->out_width * w->channels; at++)
        nn_pool_channel(out, in, type, w, at, is_average);
    nn_dirty(w->scratch, w->scratch_bytes);
    return 0;
}

#define NN_POOL(name, Element, precision, size, is_average)                                                \
    STAND_IN_POOL(name, Element) {                                                                         \
        const int bytes = size(channels, precision, precision, height, width, window_height, window_width, \
                               NN_STEPS, in_format, out_format);                                           \
        const nn_window window = {NN_IMAGE, NN_STEPS, 1, 1, channels, scratch, bytes};                     \
        return nn_pool(out, in, sizeof *in, &window, is_average);                                          \
    }

NN_POOL(xa_nn_maxpool_8, WORD8, 8, xa_nn_maxpool_getsize, 0)
NN_POOL(xa_nn_maxpool_16, WORD16, 16, xa_nn_maxpool_getsize, 0)
NN_POOL(xa_nn_maxpool_f32, float, -1, xa_nn_maxpool_getsize, 0)
NN_POOL(xa_nn_avgpool_8, WORD8, 8, xa_nn_avgpool_getsize, 1)
NN_POOL(xa_nn_avgpool_16, WORD16, 16, xa_nn_avgpool_getsize, 1)
NN_POOL(xa_nn_avgpool_f32, float, -1, xa_nn_avgpool_getsize, 1)

#endif
