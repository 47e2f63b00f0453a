"""Samples of TFLite's layers with weights or windows, and of its reductions."""

import math

import numpy as np

from tflite_samples import case, encoding_of

ALL_FORMS = "float32 float16 hybrid int8 uint8 16x8"


def windowed(sizes, kernel, stride, padding, dilation=(1, 1)):
    reach = [1 if padding == "SAME" else (k - 1) * d + 1 for k, d in zip(kernel, dilation, strict=True)]
    return [(size - r) // s + 1 for size, r, s in zip(sizes, reach, stride, strict=True)]


def window_options(stride, padding, activation):
    return {
        "stride_h": stride[0],
        "stride_w": stride[1],
        "padding": padding,
        "fused_activation_function": activation,
    }


def convolve(s, x, weights, bias, stride, padding, dilation, activation, **options):
    sizes = windowed(x.shape[1:3], weights.shape[1:3], stride, padding, dilation)
    s.apply(
        [x, weights, bias],
        (x.shape[0], *sizes, *bias.shape),
        s.encoding(-6, 7),
        **window_options(stride, padding, activation),
        dilation_h_factor=dilation[0],
        dilation_w_factor=dilation[1],
        **options,
    )


WINDOWS = (
    dict(shape=(1, 9, 8, 3), kernel=(3, 3), stride=(1, 1), padding="SAME", activation="NONE"),
    dict(shape=(2, 10, 7, 8), kernel=(3, 3), stride=(2, 2), padding="SAME", activation="RELU"),
    dict(shape=(1, 13, 10, 1), kernel=(10, 4), stride=(2, 2), padding="SAME", activation="RELU6"),
    dict(shape=(1, 11, 1, 20), kernel=(5, 1), stride=(3, 1), padding="VALID", activation="RELU_N1_TO_1"),
    dict(shape=(1, 5, 6, 37), kernel=(1, 1), stride=(1, 2), padding="VALID", activation="NONE"),
    dict(shape=(1, 4, 5, 16), kernel=(4, 5), stride=(4, 5), padding="VALID", activation="NONE"),
)
DILATED = (
    dict(WINDOWS[0], dilation=(2, 3)),
    dict(WINDOWS[3], kernel=(3, 1), stride=(1, 1), dilation=(4, 1)),
)


@case("CONV_2D", "uint8 hybrid", *WINDOWS, *DILATED)
@case("CONV_2D", "float32 float16 int8 16x8", *WINDOWS, *DILATED, dict(WINDOWS[1], groups=2))
def convolution(s, shape, kernel, stride, padding, activation, dilation=(1, 1), groups=1):
    x, filters, depth = s.input(shape, -3), int(s.random.integers(2, 19)) * groups, shape[3] // groups
    weights = s.weights((filters, *kernel, depth), math.prod(kernel) * depth, axis=0)
    convolve(s, x, weights, s.bias(filters, x, weights), stride, padding, dilation, activation)


@case(
    "DEPTHWISE_CONV_2D", ALL_FORMS, *WINDOWS, *DILATED, dict(WINDOWS[0], copies=2), dict(WINDOWS[2], copies=8)
)
def depthwise(s, shape, kernel, stride, padding, activation, dilation=(1, 1), copies=1):
    x, filters = s.input(shape, -3), shape[3] * copies
    weights = s.weights((1, *kernel, filters), math.prod(kernel), axis=3)
    bias = s.bias(filters, x, weights)
    convolve(s, x, weights, bias, stride, padding, dilation, activation, depth_multiplier=copies)


@case(
    "TRANSPOSE_CONV",
    "float32 int8 uint8 16x8",
    dict(shape=(1, 4, 5, 3), kernel=(3, 3), stride=(2, 2), padding="SAME"),
    dict(shape=(2, 3, 4, 8), kernel=(3, 2), stride=(2, 1), padding="VALID", activation="RELU"),
    dict(shape=(1, 1, 6, 16), kernel=(1, 8), stride=(1, 4), padding="SAME", has_bias=False),
    dict(shape=(1, 3, 3, 4), kernel=(2, 2), stride=(3, 3), padding="VALID", extra=1),
    dict(shape=(1, 4, 4, 4), kernel=(5, 4), stride=(2, 2), padding="SAME", extra=-1),
)
def transposed_convolution(s, shape, kernel, stride, padding, activation="NONE", has_bias=True, extra=0):
    x, filters = s.input(shape, -3), int(s.random.integers(2, 12))
    weights = s.weights((filters, *kernel, shape[3]), 2 * shape[3], axis=0)
    sizes = [
        (size * step if padding == "SAME" else (size - 1) * step + taps) + extra
        for size, taps, step in zip(shape[1:3], kernel, stride, strict=True)
    ]
    result = (shape[0], *sizes, filters)
    inputs = [s.integers(result), weights, x] + ([s.bias(filters, x, weights)] if has_bias else [])
    s.apply(inputs, result, s.encoding(-6, 7), **window_options(stride, padding, activation))


DENSE = (
    dict(shape=(1, 64), units=10),
    dict(shape=(3, 37), units=21, activation="RELU"),
    dict(shape=(2, 3, 16), units=8, activation="RELU6", keep=True),
    dict(shape=(2, 3, 4, 5), units=7, depth=20),
    dict(shape=(1, 700), units=33, has_bias=False),
)


@case("FULLY_CONNECTED", "float32 float16 uint8", *DENSE)
@case("FULLY_CONNECTED", "hybrid int8 16x8", *DENSE, dict(DENSE[1], axis=0))
def dense(s, shape, units, activation="NONE", keep=False, depth=None, has_bias=True, axis=None):
    x, depth = s.input(shape, -3), depth or shape[-1]
    weights = s.weights((units, depth), depth, axis)
    result = (*shape[:-1], units) if keep else (math.prod(shape) // depth, units)
    inputs = [x, weights, s.bias(units, x, weights) if has_bias else None]
    s.apply(inputs, result, s.encoding(-6, 7), fused_activation_function=activation, keep_num_dims=keep)


@case(
    "BATCH_MATMUL",
    "float32 int8 16x8",
    dict(left=(2, 3, 8), right=(2, 8, 5)),
    dict(left=(2, 1, 8, 3), right=(3, 8, 4), adj_x=True),
    dict(left=(4, 19), right=(2, 6, 19), adj_y=True),
    dict(left=(2, 5, 12), right=(12, 7), is_constant=True),
)
def matrix_product(s, left, right, adj_x=False, adj_y=False, is_constant=False):
    a, b = s.input(left, -3), (s.constant if is_constant else s.input)(right, -1, 1)
    shape = (
        *np.broadcast_shapes(left[:-2], right[:-2]),
        left[-1 if adj_x else -2],
        right[-2 if adj_y else -1],
    )
    s.apply([a, b], shape, s.encoding(-12, 12), adj_x=adj_x, adj_y=adj_y)


@case("AVERAGE_POOL_2D MAX_POOL_2D", "float32 int8 uint8 16x8", *WINDOWS)
@case("L2_POOL_2D", "float32", *WINDOWS)
def pool(s, shape, kernel, stride, padding, activation):
    x = s.input(shape, -5, 8)
    result = (shape[0], *windowed(shape[1:3], kernel, stride, padding), shape[3])
    options = window_options(stride, padding, activation)
    s.apply([x], result, encoding_of(x), **options, filter_height=kernel[0], filter_width=kernel[1])


REDUCTIONS = (
    dict(shape=(1, 7, 7, 20), axes=[1, 2], keep=True),
    dict(shape=(2, 25, 5, 8), axes=[2, 1], keep=False),
    dict(shape=(3, 4, 33), axes=[-1], keep=True),
    dict(shape=(2, 6, 16), axes=1, keep=False),
    dict(shape=(3, 4, 5), axes=[0, 2, 0], keep=False),
)


@case("MEAN REDUCE_MAX REDUCE_MIN", "float32 int8 uint8 16x8", *REDUCTIONS)
@case("SUM", "float32 int8 uint8", *REDUCTIONS)
@case("REDUCE_ALL", "bool", *REDUCTIONS)
def reduction(s, shape, axes, keep):
    x = s.input(shape, *((-1, 20) if s.dtype == "bool" else (-3, 4)))
    counts = np.ones(shape).sum(tuple(set(np.ravel(axes))), keepdims=keep)
    ranges = {"MEAN": (-1, 2), "SUM": (-10, 10 + counts.max())}
    encoding = s.encoding(*ranges[s.operator]) if s.operator in ranges else encoding_of(x)
    s.apply([x, s.integers(axes)], counts.shape, encoding, keep_dims=keep)


@case(
    "ARG_MAX ARG_MIN",
    "float32 int8 uint8",
    dict(shape=(3, 200), axis=-1, dtype="int32"),
    dict(shape=(2, 5, 4), axis=1, dtype="int64"),
)
def position_of_extreme(s, shape, axis, dtype):
    s.apply([s.input(shape), s.integers([axis])], np.delete(shape, axis), [dtype], output_type=dtype.upper())


@case(
    "CUMSUM",
    "float32 int32",
    dict(axis=1),
    dict(axis=-1, exclusive=True),
    dict(axis=0, reverse=True),
    dict(axis=1, exclusive=True, reverse=True),
)
def running_sum(s, axis, exclusive=False, reverse=False):
    x = s.input((3, 5, 4))
    s.apply([x, s.integers(axis)], x.shape, encoding_of(x), exclusive=exclusive, reverse=reverse)


ROWS = (dict(shape=(4, 12), peak=8), dict(shape=(2, 3, 100), peak=3), dict(shape=(9, 2), peak=30))


@case("SOFTMAX", "float32 int8 uint8 16x8", *ROWS, dict(ROWS[0], beta=0.4), dict(ROWS[1], beta=2.5))
def softmax(s, shape, peak, beta=1.0):
    s.apply([s.input(shape, -peak, peak)], shape, s.fixed_encoding(0, 1), beta=beta)


@case("LOG_SOFTMAX", "float32 int8 uint8", *ROWS)
def log_softmax(s, shape, peak):
    s.apply([s.input(shape, -peak, peak)], shape, s.fixed_encoding(-255 / 16, 1 / 16))


@case("L2_NORMALIZATION", "float32 int8 uint8", *ROWS)
def l2_normalization(s, shape, peak):
    s.apply([s.input(shape, -peak, peak)], shape, s.fixed_encoding(-1, 1), fused_activation_function="NONE")


@case(
    "RESIZE_BILINEAR RESIZE_NEAREST_NEIGHBOR",
    "float32 int8 uint8 16x8",
    *(
        dict(sizes=sizes, align_corners=corners, half_pixel_centers=centres)
        for sizes in [(8, 12), (7, 4), (3, 1)]
        for corners, centres in [(False, False), (True, False), (False, True)]
    ),
)
def resize(s, sizes, **options):
    x = s.input((2, 4, 6, 3))
    s.apply([x, s.integers(sizes)], (2, *sizes, 3), encoding_of(x), **options)
