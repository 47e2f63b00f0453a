"""Each function adds some float kernels to a graph, on odd shapes, tails, pitches and strided views."""

import itertools

import numpy as np

from graphs import Graph, replaced

WIDTHS = [1, 3, 8, 17, 37]
SPECIAL = np.array([np.nan, np.inf, -np.inf, 0.0, -0.0, 1, -1, 0.5, -2.5, 3, 7.25], np.float32)


def pitched(graph, *shape):
    """Rows that start off alignment and have gaps between them."""
    return graph.slice(graph.input(*shape[:-1], shape[-1] + 3), len(shape) - 1, 1, shape[-1])


def transposed(graph, *shape):
    return graph.transpose(graph.input(*shape[::-1]), range(len(shape))[::-1])


def reversed_rows(graph, *shape):
    return graph.slice(graph.input(*shape), 0, shape[0] - 1, shape[0], -1)


def repeated(graph, *shape):
    return graph.apply("broadcast", graph.input(1, *shape[1:]), shape=shape, result=shape)


def layouts():
    """Five, so that they pair off differently with most other cycles."""
    return itertools.cycle([Graph.input, pitched, transposed, reversed_rows, repeated])


def emit_pitched(graph, y, name):
    """Between two neighbours, which a kernel that writes too much would spoil."""
    edge = graph.apply("neg", graph.input(*y.shape[:-1], 1), result=(*y.shape[:-1], 1))
    graph.output(graph.concat([edge, y, edge], len(y.shape) - 1), name)


def dense_layers(graph):
    layout = layouts()
    for case, (rows, columns) in enumerate(itertools.product([1, 2, 5, 6, 7, 13], [*WIDTHS, 16, 70])):
        depth = [1, 2, 9, 33][case % 4]
        weights = graph.input(columns, depth) if case % 5 == 0 else graph.constant(columns, depth)
        bias = graph.constant(columns) if case % 2 else None
        residual = pitched(graph, rows, columns) if case % 3 == 0 else None
        bounds = {"low": -0.5, "high": 0.75} if case % 4 == 0 else {}
        x = next(layout)(graph, rows, depth)
        y = graph.apply("dense", x, weights, bias, residual, **bounds, result=(rows, columns))
        (emit_pitched if rows in (2, 7) else Graph.output)(graph, y, "dense")


def matrix_products(graph):
    layout = layouts()
    for batch, rows, depth, columns in [
        (1, 1, 1, 1),
        (2, 7, 5, 17),
        (3, 1, 9, 37),
        (2, 13, 3, 8),
        (2, 6, 4, 1),
    ]:
        for first in (Graph.input, next(layout)):
            a, b = first(graph, batch, rows, depth), next(layout)(graph, batch, depth, columns)
            emit_pitched(graph, graph.apply("matmul", a, b, result=(batch, rows, columns)), "matmul")


