"""Convolution and dense layers in the wide and w8 forms, as text graphs."""

import json

import numpy as np
import pytest

TARGETS = ["host", "portable", "hexagon", "cortex-m55", "hifi4"]
ENCODINGS = {"i8": "(0.05,-7)", "i16": "(0.0002,0)"}
PADDED = "stride=[1,1] dilation=[1,1] before=[1,1] after=[1,1]"

# operator, input shape, weights' shape, attributes
LAYERS = [
    ("dense", [1, 70], [131, 70], ""),
    ("dense", [7, 33], [10, 33], "low=0"),
    ("dense", [5, 2601], [70, 2601], ""),
    ("conv", [2, 7, 6, 3], [40, 3, 3, 3], f"{PADDED} low=-1 high=2"),
    ("conv", [1, 30, 12], [18, 3, 4], "stride=[2] dilation=[3] before=[4] after=[1] groups=3"),
    ("conv", [1, 6, 9, 43], [43, 3, 3, 1], f"{PADDED} groups=43 low=0"),
    ("conv", [1, 20, 5], [10, 4, 1], "stride=[1] dilation=[2] before=[7] after=[0] groups=5"),
]


def wide_layer(name, layer, source, result, *, scales, weights="random(1)", bias="random(2, -99999, 99999)"):
    operator, x_shape, w_shape, attributes = layer
    attributes += f" output={result}{ENCODINGS[result]}"
    return f"""
        input x_{name}: {source}{x_shape}{ENCODINGS[source]}
        const w_{name}: i8{w_shape} = {weights}
        const b_{name}: i64[{w_shape[0]}] = {bias}
        const s_{name}: f32[{w_shape[0]}] = {scales}
        y_{name} = {operator}(x_{name}, w_{name}, b_{name}, _, s_{name}) {attributes}
        output result_{name} = y_{name}
    """


def in_order(*graphs):
    """Joins graphs, with all inputs first."""
    lines = [line.strip() for graph in graphs for line in graph.splitlines()]
    return "\n".join(sorted(filter(None, lines), key=lambda line: not line.startswith("input"))) + "\n"


def kernels_of(tine, path, tmp_path, *options):
    result = tine("compile", path, "-o", tmp_path / "out", "--json", *options)
    assert result.returncode == 0, result.stderr
    return [layer["kernel"] for layer in json.loads(result.stdout)["layers"]]


@pytest.mark.parametrize("target", TARGETS)
def test_every_mix_of_widths_equals_the_evaluator(verify, target):
    graphs = []
    for index, layer in enumerate(LAYERS):
        step = 0.01 / np.sqrt(np.prod(layer[2][1:]))
        for source in ENCODINGS:
            for result in ENCODINGS:
                name = f"{index}_{source}_{result}"
                graphs.append(
                    wide_layer(name, layer, source, result, scales=f"random(3, {step / 9}, {step})")
                )
    verify(in_order(*graphs), "--target", target)


def rescale(total, factor):
    """The documented rule, on Python's unbounded integers."""
    fraction, shift = np.frexp(factor)
    multiplier = min((round(fraction * 2**31) + 2**15) >> 16, 2**15 - 1)
    return (total * multiplier + 2 ** (14 - int(shift))) >> (15 - int(shift))


@pytest.mark.parametrize(("target", "depth"), [*((target, 5000) for target in TARGETS), ("hexagon", 32768)])
def test_extreme_sums_follow_the_rule(tine, graph_file, arrays_file, tmp_path, target, depth):
    """Each product is the largest there is, and the sums pass 2^32 by far."""
    weights = [-128, 127, -128, 127]
    x = np.array(
        [[-32768] * depth, [32767] * depth, [0] * depth, [1] * depth, [-32768, 32767] * (depth // 2)]
    )
    cases = {
        "long": ([0, 1, 2**45, -(2**45)], [2**-20, 1.9 * 2**-21, 2**-31, 1.5 * 2**-31]),
        "saturating": ([0, -1, 2**45, 2**30], [2**-16, 1.3 * 2**-10, 2**-16, 1.99999 * 2**-16]),
        "magnified": ([1, -1, 0, 3], [1.0, 2**12, 1.5 * 2**12, 0.3]),
        "ties": ([1, -1, 2**15, -(2**15)], [0.5, 0.5, 2**-16, 2**-16]),
        "largest": ([1, -1, 0, 3], [1.9 * 2**13] * 4),
    }
    graphs, inputs, expected = [], {}, []
    for name, (bias, factors) in cases.items():
        scales = [float(np.float32(factor)) for factor in factors]
        rows = np.repeat(weights, depth).tolist()
        layer = ("dense", list(x.shape), [len(weights), depth], "")
        graphs.append(wide_layer(name, layer, "i16", "i16", weights=rows, bias=bias, scales=scales))
        channels = list(zip(weights, bias, scales, strict=True))
        steps = [[rescale(int(row.sum()) * w + b, s) for w, b, s in channels] for row in x]
        inputs[f"x_{name}"] = x.astype(np.int16)
        expected.append(np.clip(steps, -32768, 32767))
    files = (graph_file(in_order(*graphs)), "-i", arrays_file(**inputs), "-o", tmp_path / "y.npz")
    result = tine("run", *files, "--target", target)
    assert result.returncode == 0, result.stderr
    np.testing.assert_array_equal(list(np.load(tmp_path / "y.npz").values()), expected)


@pytest.mark.parametrize("target", TARGETS)
def test_depthwise_sums_beyond_32_bits(verify, target):
    layer = ("conv", [1, 1103, 2], [2, 1100, 1], "stride=[1] dilation=[1] before=[0] after=[0] groups=2")
    graph = wide_layer("long", layer, "i16", "i16", weights=-128, scales=2**-18)
    verify(in_order(graph), "--target", target, inputs={"x_long": np.full(layer[1], -32768, np.int16)})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"bias": 2**47}, "sums that fit in 46 bits"),
        ({"scales": 1e6}, "an output step above"),
        ({"scales": 0}, "positive scales"),
    ],
)
def test_unsafe_sums_are_refused(tine, graph_file, tmp_path, change, message):
    graph = wide_layer("a", LAYERS[1], "i16", "i16", **{"scales": 0.001} | change)
    result = tine("compile", graph_file(in_order(graph)), "-o", tmp_path / "out")
    assert result.returncode == 1
    assert message in result.stderr


