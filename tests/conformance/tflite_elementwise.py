"""Samples of TFLite's elementwise operators and conversions."""

import numpy as np

from tflite_samples import case, encoding_of

SHAPE = (2, 300)  # enough to meet nearly every int8 number

# operator: (forms, the input's range, the result's range)
FUNCTIONS = {
    "ABS": ("float32 int8 16x8", (-4, 3), (0, 4)),
    "CEIL": ("float32", (-4, 4), (-4, 4)),
    "COS": ("float32", (-9, 9), (-1, 1)),
    "ELU": ("float32 int8", (-4, 4), (-1, 4)),
    "EXP": ("float32 int8 16x8", (-4, 2), (0, 8)),
    "FLOOR": ("float32", (-4, 4), (-4, 4)),
    "GELU": ("float32 int8", (-4, 4), (-1, 4)),
    "HARD_SWISH": ("float32 int8 uint8", (-5, 5), (-1, 5)),
    "LOG": ("float32 int8 16x8", (0.5, 9), (-1, 3)),
    "NEG": ("float32 int32", (-4, 4), (-4, 4)),
    "RELU": ("float32 int8 uint8 16x8", (-4, 4), (0, 4)),
    "RELU6": ("float32 int8 uint8 16x8", (-4, 8), (0, 6)),
    "RELU_N1_TO_1": ("float32 int8", (-2, 2), (-1, 1)),
    "ROUND": ("float32", (-4, 4), (-4, 4)),
    "RSQRT": ("float32 int8 16x8", (1, 9), (0, 1.5)),
    "SIN": ("float32", (-9, 9), (-1, 1)),
    "SQRT": ("float32", (0, 9), (0, 3)),
    "SQUARE": ("float32", (-4, 4), (0, 16)),
    "ZEROS_LIKE": ("float32 int32", (-4, 4), (0, 0)),
}


def function(s, stretch):
    _, (low, high), result = FUNCTIONS[s.operator]
    s.apply([s.input(SHAPE, low * stretch, high * stretch)], SHAPE, s.encoding(*result))


for operator, (forms, _, _) in FUNCTIONS.items():
    case(operator, forms, dict(stretch=1), dict(stretch=0.5), dict(stretch=2))(function)


@case("LOGISTIC TANH", "float32 int8 uint8 16x8", dict(peak=1), dict(peak=6), dict(peak=20))
def saturating(s, peak):
    s.apply([s.input(SHAPE, -peak, peak)], SHAPE, s.fixed_encoding(-1 if s.operator == "TANH" else 0, 1))


@case("LEAKY_RELU", "float32 int8 uint8 16x8", dict(alpha=0.2), dict(alpha=0.01), dict(alpha=1.5))
def leaky_relu(s, alpha):
    s.apply([s.input(SHAPE)], SHAPE, s.encoding(-4 * alpha, 4), alpha=alpha)


@case("PRELU", "float32 int8 uint8", dict(slopes=(1, 1, 8)), dict(slopes=(5, 4, 8)), dict(slopes=(1,)))
def prelu(s, slopes):
    x = s.input((2, 5, 4, 8))
    s.apply([x, s.constant(slopes, -0.2, 0.6)], x.shape, s.encoding(-2, 4))


PAIRS = (
    dict(left=(2, 5, 4, 9), right=(2, 5, 4, 9)),
    dict(left=(1, 6, 5, 16), right=(1, 1, 1, 16)),
    dict(left=(3, 1, 7), right=(4, 1)),
    dict(left=(2, 9, 12), right=(12,), is_constant=True),
    dict(left=(150,), right=(), is_constant=True),
)
ACTIVATED = (dict(PAIRS[0], activation="RELU"), dict(PAIRS[1], activation="RELU6"))


def operands(s, left, right, is_constant=False, first=(-4, 4), second=(-2, 3), shared=None):
    a = s.input(left, *first, encoding=shared)
    b = (s.constant if is_constant else s.input)(right, *second, encoding=shared)
    return [a, b], np.broadcast_shapes(left, right)


@case("ADD SUB MUL", "float32 int8 uint8 16x8 int32", *PAIRS, *ACTIVATED)
def arithmetic(s, activation="NONE", **pair):
    options = {} if s.operator == "MUL" else {"pot_scale_int16": False}
    s.apply(*operands(s, **pair), s.encoding(-7, 8), fused_activation_function=activation, **options)


@case("DIV", "float32 uint8 int32", *PAIRS, *ACTIVATED)
def division(s, activation="NONE", **pair):
    first = (0.5, 4) if s.is_quantized else (-4, 4)  # LiteRT goes wrong on dividends near zero
    s.apply(
        *operands(s, **pair, first=first, second=(1, 4)), s.encoding(), fused_activation_function=activation
    )


@case("FLOOR_DIV FLOOR_MOD", "float32 int32", *PAIRS, dict(PAIRS[0], second=(-4, -1)))
def floored_division(s, second=(1, 4), **pair):
    s.apply(*operands(s, **pair, second=second), s.encoding())


@case("SQUARED_DIFFERENCE", "float32 int8 int32", *PAIRS)
def squared_difference(s, **pair):
    s.apply(*operands(s, **pair), s.encoding(0, 40))


@case("MAXIMUM MINIMUM", "float32 int8 uint8 16x8 int32", *PAIRS)
def extreme(s, **pair):
    shared = s.encoding()
    s.apply(*operands(s, **pair, shared=shared), shared)


@case("EQUAL NOT_EQUAL GREATER GREATER_EQUAL LESS LESS_EQUAL", "float32 int8 int32", *PAIRS)
@case("LOGICAL_AND LOGICAL_OR", "bool", *PAIRS)
def predicate(s, **pair):
    s.apply(*operands(s, **pair, shared=s.encoding()), ["bool"])


@case("LOGICAL_NOT", "bool")
def negation(s):
    s.apply([s.input(SHAPE)], SHAPE, ["bool"])


@case("ADD_N", "float32 int32", dict(count=2), dict(count=5))
def sum_of_many(s, count):
    s.apply([s.input(SHAPE) for _ in range(count)], SHAPE, s.encoding())


@case("SELECT_V2", "float32 int8 16x8", *PAIRS)
def select(s, **pair):
    shared = s.encoding()
    choices, shape = operands(s, **pair, shared=shared)
    s.apply([s.input(shape[-1:], encoding=s.encoding(dtype="bool")), *choices], shape, shared)


def conversions(*dtypes):
    return [dict(source=dtype, peak=peak) for dtype in dtypes for peak in (1.5, 4, 11)]


@case("QUANTIZE", "int8", *conversions("float32", "int8", "uint8", "int16"))
@case("QUANTIZE", "uint8", *conversions("float32", "int8", "uint8"))
@case("QUANTIZE", "16x8", *conversions("float32", "int16"))
def quantize(s, source, peak):
    x = s.input(SHAPE, -peak, peak, s.encoding(-peak, peak, source))
    s.apply([x], SHAPE, s.encoding(-3, 4))


@case("DEQUANTIZE", "int8 uint8 16x8", dict(low=-4), dict(low=0))
def dequantize(s, low):
    s.apply([s.input(SHAPE, low)], SHAPE, ["float32"])


@case(
    "CAST",
    "float32 int32 bool",
    *(dict(dtype=dtype) for dtype in ("float32", "int32", "int16", "int8", "bool")),
)
def cast(s, dtype):
    s.apply([s.input(SHAPE, -100, 100)], SHAPE, [dtype])


@case("FILL", "float32 int8 int32")
def fill(s):
    value = s.input(())
    s.apply([s.integers([3, 4]), value], (3, 4), encoding_of(value))
