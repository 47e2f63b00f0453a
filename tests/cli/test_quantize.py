"""Float graphs through the quantizer: every operator in every precision, state, ports, pins and `auto`."""

import json

import numpy as np
import pytest

from graphs import Graph

WINDOW = {"stride": [2, 1], "dilation": [1, 1], "before": [1, 1], "after": [1, 0]}
LEAST_DECIBELS = {"int8": 22, "uint8": 22, "int16": 38}


def arithmetic(graph):
    x, y, row = graph.input(2, 5, 37), graph.input(2, 5, 37), graph.input(1, 1, 37, low=0.5, high=2)
    for name in ["add", "sub", "mul", "minimum", "maximum"]:
        yield graph.apply(name, x, y)
        yield graph.apply(name, row, x)
        yield graph.apply(name, graph.slice(x, 2, 36, 37, -1), graph.constant(2, 1, 1))
    yield graph.apply("div", x, row)
    yield graph.apply("clamp", graph.apply("add", y, x), 0, 1.5)
    difference = graph.apply("sub", y, x)
    yield graph.apply("mul", difference, difference)


def functions(graph):
    x, positive = graph.input(3, 50, low=-4, high=4), graph.input(3, 50, low=0.5, high=9)
    yield from (graph.apply(name, x) for name in ["sigmoid", "tanh", "gelu", "silu", "abs", "sin", "exp"])
    yield from (graph.apply(name, positive) for name in ["rsqrt", "sqrt", "log"])
    yield graph.apply("clamp", x, 0, "inf")
    yield graph.apply("mul", x, 0.25)
    yield graph.apply("mul", x, graph.apply("clamp", graph.apply("add", x, 3), 0, 6))
    yield graph.apply("where", graph.apply("less", x, 0), graph.apply("expm1", x), x)


def reductions(graph):
    x = graph.input(2, 7, 6, 35, low=-0.5, high=1)
    for name in ["mean", "sum", "reduce_max", "reduce_min"]:
        yield from (graph.apply(name, x, axes=axes) for axes in [0b0110, 0b1000, 0b0101])
    yield graph.apply("max_pool", x, size=[3, 2], **WINDOW)
    yield graph.apply("average_pool", x, size=[3, 2], **WINDOW)


def movement(graph):
    x, y = graph.input(4, 9), graph.input(4, 3, low=0, high=3)
    yield graph.transpose(graph.concat([x, y, graph.constant(4, 2)], 1), [1, 0])
    yield graph.apply("pad", x, before=[1, 0], after=[0, 2], value=2)
    yield graph.apply("take", graph.constant(20, 16), graph.indices(7, size=20))
    yield graph.apply("put", x, graph.indices(3, size=9), y, axis=1)


def every_operator():
    graph = Graph(samples=4)
    for family in [arithmetic, functions, reductions, movement]:
        for value in family(graph):
            graph.output(value, family.__name__)
    return graph


@pytest.fixture
def command(tine, graph_file, arrays_file):
    """command(name, graph, *options) runs on the graph's inputs, which also calibrate."""

    def run(name, graph, *options):
        data = arrays_file(**graph.inputs)
        inputs = () if name in ("compile", "inspect") else ("-i", data)
        return tine(name, graph_file(graph.text), *inputs, "--calibrate", data, *options)

    return run


@pytest.fixture
def report(command, tmp_path):
    def run(name, graph, *options):
        folder = ("-o", tmp_path / "out") if name == "compile" else ()
        result = command(name, graph, *folder, *options, "--json")
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    return run


@pytest.mark.parametrize("target", ["host", "portable", "hexagon"])
@pytest.mark.parametrize("precision", ["int8", "int16"])
def test_every_operator_is_exact_and_close_to_float(report, precision, target):
    options = ["--precision", precision, "--ranges", "minmax", "--target", target]
    verdict = report("verify", every_operator(), *options, "--min-sqnr", LEAST_DECIBELS[precision])
    assert all(output["equals_quantized_graph"] for output in verdict["outputs"])


@pytest.mark.parametrize("precision", ["int8", "uint8", "int16"])
def test_no_operator_stays_float(report, precision):
    assert report("compile", every_operator(), "--precision", precision)["float_nodes"] == 0


def test_a_chain_of_functions_is_one_table(report):
    graph = Graph()
    x = graph.input(64)
    graph.output(graph.apply("mul", x, graph.apply("tanh", graph.apply("log1p", graph.apply("exp", x)))))
    layers = report("compile", graph, "--precision", "int8")["layers"]
    assert [layer["operation"] for layer in layers] == ["quantize", "lookup", "dequantize"]