def w8_layer(name, layer):
    operator, x_shape, w_shape, attributes = layer
    bias = f"b_{name}" if w_shape[0] % 2 else "_"
    return f"""
        input x_{name}: f32{x_shape}
        const w_{name}: i8{w_shape} = random(1)
        const b_{name}: f32[{w_shape[0]}] = random(2)
        const s_{name}: f32[{w_shape[0]}] = random(3, 0.001, 0.01)
        y_{name} = {operator}(x_{name}, w_{name}, {bias}, _, s_{name}) {attributes}
        output result_{name} = y_{name}
    """


@pytest.mark.parametrize("target", TARGETS)
def test_w8_matches_the_evaluator(verify, target):
    graphs = [w8_layer(index, layer) for index, layer in enumerate(LAYERS)]
    verify(in_order(*graphs), "--target", target, "--min-sqnr", 100)


@pytest.mark.parametrize(
    ("weights", "attributes", "kernel"),
    [
        ([19, 1, 1, 19], "stride=[1,1] dilation=[1,1] before=[0,0] after=[0,0]", "dense_w8"),
        ([19, 3, 3, 19], PADDED, "conv_w8"),
        ([19, 3, 3, 1], f"{PADDED} groups=19", "depthwise_conv_w8"),
    ],
)
def test_w8_fuses_a_residual_and_a_clamp(tine, verify, graph_file, tmp_path, weights, attributes, kernel):
    graph = f"""
        input x: f32[1,5,5,19]
        const w: f32{weights} = random(1)
        y = conv(x, w) {attributes}
        sum = add(y, x)
        z = maximum(sum, 0)
        output result = z
    """
    assert kernels_of(tine, graph_file(graph), tmp_path, "--precision", "w8") == [kernel]
    verify(graph, "--precision", "w8", "--min-sqnr", 40)


def float_dense(rows, shape, weights):
    return f"""
        input x: f32[{rows},{shape[1]}]
        const w: f32{list(shape)} = {weights}
        y = dense(x, w)
        output result = y
    """


def test_an_int8_layer_with_large_sums_widens(tine, verify, graph_file, arrays_file, tmp_path):
    graph = float_dense(1, (3, 40000), "random(1, 0.9, 1)")
    x = np.linspace(-1, 1, 8, dtype=np.float32).reshape(8, 1, 1).repeat(40000, axis=2)
    options = ("--precision", "int8", "--calibrate", arrays_file("calibration", x=x))
    assert "conv_wide" in kernels_of(tine, graph_file(graph), tmp_path, *options)
    verify(graph, *options, "--min-sqnr", 35, inputs={"x": x})


def test_weights_on_a_grid_are_not_rounded_again(verify):
    steps = np.random.default_rng(1).integers(-50, 51, (4, 64))
    steps[1, 0], steps[2, 0], steps[3, 0] = -128, 127, 101
    weights = steps.astype(np.float32) * np.float32(0.0123) * np.float32([[1.7], [0.31], [-2.9], [1]])
    graph = float_dense(2, weights.shape, weights.ravel().tolist())
    x = np.random.default_rng(2).normal(size=(2, 64)).astype(np.float32)
    verify(graph, "--precision", "w8", "--min-sqnr", 110, inputs={"x": x, "output_0": x @ weights.T})


def test_bias_correction_cancels_the_mean_rounding_error(verify, arrays_file):
    """All but one weight round down by 0.4 of a step, which alone would leave 11 dB."""
    weights = np.float32([127] + [1.4] * 999) / 127
    graph = float_dense(1, (1, 1000), weights.tolist())
    x = np.random.default_rng(1).uniform(0, 1, (32, 1, 1000)).astype(np.float32)
    options = ("--precision", "int16", "--calibrate", arrays_file("calibration", x=x), "--min-sqnr", 35)
    verify(graph, *options, inputs={"x": x, "output_0": x @ weights[:, None]})


@pytest.mark.parametrize("dilation", [2, 4])
def test_a_dilated_window_is_clipped_rightly_on_hexagon(verify, dilation):
    """A model's only layer is specialised on its constants, which is where clang 19 miscounts loops."""
    margin = f"[{2 * dilation},{2 * dilation}]"
    window = f"stride=[1,1] dilation=[{dilation},{dilation}] before={margin} after={margin}"
    text = f"""
        input x: i16[1,9,20,8](0.0001,0)
        const w: i8[8,5,5,1] = random(1)
        const b: i64[8] = 5
        const s: f32[8] = 0.002
        y = conv(x, w, b, _, s) groups=8 {window} output=i16(0.0002,0)
        output y = y
    """
    verify(text, "--target", "hexagon", "--min-sqnr", "200")