def windows():
    """The input's spatial sizes, the window's, its attributes, and the result's sizes."""
    for sizes, size, stride, dilation, before, after in [
        ([9], [3], [1], [1], [2], [0]),
        ([20], [4], [3], [2], [1], [3]),
        ([5, 7], [3, 3], [1, 1], [1, 1], [1, 1], [1, 1]),
        ([8, 11], [3, 2], [2, 3], [1, 2], [0, 1], [1, 0]),
        ([2, 3], [5, 5], [1, 2], [1, 1], [2, 2], [2, 2]),
        ([4, 15], [1, 1], [2, 1], [1, 1], [0, 0], [0, 0]),
        ([3, 3], [3, 3], [1, 1], [1, 1], [0, 0], [0, 0]),
    ]:
        reach = (np.array(size) - 1) * dilation + 1
        result = ((np.array(sizes) + before + after - reach) // stride + 1).tolist()
        yield sizes, size, {"stride": stride, "dilation": dilation, "before": before, "after": after}, result


def convolutions(graph):
    layout = layouts()
    forms = [(3, 17, 1), (6, 9, 3), (11, 11, 11), (4, 8, 4), (1, 5, 1), (32, 32, 32)]
    for case, ((sizes, size, window, result), (channels, filters, groups)) in enumerate(
        itertools.product(windows(), forms)
    ):
        batch = 1 + case % 2
        x, shape = next(layout)(graph, batch, *sizes, channels), (batch, *result, filters)
        weights = (graph.input if case % 7 == 0 else graph.constant)(filters, *size, channels // groups)
        bias = graph.constant(filters) if case % 4 else None
        residual = graph.apply("abs", graph.input(*shape)) if case % 5 == 1 else None
        y = graph.apply("conv", x, weights, bias, residual, **window, groups=groups, low=-1, result=shape)
        (emit_pitched if case % 5 == 2 else Graph.output)(graph, y, "conv")


def pools(graph):
    layout, widths = layouts(), itertools.cycle([*WIDTHS, 16])
    for (sizes, size, window, result), operator in itertools.product(windows(), ["max_pool", "average_pool"]):
        x = next(layout)(graph, 2, *sizes, channels := next(widths))
        y = graph.apply(operator, x, size=size, **window, result=(2, *result, channels))
        emit_pitched(graph, y, operator)


def resampling(graph):
    for axis, width in itertools.product(range(3), [1, 11]):
        sources = graph.define((5, 3), "const {}: i32[5,3] = [0,1,2, 2,2,2, 1,0,1, 2,0,0, 1,1,2]")
        x = graph.input(*replaced((width, 2, width), axis, 3))
        graph.output(graph.apply("resample", x, sources, graph.constant(5, 3), axis=axis), "resample")


def normalisations(graph):
    layout = layouts()
    for width in [*WIDTHS, 1000]:
        for operator in ["softmax", "log_softmax"]:
            emit_pitched(
                graph, graph.apply(operator, next(layout)(graph, 3, width), result=(3, width)), operator
            )
        gain, bias = graph.constant(width), graph.constant(width)
        for operator, more in [("layer_norm", [gain, bias]), ("layer_norm", []), ("rms_norm", [gain])]:
            graph.output(graph.apply(operator, next(layout)(graph, 3, width), *more, epsilon=0.01), operator)
    graph.output(graph.apply("softmax", graph.input(2, 19, low=-300, high=300)), "steep_softmax")
    graph.output(graph.apply("layer_norm", graph.input(2, 99, low=100, high=101), epsilon=0), "offset_norm")


def attention(graph):
    layout = layouts()
    for case, (batch, heads, key_heads, queries, keys, depth, width) in enumerate(
        [(1, 1, 1, 1, 1, 1, 1), (2, 4, 2, 5, 5, 3, 9), (1, 3, 3, 1, 37, 8, 8), (1, 2, 1, 27, 19, 17, 3)] * 3
    ):
        query, key = next(layout)(graph, batch, heads, queries, depth), (batch, key_heads, keys)
        scores = graph.numbers.choice([0, -1, -np.inf], (1, heads if case % 2 else 1, queries, keys))
        scores[..., -1, :] = -np.inf if queries > 1 else 0
        mask = graph.given(scores.astype(np.float32)) if case >= 4 else None
        operands = query, next(layout)(graph, *key, depth), next(layout)(graph, *key, width), mask
        graph.output(graph.apply("attention", *operands, scale=0.7, causal=case % 3 == 1), "attention")


def recurrent_layers(graph):
    sizes = [(1, 1, 1), (4, 2, 5), (3, 7, 19), (3, 1, 6)]
    for (steps, batch, cells), reverse in zip(sizes, [False, True, False, True], strict=True):
        for operator, gates, options in [("gru", 3, {}), ("rnn", 1, {}), ("rnn", 1, {"relu": True})]:
            columns = gates * cells
            bias = None if reverse else graph.constant(columns)
            operands = pitched(graph, steps, batch, columns), graph.input(batch, cells)
            weights = graph.constant(columns, cells, bound=0.5)
            graph.output(
                graph.apply(operator, *operands, weights, bias, reverse=reverse, **options), operator
            )
        for width in dict.fromkeys([cells, (cells + 1) // 2]):
            operands = [graph.input(steps, batch, 4 * cells), graph.input(batch, width)]
            operands += [
                graph.constant(4 * cells, width),
                graph.constant(4 * cells),
                graph.input(batch, cells),
            ]
            operands += [graph.constant(width, cells)] if width != cells else []
            for result in graph.apply_with_two_results("lstm", *operands, reverse=reverse):
                graph.output(result, "lstm")


def reductions(graph):
    layout, shapes = layouts(), itertools.cycle([(3, 5, 17), (2, 1, 8), (7, 3, 1)])
    for operator, axes in itertools.product(
        ["sum", "mean", "product", "reduce_max", "reduce_min"], range(1, 8)
    ):
        x = (
            graph.input(2, 3, 9, low=0.5, high=1.5)
            if operator == "product"
            else next(layout)(graph, *next(shapes))
        )
        graph.output(graph.apply(operator, x, axes=axes), operator)
    graph.output(graph.apply("mean", graph.input(100003, low=1, high=2), axes=1), "long_mean")


def running_totals(graph):
    layout = layouts()
    for operator in ["running_sum", "running_product", "running_max", "running_min"]:
        graph.output(graph.apply(operator, next(layout)(graph, 3, 11)), operator)
        graph.output(graph.apply(operator, graph.indices(2, 9, size=100)), operator)
    for operator in ["sum", "product", "reduce_max", "reduce_min"]:
        graph.output(graph.apply(operator, graph.indices(2, 5, 3, size=100), axes=2), operator)


def rankings(graph):
    for (size, count), smallest in itertools.product([(1, 1), (9, 1), (9, 9), (50, 7)], [False, True]):
        tied = graph.given(graph.numbers.choice(SPECIAL, (3, size)))
        for x in (pitched(graph, 2, size), tied, graph.indices(2, size, size=6)):
            graph.output(graph.apply("top_k", x, count=count, smallest=smallest), "top_k")


def fourier_transforms(graph):
    for length in [*range(1, 31), 49, 97, 121, 251, 400, 480, 512]:
        rows = 1 + length % 3
        graph.output(graph.apply("fft", graph.input(rows, length, 2), inverse=length % 4 < 2), f"fft{length}")
        graph.output(graph.apply("rfft", pitched(graph, rows, length)), f"rfft{length}")
        graph.output(
            graph.apply("irfft", graph.input(rows, length // 2 + 1, 2), length=length), f"irfft{length}"
        )
    frames = graph.apply("frames", graph.input(100), axis=0, size=32, step=11)
    graph.output(graph.apply("rfft", frames), "overlapping_frames")
    for length in [2, 15, 30, 64, 400]:
        graph.output(graph.apply("rfft", graph.input(2, length), graph.constant(length)), f"windowed{length}")


def float_functions(graph):
    x, a, b = graph.given(SPECIAL), graph.given(SPECIAL[:, None]), graph.given(SPECIAL[None])
    unary = "floor ceil round trunc sqrt rsqrt exp expm1 log log1p sin cos tanh sigmoid erf erfc silu gelu"
    for operator in [*unary.split(), "gelu_tanh", "sinh", "cosh", "neg", "abs", "sign"]:
        graph.output(graph.apply(operator, x), operator)
    binary = (
        "add sub mul div floor_div fmod remainder pow minimum maximum atan2 equal not_equal less less_equal"
    )
    for operator in binary.split():
        graph.output(graph.apply(operator, a, b), operator)
    graph.output(graph.apply("copysign", a, graph.given(SPECIAL[None, 1:])), "copysign")
    graph.output(graph.apply("clamp", a, b, 2), "clamp")
    graph.output(graph.apply("where", graph.apply("less", a, b), a, b), "where")
    for kind in ["u8", "i8", "i16", "i32", "i64"]:
        whole = graph.apply("cast", graph.input(3, 7, low=0 if kind == "u8" else -100, high=100), to=kind)
        graph.output(whole, kind)
        graph.output(graph.apply("cast", whole, to=graph.floats), f"from_{kind}")


def integer_functions(graph):
    operators = (
        "add sub mul div floor_div fmod remainder pow minimum maximum less and or xor shift_left shift_right"
    )
    for kind in (np.int64, np.int8):
        numbers = np.array([np.iinfo(kind).min, -7, -1, 0, 1, 2, 63, 64, np.iinfo(kind).max], kind)
        a, b = graph.given(numbers[:, None]), graph.given(numbers[None])
        for operator in operators.split():
            graph.output(graph.apply(operator, a, b), operator)
        for operator in ["neg", "abs", "sign"]:
            graph.output(graph.apply(operator, a), operator)


def numbers_that_are_not_finite(graph):
    """A row per special number, which must reach the results that it should and no others."""
    rows = graph.numbers.uniform(-1, 1, (10, 19)).astype(np.float32)
    for row, (number, column) in enumerate(itertools.product(SPECIAL[:3], [0, 7, 18])):
        rows[row, column] = number
    x, image = graph.given(rows), graph.given(rows.T[None])
    totals = ["running_sum", "running_max", "running_min"] if graph.floats == "f32" else []
    for operator in ["softmax", "log_softmax", *totals]:
        graph.output(graph.apply(operator, x), operator)
    for operator, axes in itertools.product(["sum", "mean", "reduce_max", "reduce_min"], [1, 2]):
        graph.output(graph.apply(operator, x, axes=axes), operator)
    for operator in ["layer_norm", "rms_norm"]:
        graph.output(graph.apply(operator, x, epsilon=0.01), operator)
    graph.output(graph.apply("dense", x, graph.constant(5, 19), low=0, high=6), "dense")
    window = {"stride": [2], "dilation": [1], "before": [1], "after": [1]}
    graph.output(
        graph.apply("conv", image, graph.constant(10, 3, 1), **window, groups=10, low=0), "depthwise"
    )
    for operator in ["max_pool", "average_pool"]:
        graph.output(graph.apply(operator, image, size=[3], **window), operator)


def long_half_sums(graph):
    """Summed in FP16 alone, these would stall at 2048 times their terms."""
    x = graph.input(5, 9001, low=0.5, high=1)
    graph.output(graph.apply("dense", x, graph.input(24, 9001, low=0.5, high=1)), "dense")
    window = {"stride": [1], "dilation": [1], "before": [0], "after": [0]}
    signal, taps = graph.input(1, 3005, 9, low=0.5, high=1), graph.input(9, 3000, 1, low=0.5, high=1)
    graph.output(graph.apply("conv", signal, taps, **window, groups=9), "depthwise")
    graph.output(graph.apply("rms_norm", graph.input(2, 999, low=1e4, high=6e4), epsilon=0), "large_norm")


def half_activations(graph):
    window = {"stride": [1], "dilation": [1], "before": [1], "after": [1]}
    for activation in ["silu", "sigmoid", "tanh", "gelu", "gelu_tanh"]:
        x, residual = graph.input(1, 7, 21), graph.input(1, 7, 21)
        for weights, groups in [(graph.constant(21, 3, 21), 1), (graph.constant(21, 3, 1), 21)]:
            operands = x, weights, graph.constant(21), residual
            graph.output(
                graph.apply("conv", *operands, **window, groups=groups, high=1, activation=activation),
                activation,
            )


def half_loops(graph):
    layout, specials = layouts(), graph.given(SPECIAL)
    for width, operator in itertools.product(WIDTHS, ["add", "sub", "mul", "minimum", "maximum"]):
        y = graph.apply(operator, next(layout)(graph, 3, width), graph.input(3, 1), result=(3, width))
        emit_pitched(graph, y, operator)
    for operator in ["minimum", "maximum"]:
        graph.output(graph.apply(operator, specials, graph.given(SPECIAL[::-1])), operator)
