/* The stand-in's scratch: what the library's sources ask for, in the hungriest build for each core.
 * STAND_IN_EXTRA_SCRATCH adds bytes, as a later version might. */
#ifndef TINE_STAND_IN_NNLIB_SCRATCH_H
#define TINE_STAND_IN_NNLIB_SCRATCH_H

#include "nnlib_common.h"

#ifndef STAND_IN_EXTRA_SCRATCH
#define STAND_IN_EXTRA_SCRATCH 0
#endif

static int nn_padded(int count, int multiple) { return (count + multiple - 1) / multiple * multiple; }
static int nn_aligned(int bytes) { return nn_padded(bytes, NN_ALIGNMENT); }
static int nn_answer(int bytes) { return bytes + STAND_IN_EXTRA_SCRATCH; }

static int nn_type_of(int precision) {
    return precision == -1 ? NN_F32 : precision == 16 || precision == -7 || precision == -8 ? NN_S16 : NN_S8;
}

static int nn_padded_height(int height, int window, int stride, int before, int outputs) {
    return nn_max(before + height, window + (outputs - 1) * stride);
}

/* A ring of whole columns of the input. An image of one row is turned first. */
int xa_nn_conv2d_std_getsize(STAND_IN_IMAGE, int window_channels, int y_stride, int top, int x_stride,
                             int left, int out_height, int out_width, int outputs, int precision,
                             int weight_precision, STAND_IN_DILATION, int out_format) {
    (void)weight_precision, (void)y_dilation, (void)x_dilation;
    NN_DEMAND(height > 0 && width > 0 && window_height > 0 && window_width > 0 && channels > 0 &&
              window_channels == channels);
    NN_DEMAND(y_stride > 0 && x_stride > 0 && top >= 0 && left >= 0 && out_height > 0 && out_width > 0 &&
              outputs > 0);
    const int type = nn_type_of(precision), is_turned = height == 1 && window_height == 1 && out_height == 1;
    const int depth = STAND_IN_HIFI == 5 ? channels : nn_padded(channels, type == NN_F32 ? 2 : 4);
    const int row = (is_turned ? 1 : window_width) * depth * type;
    int bytes = row * (is_turned ? nn_padded_height(width, window_width, x_stride, left, out_width)
                                 : nn_padded_height(height, window_height, y_stride, top, out_height));
    while (bytes % 16) bytes += row;
    bytes += STAND_IN_HIFI == 5 ? 48 : 40;
    if (depth != channels) bytes += nn_aligned(window_height * window_width * depth * outputs * type);
    const int copies_weights = STAND_IN_HIFI == 5 && type == NN_S16 && left == 0 && channels % 2 == 0 &&
                               outputs % 4 == 0 && out_width % 2 == 0 && out_format == 0 &&
                               (out_width - 1) * x_stride + window_width <= width;
    return nn_answer(
        nn_max(bytes, copies_weights ? outputs * window_height * nn_padded(window_width * channels, 8) : 0));
}

static int nn_common_divisor(int a, int b) { return b ? nn_common_divisor(b, a % b) : a; }

int xa_nn_dilated_conv2d_depthwise_getsize(STAND_IN_IMAGE, int copies, STAND_IN_DILATION, STAND_IN_STEPS,
                                           int precision, int in_format) {
    NN_DEMAND(height > 0 && width > 0 && channels > 0 && window_height > 0 && window_width > 0 &&
              copies > 0 && in_format == 0);
    NN_DEMAND(y_dilation > 0 && x_dilation > 0 && x_stride > 0 && y_stride > 0 && left >= 0 && top >= 0 &&
              out_height > 0 && out_width > 0);
    const int type = nn_type_of(precision), divisor = nn_common_divisor(y_dilation, y_stride),
              phases = y_dilation / divisor;
    const int rows = nn_padded_height((top + height + y_dilation - 1) / y_dilation, window_height,
                                      y_stride / divisor, 0, (out_height + phases - 1) / phases);
    const int lanes = STAND_IN_HIFI == 5 ? (type == NN_S8 ? 16 : 4) : (type == NN_F32 ? 2 : 4);
    const int depth = nn_padded(channels * copies, lanes), taps = window_height * window_width;
    const int weights =
        STAND_IN_HIFI == 5 ? (type == NN_S8) * taps * depth : (type != NN_F32) * nn_aligned(4 * taps * type);
    return nn_answer(32 + rows * window_width * depth * type + weights);
}

/* HiFi 5 has a path for 3x3 in int8, and makes room for it whatever the window. */
int xa_nn_conv2d_depthwise_getsize(STAND_IN_IMAGE, int copies, STAND_IN_STEPS, int precision, int in_format) {
    const int bytes = xa_nn_dilated_conv2d_depthwise_getsize(
        height, width, channels, window_height, window_width, copies, 1, 1, x_stride, y_stride, left, top,
        out_height, out_width, precision, in_format);
    if (bytes < 0 || STAND_IN_HIFI != 5 || nn_type_of(precision) != NN_S8) return bytes;
    return nn_max(bytes, nn_answer(80 + 2 * nn_aligned(4 * channels) + nn_aligned(12 * channels) +
                                   nn_aligned(3 * channels) + nn_aligned(9 * channels) + 16 * channels));
}

/* One channel takes another path, which the stand-in lacks. */
STAND_IN_POOL_SIZE(xa_nn_maxpool_getsize) {
    (void)out_precision, (void)height, (void)window_height, (void)y_stride, (void)top, (void)out_height;
    NN_DEMAND(channels > 1 && in_format == 0 && out_format == 0);
    const int type = nn_type_of(precision);
    if (type == NN_F32) return nn_answer(nn_aligned(channels * width * type));
    if (type == NN_S16 || STAND_IN_HIFI != 5)
        return nn_answer(nn_aligned(2 * channels * width) + nn_aligned(2 * channels));
    const int line = nn_padded_height(width, window_width, x_stride, left, out_width);
    return nn_answer(nn_aligned(channels * (2 * line - left - width + nn_aligned(left) + window_width)));
}

STAND_IN_POOL_SIZE(xa_nn_avgpool_getsize) {
    (void)out_precision, (void)height, (void)window_width, (void)x_stride, (void)y_stride, (void)left,
        (void)top;
    NN_DEMAND(channels > 1 && in_format == 0 && out_format == 0);
    const int type = nn_type_of(precision), line = width * channels;
    if (type == NN_F32) return nn_answer(2 * nn_aligned(4 * line) + nn_aligned(4 * out_height * out_width));
    const int sum = type == NN_S8 && window_height <= 127 ? 2 : 4;
    return nn_answer(nn_aligned(4 * out_height) + nn_aligned(4 * out_width) + nn_aligned(sum * line) +
                     nn_aligned(4 * channels) + nn_aligned(nn_max(type * line, sum * channels)));
}

int xa_nn_reduce_getsize_nhwc(int precision, const int *shape, int rank, const int *axes, int axis_count,
                              int is_mean) {
    NN_DEMAND(rank == 2 && axis_count == 1 && axes[0] == 0);
    return nn_answer(nn_aligned(shape[1] * (is_mean ? 4 : nn_type_of(precision)) + NN_ALIGNMENT - 1));
}

int get_softmax_scratch_size(int precision, int out_precision, int count) {
    (void)precision, (void)out_precision;
    return count > 0 ? nn_answer(nn_aligned(4 * count)) : -1;
}

#endif