def test_a_long_int16_mean_does_not_overflow(report):
    graph = Graph()
    graph.output(graph.apply("mean", graph.input(70000, 2, low=0.99, high=1), axes=1))
    report("verify", graph, "--precision", "int16", "--ranges", "minmax", "--min-sqnr", 70)


def two_layers(samples=2, outlier=1):
    graph = Graph(samples=samples)
    inputs = graph.numbers.uniform(-1, 1, (samples, 4, 32)).astype(np.float32)
    inputs[..., 0] *= outlier
    gains = graph.define((1, 32), f"const {{}}: f32[1,32] = {[1 / outlier] + [1] * 31}")
    x = graph.apply("tanh", graph.apply("mul", graph.sampled(inputs), gains))
    graph.lines.append(f"first = dense({x.name}, {graph.constant(48, 32).name}) low=0")
    graph.lines.append(f"second = dense(first, {graph.constant(10, 48).name})")
    graph.lines.append("output scores = second")
    return graph


def test_uint8_ports_hold_the_numbers_of_int8_plus_128(report):
    options = ["--io", "quantized", "--precision"]
    signed, unsigned = (
        report("run", two_layers(), *options, name)["outputs"][0] for name in ["int8", "uint8"]
    )
    assert (unsigned["type"], unsigned["zero_point"]) == ("u8", signed["zero_point"] + 128)
    assert unsigned["values"] == [number + 128 for number in signed["values"]]


def test_state_stays_quantized_between_calls(report):
    graph = Graph(samples=12)
    past = graph.state(1, 24)
    window = graph.concat([past, graph.input(1, 8)], 1)
    graph.next(past, graph.slice(window, 1, 8, 24))
    graph.output(graph.apply("dense", window, graph.constant(5, 32)))
    costs = report("compile", graph, "--precision", "int8", "--target", "portable")
    assert (costs["state_bytes"], costs["casts"], costs["nodes"]) == (32, 2, 1)
    report("verify", graph, "--precision", "int8", "--min-sqnr", 30)


def test_masked_scores_keep_their_precision(report):
    graph = Graph()
    mask = graph.define((1, 8), "const {}: f32[1,8] = [0, 0, 0, -inf, 0, -1e9, 0, 0]")
    graph.output(graph.apply("softmax", graph.apply("add", graph.input(6, 8, low=-3, high=3), mask)))
    assert report("compile", graph, "--precision", "int8")["float_nodes"] == 0
    report("verify", graph, "--precision", "int8", "--min-sqnr", 25)


@pytest.mark.parametrize("precision", ["int8", "int16"])
@pytest.mark.parametrize("form", ["mask - scores", "scores - mask", "scores - 1e9 * hidden"])
def test_masks_may_be_subtracted(report, form, precision):
    graph = Graph()
    scores = graph.apply("dense", graph.input(6, 8), graph.constant(8, 8))
    hidden = np.float32([[0, 0, 0, 1, 0, 1, 0, 0]])
    if form == "scores - 1e9 * hidden":
        mask = graph.apply("mul", graph.given(hidden), 1e9)
    else:
        numbers = (hidden[0] * (-1e9 if form == "mask - scores" else 1e9)).tolist()
        mask = graph.define((1, 8), f"const {{}}: f32[1,8] = {numbers}")
    for layer in [scores, graph.apply("dense", scores, graph.constant(8, 8))]:
        operands = (mask, layer) if form == "mask - scores" else (layer, mask)
        graph.output(graph.apply("softmax", graph.apply("sub", *operands)))
    report("verify", graph, "--precision", precision, "--min-sqnr", 25)


@pytest.mark.parametrize("hidden", [-1e4, -1e20, "-inf"])
@pytest.mark.parametrize("scaling", [("mul", 0.125), ("div", 3)])
@pytest.mark.parametrize("masking", ["add", "where"])
def test_scores_may_be_scaled_after_masking(report, masking, scaling, hidden):
    graph = Graph()
    scores = graph.apply("matmul", graph.input(6, 4, low=-6, high=6), graph.input(4, 4))
    mask = graph.define((1, 4), f"const {{}}: f32[1,4] = [0, {hidden}, 0, 0]")
    condition = [graph.apply("less", mask, 0)] * (masking == "where")
    masked = graph.apply(masking, *condition, mask, scores)
    graph.output(graph.apply("softmax", graph.apply(scaling[0], masked, scaling[1])))
    report("verify", graph, "--precision", "int8", "--min-sqnr", 25)


