"""int8 convolution and dense layers of every shape and scale, on Cortex-M, HiFi and this machine."""

import numpy as np
import pytest

from test_wide_linear import in_order


def window(stride=(1, 1), dilation=(1, 1), before=(1, 1), after=(1, 1), groups=1):
    axes = {"stride": stride, "dilation": dilation, "before": before, "after": after}
    return " ".join(f"{name}={list(sizes)}" for name, sizes in axes.items()) + f" groups={groups}"


# operator, input shape, weights' shape, attributes
LAYERS = [
    *[("dense", [rows, depth], [5, depth], "") for rows, depth in [(1, 1), (2, 7), (3, 4), (4, 70), (50, 9)]],
    ("dense", [1, 132], [1, 132], ""),
    ("dense", [8, 1500], [6, 1500], ""),
    ("conv", [2, 7, 11, 3], [7, 3, 3, 3], window()),
    ("conv", [1, 9, 17, 1], [4, 3, 3, 1], window(stride=(2, 2))),
    ("conv", [1, 8, 12, 6], [3, 5, 5, 6], window(dilation=(2, 1), before=(4, 2), after=(3, 2))),
    ("conv", [1, 5, 9, 8], [6, 2, 3, 8], window(dilation=(1, 2), before=(3, 6))),
    ("conv", [1, 6, 9, 10], [6, 3, 1, 5], window(stride=(1, 2), before=(1, 0), after=(0, 0), groups=2)),
    ("conv", [1, 4, 3, 5], [2, 3, 3, 5], window(before=(0, 0), after=(0, 0))),
    ("conv", [2, 31, 6], [9, 4, 6], window([2], [1], [3], [1])),
    ("conv", [1, 30, 12], [15, 3, 4], window([2], [3], [4], [1], groups=3)),
    ("conv", [2, 6, 9, 11], [11, 3, 3, 1], window(groups=11)),
    ("conv", [1, 9, 8, 4], [4, 5, 5, 1], window(stride=(2, 2), before=(2, 1), after=(2, 2), groups=4)),
    ("conv", [1, 8, 9, 8], [8, 7, 7, 1], window(dilation=(1, 2), before=(8, 3), after=(1, 3), groups=8)),
    ("conv", [1, 5, 5, 3], [3, 3, 3, 1], window(groups=3)),
    ("conv", [1, 20, 5], [10, 4, 1], window([1], [2], [7], [0], groups=5)),
    ("conv", [1, 19, 6], [6, 19, 1], window([1], [1], [0], [0], groups=6)),
    ("conv", [1, 5, 4, 8], [8, 4, 4, 1], window(stride=(2, 2), before=(0, 0), after=(0, 0), groups=8)),
]
# The output's zero point and clamp: none, a ReLU that saturating does, and bounds of both signs.
OUTPUTS = [(3, ""), (-128, "low=0"), (-20, "low=0 high=90"), (9, "low=-50 high=70")]


def narrow_layer(name, layer, output, *, weights, scales, bias="random(2, -999, 999)"):
    (operator, x_shape, w_shape, attributes), (zero_point, clamp) = layer, output
    attributes += f" {clamp} output=i8(1,{zero_point})"
    return f"""
        input x_{name}: i8{x_shape}(1,-7)
        const w_{name}: i8{w_shape} = {weights}
        const b_{name}: i32[{w_shape[0]}] = {bias}
        const s_{name}: f32[{w_shape[0]}] = {scales}
        y_{name} = {operator}(x_{name}, w_{name}, b_{name}, _, s_{name}) {attributes}
        output result_{name} = y_{name}
    """


@pytest.mark.parametrize(
    "options",
    [["cortex-m4"], ["cortex-m33", "--optimize", "size"], ["cortex-m55"], ["hifi4"], ["hifi5"], ["host"]],
    ids=lambda options: options[0],
)
def test_every_shape_equals_the_evaluator(verify, options):
    graphs = []
    for index, layer in enumerate(LAYERS):
        step = 0.02 / np.sqrt(np.prod(layer[2][1:]))
        for kind, output in enumerate(OUTPUTS):
            weights = "random(1, -128, -120)" if (index + kind) % 3 == 0 else "random(1, -127, 127)"
            scales = f"random(3, {step / 9}, {step})"
            graphs.append(narrow_layer(f"{index}_{kind}", layer, output, weights=weights, scales=scales))
    verify(in_order(*graphs), "--target", *options)


@pytest.mark.parametrize("target", ["cortex-m4", "cortex-m55", "hifi4", "host"])
def test_ties_and_shifts_of_either_sign(verify, target):
    """The factors are mostly powers of two, so that small sums often lie on a tie."""
    small, large = "random(2, -9, 9)", "random(2, -1000000000, 1000000000)"
    cases = [
        ([1, 2, 0.5, 0.25, 0.125, 1.5, 0.75, 37], small),
        ([0.5, 0.25, 0.125, 0.0625, 0.75, 0.375, 0.999, 0.1], small),
        ([0.25, 0.125, 0.0625, 0.375, 0.499, 0.1, 0.25, 0.1875], small),
        ([2.0**-n for n in (16, 19, 20, 21, 22, 23, 23, 23)], large),
        ([2.0**-n for n in (23, 24, 25, 26, 28, 30, 31, 40)], large),
    ]
    layers = [("dense", [40, 3], [8, 3], ""), ("conv", [1, 40, 8], [8, 3, 1], window([1], [1], [1], [1], 8))]
    layers.append(("conv", [1, 5, 9, 8], [8, 3, 3, 1], window(groups=8)))
    graphs, inputs = [], {}
    for layer in layers:
        for scales, bias in cases:
            for output in OUTPUTS:
                name = len(graphs)
                graphs.append(
                    narrow_layer(name, layer, output, weights="random(1, -3, 3)", scales=scales, bias=bias)
                )
                inputs[f"x_{name}"] = np.random.default_rng(name).integers(-16, 3, layer[1], np.int8)
    verify(in_order(*graphs), "--target", target, inputs=inputs)


def test_depthwise_windows_of_three_by_three(verify):
    """AVX-512 takes them in strips of 64 channels, or of several pixels."""
    numbers, graphs = np.random.default_rng(1), []
    for channels in (2, 4, 8, 16, 24, 32, 64, 65, 144):
        for stride in ((1, 1), (2, 2), (1, 2), (2, 1)):
            before, after = numbers.integers(0, 4, (2, 2)).tolist()
            shape = [int(numbers.integers(1, 3)), *numbers.integers(3, 40, 2).tolist(), channels]
            layer = ("conv", shape, [channels, 3, 3, 1], window(stride, (1, 1), before, after, channels))
            ending = OUTPUTS[numbers.integers(len(OUTPUTS))]
            graphs.append(
                narrow_layer(
                    len(graphs),
                    layer,
                    ending,
                    weights="random(1, -128, 127)",
                    scales="random(3, 0.001, 0.006)",
                )
            )
    verify(in_order(*graphs))


@pytest.mark.parametrize("depth", [516, 517])
def test_sums_on_either_side_of_23_bits(verify, depth):
    """Below that, the DSP extension's loops keep two columns' products in one sum."""
    layer = ("dense", [4, depth], [2, depth], "")
    graph = narrow_layer("a", layer, OUTPUTS[0], weights=-127, scales=2**-17)
    verify(in_order(graph), "--target", "cortex-m4", inputs={"x_a": np.full(layer[1], -128, np.int8)})