@pytest.mark.parametrize(("frequency", "floats"), [(1, False), (300, True)])
def test_an_int16_sine_is_a_table_only_if_that_can_follow_it(report, frequency, floats):
    graph = Graph()
    graph.output(graph.apply("sin", graph.apply("mul", graph.input(500, low=-3, high=3), frequency)))
    assert (report("compile", graph, "--precision", "int16")["float_nodes"] > 0) == floats
    report("verify", graph, "--precision", "int16", "--min-sqnr", 38)


def test_w8_needs_no_calibration_and_shrinks_embeddings_too(tine, graph_file, tmp_path):
    graph = Graph()
    words = graph.apply("take", graph.constant(500, 64), graph.indices(7, size=2))
    graph.output(graph.apply("dense", words, graph.constant(64, 64)))
    model = graph_file(graph.text)
    costs = json.loads(tine("compile", model, "--precision", "w8", "-o", tmp_path / "out", "--json").stdout)
    assert costs["weight_bytes"] < 1.1 * 564 * 64
    assert tine("verify", model, "--precision", "w8", "--min-sqnr", 40).returncode == 0


def test_a_pinned_layer_keeps_its_format(report, command):
    layers = report("verify", two_layers(), "--precision", "int8", "--pin", "second=f32")["layers"]
    assert {layer["module"]: layer["type"] for layer in layers if layer["operation"] == "dense"} == {
        "first": "i8",
        "second": "f32",
    }
    result = command("verify", two_layers(), "--precision", "int8", "--pin", "third=f32")
    assert result.returncode == 1 and "module third" in result.stderr


def test_verify_lists_the_worst_layer_first(report):
    layers = report("verify", two_layers(outlier=100), "--precision", "int8", "--ranges", "minmax")["layers"]
    assert layers[0]["operation"] == "mul" and layers[0]["local_sqnr_db"] < 15
    last = next(layer for layer in layers if layer["module"] == "second")
    assert last["local_sqnr_db"] > 35 > 20 > last["accumulated_sqnr_db"]


def test_auto_widens_only_what_it_must(report):
    graph = two_layers(samples=32, outlier=100)
    costs = report("compile", graph, "--precision", "auto", "--min-sqnr", 25)
    assert [(layer["operation"], layer["format"]) for layer in costs["widened"]] == [("mul", "int16")]
    assert costs["held_out_sqnr_db"] >= 25 and costs["float_nodes"] == 0
    report("verify", graph, "--precision", "auto", "--min-sqnr", 25)


@pytest.mark.parametrize(
    ("graph", "options", "message"),
    [
        (two_layers(samples=8), ["--min-sqnr", 150], "lower --min-sqnr"),
        (two_layers(samples=1), ["--min-sqnr", 20], "at least two"),
    ],
)
def test_auto_says_what_it_lacks(command, graph, options, message):
    result = command("verify", graph, "--precision", "auto", *options)
    assert result.returncode == 1 and message in result.stderr


def test_a_useless_result_is_warned_about(command, tmp_path):
    options = ["--precision", "int8", "--ranges", "minmax", "-o", tmp_path / "out"]
    result = command("compile", two_layers(outlier=1e4), *options)
    assert result.returncode == 0 and "warning" in result.stderr


def test_quantizing_never_calibrates_on_noise(tine, graph_file):
    result = tine("verify", graph_file(two_layers().text), "--precision", "int16")
    assert result.returncode == 1 and "--calibrate" in result.stderr


@pytest.mark.parametrize("name", ["gelu", "silu", "sigmoid", "tanh"])
def test_no_steps_are_spent_where_a_function_is_flat(report, name):
    graph = Graph()
    numbers = graph.numbers.uniform(-3, 3, (2, 500)).astype(np.float32)
    numbers[:, 0] = -1000
    graph.output(graph.apply(name, graph.sampled(numbers)))
    report("verify", graph, "--precision", "int8", "--ranges", "minmax", "--min-sqnr", 32)


def test_large_strides_beside_other_layers_on_hexagon(report):
    """With two layers the gather is not specialised, and divides by the stride at run time."""
    graph = Graph(samples=1)
    window = {"stride": [16, 16], "dilation": [1, 1], "before": [0, 0], "after": [0, 0]}
    patches = graph.apply("conv", graph.input(1, 64, 64, 3), graph.constant(192, 16, 16, 3), **window)
    graph.output(graph.apply("dense", patches, graph.constant(64, 192)))
    report("verify", graph, "--precision", "int16", "--target", "hexagon", "--min-sqnr", 40)
